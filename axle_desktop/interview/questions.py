"""The next question: the model words it, it is checked, and a scripted one stands in if none passes."""

import zlib
from collections.abc import Iterator, Sequence
from dataclasses import replace

import regex

from axle_desktop import text
from axle_desktop.interview.grounding import Grounding
from axle_desktop.interview.script import Candidate, Script, Situation
from axle_desktop.interview.tact import Tact
from axle_desktop.interview.verdicts import Checker
from axle_desktop.llm.model import Complete, Lane, Request
from axle_desktop.placeholders import fill
from axle_desktop.records import events as ev
from axle_desktop.study.defaults import default_interview
from axle_desktop.study.interview import Axis
from axle_desktop.study.schema import Study
from axle_desktop.study.terms import Move

_FITS, _FITS_IF_SAFE = 0.4, 0.2
"""How likely the model must find that a question suits the answer. It doubts many sound ones."""
_FITS_ELSEWHERE, _FITS_ELSEWHERE_IF_FIRST = 0.6, 0.05
"""The same outside English, where it doubts nearly all. Only the anchor's first try is mostly sound."""
_STILL_FITS = 0.1
"""The same, that later words only comment. It takes many halves of a sentence for answers."""
_FREER = 0.3
_SHORTEST_LIMIT = 16
_NOTE_TOKENS = 12
_TAIL = regex.compile(r"^((?: [^\s,]+){4,}), .*\?$")
"""What follows a whole clause and a comma. There a model adds a twist of its own: “…, but it went wrong?”"""


class Questioner(Script):
    def __init__(self, study: Study, scenario_id: str) -> None:
        super().__init__(study, scenario_id)
        self._grounding = Grounding(study, scenario_id)
        self._fit, self._still = Checker(study, Lane.FIT), Checker(study, Lane.STILL, _STILL_FITS)
        self._tact = Tact(study)
        self.checkers += [self._fit, self._tact, self._still]
        foreign = not study.in_english
        # After examples in English, the model answers in English unless its last words say otherwise.
        self._in_language = f" (Ask it in {self._language}.)" * foreign
        self._untranslated = default_interview().all_first_words() if foreign else set()
        self._takes_a_note = any("\n" in reply for role, reply in self._fixed if role == "assistant")

    def candidates(
        self, situation: Situation, complete: Complete, dropped: Sequence[ev.Asked] = ()
    ) -> Iterator[Candidate]:
        """The tries that keep the rules of form. Each is written when asked for.

        None begins as a `dropped` one did, since a model would then write the same.
        """
        if not situation.subject:
            return
        interview, move = self._study.interview, situation.plan.move
        axes = self._nearest(situation, complete, dropped)
        earlier = [each.text for each in (*dropped, *(turn.question for turn in situation.turns))]
        nearest = next(iter(axes), None)
        # The last try turns to another axis, since the nearest may be what trips the model.
        other = next((axis for axis in axes[1:] if not axis.sensitive), nearest)
        for attempt in range(interview.tries):
            axis = other if 0 < attempt == interview.tries - 1 else nearest
            begun = "" if situation.plan.simpler else self._first_words(move, axis, attempt)
            if begun and any(each.text.startswith(begun) for each in dropped):
                continue
            question = self._write(situation, axis, attempt, begun, complete)
            if safe := self._grounding.safe_beginning(question):
                question = safe + _TAIL.sub(r"\1?", question.removeprefix(safe))
            if (
                self._grounding.holds(question, situation)
                and self._rules.turns_to(question, axis)
                and not self._rules.faults(question, situation.said, earlier)
            ):
                asked = ev.Asked(
                    text=question,
                    move=move,
                    axis=axis.id if axis else None,
                    source="retry" if attempt else "model",
                )
                yield Candidate(asked, situation, bool(safe))
            earlier.append(question)
        if not self._study.in_english:
            # There most tries fail, so more of them after Send would seldom be worth the wait.
            yield from super().candidates(situation, complete, dropped)

    def _write(
        self, situation: Situation, axis: Axis | None, attempt: int, begun: str, complete: Complete
    ) -> str:
        """One try. A small model keeps to the point only if it first notes what that is."""
        plan, interview = situation.plan, self._study.interview
        aim = fill(
            self._study.prompts["simpler" if plan.simpler else plan.move],
            topic=axis.asked_as if axis else "",
            question=situation.turns[-1].question.text,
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
                opening=asked.opening + begun,
            )
        )
        return written.text.removeprefix(asked.opening).strip().lstrip('"“') if written.whole else ""

    def _first_words(self, move: Move, axis: Axis | None, attempt: int) -> str:
        """Each try takes the next, since a model that begins freely drifts or presumes."""
        own = (axis and axis.first_words) or self._study.interview.moves.of(move).first_words
        usable = [each for each in own if each not in self._untranslated]
        return usable[attempt % len(usable)] if usable else ""

    def fits(self, candidate: Candidate, complete: Complete) -> bool:
        """Whether the model finds that it insults nobody, and takes nothing for granted about their words."""
        if candidate.scripted:
            return True
        if not self._tact.allows(self._grounding.own_part(candidate.asked.text), complete):
            return False
        if candidate.situation.plan.simpler:
            return True
        case = f"They said: {candidate.situation.subject}\nQuestion: {candidate.asked.text}"
        return self._fit.clears("yes", case, complete, self._least_fit(candidate))

    def _least_fit(self, candidate: Candidate) -> float:
        if self._study.in_english:
            return _FITS_IF_SAFE if candidate.safe else _FITS
        first = candidate.safe and (candidate.asked.move, candidate.asked.source) == (Move.ANCHOR, "model")
        return _FITS_ELSEWHERE_IF_FIRST if first else _FITS_ELSEWHERE

    def still_fits(self, candidate: Candidate, later: Situation, complete: Complete) -> bool | None:
        """Whether what they went on to say neither answers it nor makes it untrue. `None` if unknown."""
        if candidate.scripted or candidate.situation.subject == later.subject:
            return True
        if later.plan.simpler or not self._still.is_able(complete):
            return None
        return self._still.chances(candidate.sequel(later), complete).get("comment", 0) >= _STILL_FITS

    def read_ahead(self, subject: str, complete: Complete) -> None:
        super().read_ahead(subject, complete)
        complete(self._fit.reading(f"They said: {subject}"))

    def follow(self, candidate: Candidate, later: Situation, complete: Complete) -> None:
        if not candidate.scripted:
            complete(self._still.reading(candidate.sequel(later)))


def questioner_for(study: Study, scenario_id: str) -> Script:
    return (Script if study.design.model.scripted_questions else Questioner)(study, scenario_id)
