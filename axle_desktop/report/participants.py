"""The sections on who took part, and when."""

import math
from collections.abc import Iterator

import pandas as pd

from axle_desktop.analysis.run import Analysis
from axle_desktop.analysis.sample import LEFT_OUT
from axle_desktop.analysis.selection import SMALLEST_CATEGORY
from axle_desktop.analysis.tables import Tables
from axle_desktop.report import figures, phrases
from axle_desktop.report import formats as f
from axle_desktop.report.charts import wrap
from axle_desktop.report.parts import Block, Chart, Heading, Paragraph, Table
from axle_desktop.study.stages import ItemsStage
from axle_desktop.text import counted

_LEFT_OUT = dict(
    zip(
        LEFT_OUT,
        ("Withdrew", "Excluded by the analyst", "Excluded by the plan", "Nothing to analyse"),
        strict=True,
    )
)
_MOST_PANELS, _MOST_MARKED = 6, 20


def _by_arm(
    name: str, caption: str, frame: pd.DataFrame, words: list[str], tables: Tables, note: str = ""
) -> Table:
    """A frame of counts, with a column for each arm."""
    columns = {word: (word.capitalize(), str) for word in words} | {
        f"n_{arm}": (title, f.brief) for arm, title in tables.names.arms.items()
    }
    saved = frame.rename(columns={f"n_{arm}": arm for arm in tables.arms})
    return Table(name, caption, f.shown(frame, columns), saved, note, len(words))


def blocks(analysis: Analysis) -> Iterator[Block]:
    found, tables = analysis.found, analysis.tables
    imported = analysis.everyone.sessions.imported
    if imported.any():
        yield Paragraph(
            "Imported sessions are counted in the arm that their files give. The files don't record consent,"
            " allocation, or anyone who isn't in them."
        )
    if not imported.all():
        yield Paragraph(
            "People are analysed in the arm they were allocated to, with every answer that they gave, unless"
            " they are excluded. A withdrawal erases the answers and leaves only a count."
        )
    yield from _flow(analysis)
    yield _loss(analysis)
    yield _by_arm(
        "losses",
        "Sessions that aren't complete, by the stage they reached.",
        found.frames["losses"],
        ["outcome", "stage"],
        tables,
    )
    if words := ["scenario"] * bool(tables.names.scenarios) + ["stratum"] * bool(tables.names.strata):
        yield _by_arm(
            "cells",
            "Participants in each cell of the design.",
            found.frames["cells"],
            words,
            tables,
            _screener(analysis),
        )
    yield _balance(analysis)
    yield from _recruitment(analysis)


def demographics(analysis: Analysis) -> Iterator[Block]:
    answers = analysis.found.frames["demographics"]
    note = (
        f"Answers given by fewer than {SMALLEST_CATEGORY} people are pooled. Typed answers are only counted."
    )
    table = _by_arm(
        "demographics",
        "Demographics, for those who gave them.",
        answers,
        ["question", "answer"],
        analysis.tables,
        note,
    )
    captions = {each.id: each.caption for each in analysis.tables.study.design.demographics}
    named = [captions.get(name, name.replace("_", " ").capitalize()) for name in answers.question]
    table.shown["Question"] = pd.Series(named, dtype=object).mask(answers.question.duplicated(), "")
    yield table


def _flow(analysis: Analysis) -> Iterator[Chart]:
    found, arms = analysis.found, analysis.everyone.names.arms
    columns = {arm: _boxes(analysis, arm) for arm in arms if found.value(f"flow.allocated.{arm}")}
    if not columns:
        return
    total, imported = (
        sum(found.value(f"flow.{key}.{arm}") for arm in arms) for key in ("allocated", "imported")
    )
    counts = {
        "Consented": total - imported,
        "In the imported files": imported,
        "Declined, and not counted below": found.value("flow.declined_consent"),
    }
    top = "\n".join(f"{words}: {f.whole(count)}" for words, count in counts.items() if count)
    caption = (
        "Participant flow."
        + " It covers this part of the data, without those who withdrew or declined."
        * bool(analysis.tables.part)
    )
    if unknown := found.value("flow.withdrawn.unknown"):
        caption += f" Not shown: {counted(unknown, 'withdrawal')} whose session never reached this vault."
    described = ". ".join([top, *(box for boxes in columns.values() for box in boxes)]).replace("\n", ", ")
    lines = (
        top.count("\n")
        + 1
        + sum(max(boxes[row].count("\n") + 1 for boxes in columns.values()) for row in range(3))
    )
    height = 1.5 + 0.16 * lines
    yield Chart(
        "participant_flow",
        caption,
        described,
        figures.flow(top, columns, arms),
        height,
        height if len(columns) < 3 else None,
    )


def _boxes(analysis: Analysis, arm: str) -> list[str]:
    """The first box's number is the sum of the other two."""
    found, people = analysis.found, analysis.tables.participants
    allocated, analysed = found.value(f"flow.allocated.{arm}"), found.value(f"participants.{arm}")
    verb = (
        "Filed under"
        if found.value(f"flow.imported.{arm}") == allocated
        else "In"
        if found.value(f"flow.imported.{arm}")
        else "Allocated to"
    )
    reasons = [
        f"{words}: {f.whole(count)}"
        for key, words in _LEFT_OUT.items()
        if (count := found.value(f"flow.{key}.{arm}"))
    ]
    unfinished = ((people.arm == arm) & (people.status != "complete")).sum()
    details = [f"Complete: {f.whole(analysed - unfinished)}", f"Unfinished: {f.whole(unfinished)}"] * bool(
        unfinished
    )
    details += [f"Labels: {f.whole(found.value(f'annotations.{arm}'))}"] * analysis.tables.has(ItemsStage)
    return [
        f"{verb}\n{wrap(analysis.tables.names.arms[arm], 16)}: {f.whole(allocated)}",
        "\n".join([f"Not analysed: {f.whole(allocated - analysed)}", *reasons]),
        "\n".join([f"Analysed: {f.whole(analysed)}", *details]),
    ]


