"""Words of the dictionary that were typed for others, as in “every weak”. Only their sense shows it."""

from collections.abc import Callable, Iterator
from dataclasses import dataclass, replace
from difflib import SequenceMatcher

from axle_desktop.interview.lexicon import WORD, may_be_typed_for
from axle_desktop.llm.model import Complete, Request

_SURE = 0.01
"""The model is sure of a slip if it is less likely than this to copy the word. A meant one tempts it."""
_MEANT = (
    ("I was really scarred after that night.", "I was really scared after that night."),
    ("My mother dyed for a living.", "My mother died for a living."),
)
"""A model that is sure of either of these edits is sure of too much."""


@dataclass(frozen=True, repr=False)
class Swap:
    """A word that an edit has put in place of a like one."""

    at: int
    """Where the typed word begins in the typed sentence."""
    typed: str
    edited: str
    before: str
    """The edit up to that word."""
    readings: tuple[str, str]
    """How it might go on from there: with the typed word, and with its own."""


def mended(said: str, edit: str, editing: Callable[[str], Request], complete: Complete) -> str:
    """`said`, with those words of `edit` that the model is sure of. `editing` asks it to edit a sentence."""

    def sure(typed: str, edited: str) -> Iterator[Swap]:
        for swap in swaps(typed, edited):
            chances = complete(replace(editing(typed), opening=swap.before, choices=swap.readings)).chances
            if chances and chances[0] < _SURE:
                yield swap

    found = list(sure(said, edit))
    if found and not any(any(sure(*each)) for each in _MEANT):
        for swap in found:
            said = said[: swap.at] + swap.edited + said[swap.at + len(swap.typed) :]
    return said


def swaps(said: str, edit: str) -> Iterator[Swap]:
    """The last comes first, so that making one doesn't move the others. A capital may show a name."""
    typed, edited = list(WORD.finditer(said)), list(WORD.finditer(edit))
    before, after = ([word[0].lower() for word in words] for words in (typed, edited))
    changes = SequenceMatcher(None, before, after, autojunk=False).get_opcodes()
    for _, start, end, first, last in reversed(changes):
        # Where its neighbours change too, the model is rewording: “discussing a” as “discussion of”.
        if end - start == last - first == 1 and may_be_typed_for(typed[start][0], edited[first][0]):
            old, new = typed[start], edited[first]
            lead, rest = edit[: new.start()], edit[new.end() :]
            gap = lead.removeprefix(lead.rstrip())  # A space belongs to the token that follows it.
            yield Swap(old.start(), old[0], new[0], lead.rstrip(), (gap + old[0] + rest, gap + new[0] + rest))
