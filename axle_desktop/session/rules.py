"""What an answer must have before it is submitted, in the study's own words.

In an event that is still being filled in, `None` is declined, and `0` or `""` is not answered yet.
"""

from dataclasses import dataclass

from axle_desktop.records import events as ev
from axle_desktop.study.schema import Study
from axle_desktop.study.wording import fill
from axle_desktop.text import count_words

LONGEST_TEXT = 200_000
"""Characters in one answer: about 30,000 words."""


@dataclass(frozen=True)
class Gap:
    field: str
    words: str


def missing(study: Study, event: ev.Event, *, minimums: bool = True) -> Gap | None:
    """The first thing on the page that is still to be done."""
    text, limits = study.text, study.design.limits

    def unchosen(field: str, words: str) -> Gap | None:
        return Gap(field, words) if getattr(event, field) in (0, "") else None

    def unwritten(field: str, minimum: int = 0) -> Gap | None:
        written = getattr(event, field)
        if written is None:
            return None
        if not written.strip():
            return Gap(field, text.common.needs_answer)
        if len(written) > LONGEST_TEXT:
            return Gap(field, text.common.too_long)
        short = minimum - count_words(written) if minimums else 0
        return Gap(field, fill(text.common.needs_words, count=short)) if short > 0 else None

    match event:
        case ev.Disclosed():
            return (
                unchosen("connection", text.disclosure.needs_connection)
                or unwritten("duration")
                or unwritten("description", limits.disclosure_words)
            )
        case ev.Labelled():
            return (
                unchosen("harm", text.items.needs_harm)
                or unchosen("target", text.items.needs_target)
                or unwritten("rationale", limits.rationale_words)
                or unchosen("resonance", text.items.needs_resonance)
            )
        case ev.Answered() | ev.NarrativeReviewed():
            return unwritten("text")
        case ev.Reflected():
            return unwritten("text", limits.reflection_words)
        case ev.Described():
            return unchosen("stratum", text.background.needs_screener)
    return None