def _loss(analysis: Analysis) -> Table:
    found, rows = analysis.found, []
    for arm, title in analysis.tables.names.arms.items():
        allocated, complete, analysed = (
            found.value(f"{key}.{arm}") for key in ("flow.allocated", "flow.complete", "participants")
        )
        if allocated > found.value(f"flow.imported.{arm}") or allocated > analysed:
            rows.append(
                (title, allocated, complete, 1 - complete / allocated, analysed, 1 - analysed / allocated)
            )
    frame = pd.DataFrame(rows, columns=["arm", "began", "complete", "incomplete", "analysed", "lost"])
    columns: f.Columns = {
        "arm": ("Arm", str),
        "began": ("Sessions", f.whole),
        "complete": ("Complete", f.whole),
        "incomplete": ("Not complete", f.percent),
        "analysed": ("Analysed", f.whole),
        "lost": ("Not analysed", f.percent),
    }
    p = found.notes.get("flow.unequal_loss.p")
    note = (
        "Whether the arms differ in the share not analysed, by Fisher's exact test on each pair with"
        f" Bonferroni's correction: {f.p_is(p[0])}."
        if p
        else ""
    )
    return Table("loss_by_arm", "Loss by arm.", f.shown(frame, columns), frame, note)


def _balance(analysis: Analysis) -> Table:
    frame, arms = analysis.found.frames["balance"], analysis.tables.names.arms
    shown = pd.DataFrame({"Measure": frame.measure})
    for arm, title in arms.items():
        shown[title] = [
            (f.percent if share else f.sized)(value)
            + f" (n = {f.whole(n)})" * (n < analysis.found.value(f"participants.{arm}"))
            for share, value, n in zip(frame.share, frame[f"mean_{arm}"], frame[f"n_{arm}"], strict=True)
        ]
    shown["Widest gap, in SD"] = list(map(f.number, frame.gap))
    note = (
        "Shares and means of the people analysed, with n where fewer answered. Balance is described and not"
        " tested. “Demographics” has more."
    )
    return Table(
        "balance",
        "Balance at baseline.",
        shown,
        frame,
        note if len(analysis.found.frames["demographics"]) else note.rpartition(" “")[0],
    )


def _recruitment(analysis: Analysis) -> Iterator[Block]:
    found, tables = analysis.found, analysis.tables
    counts, people = found.frames["recruitment"], tables.participants
    if people.empty:
        return
    yield Heading("Recruitment over time")
    dated = people[people.date.notna() & ~people.date_doubtful]
    if dated.date.nunique() > 1:
        split = 1 < dated.scenario.nunique() <= _MOST_PANELS
        panels = (
            {f"Scenario {name}": own for name, own in dated.groupby("scenario")} if split else {"": dated}
        )
        yield Chart(
            "recruitment",
            "Participants recruited so far, by arm, from the laptops' clocks.",
            "Running totals by date. The next table has the counts.",
            figures.recruitment(panels, tables.names.arms),
            2.3 * ((len(panels) + 2) // 3),
            0.5 + 1.5 * len(panels),
        )
    frame = counts.add_prefix("n_").reset_index()
    words = ["scenario"] * bool(tables.names.scenarios) + [str(counts.index.names[1])]
    yield _by_arm(
        "recruitment",
        f"Participants by {f.listed(words)}.",
        frame,
        words,
        tables,
        "A week is named by its Monday." * (words[-1] == "week"),
    )
    if len(wrong := people[people.date_doubtful]):
        marked = f.listed(
            f"{row.name} ({row.date}, {row.site})" for row in wrong.head(_MOST_MARKED).itertuples()
        )
        yield Paragraph(
            f"A clock was plainly wrong for {counted(len(wrong), 'session')}, whose dates are left out"
            f" here: {marked}{', and more' * (len(wrong) > _MOST_MARKED)}.",
            "warning",
        )
    if missing := found.value("dates.missing"):
        yield Paragraph(f"No date is recorded for {counted(missing, 'session')}.")
    frame = found.frames["confounding"]
    columns: f.Columns = {
        "factor": ("Factor", lambda name: name.replace("_", " ").capitalize()),
        "values": ("Values", f.whole),
        "alone": ("People in a group with only one arm", f.whole),
        "p": ("p", f.p_value),
    }
    note = (
        f"χ² of arm by each factor{phrases.within(tables)}, with p from shuffling. A row is marked below .01."
    )
    yield Table(
        "confounding",
        "Is arm bound up with when or where people took part?",
        f.shown(frame, columns),
        frame,
        note,
        marked=list(frame.confounded),
    )


def _screener(analysis: Analysis) -> str:
    found, check = analysis.found, analysis.tables.measure(analysis.tables.plan.screener_check)
    if not check or "screener.agree" not in found.notes or math.isnan(agree := found.value("screener.agree")):
        return ""
    return (
        f"For {f.whole(agree)} of {f.whole(found.value('screener.n'))} people, being in"
        f" {analysis.tables.names.strata[0]} went exactly with “{check.title}”."
    )
