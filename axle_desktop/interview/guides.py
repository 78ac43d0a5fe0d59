"""Limits on what the model writes, applied token by token in the worker."""

from bisect import bisect_left
from codecs import utf_8_decode
from dataclasses import dataclass

import regex

from axle_desktop import text
from axle_desktop.interview.checks import MARKUP
from axle_desktop.interview.language import stem

_ENDS_IN_A_WORD = regex.compile(r"[\p{L}\p{N}\p{M}]['’]?$")
_NOT_IN_A_QUESTION = regex.compile(r"[.!;:。！\"“”«»]|\s\s|,\s*,")


@dataclass(frozen=True, repr=False)
class Choice:
    """The model writes one of the options, exactly."""

    options: tuple[bytes, ...]

    def allows(self, written: bytes) -> bool:
        return any(option.startswith(written) or written.startswith(option) for option in self.options)

    def finished(self, written: bytes) -> bool:
        return len(self.open(written)) == 1

    def open(self, written: bytes) -> list[bytes]:
        return [each for each in self.options if each.startswith(written) or written.startswith(each)]


@dataclass(frozen=True, repr=False)
class Question:
    """The model finishes one question, in the given words, without the forbidden phrases."""

    lead: str
    """The question's first words, which are already written."""
    words: tuple[str, ...]
    """Words and stems, sorted. None at all allows any."""
    stemmer: str
    forbidden: tuple[str, ...]

    def allows(self, written: bytes) -> bool:
        try:
            so_far, used = utf_8_decode(written, "strict", False)
        except UnicodeDecodeError:
            return False
        if MARKUP.search(so_far) or _NOT_IN_A_QUESTION.search(so_far):
            return False
        if self.words and not (self._is_in_words(so_far) and self._may_become_a_letter(written[used:])):
            return False
        return not text.find_phrases(self.lead + so_far, self.forbidden)

    def finished(self, written: bytes) -> bool:
        return any(mark.encode() in written for mark in text.QUESTION_MARKS)

    def _is_in_words(self, so_far: str) -> bool:
        given = text.tokens(self.lead)
        words = text.tokens(self.lead + so_far)
        if words[: len(given)] != given:
            return False
        new = words[len(given) :]
        if new and _ENDS_IN_A_WORD.search(so_far) and self._next(new[-1]).startswith(new[-1]):
            new.pop()
        return all(self._next(root) == root for root in (stem(self.stemmer, word) for word in new))

    def _may_become_a_letter(self, unfinished: bytes) -> bool:
        return not unfinished or unfinished in "".join((*self.words, text.QUESTION_MARKS, "，،")).encode()

    def _next(self, word: str) -> str:
        return self.words[min(bisect_left(self.words, word), len(self.words) - 1)]
