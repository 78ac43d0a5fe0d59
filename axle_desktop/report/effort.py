"""The sections on the time that each arm took, and on the interviews, narratives and reflections."""

import math
from collections.abc import Iterator

import numpy as np
import pandas as pd

from axle_desktop.analysis.cost import projection
from axle_desktop.analysis.findings import Findings
from axle_desktop.analysis.run import Analysis
from axle_desktop.analysis.tables import Pair, Tables
from axle_desktop.report import figures, phrases
from axle_desktop.report import formats as f
from axle_desktop.report.parts import Block, Chart, Heading, Paragraph, Table
from axle_desktop.report.result_tables import lines, result_table
from axle_desktop.text import counted

_TIMES = {
    "session_minutes": "Session, in minutes",
    "overhead_minutes": "Overhead (the session less its items), in minutes",
    "item_seconds": "One item, in seconds",
}
_SIZES = {"participants": ("People", f.whole), "labels": ("Labels", f.whole)}
_FEWEST_PROJECTED, _MOST_PROJECTED = 5, 1000


def _ratings(frame: pd.DataFrame, tables: Tables) -> f.Columns:
    columns = {f"mean_{each.name}": (each.title, f.number) for each in tables.ratings}
    overlap = (
        {"narrative_overlap": ("Narrative overlap", f.percent)}
        if frame.narrative_overlap.notna().any()
        else {}
    )
    return {**columns, **overlap}


def cost(analysis: Analysis) -> Iterator[Block]:
    found, tables, arms = analysis.found, analysis.tables, analysis.tables.names.arms
    named = {key: name for key, name in _TIMES.items() if f"cost.{key}.{tables.arms[0]}" in found.notes}
    times = pd.DataFrame(
        [[found.value(f"cost.{key}.{arm}") for arm in arms] for key in named],
        list(named.values()),
        list(arms),
    )
    shown = times.map(f.tenths).rename(columns=arms).reset_index(names="Time", allow_duplicates=True)
    yield Table(
        "cost",
        "Median times, as they stand. Sessions count once they are complete.",
        shown,
        times.reset_index(names="time", allow_duplicates=True),
    )
    if "item_seconds" not in named or not tables.contrasts:
        return
    sentences = [_break_even(found, tables, pair) for pair in tables.contrasts]
    yield from map(Paragraph, sentences)
    even = (
        found.value(f"{tables.keyed('cost', tables.contrasts[0])}.break_even_items")
        if len(arms) == 2
        else math.nan
    )
    most = min(np.nanmax([100, 2 * even]), _MOST_PROJECTED)
    minutes = projection(found, tables.arms, np.linspace(_FEWEST_PROJECTED, most, 200)).dropna(axis=1)
    if not minutes.empty:
        yield Chart(
            "projected_cost",
            "Projected time per item, if each arm's median overhead were spread over more items.",
            f"Time per item falls as items are added. {sentences[0]}",
            figures.projected_cost(minutes, arms, even),
            2.7,
            2.7,
        )
    if "measured_cost" in found.frames:
        yield from _measured(found, tables)


def _break_even(found: Findings, tables: Tables, pair: Pair) -> str:
    key, subject = tables.keyed("cost", pair), phrases.against(pair, tables)
    (items, reason), never = found.notes[f"{key}.break_even_items"], found.value(f"{key}.never_breaks_even")
    if math.isnan(items):
        return f"{subject}: no break-even point is estimated. {reason}"
    if items < 1:
        return f"{subject}: there is next to no overhead for quicker items to repay."
    doubt = "" if math.isnan(never) else f" In {f.percent(never)} of resamples it never breaks even."
    return (
        f"{subject}: quicker items would repay the overhead after about {counted(round(items), 'item')}. "
        f"That is a projection, which assumes that the saving per item is real and lasts.{doubt}"
    )


