"""The sections on what elicitation cost, and on the interviews and narratives that it gave."""

import math
from collections.abc import Iterator

import numpy as np
import pandas as pd

from axle_desktop.analysis.cost import projection
from axle_desktop.analysis.findings import Findings
from axle_desktop.analysis.run import Analysis
from axle_desktop.analysis.tables import ARMS
from axle_desktop.report import figures, summary
from axle_desktop.report import formats as f
from axle_desktop.report.parts import Block, Chart, Heading, Paragraph, Table
from axle_desktop.report.result_tables import result_table

_TIMES = {
    "session_minutes": "Session, in minutes",
    "overhead_minutes": "Overhead (the session less its items), in minutes",
    "item_seconds": "One item, in seconds",
}
_RATINGS: f.Columns = {
    "resonance": ("Resonance", f.number),
    "harm": ("Harm", f.number),
    "narrative_overlap": ("Narrative overlap", f.percent),
}
_SIZES = {"participants": ("People", f.whole), "labels": ("Labels", f.whole)}
_FEWEST_PROJECTED, _MOST_PROJECTED = 5, 1000


def cost(analysis: Analysis) -> Iterator[Block]:
    found = analysis.found
    times = pd.DataFrame(
        {"time": name, **{arm: found.value(f"cost.{key}.{arm}") for arm in ARMS}}
        for key, name in _TIMES.items()
    )
    yield Table(
        "cost",
        "Median times. Sessions count once they are complete.",
        f.shown(times, {"time": ("Time", str), **{arm: (arm.capitalize(), f.tenths) for arm in ARMS}}),
        times,
    )
    yield Paragraph(f"{summary.break_even(found)} {summary.break_even_caveat(found)}".strip())
    even = found.value("cost.break_even_items")
    most = min(np.nanmax([100, 2 * even]), _MOST_PROJECTED)
    minutes = projection(found, np.linspace(_FEWEST_PROJECTED, most, 200)).dropna(axis=1)
    if not minutes.empty:
        yield Chart(
            "projected_cost",
            "Projected time per item, if each arm's median overhead were spread over more items.",
            f"Time per item falls as items are added. {summary.break_even(found)}",
            figures.projected_cost(minutes, even),
            2.7,
        )
    if "measured_cost" in found.frames:
        yield from _measured(found)


def _measured(found: Findings) -> Iterator[Block]:
    yield Heading("Measured over several sittings")
    yield Paragraph(
        "The study lets a person be elicited once and go on labelling on other days. The measured cost is a "
        "complete session's whole time, interview and rereading included, divided by the items that it "
        "labelled."
    )
    medians = [
        f"{f.brief(items)} items over {f.brief(found.value(f'cost.measured.sittings.{arm}'))} sittings in "
        f"{arm}"
        for arm in ARMS
        if not math.isnan(items := found.value(f"cost.measured.items.{arm}"))
    ]
    note = f"The median session had {f.listed(medians)}." if medians else ""
    measured = found.results["cost.measured.seconds_per_item"]
    yield result_table("measured_cost", "Measured cost per item, by participant.", [measured], note, "median")
    if medians:
        yield Chart(
            "measured_cost",
            "Measured time per item. Each mark is a complete session.",
            note,
            figures.measured_cost(found.frames["measured_cost"]),
            2.7,
        )
    sittings = found.frames["sittings"]
    columns: f.Columns = {"sitting": ("Sitting", f.whole), "arm": ("Arm", f.words), **_SIZES}
    yield Table(
        "sittings",
        "Sitting by sitting: median seconds per item and mean ratings.",
        f.shown(sittings, {**columns, "item_seconds": ("Seconds", f.tenths), **_RATINGS}),
        sittings,
        note="Later sittings hold other items and only the people who came back, so a trend isn't proof of "
        "wear.",
        labels=2,
    )


def narratives(analysis: Analysis) -> Iterator[Block]:
    found = analysis.found

    def count(key: str) -> str:
        return f.whole(found.value(key))

    if found.value("interview.sessions"):
        rows = {
            "Answers in the interview": ("turns", f.number),
            "Words in the narrative": ("narrative_words", f.tenths),
            "Narrative's content words in the rationales (a lexical proxy)": (
                "narrative_overlap",
                f.percent,
            ),
        }
        values = {
            name: [found.value(f"interview.{key}.{each}") for each in ("mean", "sd")]
            for name, (key, _) in rows.items()
        }
        yield Table(
            "interviews",
            f"The elicitation arm's {f.counted(found.value('interview.sessions'), 'interview')}.",
            pd.DataFrame(
                [(name, *map(form, values[name])) for name, (_, form) in rows.items()],
                columns=["Measure", "Mean", "SD"],
            ),
            pd.DataFrame([(name, *pair) for name, pair in values.items()], columns=["measure", "mean", "sd"]),
            note="Shared words don't show that a rationale draws on the narrative. Only coding can.",
        )
        if not analysis.tables.sessions.imported.all():
            yield Paragraph(
                f"Of {count('interview.follow_ups')} follow-up questions, {count('interview.scripted')} "
                "were scripted and not worded by a model. Participants accepted "
                f"{count('interview.narratives.accepted')} narratives, edited "
                f"{count('interview.narratives.edited')} and rejected "
                f"{count('interview.narratives.rejected')}; {count('interview.narratives.short')} were "
                "short, since a narrative is never padded."
            )
    bases = {
        "others": "after seeing other people's labels",
        "own_items": "about the writer's own items, with nobody to compare with",
        "unrecorded": "in another tool, whose cards aren't imported",
    }
    if written := [
        f"{count(f'reflections.{key}')} {how}"
        for key, how in bases.items()
        if found.value(f"reflections.{key}")
    ]:
        yield Paragraph(
            f"Reflections written: {'; '.join(written)}. Participants without one: "
            f"{count('reflections.none')}."
        )
    if "live_narrative" in found.frames:
        yield from _live(found)


def _live(found: Findings) -> Iterator[Block]:
    yield Heading("The live narrative")
    items, frame = found.value("live_narrative.items"), found.frames["live_narrative"]
    if not items:
        yield Paragraph("The setting was on, but no item was shown beside a narrative.")
        return
    yield Paragraph(
        "A sentence of the person's narrative was highlighted beside "
        f"{f.whole(found.value('live_narrative.highlighted'))} of {f.counted(items, 'item')} "
        f"({f.percent(found.value('live_narrative.share'))}). The median number of different sentences that "
        f"a person was shown is {f.brief(found.value('live_narrative.sentences'))}. Exports say which."
    )
    columns: f.Columns = {
        "shown": ("Sentence", f.words),
        **_SIZES,
        **_RATINGS,
        "panel_seconds": ("Panel open (s)", f.tenths),
    }
    yield Table(
        "live_narrative",
        "Items with and without a highlighted sentence: mean ratings and median time with the panel open.",
        f.shown(frame, columns),
        frame,
        note="A sentence is highlighted because it matches the item, so a difference isn't the highlight's "
        "effect.",
    )
