"""Excerpts: stretches of a passage with a theme or a memo. They go under their session, and so go with it."""

from collections import defaultdict
from collections.abc import Iterable
from typing import NamedTuple

from pydantic import Field

from axle_desktop.coding.codebook import Name
from axle_desktop.coding.reading.themes import Words
from axle_desktop.records.entries import Revised, after, read, standing
from axle_desktop.records.ledger import Ledger
from axle_desktop.records.log import digest
from axle_desktop.records.passages import Passage
from axle_desktop.vault.journal import record
from axle_desktop.vault.vault import Vault


class Span(NamedTuple):
    """In code points, from 0."""

    start: int
    end: int


class Excerpt(Revised):
    topic = "excerpt"
    coder: Name
    passage: str
    """Its key."""
    digest: str
    """Of the passage's text. The offsets hold only for that text."""
    start: int = Field(ge=0)
    end: int = Field(ge=1)
    theme: str = ""
    """Empty for a memo alone."""
    memo: Words = ""
    active: bool = True
    codebook_revision: int = 0
    """That of the themes, when it was made."""

    @property
    def span(self) -> Span:
        return Span(self.start, self.end)

    @property
    def identity(self) -> tuple[str, str, int, int, str]:
        """Within its passage."""
        return self.coder, self.digest, self.start, self.end, self.theme


def digest_of(passage: Passage) -> str:
    return digest([passage.text])[:16]


class Excerpts:
    def __init__(self, ledgers: Iterable[Ledger]) -> None:
        self.by_passage: dict[tuple[str, str], dict[object, Excerpt]] = defaultdict(dict)
        """By session and passage, and then by identity. Those that were removed are here too."""
        filed = (((session, each.passage, each.identity), each) for session, each in read(ledgers, Excerpt))
        for (session, passage, identity), each in sorted(standing(filed).items()):
            self.by_passage[session, passage][identity] = each

    def on(self, session: str, passage: Passage) -> list[Excerpt]:
        """Those that stand, in the order of the text."""
        held = self.by_passage.get((session, passage.key), {}).values()
        own = digest_of(passage) if held else ""
        fit = (
            each
            for each in held
            if each.active and each.digest == own and each.start < each.end <= len(passage.text)
        )
        return sorted(fit, key=lambda each: each.span)

    def held(self, session: str, excerpt: Excerpt) -> Excerpt | None:
        """What is stored of the same coder, words and theme, even if it was removed."""
        return self.by_passage.get((session, excerpt.passage), {}).get(excerpt.identity)

    def put(self, vault: Vault, session: str, excerpt: Excerpt) -> Excerpt:
        entry = excerpt.model_copy(update={"revision": after(self.held(session, excerpt))})
        record(vault, entry, session)
        self.by_passage[session, entry.passage][entry.identity] = entry
        return entry