def _measured(found: Findings, tables: Tables) -> Iterator[Block]:
    yield Heading("Measured over several sittings")
    yield Paragraph(
        "The study lets a person go on labelling on other days. The measured cost is a complete session's"
        " whole time, divided by the items that it labelled. People chose when to stop, so the arms may"
        " differ in that number."
    )
    medians = [
        f"{f.brief(items)} items over {f.brief(found.value(f'cost.measured.sittings.{arm}'))} sittings in"
        f" {name}"
        for arm, name in tables.names.arms.items()
        if not math.isnan(items := found.value(f"cost.measured.items.{arm}"))
    ]
    note = f"The median session had {f.listed(medians)}." if medians else ""
    measured = lines(found, tables, "cost.measured.seconds_per_item", tables.contrasts)
    yield result_table(
        "measured_cost", "Measured cost per item, by participant.", measured, tables, note, "median"
    )
    if medians:
        draw = figures.measured_cost(found.frames["measured_cost"], tables.names.arms)
        yield Chart(
            "measured_cost", "Measured time per item. Each mark is a complete session.", note, draw, 2.7, 2.7
        )
    sittings = found.frames["sittings"]
    columns: f.Columns = {
        "sitting": ("Sitting", f.whole),
        "arm": ("Arm", tables.names.arms.__getitem__),
        **_SIZES,
    }
    yield Table(
        "sittings",
        "Sitting by sitting: median seconds per item and mean ratings.",
        f.shown(sittings, {**columns, "item_seconds": ("Seconds", f.tenths), **_ratings(sittings, tables)}),
        sittings,
        note=(
            "Later sittings hold other items and only the people who came back, so a trend isn't proof of"
            " wear."
        ),
        labels=2,
    )


def narratives(analysis: Analysis) -> Iterator[Block]:
    found = analysis.found

    def count(key: str) -> str:
        return f.whole(found.value(key))

    if found.notes.get("interview.sessions", (0,))[0]:
        rows = {
            "Answers in the interview": ("turns", f.number),
            "Words in the narrative": ("narrative_words", f.tenths),
            "Narrative's content words in text about the items (a lexical proxy)": (
                "narrative_overlap",
                f.percent,
            ),
        }
        rows = {
            name: row
            for name, row in rows.items()
            if row[0] != "narrative_overlap" or analysis.tables.sessions.narrative_overlap.notna().any()
        }
        values = {
            name: [found.value(f"interview.{key}.{each}") for each in ("mean", "sd")]
            for name, (key, _) in rows.items()
        }
        yield Table(
            "interviews",
            f"The {counted(found.value('interview.sessions'), 'interview')} in arms that have one.",
            pd.DataFrame(
                [(name, *map(form, values[name])) for name, (_, form) in rows.items()],
                columns=["Measure", "Mean", "SD"],
            ),
            pd.DataFrame([(name, *pair) for name, pair in values.items()], columns=["measure", "mean", "sd"]),
            note="Shared words don't show that an answer draws on the narrative. Only coding can.",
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
        if found.notes.get(f"reflections.{key}", (0,))[0]
    ]:
        yield Paragraph(
            f"Reflections written: {'; '.join(written)}. Participants without one: "
            f"{count('reflections.none')}."
        )
    if "live_narrative" in found.frames:
        yield from _live(found, analysis.tables)


def _live(found: Findings, tables: Tables) -> Iterator[Block]:
    yield Heading("The live narrative")
    items, frame = found.value("live_narrative.items"), found.frames["live_narrative"]
    if not items:
        yield Paragraph("The setting was on, but no item was shown beside a narrative.")
        return
    yield Paragraph(
        "A sentence of the person's narrative was highlighted beside "
        f"{f.whole(found.value('live_narrative.highlighted'))} of {counted(items, 'item')} "
        f"({f.percent(found.value('live_narrative.share'))}). The median number of different sentences that "
        f"a person was shown is {f.brief(found.value('live_narrative.sentences'))}. Exports say which."
    )
    columns: f.Columns = {
        "shown": ("Sentence", f.words),
        **_SIZES,
        **_ratings(frame, tables),
        "panel_seconds": ("Panel open (s)", f.tenths),
    }
    yield Table(
        "live_narrative",
        "Items with and without a highlighted sentence: mean ratings and median time with the panel open.",
        f.shown(frame, columns),
        frame,
        note=(
            "A sentence is highlighted because it matches the item, so a difference isn't the highlight's "
            "effect."
        ),
    )
