"""Where the release review stands: whose text may be released, and in what form."""

from collections.abc import Collection, Iterable
from enum import StrEnum

from axle_desktop.records.entries import Ruling, Rulings, read, rulings
from axle_desktop.records.ledger import Ledger
from axle_desktop.records.log import digest
from axle_desktop.records.passages import Passage, Source, passages, text_fields
from axle_desktop.records.session import Session
from axle_desktop.release.redactions import Redaction, Redactor, key_of
from axle_desktop.study.kinds import Number
from axle_desktop.study.kinds.base import Question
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
    """The hash of the text that was read. The verdict holds only for that text."""
    verdict: Verdict
    hidden: tuple[str, ...] = ()
    """The keys of the phrases that were redacted in it. If one is put back, it needs review again."""

    @property
    def privacy(self) -> int:
        return (Verdict.RELEASE, Verdict.OPEN, Verdict.WITHHOLD).index(self.verdict)


def scope_of(session: str, redaction: Redaction) -> Scope:
    return session if redaction.category.personal else "", key_of(redaction.phrase)


def has_begun(verdicts: Collection[Verdict]) -> bool:
    """Whether any passage has a verdict, or none needs one. Until then there is no release."""
    return not verdicts or any(each is not Verdict.OPEN for each in verdicts)


def needs_review(question: Question, on_items: bool) -> dict[str, str]:
    """By key, the caption of each part of a question's answer that is released only after review.

    That is whatever is typed. A number can identify someone too, unless it rates an item within set limits.
    """
    if not isinstance(question, Number):
        return text_fields(question)
    rating = on_items and question.minimum is not None and question.maximum is not None
    return {} if rating else {question.id: question.caption}


def to_review(session: Session, study: Study) -> list[Passage]:
    """The passages that a release could hold. A narrative's draft is never one."""
    found = passages(session, study, needs_review)
    return [each for each in found if each.source != Source.DRAFT and not each.fixed]


class Review:
    """The verdicts and redactions filed under some sessions, so that those of practice stay apart."""

    def __init__(self, ledgers: Iterable[Ledger], sessions: Collection[str]) -> None:
        filed = [each for each in ledgers if each.session in sessions]
        self.on_phrases = rulings(filed, Redaction, scope_of)
        self.redactions = {scope: each.in_force for scope, each in self.on_phrases.items()}
        self.holders: dict[Scope, set[str]] = {}
        for session, each in read(filed, Redaction):
            self.holders.setdefault(scope_of(session, each), set()).add(session)
        self.verdicts = rulings(filed, Reviewed, lambda session, each: (session, each.passage))
        self._redactors: dict[str, Redactor] = {}

    def put(self, scope: Scope, redaction: Redaction, sessions: set[str]) -> None:
        """Take account of a redaction that has just been stored under these sessions."""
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
        """The passage with its redactions made, or `None` unless it is passed for release."""
        approved = self.verdict(session, passage) is Verdict.RELEASE
        return self.redactor(session).apply(passage.text) if approved else None
