"""A study's items, as a spreadsheet holds them."""

import re
import unicodedata
from collections import Counter
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field
from pathlib import Path

from pydantic import ValidationError

from axle_desktop.errors import BadInput
from axle_desktop.study import sheets
from axle_desktop.study.item import MOST_ITEMS, Item
from axle_desktop.study.problems import Level, Problem, complaint, excerpt

CRITERIA = tuple(f"C{number}" for number in range(1, 10))
_HEADINGS = {
    "id": ("id", "itemid", "postid", "datapointid"),
    "scenario": ("scenario", "scenarioid"),
    "domain": ("domain",),
    "text": ("text", "post", "itemtext", "posttext"),
    "criteria": ("criteria",),
    "context": ("context",),
    "correction": ("correction",),
    "attention_check": ("attentioncheck",),
    "expected": ("expected",),
    **{name: (name.lower(),) for name in CRITERIA},
}
_COLUMNS = {heading: column for column, headings in _HEADINGS.items() for heading in headings}
_YES = ("yes", "y", "x", "true", "1", "✓", "✔", "all")
_NO = ("", "no", "n", "false", "0", "-", "none")
_SHEET_ERROR = re.compile(r"#(NAME\?|VALUE!|REF!|DIV/0!|N/A|NUM!|NULL!|ERROR!|SPILL!)|Err:5\d\d")
_MOST_TITLE_ROWS = 100


@dataclass
class Found:
    """What a file held. A row that isn't among the items is among the problems."""

    file: str
    items: list[Item] = field(default_factory=list)
    rows: list[int] = field(default_factory=list)
    """Where each item stands."""
    problems: list[Problem] = field(default_factory=list)

    def report(self, level: Level, row: int | None, message: str) -> None:
        self.problems.append(Problem(level, message, (), self.file, row))


def read_items(path: Path, scenarios: Sequence[str] = (), language: str = "en") -> Found:
    """`scenarios` are the study's ids: they settle letter case, and a sole one needs no column."""
    found = Found(path.name)
    try:
        sheet = sheets.read(path, language, lambda rows: _header(rows) is not None)
    except BadInput as error:
        found.report(Level.ERROR, None, str(error))
        return found
    found.problems += sheet.problems
    header = _header(sheet.rows)
    if header is None:
        remedy = "Head the columns id, scenario, domain, text and criteria."
        found.report(Level.ERROR, 1, f"No row has both the headings id and text. {remedy}")
    elif sum(map(_filled, sheet.rows[header + 1 :])) > MOST_ITEMS:
        found.report(Level.ERROR, None, f"It has over {MOST_ITEMS:,} items. Split them among studies.")
    else:
        _Table(sheet, header, scenarios, found).read()
    return found


def item_file(items: Iterable[Item], *, workbook: bool) -> tuple[str, bytes]:
    """A name and content: CSV, unless a workbook is wanted or Excel would change a cell of the CSV."""
    cells = [
        item.model_dump()
        | {"criteria": " ".join(item.criteria), "attention_check": "yes" * item.attention_check}
        for item in items
    ]
    always = ("id", "scenario", "domain", "text")
    names = [name for name in Item.model_fields if name in always or any(each[name] for each in cells)]
    rows = [names, *([each[name] for name in names] for each in cells)]
    scenarios = {row[1] for row in rows} - {""}
    if workbook or not sheets.survives_csv(rows) or any(_swallowed(row[3], scenarios, ",") for row in rows):
        return "items.xlsx", sheets.to_xlsx(rows, "items", [90 if name == "text" else 16 for name in names])
    return "items.csv", sheets.to_csv(rows)


def _fold(text: str) -> str:
    return unicodedata.normalize("NFKC", text).strip().casefold()


def _column(heading: str) -> str | None:
    return _COLUMNS.get(re.sub(r"[\W_]", "", _fold(heading)))


def _filled(cells: Sequence[str]) -> bool:
    return any(cell.strip() for cell in cells)


def _header(rows: sheets.Rows) -> int | None:
    headed = ({"id", "text"} <= set(map(_column, cells)) for cells in rows[:_MOST_TITLE_ROWS])
    return next((index for index, fits in enumerate(headed) if fits), None)


def _swallowed(text: str, scenarios: Iterable[str], delimiter: str) -> bool:
    """Whether a cell holds what looks like another row, as it does after a stray double quote."""
    later = text.partition("\n")[2]
    return bool(delimiter and later) and any(f"{delimiter}{name}{delimiter}" in later for name in scenarios)


