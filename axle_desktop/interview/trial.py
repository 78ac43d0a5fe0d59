"""A timed trial question: does this laptop run the model comfortably, and does the model do its job?"""

import time
from dataclasses import dataclass
from functools import cache, partial

from axle_desktop import text
from axle_desktop.errors import BadInput
from axle_desktop.interview import room
from axle_desktop.interview.narrative import Narrator
from axle_desktop.interview.policy import Plan
from axle_desktop.interview.questions import Questioner, questioner_for
from axle_desktop.interview.script import Situation
from axle_desktop.language import tr
from axle_desktop.llm import readiness, runtime
from axle_desktop.llm.catalogue import ModelFile
from axle_desktop.llm.devices import Placement
from axle_desktop.llm.model import Complete
from axle_desktop.llm.worker import Worker
from axle_desktop.progress import Progress, silent
from axle_desktop.records import events as ev
from axle_desktop.records.session import Turn
from axle_desktop.study.languages.translating import in_language
from axle_desktop.study.schema import Study
from axle_desktop.study.terms import Move

COMFORTABLE_SECONDS = 12.0
_ANSWER_WORDS = 45


@dataclass(frozen=True)
class Trial:
    question: ev.Asked
    seconds: float
    """To write and check a question from nothing: the wait when none is ready."""
    placement: Placement
    timings: tuple[readiness.Timing, ...]
    """Each device's, the fastest first."""
    checks_meaning: bool
    """Whether the model passed the tests of its verdicts."""
    fell_back: bool
    """Whether the study wants the model's questions, and got none."""

    @property
    def comfortable(self) -> bool:
        """Whether nothing in the trial calls for a warning."""
        return self.seconds <= COMFORTABLE_SECONDS and not self.fell_back and self.checks_meaning

    def __str__(self) -> str:
        warnings = {
            tr(
                "Participants would wait. Plug the laptop in and close other programs, or use a faster one."
            ): (self.seconds > COMFORTABLE_SECONDS),
            tr(
                "None of the model's questions passed the checks, so a scripted one stood in. Tell the "
                "researcher."
            ): self.fell_back,
            tr(
                "This model can't check meaning reliably, so its questions may presume. A larger model is"
                " safer."
            ): not self.checks_meaning,
        }
        verdict = " ".join(warning for warning, due in warnings.items() if due)
        timed = tr(
            "A trial question took {seconds} s on {placement}.",
            seconds=f"{self.seconds:.1f}",
            placement=self.placement,
        )
        return f"{timed} {verdict or tr('This laptop runs the model comfortably.')}"


def run(study: Study, model: ModelFile, progress: Progress = silent) -> Trial:
    """Keep the fastest device, then ask one question there, or where the host chose.

    Raises `ModelFailed`, or `BadInput` if a prompt leaves no room for an answer.
    """
    runtime.wait(progress)
    study = in_language(study)
    for name, fault in room.faults(study, model).items():
        raise BadInput(f"prompts/{name}.txt: {fault}")
    timings = tuple(readiness.time_devices(model, progress))

    def report() -> bool:
        progress(tr("Asking a trial question"), 0, 0)
        return False

    with Worker(model) as worker:
        complete = cache(partial(worker.complete, cancelled=report))
        questioner = questioner_for(study, study.scenario_ids[0])
        checkers = (*questioner.checkers, Narrator(study).checker)
        able = [checker.is_able(complete) for checker in checkers]
        question, seconds = timed_question(study, complete)
        fell_back = question.source == "scripted" and not study.design.model.scripted_questions
        return Trial(question, seconds, worker.ready(), timings, all(able), fell_back)


def timed_question(study: Study, complete: Complete) -> tuple[ev.Asked, float]:
    """A question about an answer that the model has read, and the seconds taken to write and check it.

    The model words it whatever the study asks, since a scripted one would time nothing.
    """
    scenario = study.scenario(study.scenario_ids[0])
    questioner = Questioner(study, study.scenario_ids[0])
    opening = ev.Asked(text=scenario.opening_question, move=Move.OPEN, source="fixed")
    # The start of the vignette stands in for an answer, since it is in the study's language.
    answer = ""
    for sentence in text.sentences(scenario.vignette or study.text.consent.body):
        if text.count_words(answer) < _ANSWER_WORDS:
            answer = text.join_sentences([answer, sentence]).strip()
    situation = Situation((Turn(opening, answer),), Plan(Move.ANCHOR), answer)
    for checker in questioner.checkers:
        checker.is_able(complete)
    complete(questioner.reading(answer))
    began = time.monotonic()
    question = questioner.worded(situation, complete)
    return question, time.monotonic() - began
