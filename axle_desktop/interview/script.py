"""Where an interview stands, and the scripted question that follows. A model only hears and chooses here."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace

from axle_desktop import text
from axle_desktop.interview import policy
from axle_desktop.interview.answers import Heard, Listener
from axle_desktop.interview.checks import Rules
from axle_desktop.interview.screen import Screen
from axle_desktop.language import english_name
from axle_desktop.llm.model import Complete, Lane, Request
from axle_desktop.placeholders import fill
from axle_desktop.records import events as ev
from axle_desktop.records.session import Turn
from axle_desktop.study.interview import Axis, dialogue
from axle_desktop.study.schema import Study
from axle_desktop.study.terms import Move

_WARY = 0.05
"""A sensitive axis is raised only if it follows far better than any other."""


@dataclass(frozen=True, repr=False)
class Situation:
    """Where an interview stands after an answer, or after as much of one as has been typed."""

    turns: tuple[Turn, ...]
    plan: policy.Plan
    subject: str
    """The person's words that the next question takes up. Empty if it must be scripted."""

    @property
    def said(self) -> str:
        """All their answers, and a question that is to be put again."""
        again = [self.turns[-1].question.text] * self.plan.simpler
        return "\n".join([*(turn.answer or "" for turn in self.turns), *again])


@dataclass(frozen=True, repr=False)
class Candidate:
    """A question that keeps the rules of form."""

    asked: ev.Asked
    situation: Situation
    safe: bool
    """Whether it begins with first words that take nothing for granted."""

    @property
    def scripted(self) -> bool:
        return self.asked.source == "scripted"

    def outlives(self, later: Situation) -> bool:
        """Whether the move is still the same, and every word that it was written from is still there."""
        then, now = text.folded(self.situation.subject), text.folded(later.subject)
        return (
            self.situation.turns[:-1] == later.turns[:-1]
            and (self.asked.move, self.situation.plan.simpler) == (later.plan.move, later.plan.simpler)
            and (self.asked.axis or "") in ([axis.id for axis in later.plan.axes] or [""])
            and now[: len(then)] == then
        )

    def sequel(self, later: Situation) -> str:
        """The question, and the words that came after it or were retyped. It grows, so each is read once."""
        rest = later.subject.removeprefix(self.situation.subject).strip()
        return f"Question: {self.asked.text}\nRemark: {rest}".rstrip()


