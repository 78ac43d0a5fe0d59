"""A timed trial question: does this laptop run the study's model comfortably?"""

import time
from dataclasses import dataclass
from functools import partial

from axle_desktop.interview.questions import Questioner
from axle_desktop.llm import readiness
from axle_desktop.llm.catalogue import ModelFile
from axle_desktop.llm.devices import Placement
from axle_desktop.llm.worker import Worker
from axle_desktop.progress import Progress, silent
from axle_desktop.records import events as ev
from axle_desktop.records.session import Turn
from axle_desktop.study.interview import dialogue
from axle_desktop.study.schema import Study
from axle_desktop.study.terms import Move

COMFORTABLE_SECONDS = 8.0


@dataclass(frozen=True)
class Trial:
    question: ev.Asked
    seconds: float
    """The wait of someone who sends the moment that they stop typing."""
    placement: Placement
    timings: tuple[readiness.Timing, ...]
    """Each device's, the fastest first."""

    @property
    def comfortable(self) -> bool:
        return self.seconds <= COMFORTABLE_SECONDS

    def __str__(self) -> str:
        verdict = (
            "This laptop runs the model comfortably."
            if self.comfortable
            else "Participants would wait. Plug the laptop in and close other programs, or use a faster one."
        )
        return f"A trial question took {self.seconds:.1f} s on {self.placement}. {verdict}"


def run(study: Study, model: ModelFile, progress: Progress = silent) -> Trial:
    """Keep the fastest device, then ask one question there, or where the host chose. Raises `ModelFailed`."""
    timings = tuple(readiness.time_devices(model, progress))
    scenario = study.scenario(study.scenario_ids[0])
    questioner = Questioner(study, study.scenario_ids[0])
    opening = ev.Asked(text=scenario.opening_question, move=Move.OPEN, source="fixed")
    # The vignette stands in for an answer: it is in the study's language, and of about the right length.
    answer = scenario.vignette or dialogue(study.prompts["interviewer"])[0][1]

    def report() -> bool:
        progress("Asking a trial question", 0, 0)
        return False

    with Worker(model) as worker:
        complete = partial(worker.complete, cancelled=report)
        complete(questioner.reading((), opening, answer))
        began = time.monotonic()
        question = questioner.worded((Turn(opening, answer),), complete)
        return Trial(question, time.monotonic() - began, worker.ready(), timings)
