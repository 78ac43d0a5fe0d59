"""Signs of care in one session. None looks at agreement, and only the plan turns one into an exclusion."""

from collections import deque
from collections.abc import Iterable, Iterator, Mapping, Sequence
from typing import Any

from axle_desktop.records import events as ev
from axle_desktop.records.session import Session, Status
from axle_desktop.study.kinds.base import Question
from axle_desktop.study.plan import Rule
from axle_desktop.study.schema import Study
from axle_desktop.study.stages import InterviewStage, StepKind

RUN = 5
"""Repetition is counted in runs of this many words."""
RECENT = 9
"""Each item's text is compared with this many before it, so that a long session isn't flagged for length."""
REPETITIVE = 0.3
READING_SECONDS = 2
FASTEST_WORDS_A_MINUTE = 150
FASTEST_SPOKEN_A_MINUTE = 300
MANY_FAST = 0.3
MOST = 0.5
MOSTLY_SCRIPTED = "mostly scripted questions"


def repetition(texts: Iterable[Sequence[str]]) -> float | None:
    """The share of word runs, in texts after the first, that a recent text already held."""
    recent: deque[set[tuple[str, ...]]] = deque(maxlen=RECENT)
    repeated = total = 0
    for words in filter(None, texts):
        runs = set(zip(*(words[start:] for start in range(RUN)), strict=False)) or {tuple(words)}
        if recent:
            repeated += len(set().union(*(runs & earlier for earlier in recent)))
            total += len(runs)
        recent.append(runs)
    return repeated / total if total else None


def is_fast(seconds: float, words: int, *, spoken: bool = False) -> bool:
    pace = FASTEST_SPOKEN_A_MINUTE if spoken else FASTEST_WORDS_A_MINUTE
    return seconds < READING_SECONDS + words * 60 / pace


def overlap(narrative: frozenset[str], words: Iterable[str]) -> float | None:
    """The share of the narrative's content words that are among `words`."""
    return len(narrative.intersection(words)) / len(narrative) if narrative else None


def deviations(session: Session, study: Study, diverging: bool) -> Iterator[str]:
    start, model = session.start, study.design.model
    interviewed = any(turn.answer for turn in session.turns)
    arm = study.design.arm(start.arm)
    order = [stage.kind for stage in arm.stages if stage.kind in (StepKind.INTERVIEW, StepKind.ITEMS)]
    if not arm.has(InterviewStage) and (interviewed or session.narrative):
        yield f"{arm.id} session with an interview or narrative"
    if order[:1] == [StepKind.INTERVIEW] and session.labels and not session.narrative:
        yield "labelled without a narrative" if interviewed else "labelled without an interview"
    if interviewed and not session.last(ev.Imported) and model.sha256 and start.model_hash != model.sha256:
        yield "interviewed by another model" if start.model_hash else "interviewed without the study's model"
    if diverging:
        yield "copies of the session diverge"


def rules_met(row: Mapping[str, Any]) -> list[Rule]:
    """The rules of exclusion that a row of the sessions table meets, whether or not the plan has them."""
    met = {
        Rule.REPETITIVE: (row["repetition"] or 0) >= REPETITIVE,
        Rule.FAST: row["fast_items"] and row["fast_items"] >= MANY_FAST * row["labelled"],
        Rule.DECLINED: row["declined_items"] > MOST * (row["declined_items"] + row["labelled"]),
        Rule.FAILED_ATTENTION: row["attention_passed"] < row["attention_checks"],
        Rule.UNFINISHED: row["status"] != Status.COMPLETE,
    }
    return [rule for rule, holds in met.items() if holds]


def written(typed: Sequence[Question]) -> str:
    """What to call the item form's text answers: their title in the plural, if it is one word."""
    title = typed[0].title.lower() if len(typed) == 1 else ""
    return f"{title.removesuffix('s')}s" if title.isalpha() and title.isascii() else "written answers"


def concerns(row: Mapping[str, Any], typed: Sequence[Question], study: Study) -> Iterator[str]:
    """What an analyst should look at in a row of the sessions table."""
    flags = {
        Rule.REPETITIVE: f"repeats {written(typed)}",
        Rule.FAST: "very fast items",
        Rule.DECLINED: "declined most items",
        Rule.FAILED_ATTENTION: "failed an attention check",
    }
    yield from (flags[rule] for rule in rules_met(row) if rule in flags)
    worded = row["model_hash"] and not study.design.model.scripted_questions
    if worded and row["scripted_turns"] > MOST * row["follow_ups"]:
        yield MOSTLY_SCRIPTED
