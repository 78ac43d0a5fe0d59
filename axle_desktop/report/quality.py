"""The section on data quality. It has no column for the arm, since it informs exclusions."""

from collections.abc import Iterator

import pandas as pd

from axle_desktop.analysis import quality
from axle_desktop.analysis.run import Analysis
from axle_desktop.analysis.tables import Tables
from axle_desktop.report import formats as f
from axle_desktop.report.parts import Block, Paragraph, Table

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
]
_SESSION = {"name": ("Session", f.words), "site": ("Site", f.words)}


def blocks(analysis: Analysis) -> Iterator[Block]:
    sessions, flagged = analysis.everyone.sessions, analysis.found.frames["flagged"]
    yield Paragraph(
        "Quality is never judged by agreement, and nobody is dropped automatically. A session is flagged "
        f"when {f.percent(quality.REPETITIVE)} or more of its {quality.RUN}-word runs repeat its recent "
        f"rationales; when {f.percent(quality.MANY_FAST)} or more of its items came faster than "
        f"{quality.FASTEST_WORDS_A_MINUTE} words a minute; when most items were declined or most questions "
        "were scripted; or when it departs from the protocol."
    )
    why = [
        "; ".join(filter(pd.notna, pair)) for pair in zip(flagged.concerns, flagged.deviations, strict=True)
    ]
    columns = {
        "why": ("Flagged for", f.words),
        "repetition": ("Repetition", f.percent),
        "fast_items": ("Fast items", f.whole),
        "declined_items": ("Declined", f.whole),
    }
    yield Table(
        "flagged_sessions",
        "Flagged sessions.",
        f.shown(flagged.assign(why=why).head(_MOST_LISTED), {**_SESSION, **columns}),
        flagged[_MEASURES],
        note=f"These are the first {_MOST_LISTED}; the saved table has all."
        if len(flagged) > _MOST_LISTED
        else "",
        labels=3,
    )
    excluded = sessions[sessions.excluded].sort_values("name")
    yield Table(
        "exclusions",
        "Sessions that the analyst excluded.",
        f.shown(excluded, {**_SESSION, "exclusion_reason": ("The analyst's reason", f.words)}),
        labels=3,
    )
    yield _sums(analysis.found.frames["quality"])
    flags = sessions.host_flags.dropna().str.split("; ").explode().value_counts().sort_index()
    if len(flags):
        yield Paragraph(
            f"Sessions that hosts marked: {f.listed(f'{n} as {flag}' for flag, n in flags.items())}."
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
        "repetition": ("Rationales|repetition", f.percent),
        "narrative_overlap": ("Rationales|overlap", f.percent),
        "scripted_turns": ("Questions|scripted", f.percent),
        "wait_seconds": ("Questions|wait (s)", f.tenths),
    }
    return Table(
        "quality_by_site",
        "The same measures by site, model and study version.",
        f.shown(sums, columns),
        sums,
        note="A row is marked when a third of its sessions are flagged. Overlap is the share of the "
        "narrative's content words in the rationales, a lexical proxy. The wait is a median.",
        labels=2,
        marked=list(sums.flagged >= _STANDS_OUT * sums.sessions),
    )
