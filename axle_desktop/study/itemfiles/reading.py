"""From a file's rows to items. A row that isn't among the items is among the problems."""

import re
from collections import Counter
from collections.abc import Collection, Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from hashlib import blake2b
from itertools import islice
from pathlib import Path

from pydantic import ValidationError

from axle_desktop.errors import BadInput, Cancelled
from axle_desktop.progress import Progress, silent
from axle_desktop.study.item import MOST_ITEMS, Item
from axle_desktop.study.itemfiles import layout, misreads
from axle_desktop.study.itemfiles.layout import CONTENT, CRITERIA, HEADINGS, Layout, fold
from axle_desktop.study.itemfiles.opening import open_table
from axle_desktop.study.itemfiles.sampling import Sampler
from axle_desktop.study.itemfiles.table import MOST_ROWS, Row, Table
from axle_desktop.study.itemfiles.workbooks import SeveralSheets
from axle_desktop.study.problems import Level, Problem, complaint, excerpt
from axle_desktop.text import without_entities

_YES = ("yes", "y", "x", "true", "1", "✓", "✔", "all")
_NO = ("", "no", "n", "false", "0", "-", "none")
_MOST_PROBLEMS = 50
"""Of each level. The rest are counted."""


@dataclass(frozen=True)
class Choices:
    """How to read a file that someone else made. What is left open is guessed, if it is obvious."""

    columns: Mapping[str, str] = field(default_factory=dict)
    """By the item's field: a heading, a number from 1, or nothing for no column."""
    header: bool | None = None
    sheet: str = ""
    scenario: str = ""
    """Put every item in this scenario."""
    decode_entities: bool = False
    skip_bad_rows: bool = False
    sample: int = 0
    seed: int = 1
    balance: str = ""
    """The column of whose values the sample has equally many."""


@dataclass
class Found:
    file: str
    items: list[Item] = field(default_factory=list)
    rows: list[int] = field(default_factory=list)
    """Where each item stands."""
    problems: list[Problem] = field(default_factory=list)
    layout: Layout | None = None
    sheets: tuple[str, ...] = ()
    sheet: str = ""
    read: int = 0
    """How many items the file has, of which `items` may be a sample."""
    has_entities: bool = False
    counts: Counter[Level] = field(default_factory=Counter)

    def report(self, level: Level, row: int | None, message: str) -> None:
        self.counts[level] += 1
        if self.counts[level] <= _MOST_PROBLEMS or row is None:
            self.problems.append(Problem(level, message, (), self.file, row or None))


def read_items(
    path: Path,
    scenarios: Sequence[str] = (),
    language: str = "en",
    choices: Choices | None = None,
    *,
    roles: Collection[str] = tuple(HEADINGS),
    first: int | None = None,
    progress: Progress = silent,
) -> Found:
    """Without `choices` it is a study's own file, whose headings are ours. `first` stops after so many rows.

    `scenarios` are the study's ids: they settle letter case, and a sole one needs no column.
    """
    found = Found(path.name)
    try:
        table = open_table(path, language, layout.recognise, choices.sheet if choices else "")
        found.problems += table.problems
        found.sheets, found.sheet = table.sheets, table.sheet
        if found_layout := _lay_out(table, scenarios, choices, roles, found):
            _Reader(table, found_layout, scenarios, choices, found).read(first, progress)
    except Cancelled:
        raise
    except BadInput as error:
        found.sheets = tuple(error.names) if isinstance(error, SeveralSheets) else found.sheets
        found.items, found.rows = [], []
        found.report(Level.ERROR, None, str(error))
    for level, count in found.counts.items():
        if count > _MOST_PROBLEMS:
            found.problems.append(Problem(level, f"There are {count:,} {level}s in all.", (), found.file))
    return found


def _lay_out(
    table: Table, scenarios: Sequence[str], choices: Choices | None, roles: Collection[str], found: Found
) -> Layout | None:
    if choices is None:
        if not any(
            {"id"} < (own := {*map(layout.own_role, row.cells)}) and own & {*CONTENT} for row in table.head
        ):
            remedy = "Head the columns so, or import the file with `axle study items` or the editor."
            found.report(Level.ERROR, 1, f"No row has both the headings id and text. {remedy}")
            return None
    elif len(table.head) <= table.keyed:
        raise BadInput("It holds no rows. Check that it's the right file.")
    chosen = choices or Choices()
    columns = {**chosen.columns, **({"scenario": ""} if chosen.scenario else {})}
    found.layout = laid = layout.lay_out(
        table, columns, header=chosen.header, roles=roles, guess=bool(choices)
    )
    faults = [
        f"Which column gives the {role}? Choose among {', '.join(names)}."
        if choices
        else f"Two columns give the {role}. Rename or remove one."
        for role, names in laid.undecided.items()
    ]
    if chosen.scenario and fold(chosen.scenario) not in map(fold, scenarios):
        faults.append(
            f"The study has no scenario {chosen.scenario}. It has {', '.join(scenarios) or 'none'}."
        )
    elif "scenario" not in {*laid.columns, *laid.undecided} and len(scenarios) > 1 and not chosen.scenario:
        remedy = f"Add one, or put all the items in one of {', '.join(scenarios)}."
        faults.append(f"No column is headed scenario. {remedy}")
    for fault in faults:
        found.report(Level.ERROR, max(laid.header, 0), fault)
    return None if faults else laid


