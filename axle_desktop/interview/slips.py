"""Words of the dictionary that were typed for others, as in “every weak”. Only their sense shows it."""

from collections.abc import Iterator
from dataclasses import dataclass
from difflib import SequenceMatcher

from axle_desktop.interview.lexicon import WORD, may_be_typed_for


@dataclass(frozen=True, repr=False)
class Swap:
    """A word that an edit has put in place of a like one."""

    at: int
    """Where the typed word begins in the typed sentence."""
    typed: str
    edited: str
    before: str
    after: str
    """The edit on either side of it."""

    @property
    def readings(self) -> tuple[str, str]:
        """How the edit might go on after `before`, with the typed word and with its own."""
        gap = self.before.removeprefix(self.before.rstrip())
        return gap + self.typed + self.after, gap + self.edited + self.after

    def made_in(self, said: str) -> str:
        return said[: self.at] + self.edited + said[self.at + len(self.typed) :]


def swaps(said: str, edit: str) -> Iterator[Swap]:
    """The last comes first, so that making one doesn't move the others. A capital may show a name."""
    typed, edited = list(WORD.finditer(said)), list(WORD.finditer(edit))
    before, after = ([word[0].lower() for word in words] for words in (typed, edited))
    changes = SequenceMatcher(None, before, after, autojunk=False).get_opcodes()
    for kind, start, end, first, last in reversed(changes):
        for old in reversed(typed[start:end] if kind == "replace" else ()):
            like = (new for new in edited[first:last] if may_be_typed_for(old[0], new[0]))
            if (new := next(like, None)) and new[0] not in before[start:end]:
                yield Swap(old.start(), old[0], new[0], edit[: new.start()], edit[new.end() :])
