"""The next question: the model words it, it is checked, and a scripted one stands in if none passes."""

import zlib
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace

import regex

from axle_desktop import text
from axle_desktop.interview import policy
from axle_desktop.interview.answers import Heard, Listener
from axle_desktop.interview.checks import Rules
from axle_desktop.interview.verdicts import Checker
from axle_desktop.language import english_name
from axle_desktop.llm.model import Complete, Lane, Request
from axle_desktop.placeholders import fill
from axle_desktop.records import events as ev
from axle_desktop.records.session import Turn
from axle_desktop.study.defaults import default_interview
from axle_desktop.study.interview import Axis, dialogue
from axle_desktop.study.schema import Study
from axle_desktop.study.terms import Move

_FITS, _FITS_IF_SAFE, _FITS_OUTSIDE_ENGLISH = 0.4, 0.2, 0.6
"""How likely the model must find that a question suits the answer. It doubts many sound ones."""
_STILL_FITS, _STILL_FITS_IF_DENIED = 0.12, 0.3
"""The same, that it may still be asked once they have said more; and if that may take something back."""
_WARY = 0.1
"""A sensitive axis is raised only if it follows far better than any other."""
_FREER = 0.3
_SHORTEST_LIMIT = 16
_NOTE_TOKENS = 12
_TAIL = regex.compile(r"^((?: [^\s,]+){4,}), .*\?$")
"""What follows a whole clause and a comma. There a model adds a twist of its own: “…, but it went wrong?”"""


@dataclass(frozen=True, repr=False)
class Situation:
    """Where an interview stands after an answer, or after as much of one as has been typed."""

    turns: tuple[Turn, ...]
    plan: policy.Plan
    subject: str
    """The person's words that the next question takes up. Empty if it must be scripted."""


@dataclass(frozen=True, repr=False)
class Candidate:
    """A question that keeps the rules of form."""

    asked: ev.Asked
    situation: Situation
    safe: bool
    """Whether it begins with first words that take nothing for granted."""

    def outlives(self, later: Situation) -> bool:
        """Whether the move is still the same, and every word that it was written from is still there."""
        then, now = text.folded(self.situation.subject), text.folded(later.subject)
        return (
            self.situation.turns[:-1] == later.turns[:-1]
            and (self.asked.move, self.situation.plan.simpler) == (later.plan.move, later.plan.simpler)
            and (self.asked.axis or "") in ([axis.id for axis in later.plan.axes] or [""])
            and now[: len(then)] == then
        )

    def rest(self, later: Situation) -> str:
        """What the person went on to say. If they have retyped any of the beginning, that too."""
        return later.subject.removeprefix(self.situation.subject).strip()

    def sequel(self, later: Situation) -> str:
        """The question and the words that came after it. It only grows, so each word is read once."""
        return f"Question: {self.asked.text}\nThey said: {self.rest(later)}".rstrip()


