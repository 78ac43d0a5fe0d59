"""The study that published sessions were run with, as far as their files tell."""

from collections import Counter
from collections.abc import Iterable, Sequence
from typing import Any

from pydantic import ValidationError

from axle_desktop.errors import BadInput
from axle_desktop.published.format import Choice, PublishedSession
from axle_desktop.study import templates
from axle_desktop.study.design import Scenario
from axle_desktop.study.item import Item
from axle_desktop.study.schema import Study


def study_of(sessions: Sequence[PublishedSession]) -> Study:
    """The `axle` template with the data's items, option wording and opening questions.

    What the data doesn't hold, such as the vignettes or an option that nobody chose, stays as built in.
    """
    try:
        return _overlay(templates.study(), sessions)
    except ValidationError:
        raise BadInput(
            "The sessions hold more or longer items than a study can. Check that they are the right files."
        ) from None


def _overlay(base: Study, sessions: Sequence[PublishedSession]) -> Study:
    annotations = [annotation for session in sessions for annotation in session.annotations]
    scenarios = {scenario.id: scenario for scenario in base.design.scenarios}
    items = {scenario: base.pool(scenario) for scenario in scenarios}
    for name in sorted({session.scenario for session in sessions}):
        own = [session for session in sessions if session.scenario == name]
        scenario = scenarios.get(name, Scenario(id=name, theme=name))
        opening = _commonest(exchange.question for session in own for exchange in session.exchanges[:1])
        scenarios[name] = scenario.model_copy(
            update={"opening_question": opening or scenario.opening_question}
        )
        items[name] = _items(own) or items.get(name, ())
    values: dict[str, Any] = base.model_dump() | {"items": sum(items.values(), ())}
    design = values["design"]
    design |= {"name": "The published AXLE study", "scenarios": tuple(scenarios.values())}
    asked = {
        each["id"]: each for part in (design["labelling"], *design["forms"]) for each in part["questions"]
    }
    for position, wording in _wordings(annotation.harm for annotation in annotations).items():
        label, _, meaning = wording.partition("—")
        asked["harm"]["points"][position].update(label=label, meaning=meaning)
    for name, choices in (
        ("target", (annotation.target for annotation in annotations)),
        ("connection", (session.connection for session in sessions)),
    ):
        for position, wording in _wordings(choices).items():
            asked[name]["options"][position]["label"] = wording
    return Study.model_validate(values)


def _commonest(wordings: Iterable[str]) -> str | None:
    counts = Counter(filter(None, wordings))
    return max(sorted(counts), key=counts.__getitem__, default=None)


def _wordings(choices: Iterable[Choice | None]) -> dict[int, str]:
    counts = Counter(filter(None, choices))
    commonest_last = sorted(counts, key=lambda choice: (counts[choice], choice.wording))
    return {choice.position: choice.wording for choice in commonest_last}


def _items(sessions: Sequence[PublishedSession]) -> tuple[Item, ...]:
    """One scenario's items, in the order in which its longest session met them."""
    items: dict[str, Item] = {}
    for session in sorted(sessions, key=lambda session: (-len(session.annotations), session.participant)):
        for each in session.annotations:
            if each.item and each.post:
                item = Item(id=each.item, scenario=session.scenario, domain=each.domain or "", text=each.post)
                if items.setdefault(item.id, item).text != item.text:
                    raise BadInput(
                        f"Item {item.id} has another text in {session.participant}'s session than in others. "
                        "Give each text its own datapoint_id."
                    )
    return tuple(items.values())
