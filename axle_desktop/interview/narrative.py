"""The narrative: the person's sentences in order, each mended by the model and checked for meaning."""

from collections.abc import Sequence
from dataclasses import dataclass, replace

import regex

from axle_desktop import text
from axle_desktop.interview import answers, fidelity, runons
from axle_desktop.interview.answers import Heard, Kind, Listener
from axle_desktop.interview.verdicts import Checker
from axle_desktop.llm.model import Complete, Completion, Lane, Request
from axle_desktop.records import events as ev
from axle_desktop.records.session import Turn
from axle_desktop.study.interview import dialogue
from axle_desktop.study.schema import Study

PARAGRAPH_WORDS = (35, 130)
"""A new answer begins a paragraph once the last has the first many words; any sentence, past the second."""
SAME = 0.35
"""How likely the model must find that an edit means what was typed."""
_SAME_ALONE = 0.6
"""The same, for an edit that takes words from the question."""
_SPARE_TOKENS = 12
_OPEN_END = regex.compile(r"[\p{L}\p{N}\p{M})%]$")
_STRAY = regex.compile(r" +(?=[,.](?: |$))|(?<=\w\.)\.(?= |$)")
"""A space before a comma or full stop, and the second of two full stops."""
_FULL_STOP = regex.compile(r"\p{Sentence_Terminal}(?=\W*$)")


@dataclass(frozen=True, repr=False)
class Retold:
    """What becomes of one typed sentence."""

    said: str
    edit: str = ""
    """The model's version, if it passed the checks."""
    left_out: bool = False
    question: str = ""
    """What was asked, if the sentence can't be understood without it."""


