"""Signs of care in one session. None of them looks at agreement, and none drops anybody."""

from collections import deque
from collections.abc import Iterable, Iterator, Mapping, Sequence
from typing import Any

from axle_desktop.records import events as ev
from axle_desktop.records.session import Session
from axle_desktop.study.schema import Study
from axle_desktop.study.terms import Arm

RUN = 5
"""Repetition is counted in runs of this many words."""
RECENT = 9
"""A rationale is compared with this many before it, so that a long session isn't flagged for its length."""
REPETITIVE = 0.3
READING_SECONDS = 2
FASTEST_WORDS_A_MINUTE = 150
MANY_FAST = 0.3
MOST = 0.5
MOSTLY_SCRIPTED = "mostly scripted questions"


def repetition(rationales: Iterable[Sequence[str]]) -> float | None:
    """The share of word runs, in rationales after the first, that a recent rationale already held."""
    recent: deque[set[tuple[str, ...]]] = deque(maxlen=RECENT)
    repeated = total = 0
    for words in filter(None, rationales):
        runs = set(zip(*(words[start:] for start in range(RUN)), strict=False)) or {tuple(words)}
        if recent:
            repeated += len(set().union(*(runs & earlier for earlier in recent)))
            total += len(runs)
        recent.append(runs)
    return repeated / total if total else None


def is_fast(seconds: float, words: int) -> bool:
    return seconds < READING_SECONDS + words * 60 / FASTEST_WORDS_A_MINUTE


def overlap(narrative: frozenset[str], words: Iterable[str]) -> float | None:
    """The share of the narrative's content words that are among `words`."""
    return len(narrative.intersection(words)) / len(narrative) if narrative else None


def deviations(session: Session, study: Study, diverging: bool) -> Iterator[str]:
    start, model = session.start, study.design.model
    interviewed = any(turn.answer for turn in session.turns)
    if start.arm is Arm.CONTROL and (interviewed or session.narrative):
        yield "control session with an interview or narrative"
    if start.arm is Arm.ELICITATION and session.labels and not session.narrative:
        yield "labelled without a narrative" if interviewed else "labelled without an interview"
    if interviewed and not session.last(ev.Imported) and model.sha256 and start.model_hash != model.sha256:
        yield "interviewed by another model" if start.model_hash else "interviewed without the study's model"
    if diverging:
        yield "copies of the session diverge"


def concerns(row: Mapping[str, Any]) -> Iterator[str]:
    """What an analyst should look at in a row of the sessions table."""
    if (row["repetition"] or 0) >= REPETITIVE:
        yield "repeats rationales"
    if row["fast_items"] and row["fast_items"] >= MANY_FAST * row["labelled"]:
        yield "very fast items"
    if row["declined_items"] > MOST * (row["declined_items"] + row["labelled"]):
        yield "declined most items"
    if row["model_hash"] and row["scripted_turns"] > MOST * row["follow_ups"]:
        yield MOSTLY_SCRIPTED
