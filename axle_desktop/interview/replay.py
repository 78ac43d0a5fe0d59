"""Putting a recorded interview to a model: what it would have asked at each turn, and its narrative."""

from collections.abc import Sequence
from contextlib import closing
from dataclasses import dataclass

from axle_desktop.interview import drafts
from axle_desktop.interview.interviewer import Interviewer
from axle_desktop.llm.model import Model
from axle_desktop.progress import Progress, silent
from axle_desktop.records import events as ev
from axle_desktop.records.session import Turn
from axle_desktop.study.schema import Study

_UNSEEN_CHARACTERS = 30
"""About as much as a person types while a question is being written."""
_PATIENCE_SECONDS = 600


@dataclass(frozen=True, repr=False)
class Replayed:
    replies: tuple[ev.Asked, ...]
    """One for each answer."""
    narrative: ev.NarrativeDrafted


def replay(
    study: Study,
    scenario_id: str,
    exchanges: Sequence[tuple[str, str | None]],
    model: Model | None,
    progress: Progress = silent,
) -> Replayed:
    """Each answer follows the question that was really asked, and is sent with no pause after typing.

    The model is given all the time that it needs, so the result is the same on a slow computer.
    """
    patient = study.interview.model_copy(update={"patience_seconds": _PATIENCE_SECONDS})
    turns, replies = list[Turn](), list[ev.Asked]()
    with closing(
        Interviewer(study.model_copy(update={"interview": patient}), scenario_id, model)
    ) as interviewer:
        asked = interviewer.opening()
        for question, answer in exchanges[: patient.answers]:
            progress("Interviewing", len(turns), len(exchanges))
            asked = asked.model_copy(update={"text": question})
            if len(turns) + 1 < patient.answers:
                typed = (answer or "").strip()[:-_UNSEEN_CHARACTERS]
                interviewer.typing(turns, asked, drafts.basis(typed, patient.thin_words), paused=True)
                interviewer.wait_idle(_PATIENCE_SECONDS)
            turns.append(Turn(asked, answer))
            replies.append(asked := interviewer.reply(turns))
        return Replayed(tuple(replies), interviewer.narrative(turns))
