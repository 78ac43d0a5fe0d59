"""Mending one sentence: the model rewrites it, and as much of that is kept as is found faithful."""

from dataclasses import replace
from functools import partial

import regex
from rapidfuzz import fuzz

from axle_desktop import text
from axle_desktop.interview import echo, fidelity, meaning, runons, salvage
from axle_desktop.llm.model import Complete, Completion, Lane, Request
from axle_desktop.study.interview import dialogue
from axle_desktop.study.schema import Study

_SLIGHT = 0.8
"""How likely it must be that an edit means the same, if it has every word of substance in some form."""
_SAYS_NO_MORE, _SAYS_NO_LESS = 0.9, 0.5
"""The same, for one that takes words from the question. Little can be said to follow from a fragment."""
_SPARE_TOKENS = 12
_OPEN_END = regex.compile(r"[\p{L}\p{N}\p{M})%]$")
_STRAY = regex.compile(r" +(?=[,.](?: |$))|(?<=\w\.)\.(?= |$)")
"""A space before a comma or full stop, and the second of two full stops."""
_FULL_STOP = regex.compile(r"\p{Sentence_Terminal}(?=\W*$)")


class Editor:
    def __init__(self, study: Study) -> None:
        self._fixed = tuple(dialogue(study.prompts["narrative"]))
        self._in_english = study.in_english
        translated = [each for other in study.base.languages if self._in_english for each in other.texts]
        self._other_languages = {word for each in translated for word in text.folded(each.text)} - {
            word for each in translated for word in text.folded(each.source)
        }
        self._full_stop = "".join(_FULL_STOP.findall(study.interview.closing)[-1:]).strip("!！") or "."

    def reading(self, sentence: str) -> Request:
        return Request(Lane.EDIT, self._fixed, sentence)

    def mended(self, said: str, complete: Complete) -> str:
        """The model's edit, as far as it is faithful. Empty if none of it is."""
        mend = partial(self._faithful, complete=complete, rewords=self.may_reword(said))
        if len(runons.parts(said)) == 1:
            return salvage.stressed(said, mend(said))
        whole = runons.mended(said, lambda part: mend(part) or part)
        return "" if whole == said else salvage.stressed(said, whole)

    def for_reply(self, said: str, question: str, complete: Complete) -> tuple[str, str]:
        """The question as the person would say it over, and the reply made to stand alone. Both unchecked."""
        if not (self.may_reword(said) and meaning.is_checked(complete)):
            return "", ""
        asked, (opening, *runs_on) = echo.plain(question), runons.parts(said)
        written = self._write(f"[{asked}]\n{opening}", f"{asked} {self.tidy(opening)}", complete)
        first, _, rest = written.text.strip().partition("\n")
        first, rest = (first.strip("[] "), rest) if text.asks(first.strip("[] ")) else ("", first)
        # The model often answers the rest of the question too, in a sentence of its own.
        offers = text.sentences(rest) if written.whole and not runs_on else []
        nearest = max(offers, key=lambda each: fuzz.ratio(each.lower(), said.lower()), default="")
        return first, salvage.stressed(said, nearest)

    def stands_for(self, said: str, edit: str, question: str, complete: Complete) -> bool:
        """Whether `edit` is the reply, with the words of its question that it refers to."""
        return (
            fidelity.takes_up(said, edit, question)
            and not fidelity.faults(said, edit, question)
            and meaning.follows(f"{echo.plain(question)} {said}", edit, complete, _SAYS_NO_MORE)
            and meaning.follows(edit, said, complete, _SAYS_NO_LESS)
        )

    def may_reword(self, said: str) -> bool:
        """Only English, which is all that the meaning check reads. Other words the model translates."""
        return self._in_english and self._other_languages.isdisjoint(text.folded(said))

    def tidy(self, sentence: str) -> str:
        """A first capital, spacing and a full stop: what can be mended without reading."""
        tidy = _STRAY.sub("", " ".join(sentence.split())).rstrip(",;: ") or sentence
        return tidy[:1].upper() + tidy[1:] + (self._full_stop if _OPEN_END.search(tidy) else "")

    def _faithful(self, said: str, complete: Complete, *, rewords: bool) -> str:
        """The most of the model's edit that is true to what was said."""
        written = self._write(said, self.tidy(said), complete, copies=not rewords)
        if not (edit := written.text.strip()):
            return ""
        whole = [salvage.in_their_words(said, edit)] if written.whole else []
        versions = [*whole, salvage.in_part(said, edit), salvage.respelled(said, edit)]
        rewords = rewords and meaning.is_checked(complete)
        *versions, safe = (salvage.spelt_out(each, edit) if rewords else each for each in versions)
        same = (
            each
            for each in versions
            if not fidelity.faults(said, each)
            and (
                text.folded(each) == text.folded(safe) or (rewords and _means_the_same(safe, each, complete))
            )
        )
        kept = next(same, safe)
        return "" if kept == said != edit else kept

    def _write(self, message: str, expected: str, complete: Complete, *, copies: bool = False) -> Completion:
        request = Request(Lane.EDIT, self._fixed, message, max_tokens=_SPARE_TOKENS, room_for=message)
        return complete(replace(request, expected=expected, copies=copies))


def _means_the_same(said: str, edit: str, complete: Complete) -> bool:
    slight = not (fidelity.brings_in(said, edit) or fidelity.brings_in(edit, said))
    return meaning.is_the_same(said, edit, complete, _SLIGHT if slight else meaning.SAME)
