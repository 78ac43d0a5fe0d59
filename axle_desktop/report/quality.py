"""The section on data quality. It has no column for the arm, since it informs exclusions."""

from collections.abc import Iterator

import pandas as pd

from axle_desktop.analysis import quality
from axle_desktop.analysis.run import Analysis
from axle_desktop.analysis.tables import Tables
from axle_desktop.report import formats as f
from axle_desktop.report import phrases
from axle_desktop.report.parts import Block, Paragraph, Table
from axle_desktop.study.stages import InterviewStage, ItemsStage

_MOST_LISTED = 200
_STANDS_OUT = 1 / 3
_MEASURES = [
    *("session", "name", "site", "status", "labelled", "repetition", "fast_items", "declined_items"),
    *(
        "narrative_overlap",
        "follow_ups",
        "scripted_turns",
        "host_flags",
        "deviations",
        "concerns",
        "excluded",
    ),
    *("attention_checks", "attention_passed", "excluded_by_plan"),
]
_SESSION = {"name": ("Session", f.words), "site": ("Site", f.words)}


def _flags(tables: Tables) -> Iterator[str]:
    """When a session is flagged, in this study."""
    design = tables.study.design
    if tables.has(ItemsStage):
        if typed := [each for each in design.labelling.questions if each.typed]:
            yield (
                f"when {f.percent(quality.REPETITIVE)} or more of its {quality.RUN}-word runs repeat its"
                f" recent {quality.written(typed)}"
            )
        typing = f", plus typing at {quality.FASTEST_WORDS_A_MINUTE} words a minute" * bool(typed)
        yield (
            f"when {f.percent(quality.MANY_FAST)} or more of its items took less than"
            f" {quality.READING_SECONDS} seconds{typing}"
        )
        yield "when most items were declined"
    if tables.sessions.attention_checks.any():
        yield "when it failed or declined an attention check"
    if tables.has(InterviewStage) and not design.model.scripted_questions:
        yield "when most of a model's questions were scripted"


def blocks(analysis: Analysis) -> Iterator[Block]:
    everyone, flagged = analysis.everyone, analysis.found.frames["flagged"]
    sessions, rules = everyone.sessions, everyone.plan.exclude
    dropped = (
        f"The plan excludes anyone who {' or '.join(phrases.RULES[rule] for rule in rules)}."
        if rules
        else "A flag drops nobody."
    )
    flags = "; ".join([*_flags(everyone), "when it departs from the protocol"])
    yield Paragraph(f"Quality is never judged by agreement. A session is flagged {flags}. {dropped}")
    why = [
        "; ".join(filter(pd.notna, pair)) for pair in zip(flagged.concerns, flagged.deviations, strict=True)
    ]
    columns = {
        "why": ("Flagged for", f.words),
        "repetition": ("Repetition", f.percent),
        "fast_items": ("Fast items", f.whole),
        "declined_items": ("Declined", f.whole),
    }
    columns = {name: each for name, each in columns.items() if name == "why" or flagged[name].fillna(0).any()}
    yield Table(
        "flagged_sessions",
        "Flagged sessions.",
        f.shown(flagged.assign(why=why).head(_MOST_LISTED), {**_SESSION, **columns}),
        flagged[_MEASURES],
        note=(
            f"These are the first {_MOST_LISTED}; the saved table has all."
            if len(flagged) > _MOST_LISTED
            else ""
        ),
        labels=3,
    )
    sums = analysis.found.frames["quality"]
    excluded = sessions[sessions.excluded].sort_values("name")
    yield Table(
        "exclusions",
        "Sessions that the analyst excluded.",
        f.shown(excluded, {**_SESSION, "exclusion_reason": ("The analyst's reason", f.words)}),
        labels=3,
    )
    yield _sums(sums if everyone.has(InterviewStage) else sums[sums.by != "model"])
    marks = sessions.host_flags.dropna().str.split("; ").explode().value_counts().sort_index()
    if len(marks):
        yield Paragraph(
            f"Sessions that hosts marked: {f.listed(f'{n} as {flag}' for flag, n in marks.items())}."
        )


def by_session(tables: Tables) -> pd.DataFrame:
    return tables.sessions[_MEASURES].sort_values("name")


def _sums(sums: pd.DataFrame) -> Table:
    columns = {
        "by": ("By", f.words),
        "name": ("Name", f.words),
        "sessions": ("Sessions|all", f.whole),
        "complete": ("Sessions|complete", f.whole),
        "flagged": ("Sessions|flagged", f.whole),
        "fast_items": ("Items|fast", f.percent),
        "declined_items": ("Items|declined", f.percent),
        "attention_passed": ("Attention|passed", f.percent),
        "repetition": ("Text|repetition", f.percent),
        "narrative_overlap": ("Text|overlap", f.percent),
        "scripted_turns": ("Questions|scripted", f.percent),
        "wait_seconds": ("Questions|wait (s)", f.tenths),
    }
    columns = {name: each for name, each in columns.items() if sums[name].notna().any()}
    overlap = (
        "Overlap is the share of the content words of a person's own account in their text about the items."
    )
    return Table(
        "quality_by_site",
        f"The same measures by {f.listed(dict.fromkeys(sums.by))}.",
        f.shown(sums, columns),
        sums,
        note=f.joined(
            "A row is marked when a third of its sessions are flagged.",
            overlap * ("narrative_overlap" in columns),
            "The wait is a median." * ("wait_seconds" in columns),
        ),
        labels=2,
        marked=list(sums.flagged >= _STANDS_OUT * sums.sessions),
    )
