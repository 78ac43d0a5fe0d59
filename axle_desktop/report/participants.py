"""The sections on who took part."""

import math
from collections.abc import Iterator

from axle_desktop.analysis.findings import Findings
from axle_desktop.analysis.run import Analysis
from axle_desktop.analysis.sample import SMALLEST_CATEGORY
from axle_desktop.analysis.tables import ARMS
from axle_desktop.report import figures
from axle_desktop.report import formats as f
from axle_desktop.report.parts import Block, Chart, Paragraph, Table

_BY_ARM = {arm: (arm.capitalize(), f.brief) for arm in ARMS}


def blocks(analysis: Analysis) -> Iterator[Block]:
    found = analysis.found
    yield Paragraph(
        "People are analysed in the arm they were allocated to, with every label that they gave, whether or "
        "not they finished. A withdrawal erases the answers and leaves only a count."
    )
    yield from _flow(found)
    losses = found.frames["losses"]
    yield Table(
        "losses",
        "Sessions that aren't complete, by the stage they reached.",
        f.shown(losses, {"outcome": ("Outcome", str), "stage": ("Stage", str), **_BY_ARM}),
        losses,
        labels=2,
    )
    cells = found.frames["cells"]
    yield Table(
        "cells",
        "Participants in each cell of the design.",
        f.shown(cells, {"scenario": ("Scenario", str), "stratum": ("Stratum", str), **_BY_ARM}),
        cells,
        note=_screener(analysis),
        labels=2,
    )
    if found.frames["demographics"].empty:
        yield Paragraph("The data holds no demographics.")


def demographics(analysis: Analysis) -> Iterator[Block]:
    answers = analysis.found.frames["demographics"]
    question = ("Question", lambda name: name.replace("_", " ").capitalize())
    shown = f.shown(answers, {"question": question, "answer": ("Answer", str), **_BY_ARM})
    yield Table(
        "demographics",
        "Demographics, for those who gave them.",
        shown.assign(Question=shown.Question.mask(answers.question.duplicated(), "")),
        answers,
        note=f"Answers given by fewer than {SMALLEST_CATEGORY} people are pooled. Typed answers are only "
        "counted.",
        labels=2,
    )


def _flow(found: Findings) -> Iterator[Chart]:
    columns = {arm: _boxes(found, arm) for arm in ARMS if found.value(f"flow.allocated.{arm}")}
    if not columns:
        return
    top = f"Consented: {f.whole(sum(found.value(f'flow.allocated.{arm}') for arm in ARMS))}"
    if declined := found.value("flow.declined_consent"):
        top += f"; declined: {f.whole(declined)}"
    caption = "Participant flow."
    if unknown := found.value("flow.withdrawn.unknown"):
        caption += f" Not shown: {f.counted(unknown, 'withdrawal')} whose session never reached this vault."
    described = ". ".join([top, *(box for boxes in columns.values() for box in boxes)]).replace("\n", ", ")
    yield Chart("participant_flow", caption, described, figures.flow(top, columns), 2.9)


def _boxes(found: Findings, arm: str) -> list[str]:
    def count(*keys: str) -> str:
        return f.whole(sum(found.value(f"{key}.{arm}") for key in keys))

    return [
        f"Allocated to {arm}: {count('flow.allocated')}",
        f"Complete: {count('flow.complete')}; unfinished: {count('flow.open', 'flow.between_sittings')}\n"
        f"Stopped: {count('flow.stopped')}; withdrawn: {count('flow.withdrawn')}",
        f"Analysed: {count('participants')}, with {count('annotations')} labels\n"
        f"Excluded by the analyst: {count('flow.excluded')}",
    ]


def _screener(analysis: Analysis) -> str:
    agree, asked = analysis.found.value("screener.agree"), analysis.found.value("screener.n")
    if math.isnan(agree):
        return ""
    return (
        f"For {f.whole(agree)} of {f.whole(asked)} people, being in {analysis.tables.names.strata[0]} went "
        "exactly with disclosing direct experience."
    )
