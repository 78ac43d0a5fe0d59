"""The phrases of an answer that can be said back to a person without changing what they meant.

Two shapes are safe. A clause, from its beginning, says what they said, and a noun phrase says nothing.
"""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass

import regex

from axle_desktop import text
from axle_desktop.interview.language import Language, asks

OFFERED = 4
GOES_ON = "…"
"""Ends a quoted clause where the person's own went on."""
WORTH_ASKING = 1.5
"""A lighter phrase is a stray word, which will do only where it is all that the person said."""
_MARGIN = 0.75
"""The model chooses among the phrases that weigh within this much of the best."""
_RUN = regex.compile(r"[\p{L}\p{N}\p{M}]+(?:['’/-][\p{L}\p{N}\p{M}]+)*")
_JOINT = regex.compile(r"['’/-]")
_STOP = regex.compile(r"\s*[\p{Terminal_Punctuation}…—–(-]")
_QUOTATION_MARK = regex.compile(r"\p{Quotation_Mark}$")
_LONGEST_NOUN = 3


@dataclass(frozen=True, repr=False)
class Quote:
    text: str
    weight: float


@dataclass(repr=False)
class _Stretch:
    """Words with no punctuation or new clause among them."""

    before: list[str]
    """The earlier words of the sentence whose negations, hedges and reported speech still bear on these."""
    words: list[str]
    places: list[tuple[int, int]]
    after_pause: bool = False
    in_quotes: bool = False
    stops: bool = False
    """A comma, a full stop or the like follows."""
    goes_on: bool = False
    """Another clause or a quotation follows, with no stop between."""


