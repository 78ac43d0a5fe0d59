"""Quotations for a paper: only what a release would hold, under a pseudonym."""

import base64
import hmac
from enum import Enum

from axle_desktop.records.session import Session
from axle_desktop.release.verdicts import Review, Verdict, to_review
from axle_desktop.study.schema import Study


class Unquotable(Enum):
    NO_CONSENT = "Their authors didn’t agree to be quoted: {count}."
    DRAFT = "They are drafts, and not the person’s own words: {count}."
    WITHHELD = "They are withheld from release: {count}."
    UNREVIEWED = "They haven’t been passed for release yet: {count}."


def pseudonym(session: str, study_key: str) -> str:
    """A person's name in every quotation. It can't be worked out from their receipt or from an export."""
    return "P-" + base64.b32encode(hmac.digest(study_key.encode(), session.encode(), "sha256"))[:7].decode()


def quote(
    review: Review, session: Session, study: Study, passage: str, start: int, end: int
) -> str | Unquotable:
    """A part of the passage with this key, redacted as in a release; or the reason why there is none."""
    pieces = to_review(session, study)
    piece = next((each for each in pieces if each.key == passage), None)
    if not session.quotable:
        return Unquotable.NO_CONSENT
    if piece is None:
        return Unquotable.DRAFT
    if (verdict := review.verdict(session.id, piece)) is not Verdict.RELEASE:
        return Unquotable.WITHHELD if verdict is Verdict.WITHHOLD else Unquotable.UNREVIEWED
    _, people = review.redacted(session.id, pieces)
    words = review.redactor(session.id, passage).apply(piece.text, people, slice(start, end))
    return "…" * (start > 0) + words + "…" * (end < len(piece.text))
