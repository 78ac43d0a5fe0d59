"""Fitting a recorded session to any study, so that it can be played through it."""

from collections.abc import Sequence
from typing import Any

from axle_desktop.errors import BadInput
from axle_desktop.published.format import ELICITATION, LIVED_EXPERIENCE, Annotation, Choice, PublishedSession
from axle_desktop.study.kinds import One, Scale
from axle_desktop.study.kinds.base import Question
from axle_desktop.study.schema import Study
from axle_desktop.study.stages import InterviewStage


def place(study: Study, recording: PublishedSession) -> tuple[str, str | None, str]:
    """The scenario, stratum and arm to play it in. What the study names otherwise is taken by position."""
    design, scenarios = study.design, study.scenario_ids
    scenario = recording.scenario
    if scenario not in scenarios:
        if len(scenario) != 1 or not "A" <= scenario <= "Z":
            raise BadInput(
                f"{recording.participant} is in scenario {scenario}, which the study doesn't have."
            )
        scenario = scenarios[(ord(scenario) - ord("A")) % len(scenarios)]
    strata = [stratum.id for stratum in design.strata]
    stratum = recording.stratum if recording.stratum in strata else None
    if strata and stratum is None:
        stratum = strata[0 if recording.stratum == LIVED_EXPERIENCE else -1]
    interviewed = recording.arm == ELICITATION
    arm = max(design.arms, key=lambda arm: (arm.id == recording.arm, arm.has(InterviewStage) == interviewed))
    return scenario, stratum, arm.id


def form_answers(recording: PublishedSession, questions: Sequence[Question]) -> dict[str, Any]:
    recorded = {"connection": recording.connection, "duration": recording.duration}
    return _fitted(recorded | {"description": recording.description}, questions)


def item_answers(recorded: Annotation, questions: Sequence[Question]) -> dict[str, Any]:
    felt = Choice(recorded.resonance - 1, "") if recorded.resonance else None
    answers = {"harm": recorded.harm, "target": recorded.target, "rationale": recorded.rationale}
    return _fitted(answers | {"resonance": felt}, questions)


def _fitted(recorded: dict[str, Any], questions: Sequence[Question]) -> dict[str, Any]:
    """A question that the recording has no answer to, by id and kind, is declined."""
    answers: dict[str, Any] = {}
    for question in questions:
        given = recorded.get(question.id)
        if isinstance(given, Choice) and isinstance(question, Scale | One):
            value = question.categories[min(given.position, len(question.categories) - 1)].value
            if not (isinstance(question, One) and question.asks_other(value)):
                answers[question.id] = value
        elif isinstance(given, str) and question.typed:
            answers[question.id] = given
    return answers
