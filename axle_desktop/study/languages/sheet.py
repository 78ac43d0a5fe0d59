"""The sheet for translators: a workbook with a column for each language, written and read back."""

import io
import re
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path

from pydantic import ValidationError

from axle_desktop import language
from axle_desktop.errors import BadInput
from axle_desktop.study.itemfiles.opening import open_table
from axle_desktop.study.itemfiles.table import Row
from axle_desktop.study.languages.language import MOST_LANGUAGES, Translated
from axle_desktop.study.languages.sources import Sort
from axle_desktop.study.languages.translating import Entry, State, translation
from axle_desktop.study.schema import Study

_KEY, _SOURCE, _STATUS = "key", "source", "status"
_NO_LANGUAGES = ("id", "no", "to", "new", "old", "nr", "sn")
"""Headings that are codes of languages, but that a person means otherwise."""
_GUIDE = (
    "Translate each row's source into your language's column. Keep what stands in {braces} as it is.",
    "Status “missing” needs a translation. Where it is optional, an empty cell keeps the study's own.",
    "Status “stale” means that the source has changed. Correct the translation or, if it is still right, "
    "empty the status.",
    "Status “the app's” is a model's translation that came with axle. Please review it, and correct it here.",
    "Someone local must review the distress list. In a list, a * at either end stands for any letters.",
    "Any rows of examples teach the model what a refusal sounds like. Translate all of them or none.",
    "You may sort, filter and add columns of notes. Leave the key and the source as they are.",
    "For another language, add a column with its name or its code as the heading.",
)


def with_new_language(study: Study, typed: str) -> Study:
    if not (code := language.code_for(typed)):
        raise BadInput(f"No language is called {typed}. Give its name in English, or its code, such as sw.")
    if len(study.language_codes) >= MOST_LANGUAGES:
        raise BadInput(f"A study has at most {MOST_LANGUAGES} languages. Remove one first.")
    return study if code in study.language_codes else study.with_language(study.language(code))


def to_xlsx(study: Study) -> bytes:
    import xlsxwriter

    own, *others = study.language_codes
    codes = others if language.root(own) == language.ENGLISH else [own, *others]
    columns = [translation(study, code).entries for code in codes]
    with xlsxwriter.Workbook(out := io.BytesIO(), {"in_memory": True}) as book:
        sheet, wrapped = (
            book.add_worksheet("translations"),
            {"text_wrap": True, "valign": "top", "num_format": "@"},
        )
        plain, bold = book.add_format(wrapped), book.add_format(wrapped | {"bold": True})
        wanted = book.add_format(wrapped | {"bg_color": "#FCECC8"})
        headings = {_KEY: 14, "where it appears": 34, f"{_SOURCE} ({own})": 60}
        for code in codes:
            headings |= {f"{language.english_name(code)} ({code})": 60, f"{_STATUS} ({code})": 12}
        for column, (heading, width) in enumerate(headings.items()):
            sheet.set_column(column, column, width, plain)
            sheet.write_string(0, column, heading, bold)
        sources = [each.source for each in translation(study).entries]
        for row, (source, *entries) in enumerate(zip(sources, *columns, strict=True), 1):
            for column, text in enumerate((source.key, source.where, source.text)):
                sheet.write_string(row, column, text, plain)
            for number, entry in enumerate(entries):
                idle = entry.state is State.MISSING and not entry.lacking
                for column, text in enumerate(
                    (entry.text, "optional" if idle else entry.state), 3 + 2 * number
                ):
                    sheet.write_string(row, column, text, wanted if entry.lacking else plain)
        sheet.freeze_panes(1, 3)
        sheet.autofilter(0, 0, len(sources), len(headings) - 1)
        guide = book.add_worksheet("how to")
        guide.set_column(0, 0, 110)
        guide.write_column(0, 0, _GUIDE, plain)
    return out.getvalue()


@dataclass(frozen=True)
class Taken:
    study: Study
    changed: dict[str, int]
    """By language, how many translations are new or different."""
    notes: list[str]


def _word(heading: str) -> str:
    return heading.partition("(")[0].strip().casefold()


def _known(cells: Sequence[str]) -> int:
    return len({_KEY, _SOURCE} & set(map(_word, cells)))


