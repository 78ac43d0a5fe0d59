"""Limits on what the model writes, applied token by token in the worker."""

from bisect import bisect_left
from codecs import utf_8_decode
from dataclasses import dataclass

import regex

from axle_desktop import text
from axle_desktop.interview.checks import MARKUP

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
    """Sorted. None at all allows any."""
    forbidden: tuple[str, ...]

    def allows(self, written: bytes) -> bool:
        try:
            so_far, _ = utf_8_decode(written, "strict", False)
        except UnicodeDecodeError:
            return False
        if MARKUP.search(so_far) or _NOT_IN_A_QUESTION.search(so_far):
            return False
        words = text.tokens(self.lead + so_far)[max(len(text.tokens(self.lead)) - 1, 0) :]
        if self.words and words:
            *complete, last = words
            if not all(self._next(word) == word for word in complete[1:]):
                return False
            known = self._next(last)
            if known != last and not (_ENDS_IN_A_WORD.search(so_far) and known.startswith(last)):
                return False
        return not text.find_phrases(self.lead + so_far, self.forbidden)

    def finished(self, written: bytes) -> bool:
        return any(mark.encode() in written for mark in text.QUESTION_MARKS)

    def _next(self, word: str) -> str:
        return self.words[min(bisect_left(self.words, word), len(self.words) - 1)]
