"""Format 1, whose arms and questions were fixed, and its upgrade in memory.

Both halves are data, and never change with today's schema: `format1.schema.json` is the schema that
wrote format 1, and `format1.toml` says where each of its values now belongs.
"""

import copy
import json
import re
import tomllib
from collections.abc import Iterable
from dataclasses import dataclass
from functools import cache
from typing import Annotated, Any, Literal

from pydantic import Field, ValidationError, create_model

from axle_desktop import assets
from axle_desktop.study.defaults import default_interview, default_prompts, read_prompts
from axle_desktop.study.item import Item
from axle_desktop.study.places import value_at, within
from axle_desktop.study.problems import Problem, refusal_problem, refusals, warning
from axle_desktop.study.schema import Study
from axle_desktop.study.terms import NORMAL, Part, Place

_LIMITS = {
    "minLength": "min_length",
    "maxLength": "max_length",
    "minItems": "min_length",
    "maxItems": "max_length",
    "minimum": "ge",
    "maximum": "le",
    "pattern": "pattern",
}
COLUMNS = ("id", "scenario", "domain", "text", "criteria", "C1", "C2", "C3", "C4")
"""What format 1 read of an item file."""
_SIMPLE = {"integer": int, "number": float, "boolean": bool}


@cache
def layout() -> dict[str, Any]:
    """The contents of `format1.toml`."""
    return tomllib.loads((assets.STUDY_DEFAULTS / "format1.toml").read_text(encoding="utf-8"))


@cache
def prompts() -> dict[str, str]:
    """Release 1's default prompts. They count in a study's hash, but today's defaults run in their place."""
    return read_prompts(assets.STUDY_DEFAULTS / "format1-prompts")


@cache
def schema() -> type[Part]:
    """Format 1's schema, as a model that checks values and fills in their defaults as it did."""
    model: type[Part] = _type(json.loads((assets.STUDY_DEFAULTS / "format1.schema.json").read_bytes()))
    return model


def _type(node: dict[str, Any]) -> Any:
    limits = Field(**{name: node[key] for key, name in _LIMITS.items() if key in node})
    if "enum" in node:
        return Literal[tuple(node["enum"])]
    if "properties" in node:
        fields: dict[str, Any] = {
            name: (_type(each), Field(each.get("default", ...), validate_default=True))
            for name, each in node["properties"].items()
        }
        return create_model("Format1", __base__=Part, **fields)
    if node["type"] == "object":
        return dict[str, _type(node["additionalProperties"])]  # type: ignore[misc]
    if node["type"] == "array":
        return Annotated[tuple[_type(node["items"]), ...], limits]  # type: ignore[misc]
    if node["type"] == "string":
        return Annotated[str, limits, NORMAL]
    return Annotated[_SIMPLE[node["type"]], limits]


@dataclass(frozen=True)
class Upgraded:
    study: Study
    moved: dict[Place, Place]
    """By each value's place in today's schema, where it stood in format 1."""

    def former(self, place: Place) -> Place:
        """Where the value at `place` stood in format 1."""
        outer = max((each for each in self.moved if within(place, each)), key=len, default=())
        return (*self.moved.get(outer, ()), *place[len(outer) :])


def is_design(settings: dict[str, Any]) -> bool:
    """Whether the settings of a `study.toml` hold one that only format 1 had."""
    return any(f"design.{name}" in layout()["gone"] for name in settings)


def refused(values: dict[str, Any]) -> list[Problem]:
    """The values of a folder that format 1's schema doesn't take."""
    try:
        schema().model_validate(values)
    except ValidationError as refusal:
        return [refusal_problem(detail) for detail in refusals(refusal)]
    return []


def missing_words(text: dict[str, Any]) -> list[Problem]:
    """A warning for each of the pages' texts that a folder lacks."""
    pages: Any = schema().model_fields["text"].annotation
    return [
        warning(("text", page, name), f"{page}.{name} is missing, so the built-in English text stands in.")
        for page, table in pages().model_dump().items()
        for name in table
        if isinstance(own := text.get(page, {}), dict) and name not in own
    ]


