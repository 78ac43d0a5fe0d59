"""Where the release review stands: whose text may be released, and in what form."""

from collections.abc import Collection, Iterable, Sequence
from enum import StrEnum
from typing import Annotated, NamedTuple

from pydantic import Field

from axle_desktop.records.entries import Ruling, Rulings, read, rulings
from axle_desktop.records.ledger import Ledger
from axle_desktop.records.log import digest
from axle_desktop.records.passages import Passage, Source, passages, text_fields
from axle_desktop.records.session import Session
from axle_desktop.release.redactions import MOST_PHRASE, Redaction, Redactor, key_of
from axle_desktop.study.kinds import Number
from axle_desktop.study.kinds.base import Question
from axle_desktop.study.schema import Study


class Scope(NamedTuple):
    """Which redaction is meant."""

    session: str
    """The session that it is limited to, if any."""
    passage: str
    """The key of the passage that it is limited to, if any."""
    key: str
    """Its phrase's."""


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


class Dismissal(Ruling):
    """A phrase that identifies nobody, and is no longer marked in anyone's text."""

    topic = "dismissal"
    phrase: Annotated[str, Field(max_length=MOST_PHRASE)]
    active: bool = True

    @property
    def privacy(self) -> int:
        return not self.active


def scope_of(session: str, redaction: Redaction) -> Scope:
    limited = redaction.category.personal or redaction.own or redaction.passage
    return Scope(session if limited else "", redaction.passage, key_of(redaction.phrase))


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
        self.dismissals = rulings(filed, Dismissal, lambda _, each: key_of(each.phrase))
        self.dismissed_under = {key_of(each.phrase): session for session, each in read(filed, Dismissal)}
        self._redactors: dict[tuple[str, str], Redactor] = {}
        self._limits = {scope[:2] for scope in self.redactions}

    def put(self, scope: Scope, redaction: Redaction, sessions: set[str]) -> None:
        """Take account of a redaction that has just been stored under these sessions."""
        self.redactions[scope], self.holders[scope] = redaction, sessions
        self.on_phrases[scope] = Rulings((redaction,))
        self._redactors.clear()
        self._limits.add(scope[:2])

    def is_dismissed(self, phrase: str) -> bool:
        return (made := self.dismissals.get(key_of(phrase))) is not None and made.in_force.active

    def redactor(self, session: str, passage: str) -> Redactor:
        """Of all the redactions that hold in the passage with this key."""
        limits = [("", ""), *(each for each in ((session, ""), (session, passage)) if each in self._limits)]
        if limits[-1] not in self._redactors:
            own = (each for scope, each in self.redactions.items() if scope[:2] in limits)
            self._redactors[limits[-1]] = Redactor(own)
        return self._redactors[limits[-1]]

    def verdict(self, session: str, passage: Passage) -> Verdict:
        made = self.verdicts.get((session, passage.key))
        entry = made.in_force if made else None
        if entry is None or entry.digest != digest([passage.text]):
            return Verdict.OPEN
        if entry.verdict is Verdict.RELEASE and entry.hidden:
            still = {match.key for match in self.redactor(session, passage.key).matches(passage.text)}
            return Verdict.RELEASE if still.issuperset(entry.hidden) else Verdict.OPEN
        return entry.verdict

    def redacted(self, session: str, pieces: Iterable[Passage]) -> tuple[dict[str, str], dict[str, int]]:
        """By key, a person's passages with their redactions made; and the numbers of those they name."""
        people: dict[str, int] = {}
        return {
            each.key: self.redactor(session, each.key).apply(each.text, people) for each in pieces
        }, people

    def released(self, session: str, pieces: Sequence[Passage]) -> dict[str, str | None]:
        """As `redacted`, with `None` for each passage that isn't passed for release."""
        texts, _ = self.redacted(session, pieces)
        passed = {each.key for each in pieces if self.verdict(session, each) is Verdict.RELEASE}
        return {key: text if key in passed else None for key, text in texts.items()}
