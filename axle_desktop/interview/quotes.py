"""The phrases of an answer that can be said back to a person without changing what they meant.

Two shapes are safe. A clause with its own subject says what they said, and a noun phrase says nothing.
"""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass

import regex

from axle_desktop import text
from axle_desktop.interview.language import Language, asks, word_set

OFFERED = 5
_MARGIN = 1.25
"""The model chooses among the phrases that weigh within this much of the best."""
WORTH_ASKING = 2.3
"""A lighter phrase is a stray word, which will do only where it is all that the person said."""
_RUN = regex.compile(r"[\p{L}\p{N}\p{M}]+(?:['’-][\p{L}\p{N}\p{M}]+)*")


@dataclass(frozen=True, repr=False)
class Quote:
    text: str
    weight: float


@dataclass(repr=False)
class _Stretch:
    """Words with no punctuation or new clause among them."""

    before: list[str]
    """The earlier words of the same clause, whose negations and hedges still bear on these."""
    words: list[str]
    places: list[tuple[int, int]]


class Quoter:
    def __init__(self, language: Language) -> None:
        self._language = language
        interview = language.interview
        grammar, signals = interview.grammar, interview.signals
        self._subjects = word_set(grammar.subjects)
        self._determiners = word_set(grammar.determiners)
        self._prepositions = word_set(grammar.prepositions)
        self._conjunctions = word_set(grammar.conjunctions)
        self._clause_words = word_set(grammar.clause_words)
        self._plain = word_set(interview.questions.vocabulary)
        self._bland = word_set((*grammar.bland, *interview.edits.replies))
        self._banned = (*interview.questions.never_ask, *grammar.second_person)
        self._distancing = (*grammar.hedges, *signals.reporting)

    def offer(self, sentences: Sequence[str], asked: Sequence[str] = ()) -> list[Quote]:
        """The most specific and most charged phrases that no earlier question has used, best first."""
        found = (quote for sentence in sentences for quote in self._quotes(sentence))
        best: list[Quote] = []
        for quote in sorted(found, key=lambda quote: -quote.weight):
            if not any(quote.text in each for each in (*asked, *(other.text for other in best))):
                best.append(quote)
        thin = sum(map(text.count_words, sentences)) <= self._language.interview.thin_words
        least = max(best[0].weight - _MARGIN, 0 if thin else WORTH_ASKING) if best else 0
        return [quote for quote in best[:OFFERED] if quote.weight >= least]

    def _quotes(self, sentence: str) -> Iterator[Quote]:
        language = self._language
        if asks(sentence) or text.find_phrases(sentence, language.interview.signals.unquotable):
            return
        for stretch in self._stretches(sentence):
            words = stretch.words
            for first in range(len(words)):
                # A phrase cut loose from its "not" would say the opposite.
                if language.negations.intersection(stretch.before + words[:first]):
                    break
                for last in range(first, min(first + language.interview.quote_words, len(words))):
                    shape = self._shape(stretch, first, last)
                    if shape is None:
                        continue
                    phrase = " ".join(sentence[stretch.places[first][0] : stretch.places[last][1]].split())
                    worth = self._worth(words[first : last + 1])
                    if worth and not text.find_phrases(phrase, self._banned):
                        yield Quote(phrase, shape + worth)

    def _shape(self, stretch: _Stretch, first: int, last: int) -> float | None:
        """How well these words stand by themselves, or `None` if they don't."""
        language, words = self._language, stretch.words
        span, head = words[first : last + 1], words[first]
        previous = words[first - 1] if first else None
        following = words[last + 1] if last + 1 < len(words) else None
        if span[-1] in language.function or span[-1] in self._bland:
            return None
        if head in self._subjects:
            earlier = " ".join(stretch.before + words[:first])
            if text.find_phrases(earlier, self._distancing) or previous not in (None, *self._clause_words):
                return None
            if following is None:
                return 1.5
            may_stop = following in self._prepositions | self._conjunctions and len(span) > 3
            return 0.25 if may_stop and not language.negations.intersection(span) else None
        inner = {word for word in span[1:] if word in language.function}
        simple = inner <= self._determiners | self._prepositions | self._conjunctions
        ends = following is None or following in language.function
        if not simple or not ends or following in language.negations:
            return 0.0 if following is None and self._begins_clause(stretch, first) else None
        bonus = 0.5 - 0.5 * max(len(inner) - 1, 0)
        if following is not None:
            # Mid-clause there is no telling a noun from a verb, so a long run is likely to be cut badly.
            run = next((n for n, word in enumerate(reversed(span)) if word in language.function), len(span))
            bonus -= 0.5 + 0.9 * max(run - 2, 0) + 1.5 * bool(inner & self._conjunctions)
            bonus -= following not in self._prepositions | self._conjunctions
        if head in self._determiners and previous not in self._determiners:
            return 0.5 + bonus
        if head not in language.function and (previous is None or previous in language.function):
            return (-0.25 if previous in self._prepositions else -1.0) + bonus
        return None

    def _begins_clause(self, stretch: _Stretch, first: int) -> bool:
        words, joining = stretch.words, self._clause_words | self._conjunctions
        distanced = text.find_phrases(" ".join(stretch.before + words[:first]), self._distancing)
        opens = first == 0 or (first == 1 and words[0] in joining and words[1] in self._determiners)
        return opens and not distanced and words[first] not in joining

    def _worth(self, span: Sequence[str]) -> float:
        language = self._language
        content = [word for word in span if word not in language.function and word not in self._bland]
        if not content:
            return 0.0
        specific = min(sum(word not in self._plain for word in content), 2)
        personal = bool(language.first_person.intersection(span))
        charged = bool(language.feelings.intersection(span))
        denied = bool(language.negations.intersection(span))
        return 1 + specific + 0.4 * min(len(content), 3) + personal + charged - 1.5 * denied - 0.1 * len(span)

    def _stretches(self, sentence: str) -> Iterator[_Stretch]:
        stretch = _Stretch([], [], [])
        for word, place in _words(sentence):
            if stretch.words:
                pause = bool(sentence[stretch.places[-1][1] : place[0]].strip())
                joined = word in self._subjects and stretch.words[-1] in self._conjunctions
                if joined:
                    del stretch.words[-1], stretch.places[-1]
                if pause or joined or word in self._clause_words:
                    yield stretch
                    anew = word in self._clause_words or word in self._subjects
                    carried = stretch.before + stretch.words
                    reported = text.find_phrases(
                        " ".join(carried), self._language.interview.signals.reporting
                    )
                    stretch = _Stretch(reported if anew else carried, [], [])
            stretch.words.append(word)
            stretch.places.append(place)
        yield stretch


def _words(sentence: str) -> Iterator[tuple[str, tuple[int, int]]]:
    for run in _RUN.finditer(sentence):
        unspaced = text.count_words(run[0]) > 1
        for word in regex.finditer(r"\X" if unspaced else ".+", sentence, pos=run.start(), endpos=run.end()):
            yield "-".join(text.tokens(word[0])), word.span()
