"""A rationale that its author agreed to have shown to others."""

import hashlib

from pydantic import Field

from axle_desktop.records.events import Record
from axle_desktop.records.log import canonical
from axle_desktop.records.session import Session
from axle_desktop.study.design import Item
from axle_desktop.study.schema import Study


class Card(Record):
    session: str
    item: str
    post: str
    """See `post_key`."""
    site: str
    harm: int = Field(ge=1, le=1_000)
    target: str | None = None
    rationale: str
    practice: bool = False


def post_key(item: Item, study: Study) -> str:
    """Labels can be compared only when they were given to the same text, on a scale of the same length."""
    return hashlib.sha256(canonical([item.scenario, item.text, len(study.design.harm)]).encode()).hexdigest()[
        :16
    ]


def cards_of(session: Session, study: Study) -> list[Card]:
    start, shared = session.start, set(session.shared_items)
    items = {item.id: item for item in study.items_of(start.scenario) if item.id in shared}
    return [
        Card(
            session=session.id,
            item=label.item,
            post=post_key(items[label.item], study),
            site=start.site,
            harm=label.harm,
            target=label.target,
            rationale=label.rationale,
            practice=start.practice,
        )
        for label in session.labels
        if label.item in items and label.harm and label.rationale
    ]