class Questioner:
    def __init__(self, study: Study, scenario_id: str) -> None:
        self._study = study
        self._scenario_id = scenario_id
        self._passage = study.scenario(scenario_id).vignette
        self._rules = Rules(study)
        self.listener = Listener(study)
        self._fit, self._still = Checker(study, Lane.FIT), Checker(study, Lane.STILL, _STILL_FITS_IF_DENIED)
        self._keeps_to_script = study.design.model.scripted_questions
        self.checkers = [self.listener.checker, *([] if self._keeps_to_script else [self._fit, self._still])]
        language = english_name(study.design.language)
        foreign = not study.in_english
        # After examples in English, the model answers in English unless its last words say otherwise.
        self._in_language = f" (Ask it in {language}.)" * foreign
        self._untranslated = default_interview().all_first_words() if foreign else set()
        self._fixed = tuple(dialogue(fill(study.prompts["interviewer"], language=language)))
        self._takes_a_note = any("\n" in reply for role, reply in self._fixed if role == "assistant")

    def reading(self, draft: str = "") -> Request:
        """Has the model read the instruction, and what has been typed of the answer."""
        return Request(Lane.QUESTION, self._fixed, draft)

    def situation(self, turns: Sequence[Turn], complete: Complete, *, finished: bool = True) -> Situation:
        heard = [self.listener.hear(turn.answer, complete) for turn in turns[:-1]]
        heard.append(self.listener.hear(turns[-1].answer, complete, finished=finished))
        plan = policy.plan(self._study, self._scenario_id, turns, heard)
        # An axis that a refused question touched on would be a second try at the same thing.
        asked = (self._study.interview.without_remarks(turn.question.text) for turn in turns)
        refused = [question for question, each in zip(asked, heard, strict=True) if each.refused]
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

    def answering(self, asked: ev.Asked, answer: str, complete: Complete) -> ev.Asked:
        """The next question, after a word in reply if they asked something that it doesn't answer."""
        interview, heard = self._study.interview, self.listener.hear(answer, complete)
        if asked.move == Move.CLOSE:
            return asked
        if text.find_phrases(answer, interview.asks_about_study):
            remark = interview.about_study
        elif asked.move != Move.REPAIR and policy.is_puzzled(self._study, heard) and not heard.distressed:
            remark = interview.moving_on
        else:
            return asked
        # A line to each, since recordings of the script are found by paragraph.
        return asked.model_copy(update={"text": "\n".join([*remark, asked.text])})

    def worded(self, situation: Situation, complete: Complete) -> ev.Asked:
        """The model's first question that passes every check, or else the scripted one."""
        passing = (each.asked for each in self.candidates(situation, complete) if self.fits(each, complete))
        return next(passing, None) or self._nearest_scripted(situation, complete)

    def _nearest_scripted(self, situation: Situation, complete: Complete) -> ev.Asked:
        plan = replace(situation.plan, axes=self._nearest(situation, complete))
        return self.scripted(replace(situation, plan=plan))

    def candidates(self, situation: Situation, complete: Complete) -> Iterator[Candidate]:
        """The tries that keep the rules of form. Each is written when asked for."""
        if not situation.subject:
            return
        if self._keeps_to_script:
            yield Candidate(self._nearest_scripted(situation, complete), situation, safe=True)
            return
        interview, turns, move = self._study.interview, situation.turns, situation.plan.move
        axes = self._nearest(situation, complete)
        said = "\n".join(turn.answer or "" for turn in turns)
        earlier = [interview.without_remarks(turn.question.text) for turn in turns]
        if situation.plan.simpler:
            said += f"\n{earlier[-1]}"
        for attempt in range(interview.tries):
            # The last try turns to the next nearest axis, since the nearest may be what trips the model.
            axis = axes[:2][-1 if 0 < attempt == interview.tries - 1 else 0] if axes else None
            question = self._write(situation, axis, attempt, complete)
            if safe := self._safe_beginning(question, move, axis):
                question = safe + _TAIL.sub(r"\1?", question.removeprefix(safe))
            # Asking how something has shaped them takes it for granted, so it must be a thing that they told.
            if move == Move.INTEGRATE and not self._rules.takes_up(question, said):
                continue
            mistaken = len(turns) == 1 and self._rules.puts_them_in(self._passage, question, said)
            if self._rules.turns_to(question, axis) and not (
                mistaken or self._rules.faults(question, said, earlier)
            ):
                asked = ev.Asked(
                    text=question,
                    move=move,
                    axis=axis.id if axis else None,
                    source="retry" if attempt else "model",
                )
                yield Candidate(asked, situation, bool(safe))
            earlier.append(question)

    def _write(self, situation: Situation, axis: Axis | None, attempt: int, complete: Complete) -> str:
        """One try. A small model keeps to the point only if it first notes what that is."""
        plan, interview = situation.plan, self._study.interview
        aim = fill(
            self._study.prompts["simpler" if plan.simpler else plan.move],
            topic=_topic(axis) if axis else "",
            question=interview.without_remarks(situation.turns[-1].question.text),
        )
        asked = Request(Lane.QUESTION, self._fixed, f"{situation.subject}\n\n{aim}{self._in_language}")
        if self._takes_a_note:
            note = complete(replace(asked, max_tokens=_NOTE_TOKENS, until="\n"))
            asked = replace(asked, opening=f"{note.text.strip()}\n")
        written = complete(
            replace(
                asked,
                max_tokens=_SHORTEST_LIMIT,
                room_for=max(interview.moves.integrate.scripted, key=len, default=""),
                until=text.QUESTION_MARKS,
                temperature=interview.temperature + _FREER * min(attempt, 2),
                seed=zlib.crc32(situation.subject.encode(errors="replace")) + attempt,
                opening=asked.opening + ("" if plan.simpler else self._first_words(plan.move, axis, attempt)),
            )
        )
        return written.text.removeprefix(asked.opening).strip().lstrip('"“') if written.whole else ""

    def _safe_beginning(self, question: str, move: Move, axis: Axis | None) -> str:
        """Its first words, if they are the study's. Outside English, the model can still go on to presume."""
        if move == Move.INTEGRATE or not self._study.in_english:
            return ""
        return next(filter(question.startswith, self._beginnings(move, axis)), "")

    def _beginnings(self, move: Move, axis: Axis | None) -> list[str]:
        own = (axis and axis.first_words) or self._study.interview.moves.of(move).first_words
        return [each for each in own if each not in self._untranslated]

    def _first_words(self, move: Move, axis: Axis | None, attempt: int) -> str:
        """Each try takes the next, since a model that begins freely drifts or presumes."""
        usable = self._beginnings(move, axis)
        return usable[attempt % len(usable)] if usable else ""

    def fits(self, candidate: Candidate, complete: Complete) -> bool:
        """Whether the model finds that it takes nothing for granted about the words that it came from."""
        if self._keeps_to_script or candidate.situation.plan.simpler or not self._fit.is_able(complete):
            return True
        case = f"They said: {candidate.situation.subject}\nQuestion: {candidate.asked.text}"
        least = _FITS if self._study.in_english else _FITS_OUTSIDE_ENGLISH
        return self._fit.chances(case, complete).get("yes", 0) >= (_FITS_IF_SAFE if candidate.safe else least)

    def still_fits(self, candidate: Candidate, later: Situation, complete: Complete) -> bool:
        """Whether what the person went on to say neither answers the question nor makes it untrue."""
        if self._keeps_to_script or candidate.situation.subject == later.subject:
            return True
        if later.plan.simpler or not self._still.is_able(complete):
            return False
        denied = text.find_phrases(candidate.rest(later), self._study.interview.denials)
        chances = self._still.chances(candidate.sequel(later), complete)
        return chances.get("ask", 0) >= (_STILL_FITS_IF_DENIED if denied else _STILL_FITS)

    def read_ahead(self, subject: str, complete: Complete) -> None:
        """Have the model read what it would write a question from, and check it against."""
        complete(self.reading(subject))
        if not self._keeps_to_script:
            complete(self._fit.reading(f"They said: {subject}"))

    def follow(self, candidate: Candidate, later: Situation, complete: Complete) -> None:
        """Have the model read what `still_fits` will ask about, as far as it has been typed."""
        if not self._keeps_to_script:
            complete(self._still.reading(candidate.sequel(later)))

    def _nearest(self, situation: Situation, complete: Complete) -> tuple[Axis, ...]:
        """The open axes, beginning with the one that follows best from the subject."""
        axes = situation.plan.axes
        if len(axes) < 2 or not situation.subject:
            return axes
        topics = tuple(map(_topic, axes))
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
        if plan.move == Move.REPAIR:
            question = self._study.interview.without_remarks(turns[-1].question.text)
            return turns[-1].answer or "" if plan.simpler else f"[{question}]\n{heard[-1].told}"
        for each in reversed(heard):
            # What a person has drawn a line around isn't brought up again.
            if each.refused or each.distressed:
                break
            if text.count_words(each.told) > self._study.interview.thin_words:
                return each.told
        return "" if heard[-1].refused else heard[-1].told


def _topic(axis: Axis) -> str:
    return axis.topic or axis.label
