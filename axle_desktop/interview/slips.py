"""Slips that no rule can tell from meant words, as in “every weak” or “far of home”. Only sense shows them.

The model copies the sentence or weighs a word's forms, and may change only what it finds most unlikely.
"""

from collections.abc import Callable, Iterator, Sequence
from difflib import SequenceMatcher
from itertools import product

import regex

from axle_desktop import text
from axle_desktop.interview import fidelity
from axle_desktop.interview.lexicon import (
    SMALL,
    WORD,
    are_spellings,
    is_alike,
    is_known,
    is_one_key_off,
    may_be_typed_for,
    nearest,
)

SURE = 0.02
"""A word is surely a slip if it is less likely than this, against the likeliest. A meant one is tempting."""
_AHEAD = 12
"""How many characters after a word are weighed with it, since one form may begin with all of another."""
_PLAIN = regex.compile(r"(?<= )[a-z]+(?![\w'’-])")
"""A word that is no name, contraction or part of a compound, and doesn't begin the sentence."""
_MEANT = ("I was really scarred after that night.", "My mother dyed for a living.")
"""A model that changes a word of these is sure of too much."""


def mended(said: str, copy: Callable[[str], str]) -> str:
    """`said`, with those small changes that the model makes even when it tries to `copy`."""
    version = said
    for start, end, words in _changes(said, copy(said)):
        old, alone = said[start:end].strip(), said[:start] + words + said[end:]
        if may_be_typed_for(old, words.strip()) or fidelity.mends_grammar(said, alone):
            version = version[:start] + words + version[end:]
    sound = version != said and all(text.folded(copy(each)) == text.folded(each) for each in _MEANT)
    return version if sound else said


def in_right_forms(said: str, edit: str, weigh: Callable[[str, list[str]], Sequence[float]]) -> str:
    """A refused change may have mended a slip too, as “work” does in “my wife and I does nights”.

    So each word that `edit` changed is weighed against those nearest to it, after the words before it.
    """
    grown = 0
    for word, offered in _replaced(said, edit):
        head, tail = said[: word.start() + grown], said[word.end() + grown :]
        others = [each for each in offered if is_alike(word[0], each)] or nearest(word[0])
        forms = [word[0], *(each for each in others if not fidelity.faults(said, head + each + tail))]
        if len(forms) > 1:
            chances = weigh(head.rstrip(), [f" {form}{tail[:_AHEAD] or '.'}" for form in forms])
            if chances and chances[0] < SURE * max(chances):
                form = forms[chances.index(max(chances))]
                said, grown = head + form + tail, grown + len(form) - len(word[0])
    return said


def with_meant_words(said: str, edit: str, copy: Callable[[str], str]) -> str:
    """`edit`, without its respellings of what is spelt right.

    That is a regional spelling, or a word that the dictionary lacks but a `copy` keeps, as “clemmed”.
    """
    typed, edited = _words(said), _words(edit)
    gone, come = (
        [word for word in typed if word not in edited],
        [word for word in edited if word not in typed],
    )
    lacking = [word for word in gone if len(word) > SMALL and word.isalpha() and not is_known(word)]
    meant = {
        other: typed[word]
        for word, other in product(lacking, come)
        if is_alike(word, other) and not is_one_key_off(word, other) and word in _words(copy(said))
    }
    meant |= {other: typed[word] for word, other in product(gone, come) if are_spellings(word, other)}
    return WORD.sub(lambda word: meant.get(word[0].lower(), word[0]), edit)


def _words(passage: str) -> dict[str, str]:
    """Each in lower case, and as it stands."""
    return {word.lower(): word for word in WORD.findall(passage)}


def _replaced(said: str, edit: str) -> Iterator[tuple[regex.Match[str], list[str]]]:
    """Each plain word within `said` that `edit` does without, and the words that stand there."""
    typed = list(WORD.finditer(said))
    for start, end, words in _differences(typed, edit):
        for word in typed[start:end]:
            if _PLAIN.match(said, word.start()):
                yield word, [each for each in map(str.lower, words) if each != word[0]]


def _changes(said: str, edit: str) -> Iterator[tuple[int, int, str]]:
    """Each stretch of `said` whose words `edit` changes, from the space before it, and what stands there.

    The last comes first, so that making one doesn't move the others. None takes in a mark of punctuation.
    """
    typed = list(WORD.finditer(said))
    for start, end, words in reversed(_differences(typed, edit)):
        if not start or start == len(typed):
            continue
        at = len(said[: typed[start].start()].rstrip())
        old = said[at : typed[end - 1].end()] if end > start else ""
        new = "".join(f" {word}" for word in words)
        if said[at].isspace() and old.split() == [word[0] for word in typed[start:end]]:
            yield at, at + len(old), new


def _differences(typed: Sequence[regex.Match[str]], edit: str) -> list[tuple[int, int, list[str]]]:
    """Each range of the typed words that `edit` changes, capitals aside, and its words there."""
    edited = WORD.findall(edit)
    before, after = [word[0].lower() for word in typed], [word.lower() for word in edited]
    changes = SequenceMatcher(None, before, after, autojunk=False).get_opcodes()
    return [(start, end, edited[first:last]) for kind, start, end, first, last in changes if kind != "equal"]
