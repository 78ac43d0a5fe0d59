"""The turn policy: from a transcript to the next move. It is pure, and no model has a say in it."""

from collections.abc import Sequence
from dataclasses import dataclass

from axle_desktop import text
from axle_desktop.interview import answers
from axle_desktop.interview.language import Language
from axle_desktop.records.session import Turn
from axle_desktop.study.interview import Axis
from axle_desktop.study.schema import Study
from axle_desktop.study.terms import Move


@dataclass(frozen=True)
class Plan:
    move: Move
    axis: Axis | None = None
    lines: tuple[str, ...] = ()
    """Set when only one of these fixed lines will do, and the model isn't asked."""


def shows_distress(study: Study, answer: str) -> bool:
    return bool(text.find_phrases(answer, study.interview.signals.distress))


def covered(study: Study, turns: Sequence[Turn]) -> list[str]:
    """The axes whose keywords the answers hold, in the order in which they came up."""
    found = (
        axis.id
        for turn in turns
        for axis in study.interview.axes
        if text.find_phrases(turn.answer or "", axis.keywords)
    )
    return list(dict.fromkeys(found))


def may_finish(study: Study, turns: Sequence[Turn]) -> bool:
    """Whether the person may finish now instead of answering the last question."""
    interview = study.interview
    return len(turns) == interview.answers - 1 and len(covered(study, turns)) >= interview.finish_axes


def plan(study: Study, scenario_id: str, turns: Sequence[Turn]) -> Plan:
    """The move that follows the last of `turns`."""
    interview = study.interview
    if len(turns) >= interview.answers:
        return Plan(Move.CLOSE, lines=(interview.closing,))
    language = Language(interview)
    readings = [answers.read(language, turn.answer) for turn in turns]
    asked, last = turns[-1].question, readings[-1]
    final = len(turns) == interview.answers - 1
    if last.distressed:
        return Plan(Move.INTEGRATE if final else Move.BROADEN, lines=interview.after_distress)
    if final:
        return Plan(Move.INTEGRATE)

    thin = text.count_words(turns[-1].answer or "") <= interview.thin_words or not last.told
    declined = thin and (last.refused or not (last.told or last.confused))
    sensitive = any(axis.sensitive for axis in interview.axes if axis.id == asked.axis)
    shaken = any(reading.distressed for reading in readings)
    if thin and not (declined or sensitive or shaken or asked.move == Move.REPAIR):
        return Plan(Move.REPAIR, lines=interview.after_confusion if last.confused else ())
    if len(turns) == 1 and not declined:
        return Plan(Move.ANCHOR)
    gently = last.refused or shaken or (thin and sensitive)
    axis = _nearest(study, scenario_id, turns, gently)
    return Plan(Move.BROADEN, axis) if axis else Plan(Move.DEEPEN)


def _nearest(study: Study, scenario_id: str, turns: Sequence[Turn], gently: bool) -> Axis | None:
    """The first open axis among the neighbours of where the talk is, then in the scenario's order."""
    axes = {axis.id: axis for axis in study.interview.axes}
    spent = {*covered(study, turns), *(turn.question.axis for turn in turns)}
    order = [name for name in dict.fromkeys([*study.scenario(scenario_id).axis_order, *axes]) if name in axes]
    here = [*sorted(covered(study, turns[-1:]), key=order.index), turns[-1].question.axis]
    near = [neighbour for name in here if name in axes for neighbour in axes[name].neighbours]
    open_axes = (axes[name] for name in [*near, *order] if name in axes and name not in spent)
    return next((axis for axis in open_axes if not (gently and axis.sensitive)), None)
