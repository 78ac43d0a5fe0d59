"""The narrative: the person's sentences in order, each mended by the model and checked for meaning."""

from collections.abc import Sequence
from dataclasses import dataclass

import regex

from axle_desktop import text
from axle_desktop.interview import answers, fidelity
from axle_desktop.interview.answers import Heard, Kind, Listener
from axle_desktop.interview.editor import Editor
from axle_desktop.interview.lexicon import is_small
from axle_desktop.llm.model import Complete, Request
from axle_desktop.records import events as ev
from axle_desktop.records.sentences import laid_out
from axle_desktop.records.session import Turn
from axle_desktop.study.schema import Study

_SAME_WITHOUT = 0.5
"""How likely the model must find that an answer means the same without its yes or no."""
_YES_OR_NO = regex.compile(
    r"(?i)(?:(?:(?:oh|well|actually|in a way)\W+)?(?:"
    r"(?:no,? not really|not really|no|nope|absolutely|definitely|exactly|of course"
    r"|I can) *[,.!;]|(?:yes(?! and)|yeah|yep|no,? not really)\b"
    r")[\s,.!;:–—-]*)++(?=\w)(?!(?:but|and|or|because|though|right|sure)\b)"
)
"""How an English answer begins by saying yes or no. “Maybe”, “both” and “yeah right” say more than that."""
_SUBJECT = regex.compile(r"(?i)\b(?:I|we|he|she|they|it|there)\b")
"""The model takes “With my mother by phone” for a sentence, so a short one must have one of these."""
_DENIES = regex.compile(r"(?i)\b(?:no|nope|not|never|nobody|nothing|(?:do|did|ca|have)nt)\b|n['’]t\b")


@dataclass(frozen=True, repr=False)
class Retold:
    """What becomes of one typed sentence."""

    said: str
    edit: str = ""
    """The model's version, if it passed the checks."""
    left_out: bool = False
    question: str = ""
    """What was asked, if the sentence can't be understood without it."""
    takes_from: str = ""
    """What was asked, if the edit stands alone only because it takes words from that."""


