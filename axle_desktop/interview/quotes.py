"""The phrases of an answer that can be said back to a person without changing what they meant."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass

import regex

from axle_desktop import text
from axle_desktop.interview.language import Language, word_set

OFFERED = 6
_RUN = regex.compile(r"[\p{L}\p{N}\p{M}]+(?:['’-][\p{L}\p{N}\p{M}]+)*")
_Word = tuple[str, int, int]


@dataclass(frozen=True, repr=False)
class Quote:
    text: str
    sentence: str
    weight: float


def offer(language: Language, sentences: Sequence[str], asked: Sequence[str] = ()) -> list[Quote]:
    """The most specific and most charged phrases that no earlier question has used, best first."""
    quotes = sorted(_quotes(language, sentences), key=lambda quote: -quote.weight)
    fresh = {quote.text: quote for quote in quotes if not any(quote.text in each for each in asked)}
    best = list(fresh.values())[:OFFERED]
    return [quote for quote in best if quote.weight >= best[0].weight / 2]


def _words(sentence: str) -> Iterator[_Word]:
    for run in _RUN.finditer(sentence):
        unspaced = text.count_words(run[0]) > 1
        for word in regex.finditer(r"\X" if unspaced else ".+", sentence, pos=run.start(), endpos=run.end()):
            yield "-".join(text.tokens(word[0])), word.start(), word.end()


def _stretches(sentence: str, clause_words: frozenset[str]) -> Iterator[tuple[list[str], list[_Word]]]:
    """Runs of words with no punctuation or new clause in them, each with its clause's earlier words."""
    before: list[str] = []
    stretch: list[_Word] = []
    for word in _words(sentence):
        if stretch and (word[0] in clause_words or sentence[stretch[-1][2] : word[1]].strip()):
            yield before, stretch
            before = [] if word[0] in clause_words else before + [each[0] for each in stretch]
            stretch = []
        stretch.append(word)
    if stretch:
        yield before, stretch


def _quotes(language: Language, sentences: Sequence[str]) -> Iterator[Quote]:
    interview = language.interview
    grammar, signals = interview.grammar, interview.signals
    clause_words, phrase_words, links = map(
        word_set, (grammar.clause_words, grammar.phrase_words, grammar.links)
    )
    plain = word_set((*interview.questions.vocabulary, *interview.edits.replies, *grammar.hedges))
    banned = (*signals.unquotable, *interview.questions.never_ask, *grammar.second_person)
    for sentence in sentences:
        if text.find_phrases(sentence, signals.unquotable):
            continue
        for before, stretch in _stretches(sentence, clause_words):
            words = [word[0] for word in stretch]
            for first in range(len(words)):
                earlier = before + words[:first]
                # A phrase cut loose from its "not" would say the opposite.
                if language.negations.intersection(earlier):
                    break
                if not _may_begin(language, words, first, clause_words, phrase_words, links):
                    continue
                unsure = text.find_phrases(" ".join(earlier), (*grammar.hedges, *signals.reporting))
                for last in range(first, min(first + interview.quote_words, len(words))):
                    span = words[first : last + 1]
                    whole = last + 1 == len(words)
                    if span[-1] in language.function or not (whole or words[last + 1] in links):
                        continue
                    phrase = sentence[stretch[first][1] : stretch[last][2]]
                    personal = bool(language.first_person.intersection(span))
                    denied = bool(language.negations.intersection(span))
                    if (unsure and personal) or (denied and not whole) or text.find_phrases(phrase, banned):
                        continue
                    content = [word for word in span if word not in language.function]
                    specific = min(sum(word not in plain for word in content), 3)
                    charged = bool(language.feelings.intersection(span))
                    if specific or (personal and len(content) > 1):
                        weight = specific + 1.5 * personal + charged + 0.75 * whole - 0.1 * len(span)
                        yield Quote(phrase, sentence, weight + (len(span) > 1))


def _may_begin(
    language: Language,
    words: Sequence[str],
    first: int,
    clause_words: frozenset[str],
    phrase_words: frozenset[str],
    links: frozenset[str],
) -> bool:
    word, previous = words[first], words[first - 1] if first else None
    if word in phrase_words:
        return previous not in phrase_words
    if word in clause_words or word in links:
        return False
    return (
        previous is None or previous in clause_words or (previous in links and word not in language.function)
    )
