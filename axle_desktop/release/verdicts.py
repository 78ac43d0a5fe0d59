"""Where the release review stands: whose text may be released, and in what form."""

from collections.abc import Iterator, Sequence
from enum import StrEnum

from axle_desktop.records.entries import Ruling, Rulings, read, rulings
from axle_desktop.records.ledger import Ledger
from axle_desktop.records.log import digest
from axle_desktop.records.passages import Part, Passage, passages
from axle_desktop.records.session import Session
from axle_desktop.release.redactions import Redaction, Redactor, key_of
from axle_desktop.study.schema import Study

Scope = tuple[str, str]
"""The session that a redaction is limited to, or `""` for all, and its phrase's key."""


class Verdict(StrEnum):
    OPEN = "open"
    RELEASE = "release"
    WITHHOLD = "withhold"


class Reviewed(Ruling):
    topic = "review"
    passage: str
    digest: str
    """Of the text that was read: a verdict doesn't pass to other words."""
    verdict: Verdict
    hidden: tuple[str, ...] = ()
    """The keys of the phrases that were redacted in it. If one is put back, it needs review again."""

    @property
    def privacy(self) -> int:
        return (Verdict.RELEASE, Verdict.OPEN, Verdict.WITHHOLD).index(self.verdict)


def scope_of(session: str, redaction: Redaction) -> Scope:
    return session if redaction.category.personal else "", key_of(redaction.phrase)


def to_review(session: Session, study: Study) -> Iterator[Passage]:
    """A drafted narrative is never released: only the one that the person stands by."""
    return (each for each in passages(session, study) if each.part is not Part.DRAFT and not each.fixed)


class Review:
    def __init__(self, ledgers: Sequence[Ledger]) -> None:
        filed = [each for each in ledgers if each.session]
        self.on_phrases = rulings(filed, Redaction, scope_of)
        self.redactions = {scope: each.in_force for scope, each in self.on_phrases.items()}
        self.holders: dict[Scope, set[str]] = {}
        for session, each in read(filed, Redaction):
            self.holders.setdefault(scope_of(session, each), set()).add(session)
        self.verdicts = rulings(ledgers, Reviewed, lambda session, each: (session, each.passage))
        self._redactors: dict[str, Redactor] = {}

    def put(self, scope: Scope, redaction: Redaction, sessions: set[str]) -> None:
        self.redactions[scope], self.holders[scope] = redaction, sessions
        self.on_phrases[scope] = Rulings((redaction,))
        self._redactors.clear()

    def redactor(self, session: str) -> Redactor:
        whose = session if any(owner == session for owner, _ in self.redactions) else ""
        if whose not in self._redactors:
            own = (each for (owner, _), each in self.redactions.items() if owner in ("", whose))
            self._redactors[whose] = Redactor(own)
        return self._redactors[whose]

    def verdict(self, session: str, passage: Passage) -> Verdict:
        made = self.verdicts.get((session, passage.key))
        entry = made.in_force if made else None
        if entry is None or entry.digest != digest([passage.text]):
            return Verdict.OPEN
        if entry.verdict is Verdict.RELEASE and entry.hidden:
            still = {match.key for match in self.redactor(session).matches(passage.text)}
            return Verdict.RELEASE if still.issuperset(entry.hidden) else Verdict.OPEN
        return entry.verdict

    def released(self, session: str, passage: Passage) -> str | None:
        """A passage as it may be published, if it may."""
        approved = self.verdict(session, passage) is Verdict.RELEASE
        return self.redactor(session).apply(passage.text) if approved else None
