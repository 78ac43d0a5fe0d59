"""Wording the next question: the model's prompt, its bounded tries, and the scripted stand-in."""

import zlib
from collections.abc import Callable, Iterator, Sequence
from dataclasses import replace
from itertools import cycle, islice

from axle_desktop import text
from axle_desktop.interview import answers, checks, guides, policy, quotes
from axle_desktop.interview.language import Language
from axle_desktop.llm.model import Completion, Lane, Message, Request
from axle_desktop.records import events as ev
from axle_desktop.records.session import Turn
from axle_desktop.study.interview import QUOTE, TOPIC, dialogue
from axle_desktop.study.schema import Study
from axle_desktop.study.terms import Move

Complete = Callable[[Request], Completion]

HEARD_CHARACTERS = 1200
"""The model reads this much of an answer, so that a very long one costs no more time than a long one."""
LEAST_EASE = 0.02
"""Below this the guide has forced a word on the model, and such sentences tend to be garbled."""
_TOKENS_PER_WORD = 2


class Questioner:
    def __init__(self, study: Study, scenario_id: str) -> None:
        self._study = study
        self._scenario_id = scenario_id
        self._language = Language(study.interview)
        self._quoter = quotes.Quoter(self._language)
        self._fixed = tuple(dialogue(study.prompts["interviewer"]))

    def plan(self, turns: Sequence[Turn]) -> policy.Plan:
        return policy.plan(self._study, self._scenario_id, turns)

    def scripted(self, turns: Sequence[Turn]) -> ev.Asked:
        plan = self.plan(turns)
        if plan.move == Move.CLOSE:
            return ev.Asked(text=plan.lines[0], move=plan.move, source="fixed")
        lines = (
            plan.lines
            or (plan.axis and plan.axis.scripted)
            or self._study.interview.moves.of(plan.move).scripted
        )
        asked = [turn.question.text for turn in turns]
        return _asked(min(lines, key=asked.count), plan, "scripted")

    def reading(self, turns: Sequence[Turn], question: ev.Asked | None, draft: str) -> Request:
        """Has the model read the talk so far, and the part of the next answer that has been typed."""
        talk = self._history(turns, question) if question else ()
        return Request(Lane.QUESTION, self._fixed, (*talk, ("user", text.join_sentences(self._heard(draft)))))

    def worded(self, turns: Sequence[Turn], complete: Complete) -> ev.Asked:
        """The model's question if a try passes the checks, and otherwise the scripted one."""
        plan = self.plan(turns)
        for attempt, (question, problems) in enumerate(self.tries(turns, plan, complete)):
            if not problems:
                return _asked(question, plan, "retry" if attempt else "model")
        return self.scripted(turns)

    def tries(
        self, turns: Sequence[Turn], plan: policy.Plan, complete: Complete
    ) -> Iterator[tuple[str, list[str]]]:
        """Each try with its faults. A retry begins differently: the same beginning gives the same fault."""
        interview = self._study.interview
        earlier = tuple(turn.question.text for turn in turns)
        heard, offered = self._subject(turns, plan, earlier)
        if plan.lines or not offered:
            return
        seed = zlib.crc32(heard.encode(errors="replace"))
        message = ("user", f"{heard}\n\n{self._aim(plan.move, plan.axis.id if plan.axis else None)}")
        talk = (*self._history(turns[:-1], turns[-1].question), message)
        request = Request(Lane.QUESTION, self._fixed, talk, temperature=interview.temperature)
        for attempt, opening in enumerate(self._openings(plan.move, earlier, seed)):
            request = replace(request, seed=seed + attempt)
            setting = checks.Setting(heard, earlier, plan.axis)
            lead = opening
            if QUOTE in opening:
                before, _, lead = opening.partition(QUOTE)
                quote = _choose(offered, replace(request, start=before), lead[:1], complete)
                offered = [each for each in offered if each != quote] or offered
                setting = replace(setting, quote=quote.text)
                opening = before + quote.text + lead
            guide = guides.Question(
                lead,
                tuple(sorted(checks.lexicon(self._language, setting))),
                interview.stemmer,
                sum(checks.forbidden(self._language).values(), ()),
            )
            most = _TOKENS_PER_WORD * max(interview.question_words - text.count_words(opening), 1)
            written = complete(
                replace(request, start=opening, guide=guide, max_tokens=most, least_ease=LEAST_EASE)
            )
            question = (opening + written.text).strip()
            forced = [] if written.whole and question else ["forced"]
            yield question, forced or checks.faults(self._language, question, setting, opening)

    def _openings(self, move: Move, earlier: Sequence[str], seed: int) -> Iterator[str]:
        openings = self._study.interview.moves.of(move).openings or ("",)
        turned = [openings[(seed + n) % len(openings)] for n in range(len(openings))]
        turned.sort(key=lambda opening: sum(each.startswith(opening.partition(QUOTE)[0]) for each in earlier))
        return islice(cycle(turned), self._study.interview.tries)

    def _subject(
        self, turns: Sequence[Turn], plan: policy.Plan, earlier: Sequence[str]
    ) -> tuple[str, list[quotes.Quote]]:
        """The latest answer that has something to pick up. A repair stays with the very last."""
        for turn in reversed(turns[-1:] if plan.move == Move.REPAIR else turns):
            reading = answers.read(self._language, turn.answer)
            if reading.distressed or self._language.is_foreign(reading.text):
                break
            heard = self._heard(turn.answer)
            # What a person has just drawn a line around isn't brought up again.
            if not reading.refused and (offered := self._quoter.offer(heard, earlier)):
                return text.join_sentences(heard), offered
            if reading.refused:
                break
        return "", []

    def _heard(self, answer: str | None) -> list[str]:
        heard: list[str] = []
        room = HEARD_CHARACTERS
        for sentence in answers.read(self._language, (answer or "")[: 2 * HEARD_CHARACTERS]).told:
            if text.find_phrases(sentence, self._study.interview.signals.unquotable):
                continue
            if len(sentence) > room:
                return heard or [sentence[:room].rsplit(" ", 1)[0]]
            heard.append(sentence)
            room -= len(sentence)
        return heard

    def _aim(self, move: Move, axis_id: str | None) -> str:
        topic = next(
            (axis.topic or axis.label for axis in self._study.interview.axes if axis.id == axis_id), ""
        )
        return self._study.prompts[move].replace(TOPIC, topic).strip()

    def _history(self, turns: Sequence[Turn], latest: ev.Asked) -> tuple[Message, ...]:
        """Each earlier answer with the model's question after it. It only grows, so the cache holds."""
        talk: list[Message] = []
        replies = [*(turn.question for turn in turns), latest][1:]
        for turn, reply in zip(turns, replies, strict=True):
            if reply.move and reply.source in ("model", "retry"):
                heard = text.join_sentences(self._heard(turn.answer))
                talk += [
                    ("user", f"{heard}\n\n{self._aim(reply.move, reply.axis)}"),
                    ("assistant", reply.text),
                ]
        return tuple(talk)


def _choose(offered: list[quotes.Quote], request: Request, closer: str, complete: Complete) -> quotes.Quote:
    """The model writes only as much of a quotation as tells it from the others."""
    if len(offered) == 1:
        return offered[0]
    choice = guides.Choice(tuple((quote.text + closer).encode() for quote in offered))
    written = complete(replace(request, guide=choice, max_tokens=max(map(len, choice.options))))
    begun = written.text.rstrip("\ufffd").encode()
    return offered[choice.options.index((choice.open(begun) or list(choice.options))[0])]


def _asked(question: str, plan: policy.Plan, source: str) -> ev.Asked:
    axis = plan.axis.id if plan.axis else None
    return ev.Asked.model_validate({"text": question, "move": plan.move, "axis": axis, "source": source})