class Quoter:
    def __init__(self, language: Language) -> None:
        self._language = language
        interview = language.interview
        grammar, listed = interview.grammar, language.listed
        self._subjects = listed(grammar.subjects)
        self._determiners = listed(grammar.determiners)
        self._prepositions = listed(grammar.prepositions)
        self._conjunctions = listed(grammar.conjunctions)
        self._clause_words = listed(grammar.clause_words)
        self._links = listed(grammar.links)
        self._relatives = listed(grammar.relatives)
        self._closers = listed(grammar.closers)
        self._plain = listed(interview.questions.vocabulary)
        self._bland = listed((*grammar.bland, *interview.edits.replies))
        self._banned = (*interview.questions.never_ask, *grammar.second_person, *grammar.conditions)
        self._framing = (*grammar.conditions, *interview.signals.reporting)
        self._distancing = (*grammar.hedges, *self._framing)

    def offer(self, sentences: Sequence[str], asked: Sequence[str] = ()) -> list[Quote]:
        """The most specific and most charged phrases that no earlier question has used, best first."""
        found = (quote for sentence in sentences for quote in self._quotes(sentence))
        best: list[Quote] = []
        taken = list(asked)
        for quote in sorted(found, key=lambda quote: -quote.weight):
            words = quote.text.removesuffix(GOES_ON)
            if not any(words in each or each in words for each in taken):
                best.append(quote)
                taken.append(words)
        thin = sum(map(text.count_words, sentences)) <= self._language.interview.thin_words
        least = max(best[0].weight - _MARGIN, 0 if thin else WORTH_ASKING) if best else 0
        return [quote for quote in best[:OFFERED] if quote.weight >= least]

    def _quotes(self, sentence: str) -> Iterator[Quote]:
        interview = self._language.interview
        if asks(sentence) or text.find_phrases(sentence, interview.signals.unquotable):
            return
        for stretch in self._stretches(sentence):
            words = stretch.words
            for first in range(len(words)):
                # A phrase cut loose from its "not" would say the opposite.
                if self._language.negations.intersection(stretch.before + words[:first]):
                    break
                start = self._clause_start(stretch, first)
                for last in range(first, min(first + interview.quote_words, len(words))):
                    phrase = " ".join(sentence[stretch.places[first][0] : stretch.places[last][1]].split())
                    if text.count_words(_JOINT.sub(" ", phrase)) > interview.quote_words:
                        break
                    shapes = list(self._shapes(stretch, first, last, start))
                    worth = self._worth(words[first : last + 1]) if shapes else 0
                    if worth and not text.find_phrases(phrase, self._banned):
                        yield from (Quote(phrase + mark, shape + worth) for shape, mark in shapes)

    def _shapes(
        self, stretch: _Stretch, first: int, last: int, start: float | None
    ) -> Iterator[tuple[float, str]]:
        """How well these words stand by themselves, as a clause and as a noun phrase, and how they end."""
        span, following = stretch.words[first : last + 1], stretch.words[last + 1 : last + 2]
        end = self._end(span, following[0]) if following else self._last_word(span[-1], stretch.stops)
        if end is None:
            return
        # Cut short, a denial would deny more than the person did.
        if start is not None and not following:
            yield start + end, GOES_ON * stretch.goes_on
        elif start is not None and len(span) > 3 and not self._language.negations.intersection(span):
            yield start + end, GOES_ON
        elif self._is_noun_phrase(stretch.words[:first], span) and end > -1:
            yield end / 2 - 0.25 - 0.75 * (span[0] not in self._determiners), ""

    def _clause_start(self, stretch: _Stretch, first: int) -> float | None:
        """How good a beginning for a clause this word is, or `None` if it is none."""
        earlier, head = stretch.words[:first], stretch.words[first]
        joining = self._clause_words | self._conjunctions
        distanced = text.find_phrases(" ".join(stretch.before + earlier), self._distancing)
        if head in joining or distanced or stretch.in_quotes:
            return None
        opens = joining.issuperset(earlier)
        if head in self._subjects:
            return 1.25 if opens else 0.75 if earlier[-1] in self._relatives else None
        if not opens or (earlier and head in self._language.function - self._determiners - self._closers):
            return None
        # After a comma, or from a preposition, it is as likely to be a piece of a list or a lead-in.
        piece = stretch.after_pause and not earlier and head not in self._language.function
        return 0.75 - piece - 1.25 * (head in self._prepositions | self._links)

    def _last_word(self, word: str, stops: bool) -> float | None:
        unfinished = word in self._language.function and word not in self._closers
        return None if unfinished and not stops else 0.0

    def _end(self, span: Sequence[str], following: str) -> float | None:
        """What it costs to stop in mid-clause. It reads well only after a noun, and before a new phrase."""
        function = self._language.function
        if span[-1] in self._closers and following in self._conjunctions:
            return -1.0
        if span[-1] in function or span[-1] in self._bland:
            return None
        if following in self._relatives:  # What follows is likely to be the point.
            return -2.0
        if following not in self._prepositions | self._conjunctions | self._links:
            return None
        run = next((n for n, word in enumerate(reversed(span)) if word in function), len(span))
        introduced = run < len(span) and span[-run - 1] in self._determiners | self._prepositions
        cost = 0.5 if introduced and run <= _LONGEST_NOUN else 1.5
        return -cost - 0.5 * (following in self._conjunctions)

    def _is_noun_phrase(self, earlier: Sequence[str], span: Sequence[str]) -> bool:
        function, previous = self._language.function, earlier[-1] if earlier else None
        inner = function.intersection(span[1:])
        if span[-1] in function or not inner <= self._determiners | self._prepositions:
            return False
        if span[0] in self._determiners:
            return previous not in self._determiners
        return span[0] not in function and previous in self._prepositions

    def _worth(self, span: Sequence[str]) -> float:
        language = self._language
        content = [word for word in span if word not in language.function and word not in self._bland]
        if not content:
            return 0.0
        specific = min(sum(word not in self._plain for word in content), 3)
        personal = bool(language.first_person.intersection(span))
        charged = bool(language.feelings.intersection(span))
        denied = bool(language.negations.intersection(span))
        vague = min(sum(word in self._bland and word not in language.function for word in span), 2)
        size = 0.5 * specific + 0.25 * min(len(content), 4)
        return 1 + size + personal + 0.75 * charged - 1.25 * denied - 0.4 * vague - (len(span) == 1)

    def _stretches(self, sentence: str) -> Iterator[_Stretch]:
        stretch = _Stretch([], [], [])
        for word, place in self._words(sentence):
            gap = sentence[stretch.places[-1][1] if stretch.words else 0 : place[0]]
            pause = bool(stretch.words and gap.strip())
            joined = (
                not pause
                and word in self._subjects
                and len(stretch.words) > 1
                and stretch.words[-1] in self._conjunctions
            )
            if joined:
                del stretch.words[-1], stretch.places[-1]
            if pause or joined or (stretch.words and word in self._clause_words):
                stretch.stops = bool(_STOP.match(gap))
                stretch.goes_on = not stretch.stops and not joined
                yield stretch
                carried = stretch.before + stretch.words
                if joined or word in self._conjunctions & self._clause_words or (pause and self._opens(word)):
                    carried = text.find_phrases(" ".join(carried), self._framing)
                stretch = _Stretch(carried, [], [], after_pause=pause)
            stretch.in_quotes |= bool(_QUOTATION_MARK.search(gap))
            stretch.words.append(word)
            stretch.places.append(place)
        stretch.stops = bool(stretch.words and _STOP.match(sentence, stretch.places[-1][1]))
        yield stretch

    def _opens(self, word: str) -> bool:
        return word in self._subjects or word in self._clause_words

    def _words(self, sentence: str) -> Iterator[tuple[str, tuple[int, int]]]:
        for run in _RUN.finditer(sentence):
            if text.count_words(run[0]) == 1:
                yield "-".join(text.tokens(run[0])), run.span()
                continue
            at = run.start()
            for word in self._language.words(run[0]):
                yield word, (at, at := min(at + len(word), run.end()))
