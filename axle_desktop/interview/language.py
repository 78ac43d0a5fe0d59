"""A study's word lists, ready to be applied to text."""

from collections.abc import Iterable, Sequence
from functools import cached_property

import regex
import snowballstemmer

from axle_desktop import text
from axle_desktop.study.interview import Interview

_PAUSE = regex.compile(r"(?<=[,;:،؛](?!\d)|[，；：、—–]|\s-\s)")


def stem(stemmer: str, word: str) -> str:
    # A stemmer keeps its last word, and isn't safe to share between threads: make one each time.
    return snowballstemmer.stemmer(stemmer.lower()).stemWord(word) if stemmer else word


def word_set(phrases: Iterable[str]) -> frozenset[str]:
    return frozenset(word for phrase in phrases for word in text.tokens(phrase))


def clauses(sentence: str) -> list[str]:
    """Split after commas and the like. Joining the parts gives the sentence back."""
    return [part for part in _PAUSE.split(sentence) if part]


def leading(words: Sequence[str], phrases: Iterable[str]) -> int:
    """The length, in words, of the longest phrase that `words` begin with."""
    starts = (text.tokens(phrase) for phrase in phrases)
    return max((len(start) for start in starts if list(words[: len(start)]) == start), default=0)


def asks(sentence: str) -> bool:
    return any(mark in sentence for mark in text.QUESTION_MARKS)


class Language:
    def __init__(self, interview: Interview) -> None:
        self.interview = interview
        grammar = interview.grammar
        self.function = word_set(grammar.function)
        self.first_person = word_set(grammar.first_person)
        self.second_person = word_set(grammar.second_person)
        self.negations = word_set(grammar.negations)
        self.feelings = word_set(grammar.feelings)

    def stem(self, word: str) -> str:
        return stem(self.interview.stemmer, word)

    @cached_property
    def neutral(self) -> frozenset[str]:
        """The words that anyone may be asked in, and their stems."""
        words = self.function | word_set(self.interview.questions.vocabulary)
        return words | set(map(self.stem, words))

    def content(self, passage: str) -> list[str]:
        return [word for word in text.tokens(passage) if word not in self.function]

    def stems(self, passage: str) -> set[str]:
        return {self.stem(word) for word in set(self.content(passage))}

    def is_foreign(self, passage: str) -> bool:
        """Whether it has too few of this language's small words for the word lists to be of any use."""
        words = text.tokens(passage)
        small = {word for word in words if word in self.function and (len(word) > 2 or not word.isascii())}
        share = sum(word in self.function for word in words) / max(len(words), 1)
        return bool(self.function) and len(words) >= 7 and len(small) < len(words) / 30 and share < 0.25
