"""Slips that no rule can tell from meant words, as in “every weak” or “far of home”. Only sense shows them.

The model copies the sentence, and may change only a word that it finds most unlikely there.
"""

from collections.abc import Callable, Iterator
from difflib import SequenceMatcher
from itertools import product

from axle_desktop import text
from axle_desktop.interview import fidelity
from axle_desktop.interview.lexicon import SMALL, WORD, is_alike, is_known, is_one_key_off, may_be_typed_for

SURE = 0.02
"""A word is surely a slip if it is less likely than this, against the likeliest. A meant one is tempting."""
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


def with_meant_words(said: str, edit: str, copy: Callable[[str], str]) -> str:
    """`edit`, without its respellings of words that the dictionary lacks but a `copy` keeps, as “clemmed”."""
    typed, edited = _words(said), _words(edit)
    lacking = [word for word in typed if len(word) > SMALL and word.isalpha() and not is_known(word)]
    meant = {
        other: typed[word]
        for word, other in product(lacking, edited)
        if word not in edited and other not in typed
        if is_alike(word, other) and not is_one_key_off(word, other) and word in _words(copy(said))
    }
    return WORD.sub(lambda word: meant.get(word[0].lower(), word[0]), edit)


def _words(passage: str) -> dict[str, str]:
    """Each in lower case, and as it stands."""
    return {word.lower(): word for word in WORD.findall(passage)}


def _changes(said: str, edit: str) -> Iterator[tuple[int, int, str]]:
    """Each stretch of `said` whose words `edit` changes, from the space before it, and what stands there.

    The last comes first, so that making one doesn't move the others. None takes in a mark of punctuation.
    """
    typed, edited = list(WORD.finditer(said)), list(WORD.finditer(edit))
    before, after = ([word[0].lower() for word in words] for words in (typed, edited))
    changes = SequenceMatcher(None, before, after, autojunk=False).get_opcodes()
    for kind, start, end, first, last in reversed(changes):
        if kind == "equal" or not start or start == len(typed):
            continue
        at = len(said[: typed[start].start()].rstrip())
        old = said[at : typed[end - 1].end()] if end > start else ""
        new = "".join(f" {word[0]}" for word in edited[first:last])
        if said[at].isspace() and old.split() == [word[0] for word in typed[start:end]]:
            yield at, at + len(old), new
