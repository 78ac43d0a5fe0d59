"""Which row of a table has the headings, and which column gives what."""

import re
import unicodedata
from collections import Counter
from collections.abc import Collection, Mapping, Sequence
from dataclasses import dataclass, field

from axle_desktop.errors import BadInput
from axle_desktop.study.itemfiles.table import Row, Table
from axle_desktop.study.problems import excerpt
from axle_desktop.text import count_words

CRITERIA = tuple(f"C{number}" for number in range(1, 10))
HEADINGS = {
    "id": "id itemid postid datapointid",
    "scenario": "scenario scenarioid",
    "domain": "domain",
    "text": "text post itemtext posttext",
    "criteria": "criteria",
    **{name: name.lower() for name in CRITERIA},
    "context": "context",
    "image": "image",
    "sound": "sound",
    "alt_text": "alttext",
    "content_warning": "contentwarning",
    "correction": "correction",
    "attention_check": "attentioncheck",
    "expected": "expected",
}
"""By the item's field: the headings that give it in a study's own file, without case or punctuation."""
_ELSEWHERE = {
    "id": "caseid commentid tweetid messageid docid instanceid exampleid uid uuid no nr number",
    "text": "tweet tweettext testcase comment commenttext body txt sentence message content data texto texte",
    "context": "parent parenttext parentcomment previous previousmessage",
    "image": "picture img photo screenshot imagepath imagefile",
    "sound": "audio voice audiopath audiofile",
}
"""Headings that other people's files use, which are proposed when none of ours is there."""
_OWN = {heading: role for role, headings in HEADINGS.items() for heading in headings.split()}
_OTHERS = {heading: role for role, headings in _ELSEWHERE.items() for heading in headings.split()}
CONTENT = ("text", "image", "sound")


def fold(text: str) -> str:
    return unicodedata.normalize("NFKC", text).strip().casefold()


def _key(heading: str) -> str:
    """Label Studio puts an item's fields under `data`."""
    return re.sub(r"[\W_]", "", fold(heading).removeprefix("data."))


def own_role(heading: str) -> str | None:
    return _OWN.get(_key(heading))


def recognise(cells: Sequence[str]) -> int:
    """How many cells are known headings, if one of them heads an item's content."""
    roles = [_OWN.get(key) or _OTHERS.get(key) for key in (_key(cell) for cell in cells if len(cell) < 60)]
    return len({*roles} - {None}) if {*roles} & {*CONTENT} else 0


def is_prose(cell: str) -> bool:
    return count_words(cell) >= 3


@dataclass(frozen=True)
class Layout:
    header: int
    """The number of the headings' row; 0 in JSON, and -1 if there are no headings."""
    names: tuple[str, ...]
    """A distinct name for each column."""
    columns: Mapping[str, int] = field(default_factory=dict)
    """By the item's field: its column, from 0."""
    undecided: Mapping[str, tuple[str, ...]] = field(default_factory=dict)
    """By the item's field: the columns among which the researcher has to choose."""


def lay_out(
    table: Table, chosen: Mapping[str, str], *, header: bool | None, roles: Collection[str], guess: bool
) -> Layout:
    """`chosen` gives, for some fields, a heading, a number from 1, or nothing for no column.

    The rest of `roles` go by their headings and, if `guess`, by what other people's files look like.
    """
    head = [row for row in table.head if not row.fault]
    top = _header(table, head, header, chosen.values())
    body = [row for row in head if top is None or row.number > top.number]
    width = (
        len(top.cells) if top else Counter(len(row.cells) for row in body).most_common(1)[0][0] if body else 0
    )
    headings = [cell.strip() for cell in top.cells] if top else [""] * width
    names = _distinct(headings)
    columns = {role: column_number(names, name) for role, name in chosen.items() if name}
    undecided = {}
    for role in (role for role in HEADINGS if role in roles and role not in chosen):
        free = [number for number in range(width) if number not in columns.values()]
        found = [number for number in free if own_role(headings[number]) == role]
        if role == "expected":  # Elsewhere it heads a gold label.
            found = [each for each in found if all("=" in cell for cell in _cells(body, each))]
        if guess and role in ("image", "sound") and found and _is_address(body, found[0]):
            continue
        if guess and not found:
            found = _guess(role, headings, free, body)
        if len(found) > 1 and role == "id" and guess:
            found = sorted(found, key=lambda number: _key(headings[number]) != "id")[:1]
        if len(found) == 1:
            columns[role] = found[0]
        elif found:
            undecided[role] = tuple(names[number] for number in found)
    if not {*CONTENT} & {*columns, *undecided}:
        undecided["text"] = names
    return Layout(top.number if top else -1, names, columns, undecided)


