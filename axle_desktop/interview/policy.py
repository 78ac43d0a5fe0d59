"""The turn policy: from a transcript, and what was heard in it, to the next move. It is pure."""

from collections.abc import Sequence
from dataclasses import dataclass, replace

from axle_desktop import text
from axle_desktop.interview.answers import Heard
from axle_desktop.records.session import Turn
from axle_desktop.study.interview import Axis
from axle_desktop.study.schema import Study
from axle_desktop.study.terms import Move


@dataclass(frozen=True)
class Plan:
    move: Move
    axes: tuple[Axis, ...] = ()
    """The axes that may be raised, in the scenario's order."""
    lines: tuple[str, ...] = ()
    """Set when only one of these fixed lines will do, and the model isn't asked."""
    simpler: bool = False
    """The last question is to be put again, more simply."""
    remark: tuple[str, ...] = ()
    """Said first, if they asked something that the question doesn't answer."""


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


def _is_puzzled(study: Study, heard: Heard) -> bool:
    """Whether they asked what the question means, instead of answering it."""
    return heard.confused and text.count_words(heard.told) <= study.interview.thin_words


def plan(study: Study, scenario_id: str, turns: Sequence[Turn], heard: Sequence[Heard]) -> Plan:
    """The move that follows the last of `turns`. `heard` has an entry for each of them."""
    interview = study.interview
    if len(turns) >= interview.answers:
        return Plan(Move.CLOSE, lines=(interview.closing,))
    planned, last = _next(study, scenario_id, turns, heard), heard[-1]
    if last.asks_to_stop:
        return replace(planned, remark=interview.about_stopping)
    if text.find_phrases(turns[-1].answer or "", interview.asks_about_study):
        return replace(planned, remark=interview.about_study)
    if planned.move != Move.REPAIR and _is_puzzled(study, last) and not last.distressed:
        return replace(planned, remark=interview.moving_on)
    return planned


def _next(study: Study, scenario_id: str, turns: Sequence[Turn], heard: Sequence[Heard]) -> Plan:
    interview = study.interview
    asked, last = turns[-1].question, heard[-1]
    final = len(turns) == interview.answers - 1
    if last.distressed:
        return Plan(Move.INTEGRATE if final else Move.BROADEN, lines=interview.after_distress)
    if final:
        return Plan(Move.INTEGRATE)

    thin = text.count_words(turns[-1].answer or "") <= interview.thin_words or not last.told
    puzzled = _is_puzzled(study, last)
    declined = last.refused or not (last.told or puzzled)
    sensitive = any(axis.sensitive for axis in interview.axes if axis.id == asked.axis)
    shaken = any(each.distressed for each in heard)
    if not (declined or shaken or asked.move == Move.REPAIR) and (puzzled or (thin and not sensitive)):
        # A thin first answer only points at the passage, which the model hasn't read.
        points = len(turns) == 1 and not puzzled and study.scenario(scenario_id).vignette
        return Plan(Move.REPAIR, simpler=puzzled, lines=interview.moves.anchor.scripted if points else ())
    if len(turns) == 1 and not declined:
        return Plan(Move.ANCHOR)
    axes = _open_axes(study, scenario_id, turns, gently=last.refused or shaken or (thin and sensitive))
    return Plan(Move.BROADEN, axes) if axes else Plan(Move.DEEPEN)


def _open_axes(study: Study, scenario_id: str, turns: Sequence[Turn], *, gently: bool) -> tuple[Axis, ...]:
    axes = {axis.id: axis for axis in study.interview.axes}
    spent = {*covered(study, turns), *(turn.question.axis for turn in turns)}
    order = dict.fromkeys([*study.scenario(scenario_id).axis_order, *axes])
    left = (axes[name] for name in order if name in axes and name not in spent)
    return tuple(axis for axis in left if not (gently and axis.sensitive))