def items(read: Iterable[Item]) -> list[dict[str, Any]]:
    """As much of each item as format 1 read."""
    return [item.model_dump(include={*COLUMNS}) for item in read]


def upgrade(values: Any) -> Upgraded:
    """Raises pydantic's ValidationError if the values aren't a study in format 1."""
    old = schema().model_validate(values).model_dump(mode="json")
    new, moved = copy.deepcopy(old), dict[Place, Place]()

    def resolved(node: Any, place: Place) -> Any:
        if isinstance(node, dict):
            return {key: resolved(each, (*place, key)) for key, each in node.items()}
        if isinstance(node, list):
            return [resolved(each, (*place, index)) for index, each in enumerate(node)]
        if isinstance(node, str) and node.startswith("$"):
            moved[place] = tuple(int(key) if key.isdecimal() else key for key in node[1:].split("."))
            return value_at(old, moved[place])
        return node

    for path in layout()["gone"]:
        _remove(new, *path.split("."))
    new["interview"] |= resolved(layout()["interview"], ("interview",))
    _give_todays_words(new["interview"])
    own = {name: text for name, text in old["prompts"].items() if text != prompts().get(name)}
    new["prompts"] = default_prompts() | own
    arms = old["design"]["arms"]
    design = layout()["design"] | {"arms": [layout()["arms"][arm] | {"id": arm} for arm in arms]}
    new["design"] |= resolved(design, ("design",))
    new["text"] |= resolved(layout()["text"], ("text",))
    if re.split("[-_]", old["design"]["language"].lower())[0] != "en":
        for page, words in resolved(layout()["untranslated"], ("text",)).items():
            new["text"][page] |= words
    new["design"]["demographics"] = list(map(_demographic, old["design"]["demographics"]))
    plan = new["design"]["plan"]
    plan["contrasts"] = [each for each in plan["contrasts"] if {each["first"], each["second"]} <= {*arms}]
    study = Study.model_validate(new)
    study._format1 = json.dumps(old)
    return Upgraded(study, moved)


def _give_todays_words(interview: dict[str, Any]) -> None:
    """The lists that format 1 lacked. An axis gets first words if its id is one of the app's."""
    today = default_interview()
    interview["yes_and_no"] = today.yes_and_no
    for name, move in interview["moves"].items():
        move["first_words"] = getattr(today.moves, name).first_words
    for axis in interview["axes"]:
        axis["first_words"] = next((each.first_words for each in today.axes if each.id == axis["id"]), ())


def _remove(values: Any, key: str, *rest: str) -> None:
    """Delete the value at a path of keys, in which * stands for every entry."""
    if key == "*":
        for each in values.values() if isinstance(values, dict) else values:
            _remove(each, *rest)
    elif rest:
        _remove(values[key], *rest)
    else:
        del values[key]


def _demographic(old: dict[str, Any]) -> dict[str, Any]:
    """Format 1 stored the chosen option's text, which therefore becomes its id."""
    options = [{"id": each or "?", "label": each} for each in old["options"]]
    kind = {"kind": "one", "options": options} if options else {"kind": "text", "lines": 1}
    return {"id": old["id"], "prompt": old["question"], "optional": True, **kind}


def unchanged(study: Study) -> dict[str, Any] | None:
    """The format-1 values that give exactly this study, if it came from some and only its model differs."""
    if not study._format1:
        return None
    values: dict[str, Any] = json.loads(study._format1)
    held = values["design"]["model"]
    held |= study.design.model.model_dump(mode="json", include=set(held))
    return values if upgrade(values).study.same_as(study) else None


def inherit(study: Study, earlier: Study) -> Study:
    """`study`, which keeps the hash of `earlier` if that is in format 1 and their content is the same."""
    heir = study.model_copy()
    heir._format1 = earlier._format1
    return heir
