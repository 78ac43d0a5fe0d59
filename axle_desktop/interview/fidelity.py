"""Whether an edit of a person's sentence says what they said, and nothing else.

The two are compared word by word, in order. An edit may mend spellings and endings, and add or drop
the small words that the study lists. Any other difference is a fault, so a paraphrase is refused too.
"""

from collections.abc import Iterator
from difflib import SequenceMatcher
from functools import cache

import regex
from rapidfuzz.distance import OSA

from axle_desktop import text
from axle_desktop.interview.language import Language, asks

_NAME = regex.compile(r"(?<=[\p{L},] +)\p{Lu}[\p{L}\p{M}]+")
_STRAY = regex.compile(r"[<>*#|\[\]{}!！\"“”«»「」\ufffd]")
_FIGURE = regex.compile(r"\d+(?:[.,]\d+)*|[%\p{Sc}]")
_LONGEST_CHANGE = 12
_SHORT_WORD, _LONG_WORD = 4, 8


class Fidelity:
    def __init__(self, language: Language) -> None:
        self._language = language
        edits, grammar = language.interview.edits, language.interview.grammar
        pairs = (line.partition("=") for line in edits.same)
        self._same = {" ".join(language.words(form)): language.words(usual) for form, _, usual in pairs}
        self._addable = frozenset(self._words(" ".join(edits.addable)))
        self._droppable = [self._words(phrase) for phrase in edits.droppable]
        self._numbers = language.listed(grammar.numbers)
        self._exact = self._numbers | language.negations | language.first_person | language.second_person
        self._known = (
            language.function
            | language.feelings
            | self._exact
            | language.listed((*grammar.hedges, *language.interview.questions.vocabulary))
        )

    def faults(self, said: str, edit: str) -> list[str]:
        names = self._language.listed(_NAME.findall(said) + _NAME.findall(edit))
        if said[:1].isupper():  # The first word may be a name too, unless it is mended into a common word.
            names |= set(text.tokens(edit)[:1]) - self._known
        before, after = self._words(said), self._words(edit)
        found = []
        for kind, i, j, k, m in SequenceMatcher(None, before, after, autojunk=False).get_opcodes():
            if kind != "equal" and not self._mends(before, range(i, j), after[k:m], names):
                found.append("changed words")
        hedges = self._language.interview.grammar.hedges
        if set(text.find_phrases(said, hedges)) - set(text.find_phrases(edit, hedges)):
            found.append("lost a hedge")
        if self._denials(said) != self._denials(edit):
            found.append("changed a negation")
        if _FIGURE.findall(said) != _FIGURE.findall(edit):
            found.append("changed a number")
        if (asks(said) and not asks(edit)) or self._marks(edit) - self._marks(said):
            found.append("changed the tone")
        return list(dict.fromkeys(found))

    def _words(self, passage: str) -> list[str]:
        words = (each for word in self._language.words(passage) for each in self._same.get(word, [word]))
        return [each for word in words for each in self._same.get(word, [word])]

    @staticmethod
    def _marks(passage: str) -> set[str]:
        return {mark.replace("“", '"').replace("”", '"') for mark in _STRAY.findall(passage)}

    def _denials(self, passage: str) -> list[int]:
        """A full stop or comma straight after a negation undoes it: "No, one came"."""
        parts = (self._words(part) for part in regex.split(r"[,.;:，。；：、،؛]", passage))
        return [
            n + 1 < len(part)
            for part in parts
            for n, word in enumerate(part)
            if word in self._language.negations
        ]

    def _mends(self, said: list[str], span: range, new: list[str], names: frozenset[str]) -> bool:
        """Whether harmless steps alone lead from the words of `said` in `span` to `new`."""
        if max(len(span), len(new)) > _LONGEST_CHANGE:
            return False

        def steps(i: int, k: int) -> Iterator[tuple[int, int]]:
            old, rest = said[i : span.stop], new[k:]
            if rest and rest[0] in self._addable:
                yield 0, 1
            yield from ((len(phrase), 0) for phrase in self._droppable if old[: len(phrase)] == phrase)
            if old and old[0] in said[max(i - 1, 0) : i] + said[i + 1 : i + 2]:
                yield 1, 0
            if old and rest and self._is_same_word(old[0], rest[0], names):
                yield 1, 1
            yield from (
                (a, b)
                for a, b in ((1, 2), (2, 1))
                if old[a - 1 :] and rest[b - 1 :] and "".join(old[:a]) == "".join(rest[:b])
            )

        @cache
        def leads(i: int, k: int) -> bool:
            return (i, k) == (span.stop, len(new)) or any(
                leads(i + a, k + b) for a, b in steps(i, k) if a or b
            )

        return leads(span.start, 0)

    def _is_same_word(self, old: str, new: str, names: frozenset[str]) -> bool:
        if old.replace("'", "") == new.replace("'", ""):
            return True
        if {old, new} & (names | self._exact) or not (old + new).replace("'", "").isalpha():
            return False
        language = self._language
        # A script without capitals doesn't show its names, and there one letter may change who did what.
        if old in language.function or old == old.upper():
            return False
        if language.stem(old) == language.stem(new):
            return new not in language.feelings or old in language.feelings or old not in self._known
        # There is no dictionary to tell a slip from a word, so the riskier a change, the less is allowed.
        if old in self._known or old[0] != new[0]:
            return False
        if new in language.feelings and len(new) < _LONG_WORD:
            return False
        if min(len(old), len(new)) <= _SHORT_WORD and new not in self._known:
            return False
        return len(old) > 2 and OSA.distance(old, new) <= (2 if len(new) >= _LONG_WORD else 1)
