"""Cards: one person's answer on one item, which they agreed to have shown to others."""

import hashlib
from typing import Any

from pydantic import model_validator

from axle_desktop.records import events as ev
from axle_desktop.records.events import Record
from axle_desktop.records.log import canonical
from axle_desktop.records.session import Session
from axle_desktop.study import format1
from axle_desktop.study.item import Item
from axle_desktop.study.kinds.base import Value
from axle_desktop.study.schema import Study
from axle_desktop.study.stages import ReflexivityStage


class Card(Record):
    session: str
    item: str
    post: str
    """See `post_key`."""
    site: str
    label: Value
    """The answer to the question that reflexivity compares."""
    reason: str = ""
    practice: bool = False

    @model_validator(mode="before")
    @classmethod
    def _from_format1(cls, given: Any) -> Any:
        if not isinstance(given, dict):
            return given
        names = {old: new for new, old in format1.layout()["card"].items()}
        fields = {names.get(name, name): _tuples(value) for name, value in given.items()}
        return {name: value for name, value in fields.items() if name != "unused"}

    def in_format1(self) -> dict[str, Any]:
        """Its fields as an update in format 1 names them."""
        names = format1.layout()["card"]
        fields = self.model_dump() | {"unused": ""}  # Release 1 requires it, and shows it nowhere.
        return {names.get(name, name): value for name, value in fields.items()}


def _tuples(value: Any) -> Any:
    return tuple(map(_tuples, value)) if isinstance(value, list) else value


def post_key(item: Item, study: Study) -> str:
    """Equal for two items exactly when their cards can be compared: the same item, question and language."""
    question = study.design.item_questions()[study.design.reflexivity.compare]
    parts = [item.scenario, item.text, question.signature]
    # What format 1 couldn't vary is left out while it is as it was, so that its cards keep their keys.
    parts += [question.id] * (question.id != format1.layout()["card"]["label"])
    parts += [item.context] * bool(item.context) + study.media_hashes(item)
    parts += [study.design.language] * (study.design.language != study.base.design.language)
    return hashlib.sha256(canonical(parts).encode()).hexdigest()[:16]


def comparable(session: Session, study: Study) -> list[ev.Labelled]:
    """The person's labels that answer the question which reflexivity compares. No attention check is."""
    compare = study.design.reflexivity.compare if study.design.has(ReflexivityStage) else None
    return [
        label
        for label in session.labels
        if compare in label.answers and not study.item(label.item).attention_check
    ]


def card_of(session: Session, label: ev.Labelled, study: Study) -> Card:
    """`label` is one of the session's `comparable` ones."""
    study = session.seen(study)
    settings = study.design.reflexivity
    return Card(
        session=session.id,
        item=label.item,
        post=post_key(study.item(label.item), study),
        site=session.start.site,
        label=label.answers[settings.compare],
        reason=str(label.answers.get(settings.reasons, "")),
        practice=session.start.practice,
    )


def shareable(session: Session, study: Study) -> list[ev.Labelled]:
    """The labels that could be cards. Where cards show a reason, a label without one can't."""
    reasons = study.design.reflexivity.reasons
    return [label for label in comparable(session, study) if not reasons or label.answers.get(reasons)]


def cards_of(session: Session, study: Study) -> list[Card]:
    """The cards that the person agreed to share."""
    shared = set(session.shared_items)
    return [card_of(session, label, study) for label in shareable(session, study) if label.item in shared]