class _Reader:
    def __init__(
        self, table: Table, laid: Layout, scenarios: Sequence[str], choices: Choices | None, found: Found
    ) -> None:
        self._table, self._layout, self._found = table, laid, found
        self._importing, self._choices = choices is not None, choices or Choices()
        self._spills = misreads.Spills(table, laid)
        self._sole = self._choices.scenario or (scenarios[0] if len(scenarios) == 1 else "")
        folded = Counter(map(fold, scenarios))
        self._scenarios = {fold(name): name for name in scenarios if folded[fold(name)] == 1}
        # A kept column mustn't be taken for one of ours when the study's own file is read.
        self._kept = {
            number: f"source_{name}" if self._importing and layout.own_role(name) else name
            for number, name in enumerate(laid.names)
            if number not in laid.columns.values()
        }
        several = (row.number for row in table.head if sum(map(bool, row.cells)) > 1)
        self._first_of_several = next(several, 0) if len(laid.names) > 1 else 0
        self._ids: dict[bytes, int] = {}
        self._contents: dict[bytes, int] = {}

    def read(self, first: int | None, progress: Progress) -> None:
        choices, found = self._choices, self._found
        if not 0 <= choices.sample <= MOST_ITEMS:
            raise BadInput(f"A study may have {MOST_ITEMS:,} items. Draw a sample of at most that many.")
        by = layout.column_number(self._layout.names, choices.balance) if choices.balance else None
        sampler, kept = Sampler[tuple[int, Item]](choices.sample, choices.seed), []
        for row, item in self._items(islice(self._body(progress), first)):
            found.read += 1
            if choices.sample:
                group = fold(row.cells[by]) if by is not None and by < len(row.cells) else ""
                sampler.offer(item.id, (row.number, item), group)
            elif found.read > MOST_ITEMS:
                raise BadInput(f"It has over {MOST_ITEMS:,} items, which is a study's limit. Draw a sample.")
            else:
                kept.append((row.number, item))
        for number, item in sorted(sampler.drawn()) if choices.sample else kept:
            found.rows.append(number)
            found.items.append(item)
        if self._importing and not (found.read or found.counts[Level.ERROR]):
            raise BadInput("It holds no items. Check that it's the right file.")
        if first is None and found.read < choices.sample:
            found.report(Level.WARNING, None, f"It has only {found.read:,} items, so all of them were taken.")

    def _body(self, progress: Progress) -> Iterator[Row]:
        header, report, count = self._layout.header, self._found.report, 0
        headings = next(
            (list(map(fold, row.cells)) for row in self._table.head if row.number == header), None
        )
        if headings is None and self._choices.header is None:
            report(Level.NOTE, None, "It has no headings, so its first row was read as an item.")
        for row in self._table.rows():
            if row.number < header and not row.fault:
                report(
                    Level.NOTE,
                    row.number,
                    f"{excerpt(' '.join(row.cells))} is above the headings, and wasn't read.",
                )
            elif row.number != header:
                if (
                    headings
                    and row.cells
                    and fold(row.cells[0]) == headings[0]
                    and list(map(fold, row.cells)) == headings
                ):
                    report(Level.NOTE, row.number, "This row repeats the headings, and wasn't read.")
                    continue
                count += 1
                if count > MOST_ROWS:
                    raise BadInput(f"It has over {MOST_ROWS:,} rows. Split the file.")
                if count % 2_000 == 0:
                    progress(f"Reading row {row.number:,}", count, 0)
                yield row

    def _items(self, rows: Iterator[Row]) -> Iterator[tuple[Row, Item]]:
        report = self._found.report
        level, left = (Level.WARNING, "Left out: ") if self._choices.skip_bad_rows else (Level.ERROR, "")
        for row in rows:
            try:
                item = self._item(row)
            except BadInput as error:
                report(level, row.number, f"{left}{error}")
            except ValidationError as error:
                for detail in error.errors():
                    report(level, row.number, f"{left}The {detail['loc'][-1]} {complaint(detail)}")
            else:
                if row.hidden:
                    report(
                        Level.WARNING,
                        row.number,
                        "This row is hidden, but was read. Delete it if it isn't wanted.",
                    )
                if self._looks_like_a_title(row):
                    shown = excerpt(" ".join(row.cells))
                    report(
                        Level.WARNING, row.number, f"{shown} was read as an item. Delete it if it's a title."
                    )
                if spilt := self._spills.warning(row):
                    report(Level.WARNING, row.number, spilt)
                if item:
                    yield row, item

    def _looks_like_a_title(self, row: Row) -> bool:
        """With no headings to stand above, a title is a lone cell above the first row of several."""
        return self._layout.header < 0 and row.number < self._first_of_several

    def _values(self, row: Row) -> dict[str, str]:
        if cause := row.fault or self._spills.error(row):
            raise BadInput(cause)
        if self._table.quoted_by_hand and (count := misreads.swallowed(row.cells, self._table.delimiter)):
            rows = "row" if count == 1 else f"{count} rows"
            raise BadInput(
                f"The text runs on into the next {rows}. Close the double quote that it begins with."
            )
        values = {}
        for role, number in self._layout.columns.items():
            values[role] = cell = row.cells[number] if number < len(row.cells) else ""
            if doubt := row.doubts.get(number):
                raise BadInput(f"The {role} {doubt}")
            if misreads.SHEET_ERROR.fullmatch(cell.strip()):
                raise BadInput(
                    f"The {role} is {cell}: the spreadsheet took it for a formula. Type it as text."
                )
        if misreads.ROUNDED.fullmatch(values.get("id", "").strip()):
            raise BadInput(
                f"The id is {values['id']}: a spreadsheet has rounded these ids. Use the original file, "
                "or import it with no id column, so that ids are made."
            )
        if not any(values.get(role, "").strip() for role in CONTENT):
            raise BadInput(f"{excerpt(' '.join(row.cells))} has no text. Fill it in or delete the row.")
        return values

    def _item(self, row: Row) -> Item | None:
        """`None` for a repeated text that a sample leaves out."""
        values = self._values(row)
        plain = {role: without_entities(values.get(role, "")) for role in ("text", "context")}
        self._found.has_entities |= any(text != values.get(role, "") for role, text in plain.items())
        values |= plain if self._choices.decode_entities else {}
        scenario = values.pop("scenario", "").strip()
        checking = _ticked("attention_check", values.pop("attention_check", ""))
        scenario = scenario or ("" if checking and len(self._scenarios) > 1 else self._sole)
        if self._importing:
            content = (scenario, *plain.values(), values.get("image", ""), values.get("sound", ""))
            if not self._identify(row, values, [" ".join(each.split()) for each in content]):
                return None
        criteria = _listed(values.pop("criteria", ""))
        criteria += [
            name for name in CRITERIA if _ticked(name, values.pop(name, "")) and name not in criteria
        ]
        kept = {
            name: row.cells[n]
            for n, name in self._kept.items()
            if n < len(row.cells) and row.cells[n].strip()
        }
        scenario = self._scenarios.get(fold(scenario), scenario)
        own = {"scenario": scenario, "criteria": criteria, "attention_check": checking, "columns": kept}
        return Item.model_validate(values | own)

    def _identify(self, row: Row, values: dict[str, str], content: Sequence[str]) -> bool:
        """Give the row an id if it has none, and look for repeats. Returns whether it is still wanted."""
        key = blake2b("\0".join(content).encode(errors="replace"), digest_size=8).digest()
        earlier = self._contents.setdefault(key, row.number)
        if earlier != row.number:
            fate = (
                "and was left out of the sample" if self._choices.sample else "so people would label it twice"
            )
            self._found.report(
                Level.WARNING, row.number, f"This is a duplicate of the text in row {earlier}, {fate}."
            )
            if self._choices.sample:
                return False
        if not values.get("id", "").strip():
            names = (f"i{key.hex()[:12]}" + f"-{copy}" * (copy > 1) for copy in range(1, MOST_ITEMS + 2))
            values["id"] = next(name for name in names if name.encode() not in self._ids)
        earlier = self._ids.setdefault(fold(values["id"]).encode(errors="replace"), row.number)
        if earlier != row.number:
            raise BadInput(
                f"Duplicate id: row {earlier} is also called {values['id']}. "
                "Choose another id column, or none."
            )
        return True


def _ticked(name: str, cell: str) -> bool:
    if cell and fold(cell) not in (*_YES, *_NO):
        raise BadInput(f"{name} is {excerpt(cell)}. Write yes or no.")
    return bool(cell) and fold(cell) in _YES


def _listed(cell: str) -> list[str]:
    text = fold(cell)
    if text in _NO or (text in _YES and not text.isdecimal()):
        return list(CRITERIA[:4]) if text in _YES else []
    named = r"c([1-9])(?:\s*[-–—]\s*c?([1-9]))?"
    if re.sub(rf"{named}|and|[\s,;/+&|]", "", text):
        raise BadInput(f"The criteria are {excerpt(cell)}. Write those that are met, such as C1 C2 C3 C4.")
    spans = re.findall(named, text)
    return [f"C{number}" for first, last in spans for number in range(int(first), int(last or first) + 1)]