def _cells(body: Sequence[Row], column: int) -> list[str]:
    return [row.cells[column] for row in body if column < len(row.cells) and row.cells[column].strip()]


def _is_address(body: Sequence[Row], column: int) -> bool:
    """Whether a column points to the network, from which nothing is fetched."""
    return any("://" in cell for cell in _cells(body, column))


def _guess(role: str, headings: Sequence[str], free: Sequence[int], body: Sequence[Row]) -> list[int]:
    found = [number for number in free if _OTHERS.get(_key(headings[number])) == role]
    if role == "id":
        return [number for number in found if len({*_cells(body, number)}) == len(body)]
    if role in ("image", "sound"):
        return [number for number in found if not _is_address(body, number)]
    if role == "context":
        return [number for number in free if fold(headings[number]) == "text.context"] or [
            number for number in found if any(map(is_prose, _cells(body, number)))
        ]
    if role != "text":
        return found
    parts = [n for n in free if re.match(r"text\.(?!context$)", fold(headings[n]))]
    media = any((own_role(each) or _OTHERS.get(_key(each))) in CONTENT[1:] for each in headings)
    prose = [
        n for n in free if 2 * sum(map(is_prose, _cells(body, n))) > len(body) and not own_role(headings[n])
    ]
    return found or parts or ([] if media else prose)


def _header(table: Table, head: list[Row], header: bool | None, named: Collection[str]) -> Row | None:
    if table.keyed or header is False or not head:
        return head[0] if table.keyed else None
    wanted = {fold(name) for name in named if name and not name.isdecimal()}
    scores = [recognise(row.cells) + 10 * len(wanted & {*map(fold, row.cells)}) for row in head[:100]]
    usual = Counter(sum(map(bool, row.cells)) for row in head).most_common(1)[0][0]
    first = next(row for row in head if 2 * sum(map(bool, row.cells)) > usual)
    if max(scores) and (
        (best := head[scores.index(max(scores))]) is first
        or max(scores) > 1
        or not any(map(is_prose, best.cells))
    ):
        return best
    if header or not any(map(is_prose, first.cells)):
        return first
    later = [row.cells for row in head if row.number > first.number]
    recurs = any(cells[n : n + 1] == [cell] for n, cell in enumerate(first.cells) if cell for cells in later)
    if recurs or any(cell.strip().isdecimal() for cell in first.cells):
        return None
    raise HeaderUnclear(first)


class HeaderUnclear(BadInput):
    def __init__(self, row: Row) -> None:
        super().__init__(
            f"Row {row.number}, {excerpt(' '.join(row.cells))}, may be the headings or an item. "
            "Say which: in a command, with --header or --no-header."
        )


def _distinct(headings: Sequence[str]) -> tuple[str, ...]:
    names: list[str] = []
    for number, heading in enumerate(headings, 1):
        name = " ".join(heading.split())[:150] or f"column {number}"
        names.append(f"{name} ({number})" if name in names else name)
    return tuple(names)


def column_number(names: Sequence[str], wanted: str) -> int:
    for same in (lambda name: name == wanted, lambda name: _key(name) == _key(wanted) != ""):
        if found := [number for number, name in enumerate(names) if same(name)]:
            return found[0]
    if wanted.isdecimal() and 1 <= int(wanted) <= len(names):
        return int(wanted) - 1
    raise BadInput(
        f"There is no column {excerpt(wanted)}. Use one of {', '.join(names)}, or a number from 1."
    )