def _code(heading: str, study: Study) -> str | None:
    """The language that a column is for. "Notes (es)" is for none."""
    word, inner = _word(heading), "".join(re.findall(r"\((.*)\)", heading)[-1:]).strip().rpartition("(")[2]
    held = {code.casefold(): code for code in study.language_codes}
    bare = word not in _NO_LANGUAGES or word in held
    named = held.get(word) or language.code_for(word) if word and bare else None
    return (held.get(inner.casefold()) or language.code_for(inner) or named) if named and inner else named


def _plain(text: str) -> str:
    return Translated(id="?", source="", text=text).text


def read(study: Study, path: Path) -> Taken:
    """An empty cell or a missing row changes nothing, so a sheet may come back in parts."""
    table = open_table(path, study.design.language, _known)
    rows = iter(table.rows())
    if (top := next((row for row in rows if _known(row.cells) == 2), None)) is None:
        raise BadInput(
            f"{path.name} has no columns called {_KEY} and {_SOURCE}. Use the sheet that axle wrote."
        )
    words, texts, notes = list(map(_word, top.cells)), dict[str, int](), []
    for column, heading in enumerate(top.cells):
        if words[column] in (_KEY, _SOURCE, _STATUS, "where it appears", ""):
            continue
        if not (code := _code(heading, study)):
            notes.append(f"The column “{heading.strip()}” names no language, and wasn't read.")
        elif texts.setdefault(code, column) != column:
            raise BadInput(
                f"{path.name} has two columns for {language.english_name(code)}. Rename or remove one."
            )
    if not texts:
        raise BadInput(f"{path.name} has no column for a language. Head one with a name, such as Swahili.")
    by_key, keys = dict[str, list[Row]](), {each.source.key for each in translation(study).entries}
    for row in rows:
        if key := _cell(row, words.index(_KEY)):
            by_key.setdefault(key, []).append(row)
    if unknown := [own[0].number for key, own in by_key.items() if key not in keys]:
        notes.append(f"Rows for text that the study no longer has: {len(unknown)}, from row {unknown[0]}.")
    changed, taken = {}, study
    for code, column in texts.items():
        headings = [" ".join(each.casefold().split()) for each in top.cells]
        status = next(
            (at for at, each in enumerate(headings) if each == f"{_STATUS} ({code.casefold()})"), None
        )
        taken = taken if code in taken.language_codes else with_new_language(taken, code)
        held = {each.id: each for each in study.language(code).texts}
        try:
            new = {
                entry.source.key: _taken(
                    entry, by_key.get(entry.source.key, []), words.index(_SOURCE), column, status
                )
                for entry in translation(study, code).entries
            }
        except ValidationError:
            raise BadInput(
                f"A cell in {path.name} is far too long. Check that it is the right file."
            ) from None
        changed[code] = sum(each is not None for each in new.values())
        # What is no longer in the study goes, unless its source stands elsewhere.
        sources = {each.source.text for each in translation(study, code).entries}
        kept = {key: each for key, each in held.items() if key in keys or each.source in sources}
        kept |= {key: each for key, each in new.items() if each}
        if changed[code]:
            taken = taken.with_language(
                study.language(code).model_copy(update={"texts": tuple(kept.values())})
            )
    return Taken(taken, changed, notes)


def _cell(row: Row, column: int) -> str:
    return _plain("".join(row.cells[column : column + 1]))


def _taken(entry: Entry, rows: list[Row], source: int, column: int, status: int | None) -> Translated | None:
    """What the rows with an entry's key change about it, if anything."""
    filled = [row for row in rows if _cell(row, column) or column in row.doubts]
    if not filled:
        return None
    row, text = filled[0], _cell(filled[0], column)
    if column in row.doubts:
        raise BadInput(f"Row {row.number}: the translation {row.doubts[column]}")
    if other := next((each for each in filled if _cell(each, column) != text), None):
        raise BadInput(f"Rows {row.number} and {other.number} translate one text in two ways. Remove one.")
    if entry.source.sort is Sort.LIMIT and not (text.isdecimal() and len(text) < 6):
        raise BadInput(f"Row {row.number} is a number of words. Type it in digits, or leave it empty.")
    seen = _cell(row, source)
    confirmed = status is not None and not _cell(row, status) and seen == entry.source.text
    if text == entry.text and not (entry.state is State.STALE and confirmed):
        return None
    if entry.state is State.DONE and seen != entry.source.text and entry.source.sort is not Sort.LIMIT:
        return None  # An old sheet mustn't replace a translation of today's text with one of yesterday's.
    return Translated(id=entry.source.key, source=seen, text=text)
