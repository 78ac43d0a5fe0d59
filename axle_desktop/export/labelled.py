"""The tidy tables for SPSS and Stata, with a label for each variable and each answer."""

import io
import re
import unicodedata
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path

import pandas as pd
import pyreadstat

from axle_desktop import files
from axle_desktop.analysis.tables import Tables
from axle_desktop.errors import BadInput
from axle_desktop.progress import Progress, silent
from axle_desktop.study.kinds.base import CellType, Level

_LONGEST_NAME, _LONGEST_LABEL, _LONGEST_SPSS_TEXT = 32, 80, 32_767
_KEYWORDS = """
    all and by eq ge gt le lt ne not or to with aggregate array boolean break byte case catch class
    colvector complex const continue default delegate delete do double else eltypedef end enum explicit
    export external float for friend function global goto if in inline int local long null pragma
    protected quad rowvector short typedef typename virtual using str strl
"""
_RESERVED = frozenset(_KEYWORDS.split())
_MEASURES = {CellType.NUMBER: "scale", CellType.INTEGER: "scale"}


@dataclass(frozen=True)
class _Labelled:
    """One table under names that both programs take. The other fields are by those names."""

    frame: pd.DataFrame
    labels: dict[str, str]
    values: dict[str, dict[int, str]]
    levels: dict[str, str]


def variable_names(columns: list[str]) -> dict[str, str]:
    """For each column, a name of its own in ASCII letters, digits and underscores."""
    names: dict[str, str] = {}
    for column in columns:
        plain = unicodedata.normalize("NFKD", column).encode("ascii", "ignore").decode()
        stem = re.sub(r"\W", "_", plain).strip("_")
        stem = (stem if stem[:1].isalpha() and stem.lower() not in _RESERVED else f"v_{stem}")[
            :_LONGEST_NAME
        ].rstrip("_")
        taken = {each.lower() for each in names.values()}
        tries = (stem, *(f"{stem[: _LONGEST_NAME - 5]}_{n}" for n in range(2, len(columns) + 2)))
        names[column] = next(each for each in tries if each.lower() not in taken)
    return names


def _cut(text: str, most: int) -> str:
    return text.encode()[:most].decode(errors="ignore")


def _labelled(tables: Tables) -> Iterator[tuple[str, _Labelled]]:
    """The arm and a single choice become numbers with labels. An amended question keeps its stored values."""
    amended = {each.column for each in tables.measures if each.suffix}
    answers = {
        each.column: {category.value: category.label for category in each.question.categories}
        for each in tables.measures
        if each.question
        and each.column == each.question.id
        and each.column not in amended
        and each.level is not Level.SET
    }
    answers["arm"] = dict[int | str, str](tables.names.arms.items())
    for table, columns in tables.columns.items():
        source, names = getattr(tables, table), variable_names(list(columns))
        data, values, levels = {}, {}, {}
        for column, (held, _) in columns.items():
            name, cells = names[column], source[column]
            offered = answers.get(column) if table in ("sessions", "annotations") else None
            levels[name] = _MEASURES.get(held, "nominal")
            if offered and held is CellType.TEXT:
                data[name] = cells.map({value: n for n, value in enumerate(offered, 1)}).astype(float)
                values[name] = dict(enumerate(offered.values(), 1))
            elif offered and held is CellType.INTEGER:
                data[name], values[name], levels[name] = (
                    cells,
                    {int(n): label for n, label in offered.items()},
                    "ordinal",
                )
            elif held is CellType.BOOLEAN:
                data[name], values[name] = cells.astype(float), {0: "No", 1: "Yes"}
            else:
                data[name] = cells if held in _MEASURES else cells.fillna("").str.replace("\0", "")
        labels = {
            names[column]: f"{column}: " * (names[column] != column) + meaning
            for column, (_, meaning) in columns.items()
        }
        yield table, _Labelled(pd.DataFrame(data).reset_index(drop=True), labels, values, levels)


def write_spss(tables: Tables, folder: Path, progress: Progress = silent) -> None:
    every = dict(_labelled(tables))
    for table, each in every.items():
        texts = each.frame.select_dtypes("str")
        if any(len(text.encode()) > _LONGEST_SPSS_TEXT for _, cells in texts.items() for text in cells):
            raise BadInput(
                f"A text in the {table} table is longer than SPSS takes. Export CSV or Stata instead."
            )
    files.make_folder(folder)
    for done, (table, each) in enumerate(every.items()):
        progress("Writing tables", done, len(every))
        with files.replacing(folder / f"{table}.sav") as temporary:
            temporary.touch()  # So that a folder which can't be written gives the usual message.
            pyreadstat.write_sav(
                each.frame,
                temporary,
                column_labels={name: _cut(label, 255) for name, label in each.labels.items()},
                variable_value_labels={
                    name: {float(n): _cut(label, 120) for n, label in own.items()}
                    for name, own in each.values.items()
                },
                variable_measure=each.levels,
                row_compress=True,
            )


def write_stata(tables: Tables, folder: Path, progress: Progress = silent) -> None:
    files.make_folder(folder)
    for done, (table, each) in enumerate(_labelled(tables)):
        progress("Writing tables", done, len(tables.columns))
        out, texts = io.BytesIO(), list(each.frame.select_dtypes("str"))
        each.frame.astype(dict.fromkeys(texts, object)).to_stata(
            out,
            write_index=False,
            version=118,
            variable_labels={name: label[:_LONGEST_LABEL] for name, label in each.labels.items()},
            value_labels={
                name: {n: _cut(label, 60) for n, label in own.items()} for name, own in each.values.items()
            },
            convert_strl=[name for name in texts if each.frame[name].str.len().max() > 200],
        )
        files.write_bytes(folder / f"{table}.dta", out.getvalue())