class Script:
    """Asks only the study's own questions, which need no check."""

    def __init__(self, study: Study, scenario_id: str) -> None:
        self._study = study
        self._scenario_id = scenario_id
        self._rules = Rules(study)
        screen = Screen(study) if study.in_english else None
        self.listener = Listener(study, screen)
        self.checkers = [each for each in (screen, self.listener.checker) if each]
        self._language = english_name(study.design.language)
        self._fixed = tuple(dialogue(fill(study.prompts["interviewer"], language=self._language)))

    def reading(self, draft: str = "") -> Request:
        """Has the model read the instruction, and what has been typed of the answer."""
        return Request(Lane.QUESTION, self._fixed, draft)

    def situation(self, turns: Sequence[Turn], complete: Complete, *, finished: bool = True) -> Situation:
        heard = [self.listener.hear(turn.answer, complete) for turn in turns[:-1]]
        heard.append(self.listener.hear(turns[-1].answer, complete, finished=finished))
        plan = policy.plan(self._study, self._scenario_id, turns, heard)
        # An axis that a refused question touched on would be a second try at the same thing.
        refused = [turn.question.text for turn, each in zip(turns, heard, strict=True) if each.refused]
        others = (axis for axis in plan.axes if not any(self._rules.turns_to(each, axis) for each in refused))
        plan = replace(plan, axes=tuple(others) or plan.axes)
        return Situation(tuple(turns), plan, "" if plan.lines else self._subject(turns, heard, plan))

    def scripted(self, situation: Situation) -> ev.Asked:
        plan, interview = situation.plan, self._study.interview
        if plan.move == Move.CLOSE:
            return ev.Asked(text=plan.lines[0], move=plan.move, source="fixed")
        axis = plan.axes[0] if plan.axes else None
        own = interview.after_confusion if plan.simpler else axis.scripted if axis else ()
        asked = [turn.question.text for turn in situation.turns]
        line = min(
            plan.lines or own or interview.moves.of(plan.move).scripted,
            key=lambda line: sum(each.endswith(line) for each in asked),
        )
        return ev.Asked(text=line, move=plan.move, axis=axis.id if axis else None, source="scripted")

    def worded(self, situation: Situation, complete: Complete, dropped: Sequence[ev.Asked] = ()) -> ev.Asked:
        """The first question that passes every check, or else the scripted one."""
        tries = self.candidates(situation, complete, dropped)
        passing = (each.asked for each in tries if self.fits(each, complete))
        return next(passing, None) or self._nearest_scripted(situation, complete, dropped)

    def candidates(
        self, situation: Situation, complete: Complete, dropped: Sequence[ev.Asked] = ()
    ) -> Iterator[Candidate]:
        """`dropped` are questions that later words answered or corrected."""
        if situation.subject:
            yield Candidate(self._nearest_scripted(situation, complete, dropped), situation, safe=True)

    def fits(self, candidate: Candidate, complete: Complete) -> bool:
        return True

    def still_fits(self, candidate: Candidate, later: Situation, complete: Complete) -> bool | None:
        return True

    def read_ahead(self, subject: str, complete: Complete) -> None:
        """Have the model read what the next question will be made from."""
        complete(self.reading(subject))

    def follow(self, candidate: Candidate, later: Situation, complete: Complete) -> None:
        """Have the model read what `still_fits` will ask about, as far as it has been typed."""

    def _nearest_scripted(
        self, situation: Situation, complete: Complete, dropped: Sequence[ev.Asked]
    ) -> ev.Asked:
        plan = replace(situation.plan, axes=self._nearest(situation, complete, dropped))
        return self.scripted(replace(situation, plan=plan))

    def _nearest(
        self, situation: Situation, complete: Complete, dropped: Sequence[ev.Asked]
    ) -> tuple[Axis, ...]:
        """The open axes, beginning with the one that follows best from the subject.

        On a dropped question's axis, the next would ask the same in other words. So that is left out, unless
        only sensitive ones would remain.
        """
        axes, spent = situation.plan.axes, {each.axis for each in dropped}
        others = tuple(axis for axis in axes if axis.id not in spent)
        axes = axes if all(axis.sensitive for axis in others) else others
        if len(axes) < 2 or not situation.subject:
            return axes
        topics = tuple(axis.asked_as for axis in axes)
        aim = fill(self._study.prompts["nearest"], topics="; ".join(topics))
        chances = complete(
            Request(Lane.QUESTION, self._fixed, f"{situation.subject}\n\n{aim}", topics)
        ).chances
        weights = {
            axis: chance * (_WARY if axis.sensitive else 1)
            for axis, chance in zip(axes, chances, strict=False)
        }
        return tuple(sorted(axes, key=lambda axis: -weights.get(axis, 0)))

    def _subject(self, turns: Sequence[Turn], heard: Sequence[Heard], plan: policy.Plan) -> str:
        """The last answer; or if that is thin and the talk moves on, the latest that isn't."""
        if plan.simpler:
            return turns[-1].answer or ""
        if plan.move == Move.REPAIR:
            return f"[{turns[-1].question.text}]\n{heard[-1].told}"
        for each in reversed(heard):
            # What a person has drawn a line around isn't brought up again.
            if each.refused or each.distressed:
                break
            if text.count_words(each.told) > self._study.interview.thin_words:
                return each.told
        return "" if heard[-1].refused else heard[-1].told