class _Table:
    def __init__(self, sheet: sheets.Sheet, header: int, scenarios: Sequence[str], found: Found) -> None:
        self._sheet, self._header, self._found = sheet, header, found
        self._headings = sheet.rows[header]
        self._names = [_column(heading) for heading in self._headings]
        self._body = {
            index: cells for index, cells in enumerate(sheet.rows) if index > header and _filled(cells)
        }
        self._sole = scenarios[0] if len(scenarios) == 1 else ""
        folded = Counter(map(_fold, scenarios))
        self._scenarios = {_fold(name): name for name in scenarios if folded[_fold(name)] == 1}

    def read(self) -> None:
        report = self._found.report
        for index, cells in enumerate(self._sheet.rows[: self._header]):
            if _filled(cells) and not cells[0].lower().startswith("sep="):
                report(
                    Level.NOTE,
                    index + 1,
                    f"{excerpt(' '.join(cells))} is above the headings, and wasn't read.",
                )
        if not self._headings_are_clear():
            return
        for index, cells in self._body.items():
            if list(map(_fold, cells)) == list(map(_fold, self._headings)):
                report(Level.NOTE, index + 1, "This row repeats the headings, and wasn't read.")
                continue
            try:
                self._found.items.append(self._item(index, cells))
                self._found.rows.append(index + 1)
            except BadInput as error:
                report(Level.ERROR, index + 1, str(error))
            except ValidationError as error:
                for detail in error.errors():
                    report(Level.ERROR, index + 1, f"The {detail['loc'][0]} {complaint(detail)}")

    def _headings_are_clear(self) -> bool:
        counts = Counter(filter(None, self._names))
        faults = [
            f"Two columns give the {name}. Rename or remove one." for name, n in counts.items() if n > 1
        ]
        if "scenario" not in counts and len(self._scenarios) > 1:
            faults.append("No column is headed scenario. Add one that gives each item's scenario.")
        for fault in faults:
            self._found.report(Level.ERROR, self._header + 1, fault)
        for number, (heading, name) in enumerate(zip(self._headings, self._names, strict=True)):
            if not name and any(_filled(cells[number : number + 1]) for cells in self._body.values()):
                unread = excerpt(heading) if heading.strip() else number + 1
                self._found.report(Level.NOTE, self._header + 1, f"Column {unread} wasn't read.")
        return not faults

    def _item(self, index: int, cells: list[str]) -> Item:
        delimiter = self._sheet.delimiter
        spilt = delimiter and len(cells) > len(self._names) and _filled(self._unread_after_text(cells))
        if spilt or _filled(cells[len(self._names) :]):
            remedy = f"If the text holds “{delimiter}”, put it in double quotes." if delimiter else ""
            raise BadInput(
                f"This row has more cells than there are headings. {remedy or 'Head every column.'}"
            )
        values = {}
        for number, (name, cell) in enumerate(zip(self._names, cells, strict=False)):
            if name and (doubt := self._sheet.doubts.get((index, number))):
                raise BadInput(f"The {name} {doubt}")
            if name and _SHEET_ERROR.fullmatch(cell.strip()):
                raise BadInput(
                    f"The {name} is {cell}: the spreadsheet took it for a formula. Type it as text."
                )
            values[name] = cell
        scenario, text = values.get("scenario", "").strip() or self._sole, values.get("text", "")
        if _swallowed(text, self._scenarios.values(), delimiter):
            raise BadInput("The text runs on into the next rows. Close the double quote that it begins with.")
        if not text.strip():
            raise BadInput(f"{excerpt(' '.join(cells))} has no text. Fill it in or delete the row.")
        criteria = _listed(values.get("criteria", ""))
        criteria += [
            name for name in CRITERIA if _ticked(name, values.get(name, "")) and name not in criteria
        ]
        return Item(
            id=values.get("id", ""),
            scenario=self._scenarios.get(_fold(scenario), scenario),
            domain=values.get("domain", ""),
            text=text,
            criteria=tuple(criteria),
            context=values.get("context", ""),
            correction=values.get("correction", ""),
            attention_check=_ticked("attention_check", values.get("attention_check", "")),
            expected=values.get("expected", ""),
        )

    def _unread_after_text(self, cells: list[str]) -> list[str]:
        after = self._names.index("text") + 1
        return [cell for name, cell in zip(self._names[after:], cells[after:], strict=False) if not name]


def _ticked(name: str, cell: str) -> bool:
    if _fold(cell) not in (*_YES, *_NO):
        raise BadInput(f"{name} is {excerpt(cell)}. Write yes or no.")
    return _fold(cell) in _YES


def _listed(cell: str) -> list[str]:
    text = _fold(cell)
    if text in _NO or (text in _YES and not text.isdecimal()):
        return list(CRITERIA[:4]) if text in _YES else []
    named = r"c([1-9])(?:\s*[-–—]\s*c?([1-9]))?"
    if re.sub(rf"{named}|and|[\s,;/+&|]", "", text):
        raise BadInput(f"The criteria are {excerpt(cell)}. Write those that are met, such as C1 C2 C3 C4.")
    spans = re.findall(named, text)
    return [f"C{number}" for first, last in spans for number in range(int(first), int(last or first) + 1)]
