"""A study's word lists, ready to be applied to text."""

from collections.abc import Iterable, Sequence
from functools import cached_property

import regex
import snowballstemmer

from axle_desktop import text
from axle_desktop.study.interview import Interview

_PAUSE = regex.compile(r"(?<=[,;:،؛](?!\d)|[，；：、—–]|\s-\s)")
_ANY_WORD = "*"


def stem(stemmer: str, word: str) -> str:
    # A stemmer keeps its last word, and isn't safe to share between threads: make one each time.
    return snowballstemmer.stemmer(stemmer.lower()).stemWord(word) if stemmer else word


def clauses(sentence: str) -> list[str]:
    """Split after commas and the like. Joining the parts gives the sentence back."""
    return [part for part in _PAUSE.split(sentence) if part]


def asks(sentence: str) -> bool:
    return any(mark in sentence for mark in text.QUESTION_MARKS)


class Language:
    def __init__(self, interview: Interview) -> None:
        self.interview = interview
        grammar = interview.grammar
        lists = (each for part in (grammar, interview.edits) for _, each in part if isinstance(each, tuple))
        runs = {run for each in lists for entry in each for run in entry.split() if text.count_words(run) > 1}
        spelled = sorted((" ".join(text.tokens(run)) for run in runs), key=len, reverse=True)
        self._compounds = regex.compile(r"(?<!\S)\L<words>(?!\S)", words=spelled) if spelled else None
        self.function = self.listed(grammar.function)
        self.first_person = self.listed(grammar.first_person)
        self.second_person = self.listed(grammar.second_person)
        self.third_person = self.listed(grammar.third_person)
        self.negations = self.listed(grammar.negations)
        self.feelings = self.listed(grammar.feelings)

    def words(self, passage: str) -> list[str]:
        """In a script without spaces, the characters that spell a listed word count as one."""
        tokens = text.tokens(passage)
        if self._compounds is None:
            return tokens
        return self._compounds.sub(lambda word: word[0].replace(" ", ""), " ".join(tokens)).split()

    def listed(self, phrases: Iterable[str]) -> frozenset[str]:
        return frozenset(word for phrase in phrases for word in self.words(phrase))

    def leading(self, words: Sequence[str], phrases: Iterable[str]) -> int:
        """The length, in words, of the longest phrase that `words` begin with. A lone * is any word."""
        starts = ([each for run in phrase.split() for each in self.words(run) or [run]] for phrase in phrases)
        return max((len(start) for start in starts if _begins(words, start)), default=0)

    def stem(self, word: str) -> str:
        return stem(self.interview.stemmer, word)

    @cached_property
    def neutral(self) -> frozenset[str]:
        """The tokens that anyone may be asked in, and their stems."""
        interview = self.interview
        return self.forms((*interview.grammar.function, *interview.questions.vocabulary))

    def forms(self, phrases: Iterable[str]) -> frozenset[str]:
        tokens = frozenset(text.tokens(" ".join(phrases)))
        return tokens | set(map(self.stem, tokens))

    def content(self, passage: str) -> list[str]:
        return [word for word in self.words(passage) if word not in self.function]

    def stems(self, passage: str) -> set[str]:
        return {self.stem(word) for word in set(self.content(passage))}

    def is_foreign(self, passage: str) -> bool:
        """Whether it has too few of this language's small words for the word lists to be of any use."""
        words = self.words(passage)
        small = {word for word in words if word in self.function and (len(word) > 2 or not word.isascii())}
        share = sum(word in self.function for word in words) / max(len(words), 1)
        few = len(small) < min(len(words) / 30, 5)
        return bool(self.function) and len(words) >= 7 and few and share < 0.25


def _begins(words: Sequence[str], start: Sequence[str]) -> bool:
    pairs = zip(words, start, strict=False)
    return len(words) >= len(start) and all(wanted in (word, _ANY_WORD) for word, wanted in pairs)
