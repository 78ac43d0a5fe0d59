"""The tables that are exported, with the options' wording and a dictionary of every column."""

import pandas as pd

from axle_desktop.analysis.columns import Columns
from axle_desktop.analysis.tables import Tables
from axle_desktop.study.kinds.base import CellType

_OPTIONS: Columns = {
    "study_version": (CellType.TEXT, "The hash of the study version."),
    "question": (CellType.TEXT, "The id of a scale or choice question."),
    "value": (CellType.TEXT, "What the other tables hold."),
    "label": (CellType.TEXT, "What the participant saw."),
    "meaning": (CellType.TEXT, "The explanation that was shown with it."),
}


def data(tables: Tables) -> dict[str, pd.DataFrame]:
    """The tidy tables, with whole numbers as integers."""
    return {
        table: getattr(tables, table).astype(
            {name: "Int64" for name, (held, _) in columns.items() if held is CellType.INTEGER}
        )
        for table, columns in tables.columns.items()
    }


def sheets(tables: Tables) -> dict[str, pd.DataFrame]:
    dictionary = [
        (table, name, held.value, meaning)
        for table, columns in {**tables.columns, "options": _OPTIONS}.items()
        for name, (held, meaning) in columns.items()
    ]
    return data(tables) | {
        "options": _options(tables),
        "dictionary": pd.DataFrame(dictionary, columns=["table", "column", "type", "meaning"]),
    }


def _options(tables: Tables) -> pd.DataFrame:
    rows = [
        (version, question.id, str(each.value), each.label, each.meaning or None)
        for version, study in tables.versions.items()
        for question in (
            *study.design.labelling.questions,
            *study.design.form_questions().values(),
            *study.design.demographics,
        )
        for each in question.categories
    ]
    return pd.DataFrame(rows, columns=list(_OPTIONS))