class Narrator:
    def __init__(self, study: Study) -> None:
        self._interview = study.interview
        self._listener = Listener(study)
        self._lists = self._listener.lists
        self._editor = Editor(study)
        self.checker = self._editor.checker

    def reading(self, draft: str = "") -> Request:
        """Has the model read the instruction, and the sentence of a draft that is being typed."""
        return self._editor.reading("".join(answers.sentences(draft)[-1:]))

    def follow(self, turn: Turn, complete: Complete) -> None:
        """Retell a draft's finished sentences, and have the model read the one that is being typed."""
        self.retell(turn, complete, finished=False)
        self._listener.follow(turn.answer or "", complete)
        complete(self.reading(turn.answer or ""))

    def retell(self, turn: Turn, complete: Complete, *, finished: bool = True) -> list[Retold]:
        """Each sentence of an answer. Where the model gives no reply, it stays as it was typed."""
        answer, question = turn.answer or "", turn.question.text
        yes, rest = _past_yes_or_no(answer)
        if yes and self._editor.may_reword(answer):
            first, *others = answers.sentences(rest)
            if not (finished or others):
                return []
            opening, *_ = retold = self._retell(rest, question, complete, finished=finished)
            alone = self._editor.tidy(opening.edit or first)
            whole = _SUBJECT.search(alone) or text.count_words(alone) > self._interview.thin_words
            if (
                whole
                and not (opening.left_out or opening.question)
                and self._editor.means_the_same(f"[{question}] {yes}{alone}", alone, complete, _SAME_WITHOUT)
            ):
                # The rest gets a capital, so if this is put back it must end a sentence.
                said = self._editor.tidy(yes.rstrip(" –—-")) if rest[0].islower() else yes.strip()
                return [Retold(said, left_out=True), *retold]
        return self._retell(answer, question, complete, finished=finished)

    def assemble(self, retold: Sequence[Sequence[Retold]]) -> ev.NarrativeDrafted:
        """`retold` has an entry for each turn."""
        sentences: list[ev.Sentence] = []
        left_out: list[ev.LeftOut] = []
        for number, parts in enumerate(retold):
            for part in parts:
                if part.left_out:
                    left_out.append(ev.LeftOut(text=part.said, answer=number, before=len(sentences)))
                else:
                    sentences.append(self._sentence(part, number))
        total = sum(text.count_words(sentence.text) for sentence in sentences)
        short = total < self._interview.narrative_words
        return ev.NarrativeDrafted(sentences=laid_out(sentences), left_out=tuple(left_out), short=short)

    def _sentence(self, part: Retold, answer: int) -> ev.Sentence:
        own = self._editor.tidy(part.said)
        told = text.join_sentences(map(self._editor.tidy, text.sentences(part.edit))) or own
        return ev.Sentence(
            text=told,
            answer=answer,
            source="model" if part.edit else "verbatim",
            question=part.question,
            unedited="" if told == own else own,
            unedited_question="" if told == own else part.takes_from,
        )

    def _retell(self, answer: str, question: str, complete: Complete, *, finished: bool) -> list[Retold]:
        heard = self._listener.hear(answer, complete, finished=finished)
        leave = finished and self._may_leave_out(heard, complete)
        retold: list[Retold] = []
        for said, kind in heard.sentences if finished else heard.sentences[:-1]:
            opens = all(each.left_out for each in retold)
            refuses = opens and self._lists.withholds(said)
            if heard.is_spare(said, kind):
                retold.append(Retold(said, left_out=leave))
            elif kind is Kind.REPLY and not (
                refuses or any(_is_filled_in(each, question) for each in retold)
            ):
                retold.append(self._reply(said, question, complete))
            else:
                edit = self._editor.mended(said, complete)
                # “no not really” shows as a reply only once it has its comma.
                replies = refuses or (opens and self._lists.says_yes_or_no(edit))
                retold.append(Retold(said, edit, question=_asking(question) if replies else ""))
        return retold

    def _reply(self, said: str, question: str, complete: Complete) -> Retold:
        """It takes what it refers to from the question, or needs nothing from it, or stands under it."""
        _, offer = _past_yes_or_no(self._editor.filled_in(said, question, complete))
        offer = offer[:1].upper() + offer[1:]
        if offer and not self._lists.says_yes_or_no(offer):
            if not fidelity.borrowed(said, offer, question):
                edit = self._editor.mended(said, complete)
                if self._listener.may_stand(said, complete) and not self._lists.says_yes_or_no(edit):
                    return Retold(said, edit)
            if self._editor.stands_for(said, offer, question, complete):
                return Retold(said, offer, takes_from=_asking(question))
        return Retold(said, self._editor.mended(said, complete), question=_asking(question))

    def _may_leave_out(self, heard: Heard, complete: Complete) -> bool:
        """Whether the whole answer means the same without its asides. Only later words can lean on one."""
        asides = [heard.is_spare(*each) for each in heard.sentences]
        if asides == sorted(asides):
            return True
        typed = text.join_sentences(said for said, _ in heard.sentences)
        kept = (said for said, kind in heard.sentences if not heard.is_spare(said, kind))
        return self._editor.means_the_same(typed, text.join_sentences(kept), complete)


def _past_yes_or_no(answer: str) -> tuple[str, str]:
    """The yes or no that it begins with, if what follows might do without that; and the rest."""
    yes = found[0] if (found := _YES_OR_NO.match(answer)) else ""
    rest = answer.removeprefix(yes)
    # The model passes “I was forty” for “No. I was forty”, which then reads as a yes.
    if _DENIES.search(yes) and not _DENIES.search(answers.sentences(rest)[0]):
        return "", answer
    return yes, rest


def _is_filled_in(reply: Retold, question: str) -> bool:
    """Whether it already says what was asked about, so that the sentences after it needn't."""
    return not all(map(is_small, fidelity.borrowed(reply.said, reply.edit, question)))


def _asking(question: str) -> str:
    """A question without the remarks around it."""
    return text.join_sentences(filter(text.asks, text.sentences(question))) or question
