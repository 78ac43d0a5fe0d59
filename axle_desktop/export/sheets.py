"""The tables that are exported, with the options' wording and a dictionary of every column."""

import pandas as pd

from axle_desktop.analysis.columns import COLUMNS, Kind
from axle_desktop.analysis.tables import Tables

_OPTIONS = {
    "study_version": (Kind.TEXT, "The hash of the study version."),
    "question": (Kind.TEXT, "harm, resonance, target or connection."),
    "value": (Kind.TEXT, "What the other tables hold."),
    "label": (Kind.TEXT, "What the participant saw."),
    "meaning": (Kind.TEXT, "The explanation that was shown with it."),
}


def data(tables: Tables) -> dict[str, pd.DataFrame]:
    """The tidy tables, with whole numbers as integers."""
    return {
        table: getattr(tables, table).astype(
            {name: "Int64" for name, (kind, _) in columns.items() if kind is Kind.INTEGER}
        )
        for table, columns in COLUMNS.items()
    }


def sheets(tables: Tables) -> dict[str, pd.DataFrame]:
    dictionary = [
        (table, name, kind.value, meaning)
        for table, columns in (COLUMNS | {"options": _OPTIONS}).items()
        for name, (kind, meaning) in columns.items()
    ]
    return data(tables) | {
        "options": _options(tables),
        "dictionary": pd.DataFrame(dictionary, columns=["table", "column", "type", "meaning"]),
    }


def _options(tables: Tables) -> pd.DataFrame:
    rows: list[tuple[str | None, ...]] = []
    for version, study in tables.versions.items():
        design = study.design
        for question, points in (("harm", design.harm), ("resonance", design.resonance)):
            rows += [
                (version, question, str(n), each.label, each.meaning or None)
                for n, each in enumerate(points, 1)
            ]
        for question, options in (("target", design.targets), ("connection", design.connections)):
            rows += [(version, question, each.id, each.label, None) for each in options]
    return pd.DataFrame(rows, columns=list(_OPTIONS))