class Narrator:
    def __init__(self, study: Study) -> None:
        self._interview = study.interview
        self._listener = Listener(study)
        self.checker = Checker(study, Lane.MEANING)
        self._fixed = tuple(dialogue(study.prompts["narrative"]))
        self._in_english = study.in_english
        translated = [each for other in study.base.languages if self._in_english for each in other.texts]
        self._other_languages = {word for each in translated for word in text.folded(each.text)} - {
            word for each in translated for word in text.folded(each.source)
        }
        self._full_stop = "".join(_FULL_STOP.findall(study.interview.closing)[-1:]).strip("!！") or "."

    def reading(self, draft: str = "") -> Request:
        """Has the model read the instruction, and the sentence of a draft that is being typed."""
        return Request(Lane.EDIT, self._fixed, "".join(answers.sentences(draft)[-1:]))

    def retell(self, turn: Turn, complete: Complete, *, finished: bool = True) -> list[Retold]:
        """Each sentence of an answer. Where the model gives no reply, it stays as it was typed."""
        heard = self._listener.hear(turn.answer, complete, finished=finished)
        leave = finished and self._may_leave_out(heard, complete)
        retold = []
        for said, kind in heard.sentences if finished else heard.sentences[:-1]:
            if heard.is_spare(said, kind):
                retold.append(Retold(said, left_out=leave))
            elif kind is Kind.REPLY and (alone := self._alone(said, turn.question.text, complete)):
                retold.append(Retold(said, alone))
            else:
                edit = self._mended(said, complete)
                # “no not really” shows as a reply only once it has its comma.
                opens = all(each.left_out for each in retold)
                replies = kind is Kind.REPLY or (opens and self._listener.says_yes_or_no(edit))
                retold.append(Retold(said, edit, question=_asking(turn.question.text) if replies else ""))
        return retold

    def assemble(self, retold: Sequence[Sequence[Retold]]) -> ev.NarrativeDrafted:
        """`retold` has an entry for each turn."""
        sentences: list[ev.Sentence] = []
        left_out: list[ev.LeftOut] = []
        paragraph = length = 0
        under_a_question = False
        for number, parts in enumerate(retold):
            asked = next((part.question for part in parts if part.question), "")
            for part in parts:
                if part.left_out:
                    left_out.append(ev.LeftOut(text=part.said, answer=number, before=len(sentences)))
                    continue
                opens = not sentences or sentences[-1].answer != number
                question = asked if opens else ""
                # Run on under an earlier question, an answer would seem to reply to that.
                apart = question or (opens and under_a_question)
                if length >= (1 if apart else PARAGRAPH_WORDS[0 if opens else 1]):
                    paragraph, length = paragraph + 1, 0
                under_a_question = bool(question) or (under_a_question and length > 0)
                length += text.count_words(part.said)
                sentences += [
                    ev.Sentence(
                        text=self._tidy(each),
                        answer=number,
                        source="model" if part.edit else "verbatim",
                        paragraph=paragraph,
                        question="" if place else question,
                    )
                    for place, each in enumerate(text.sentences(part.edit) or [part.said])
                ]
        total = sum(text.count_words(sentence.text) for sentence in sentences)
        short = total < self._interview.narrative_words
        return ev.NarrativeDrafted(sentences=tuple(sentences), left_out=tuple(left_out), short=short)

    def _may_leave_out(self, heard: Heard, complete: Complete) -> bool:
        """Whether the whole answer means the same without its asides. Only later words can lean on one."""
        asides = [heard.is_spare(*each) for each in heard.sentences]
        if asides == sorted(asides):
            return True
        typed = text.join_sentences(said for said, _ in heard.sentences)
        kept = (said for said, kind in heard.sentences if not heard.is_spare(said, kind))
        return self._means_the_same(typed, text.join_sentences(kept), complete)

    def _write(self, message: str, expected: str, complete: Complete, *, copies: bool = False) -> Completion:
        request = Request(Lane.EDIT, self._fixed, message, max_tokens=_SPARE_TOKENS, room_for=message)
        return complete(replace(request, expected=expected, copies=copies))

    def _mended(self, said: str, complete: Complete) -> str:
        """The model's edit, as far as it is faithful. Empty if none of it is."""
        if len(runons.parts(said)) > 1:
            whole = runons.mended(said, lambda part: self._mended(part, complete) or part)
            return "" if whole == said else whole
        written = self._write(said, self._tidy(said), complete, copies=True)
        edit = written.text.strip()
        if not edit:
            return ""
        safe, bold = fidelity.respelled(said, edit), fidelity.respelled(said, edit, boldly=True)
        sound = written.whole and not fidelity.faults(said, edit)
        for version in (edit if sound else fidelity.in_part(said, edit), bold):
            if not fidelity.faults(said, version) and (
                text.folded(version) == text.folded(safe)
                or (self._may_reword(said) and self._means_the_same(said, version, complete))
            ):
                return "" if version == said != edit else version
        return "" if safe == said else safe

    def _alone(self, said: str, question: str, complete: Complete) -> str:
        """The reply with the words of its question that it refers to, if it then stands without it."""
        if not self._may_reword(said):
            return ""
        written = self._write(f"[{question}]\n{said}", self._tidy(said), complete)
        edit = written.text.strip()
        passes = (
            written.whole
            and fidelity.takes_up(said, edit, question)
            and not fidelity.faults(said, edit, question)
            and not self._listener.says_yes_or_no(edit)
            and self._means_the_same(f"[{question}] {said}", edit, complete, _SAME_ALONE)
        )
        return edit if passes else ""

    def _may_reword(self, said: str) -> bool:
        """Only English. Other words the model translates, and then finds that they mean the same."""
        return self._in_english and self._other_languages.isdisjoint(text.folded(said))

    def _means_the_same(self, typed: str, edited: str, complete: Complete, least: float = SAME) -> bool:
        case = f"Typed: {typed}\nEdited: {edited}"
        return self.checker.is_able(complete) and self.checker.chances(case, complete).get("same", 0) >= least

    def _tidy(self, sentence: str) -> str:
        """A first capital, spacing and a full stop: what can be mended without reading."""
        tidy = _STRAY.sub("", " ".join(sentence.split())).rstrip(",;: ") or sentence
        return tidy[:1].upper() + tidy[1:] + (self._full_stop if _OPEN_END.search(tidy) else "")


def _asking(question: str) -> str:
    """A question without the remarks around it."""
    return text.join_sentences(filter(text.asks, text.sentences(question))) or question
