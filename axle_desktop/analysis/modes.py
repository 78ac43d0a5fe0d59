"""Typed answers beside spoken ones. People chose how to answer, so this describes and doesn't test."""

import pandas as pd

from axle_desktop import text
from axle_desktop.analysis.findings import Findings
from axle_desktop.analysis.tables import Tables
from axle_desktop.records.events import Mode


def _words(texts: pd.Series) -> pd.Series:
    return texts.dropna().map(text.count_words).astype(float).reindex(texts.index)


def add(found: Findings, tables: Tables) -> None:
    if tables.spoken.empty:
        return
    labels, turns = tables.labels, tables.turns
    written = [each.id for each in tables.study.design.labelling.questions if each.typed]
    counts = pd.DataFrame({name: _words(labels[name].dropna().astype(str)) for name in written}, labels.index)
    parts = {
        "interview": turns.assign(
            words=_words(turns.answer), seconds=turns.answer_seconds, fast=float("nan")
        ),
        "items": labels.assign(words=counts.sum(axis=1, min_count=1), seconds=labels.item_seconds),
    }
    rows = []
    for part, table in parts.items():
        for mode in Mode:
            if (own := table[table.input_mode == mode.value]).empty:
                continue
            row = {
                "participants": own.session.nunique(),
                "answers": len(own),
                "words": own.words.dropna().median(),
                "seconds": own.seconds.dropna().median(),
                "fast": own.fast.mean(),
            }
            for name, value in row.items():
                if pd.notna(value):
                    found.note(f"modes.{part}.{mode}.{name}", value)
            means = {f"mean_{each.name}": own[each.name].mean() for each in tables.ratings if part == "items"}
            rows.append({"part": part, "mode": mode.value} | row | means)
    found.frames["modes"] = pd.DataFrame(rows)
