"""Mending one sentence: the model rewrites it, and as much of that is kept as is found faithful."""

from dataclasses import replace
from functools import cache, partial
from statistics import mode

import regex
from rapidfuzz import fuzz

from axle_desktop import text
from axle_desktop.interview import breaks, fidelity, runons, salvage, slips
from axle_desktop.interview.checks import scripts
from axle_desktop.interview.examples import editors_prompt
from axle_desktop.interview.verdicts import Checker
from axle_desktop.llm.model import Complete, Completion, Lane, Request
from axle_desktop.study.languages.sources import EXAMPLES
from axle_desktop.study.schema import Study

SAME = 0.45
"""How likely the model must find that an edit means what was typed."""
_SAME_IF_CLOSE = 0.25
"""The same, for one that only mends forms and spellings. It doubts many of those."""
_SAME_ALONE = 0.6
"""The same, for an edit that takes words from the question."""
_COPIED = 0.25
"""Outside English, a typed word is kept if it is this likely, against the likeliest."""
_SPARE_TOKENS = 12
_OPEN_END = regex.compile(r"[\p{L}\p{N}\p{M})%]$")
_STRAY = regex.compile(r" +(?=[,.](?: |$))|(?<=\w\.)\.(?= |$)")
"""A space before a comma or full stop, and the second of two full stops."""
_LATE_COMMA = regex.compile(r" ,(?=\p{Ll})")
_FULL_STOP = regex.compile(r"\p{Sentence_Terminal}(?=\W*$)")
_COMMA = regex.compile(r"(?!\p{Sentence_Terminal}|[:;：；])\p{Terminal_Punctuation} ?")
_ECHO = regex.compile(r"^(?:When I (?:say|said|mention)|Reflecting on)[^,]*,\W*")
"""The interviewer's way into a question, which the model hands to the person."""


class Editor:
    def __init__(self, study: Study) -> None:
        self.checker = Checker(study, Lane.MEANING)
        self._fixed = editors_prompt(study)
        self._in_english = study.in_english
        texts = (each for other in study.base.languages if self._in_english for each in other.texts)
        translated = [each for each in texts if not each.id.startswith(EXAMPLES)]
        self._other_languages = {word for each in translated for word in text.folded(each.text)} - {
            word for each in translated for word in text.folded(each.source)
        }
        self._full_stop = "".join(_FULL_STOP.findall(study.interview.closing)[-1:]).strip("!！") or "."
        self._comma = mode(_COMMA.findall(" ".join(scripts(study))) or [", "])

    def reading(self, sentence: str) -> Request:
        return Request(Lane.EDIT, self._fixed, sentence)

    def mended(self, said: str, complete: Complete) -> str:
        """The model's edit, as far as it is faithful. Empty if none of it is."""
        rewords = self.may_reword(said)
        mend = partial(self._faithful, complete=complete, rewords=rewords)
        if len(runons.parts(said)) == 1:
            edit = mend(said)
        elif (edit := runons.mended(said, lambda part: mend(part) or part)) == said:
            return ""
        return salvage.stressed(said, breaks.unsplit(said, edit, "" if rewords else self._comma))

    def filled_in(self, said: str, question: str, complete: Complete) -> str:
        """The model's version of a reply, to be read without its question. It isn't checked."""
        if not (self.may_reword(said) and self.checker.is_able(complete)):
            return ""
        written = self._write(f"[{question}]\n{said}", said, complete)
        # The model often answers the rest of the question too, in a sentence of its own.
        offers = text.sentences(written.text) if written.whole else []
        nearest = max(offers, key=lambda each: fuzz.ratio(each.lower(), said.lower()), default="")
        return salvage.stressed(said, _ECHO.sub("", nearest))

    def stands_for(self, said: str, edit: str, question: str, complete: Complete) -> bool:
        """Whether `edit` is the reply, with the words of its question that it refers to."""
        return (
            fidelity.takes_up(said, edit, question)
            and not fidelity.faults(said, edit, question)
            and breaks.unjoined(said, edit) == edit
            and self.means_the_same(f"[{question}] {said}", edit, complete, _SAME_ALONE)
        )

    def may_reword(self, said: str) -> bool:
        """Only English. Other words the model translates, and then finds that they mean the same."""
        return self._in_english and self._other_languages.isdisjoint(text.folded(said))

    def means_the_same(self, typed: str, edited: str, complete: Complete, least: float = SAME) -> bool:
        return self.checker.finds("same", f"Typed: {typed}\nEdited: {edited}", complete, least)

    def tidy(self, sentence: str) -> str:
        """A first capital, spacing and a full stop: what can be mended without reading."""
        spaced = _LATE_COMMA.sub(", ", " ".join(sentence.split()))
        tidy = _STRAY.sub("", spaced).rstrip(",;: ") or sentence
        return tidy[:1].upper() + tidy[1:] + (self._full_stop if _OPEN_END.search(tidy) else "")

    def _faithful(self, typed: str, complete: Complete, *, rewords: bool) -> str:
        """The most of the model's edit that is true to what was said."""

        @cache
        def copy(sentence: str) -> str:
            return self._write(sentence, sentence, complete, copies=slips.SURE).text

        def weigh(opening: str, choices: list[str]) -> tuple[float, ...]:
            opening = opening[:1].upper() + opening[1:]
            return complete(replace(self.reading(typed), choices=tuple(choices), opening=opening)).chances

        def if_same(old: str, new: str) -> str:
            return new if new == old or self.means_the_same(old, new, complete, _SAME_IF_CLOSE) else old

        written = self._write(typed, typed, complete, copies=0 if rewords else _COPIED)
        if not (edit := breaks.unjoined(typed, written.text.strip())):
            return ""
        trusted = rewords and self.checker.is_able(complete)
        edit = slips.with_meant_words(typed, edit, copy) if trusted else edit
        by_a_copy = trusted and bool(fidelity.faults(typed, edit))
        said = if_same(typed, slips.mended(typed, copy)) if by_a_copy else typed
        kept = self._sound_part(said, edit, complete, whole=written.whole, rewords=rewords)
        if trusted:
            kept = salvage.unhurried(salvage.spelt_out(kept, edit), edit)
        if by_a_copy:
            kept = breaks.copied(kept, copy(typed), edit)
            kept = if_same(kept, slips.in_right_forms(kept, edit, weigh))
        if not rewords:
            kept = breaks.copied(kept, edit, edit)
        return "" if kept == typed != edit else kept

    def _sound_part(self, said: str, edit: str, complete: Complete, *, whole: bool, rewords: bool) -> str:
        safe = salvage.respelled(said, edit)
        sound = whole and not fidelity.faults(said, edit)
        version = edit if sound else salvage.in_part(said, edit)
        least = _SAME_IF_CLOSE if fidelity.is_close(said, version) else SAME
        stands = (sound or not fidelity.faults(said, version)) and (
            text.folded(version) == text.folded(safe)
            or (rewords and self.means_the_same(said, version, complete, least))
        )
        return version if stands else safe

    def _write(self, message: str, said: str, complete: Complete, *, copies: float = 0) -> Completion:
        request = Request(Lane.EDIT, self._fixed, message, max_tokens=_SPARE_TOKENS, room_for=message)
        return complete(replace(request, expected=self.tidy(said), copies=copies))
