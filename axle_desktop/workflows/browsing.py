"""The results as the window shows them: the report's figures, and what people wrote, by item or session."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from typing import Any

import pandas as pd

from axle_desktop.analysis import selection
from axle_desktop.analysis.tables import Tables
from axle_desktop.progress import Progress, silent
from axle_desktop.report import charts
from axle_desktop.report import formats as f
from axle_desktop.report.parts import Chart
from axle_desktop.study.kinds import Span
from axle_desktop.study.kinds.base import Question
from axle_desktop.study.kinds.choice import SEPARATOR
from axle_desktop.study.problems import excerpt
from axle_desktop.workflows.analyse import Analysed, Read, report_on


@dataclass(frozen=True)
class Results:
    analysed: Analysed
    pictures: dict[str, bytes]
    """Each chart's PNG, by name."""
    offered: dict[str, list[str]]
    """The columns that the data can be narrowed or divided by, with their values."""
    where: dict[str, list[str]]
    by: str | None


@dataclass(frozen=True)
class Listing:
    headers: list[str]
    rows: list[tuple[str, ...]]
    ids: list[str]
    """Of each row's item or session."""


@dataclass(frozen=True)
class Entry:
    """One person's answers on one item or form."""

    heading: str
    texts: tuple[tuple[str, str], ...] = ()
    """What they wrote, each with its question's name."""


@dataclass(frozen=True)
class Interview:
    turns: list[tuple[str, str | None]]
    """Each question and its answer, which is `None` if it was declined and empty after the closing line."""
    narrative: str | None
    draft: tuple[str, str] | None
    """What the participant did with the draft, and its text, unless they accepted it."""


def results(
    data: Read, where: Mapping[str, Sequence[str]], by: str | None, progress: Progress = silent
) -> Results:
    """A condition or a column that the data no longer offers is dropped."""
    offered = selection.offered(data.tables)
    kept = {
        name: own
        for name, values in where.items()
        if (own := [each for each in values if each in offered.get(name, ())])
    }
    by = by if by in offered else None
    analysed = report_on(data, progress, where=kept, by=by)
    figures, pictures = list(analysed.report.blocks(Chart)), {}
    for done, chart in enumerate(figures):
        progress("Drawing figures", done, len(figures))
        [pictures[chart.name]] = charts.render(chart, ["png"])
    return Results(analysed, pictures, offered, kept, by)


def _listing(table: pd.DataFrame, columns: Mapping[str, str], ids: pd.Series) -> Listing:
    """Without the columns that are empty throughout."""
    kept = [name for name in columns if table[name].notna().any()]
    rows = [tuple(map(f.words, row)) for row in table[kept].itertuples(index=False)]
    return Listing([columns[name] for name in kept], rows, list(ids))


def items(tables: Tables) -> Listing:
    """The items that have labels."""
    counts = tables.included().labels["item"].value_counts()
    rows = tables.items[tables.items["item"].isin(counts.index)]
    rows = rows.assign(position=rows["item"].map(counts), text=tables.captions[rows.index])
    return _listing(
        rows, {"item": "Item", "domain": "Domain", "position": "Labels", "text": "Text"}, rows["item"]
    )


def sessions(tables: Tables) -> Listing:
    rows = tables.sessions.sort_values("name")
    out = rows.excluded | rows.excluded_by_plan.notna()
    rows = rows.assign(status=rows.status.mask(out, rows.status + ", excluded"))
    names = ("arm", "stratum", "scenario", "site", "date", "status")
    return _listing(rows, {"name": "Session"} | {name: name.capitalize() for name in names}, rows.session)


def _entry(heading: str, questions: Sequence[Question], row: Mapping[str, Any]) -> Entry:
    chosen, texts = [], []
    for question in (each for each in questions if pd.notna(row.get(each.id))):
        value = row[question.id]
        if question.typed:
            texts.append((question.caption, value))
        elif isinstance(question, Span):
            texts.append((question.caption, f"“{row[f'{question.id}_text']}”"))
        else:
            stored = f"{value:.12g}" if isinstance(value, float) else str(value)
            labels = {str(each.value): each.label for each in question.categories if not question.ordered}
            parts = [stored] if stored in labels else stored.split(SEPARATOR)
            chosen.append(f"{question.caption} – {', '.join(labels.get(each, each) for each in parts)}")
            texts += [
                (f"{question.caption}, other", row[key]) for key in question.keys[1:] if pd.notna(row[key])
            ]
    said = "declined" if row.get("declined") else "; ".join(chosen)
    return Entry(f"{heading}: {said}" if said else heading, tuple(texts))


def item_entries(tables: Tables, item: str) -> tuple[int, Iterator[Entry]]:
    """How many labels an item has, and each in turn, in order of the main question."""
    tables, people = tables.included(), tables.sessions.set_index("session")
    rows = tables.annotations[(tables.annotations["item"] == item) & ~tables.annotations.declined]
    rows = rows.sort_values([tables.main.column] if tables.main else [], kind="stable")

    def entry(row: Mapping[str, Any]) -> Entry:
        person = people.loc[row["session"]]
        group = ", ".join(filter(pd.notna, [person["arm"], person["stratum"]]))
        return _entry(
            f"{person['name']} ({group})",
            tables.versions[person["study_version"]].design.labelling.questions,
            row,
        )

    return len(rows), map(entry, rows.to_dict("records"))


def _session(tables: Tables, session: str) -> dict[str, Any]:
    return dict(tables.sessions[tables.sessions.session == session].iloc[0])


def label_entries(tables: Tables, session: str) -> list[Entry]:
    """A session's items, in order. They say nothing of its arm."""
    study = tables.versions[_session(tables, session)["study_version"]]
    verdicts = {1: " (attention check, passed)", 0: " (attention check, failed)"}
    return [
        _entry(
            f"{row['item']} {excerpt(study.item(row['item_id']).reminder)}"
            + verdicts.get(row["as_expected"], "") * row["attention_check"],
            study.design.labelling.questions,
            row,
        )
        for row in tables.annotations[tables.annotations.session == session].to_dict("records")
    ]


def form_entries(tables: Tables, session: str) -> list[Entry]:
    """A session's forms that have any answer, and its reflection."""
    row = _session(tables, session)
    design = tables.versions[row["study_version"]].design
    forms = (step.form for step in design.steps(design.arm(row["arm"])) if step.form)
    entries = [
        _entry(form.title or form.id.capitalize(), form.questions, row)
        for form in forms
        if any(pd.notna(row.get(each.id)) for each in form.questions)
    ]
    return entries + [Entry("Reflection", (("", row["reflection"]),))] * pd.notna(row["reflection"])


def interview(tables: Tables, session: str) -> Interview | None:
    row, turns = _session(tables, session), tables.turns[tables.turns.session == session]
    if turns.empty:
        return None
    redone = row["narrative_decision"] in ("edited", "rejected")
    return Interview(
        [
            (
                each.question + " (scripted)" * (each.source == "scripted"),
                each.answer if pd.notna(each.answer) else None if each.turn < len(turns) else "",
            )
            for each in turns.itertuples()
        ],
        row["narrative"] if pd.notna(row["narrative"]) else None,
        (row["narrative_decision"], f.words(row["narrative_draft"])) if redone else None,
    )
