"""The study's schema as a tree of fields, from which the editor, changes and the instrument are made."""

import copy
from collections.abc import Iterator, Mapping
from dataclasses import dataclass, field, replace
from enum import Enum, auto
from functools import cache
from typing import Any

from axle_desktop.study.kinds import KINDS
from axle_desktop.study.places import value_at
from axle_desktop.study.schema import Study
from axle_desktop.study.stages import STAGES
from axle_desktop.study.terms import Place

Values = Mapping[str, Any]
"""A study as plain dicts and lists."""


class Shape(Enum):
    """What sort of value a field holds."""

    GROUP = auto()
    ENTRIES = auto()
    """A list of groups."""
    TEXTS = auto()
    """Passages by name."""
    LINES = auto()
    LINE = auto()
    PROSE = auto()
    WHOLE = auto()
    NUMBER = auto()
    FLAG = auto()


NESTED = (Shape.GROUP, Shape.TEXTS, Shape.ENTRIES)
_SIMPLE = {"string": Shape.LINE, "integer": Shape.WHOLE, "number": Shape.NUMBER, "boolean": Shape.FLAG}
_EMPTY = {Shape.TEXTS: {}, Shape.ENTRIES: [], Shape.LINES: [], Shape.LINE: "", Shape.PROSE: ""}
_KIND_NAMES = {each.__name__: each.name for each in KINDS} | {each.__name__: each.name for each in STAGES}


@dataclass(frozen=True)
class Spec:
    """What the schema says of one field."""

    shape: Shape
    title: str
    help: str = ""
    fields: Mapping[str, "Spec"] = field(default_factory=dict)
    """A group's fields, without `kind`."""
    kinds: Mapping[str, "Spec"] = field(default_factory=dict)
    """The groups that a list's entries can be, by their `kind`; by "" if there is only one."""
    options: tuple[str, ...] = ()
    """The only values that are allowed, if the schema lists them."""
    minimum: float = 0
    """The lowest number, or a list's fewest entries."""
    maximum: float = 1_000_000
    optional: bool = False
    """Whether the value may be `None`."""
    default: Any = None

    def child(self, key: str | int, value: Any = None) -> "Spec":
        """The field or entry at `key`. `value` is what it holds, which gives an entry's kind."""
        if self.shape is Shape.ENTRIES:
            return self.kinds[value["kind"] if "" not in self.kinds else ""]
        if self.shape is Shape.TEXTS:
            return Spec(Shape.PROSE, _title(str(key)))
        if self.shape is Shape.LINES:
            return Spec(Shape.LINE, self.title)
        return Spec(Shape.LINE, "Kind") if key == "kind" else self.fields[str(key)]

    def blank(self) -> Any:
        """The value that a new one starts with."""
        if self.shape is Shape.GROUP:
            return {name: spec.blank() for name, spec in self.fields.items()}
        if self.default is not None or self.optional:
            return copy.deepcopy(self.default)
        return copy.copy(_EMPTY.get(self.shape, self.minimum))


def _title(name: str) -> str:
    return name.replace("_", " ").capitalize()


def _spec(name: str, schema: dict[str, Any], definitions: dict[str, Any]) -> Spec:
    def resolved(node: dict[str, Any]) -> dict[str, Any]:
        node = node["anyOf"][0] if "anyOf" in node else node
        return definitions[node["$ref"].rpartition("/")[2]] if "$ref" in node else node

    own = resolved(schema)
    entry = resolved(own.get("items", {}))
    kinds = {"": _spec(name, entry, definitions)} if "properties" in entry else {}
    for each in map(resolved, entry.get("oneOf", ())):
        group = replace(_spec(name, each, definitions), title=_KIND_NAMES[each["title"]], help="")
        kinds[each["properties"]["kind"]["const"]] = group
    if own["type"] == "object":
        shape = Shape.GROUP if "properties" in own else Shape.TEXTS
    elif own["type"] == "array":
        shape = Shape.ENTRIES if kinds else Shape.LINES
    else:
        shape = Shape.PROSE if own.get("multiline") else _SIMPLE[own["type"]]
    title = schema.get("title", "")
    return Spec(
        shape,
        title if title and title != _title(name).title() else _title(name),
        schema.get("description", "").replace("`", ""),
        {
            key: _spec(key, it, definitions)
            for key, it in own.get("properties", {}).items()
            if "const" not in it
        },
        kinds,
        tuple((entry or own).get("enum", ())),
        own.get("minimum", own.get("minItems", Spec.minimum)),
        own.get("maximum", own.get("maxItems", Spec.maximum)),
        "anyOf" in schema,
        schema.get("default"),
    )


@cache
def _root() -> Spec:
    schema = Study.model_json_schema()
    return _spec("study", schema, schema["$defs"])


def spec_at(values: Values, place: Place) -> Spec:
    """The field at a place that `values` has."""
    spec, value = _root(), values
    for key in place:
        value = value_at(value, (key,))
        spec = spec.child(key, value)
    return spec


def entry_name(entry: Values, index: int) -> str:
    """What tells a list's entry from the others: its id, or else its kind or its number."""
    own = entry.get("id") or entry.get("form")
    return str(own or (entry["kind"] if "kind" in entry else index + 1))


def name_of(values: Values, place: Place) -> str:
    """A place as a person would name it, such as "Scenarios › A › Vignette"."""
    names = []
    for end, key in enumerate(place, 1):
        if isinstance(key, int):
            entry = value_at(values, place[:end])
            names.append(entry_name(entry if isinstance(entry, dict) else {}, key))
        elif place[:end] not in (("design",), ("text",)):
            names.append(spec_at(values, place[:end]).title)
    return " › ".join(names)


def leaves(values: Values, place: Place = ()) -> Iterator[tuple[Place, Any]]:
    """Every value under `place` that isn't made of named parts, with its place."""

    def walk(value: Any, spec: Spec, here: Place) -> Iterator[tuple[Place, Any]]:
        if spec.shape not in NESTED:
            yield here, value
            return
        for key, inner in enumerate(value) if spec.shape is Shape.ENTRIES else value.items():
            yield from walk(inner, spec.child(key, inner), (*here, key))

    return walk(value_at(values, place), spec_at(values, place), place)


def shown(value: Any) -> str:
    """A value in words. Of a group, the texts that it holds."""
    if isinstance(value, bool):
        return "yes" if value else "no"
    if isinstance(value, dict):
        texts = (shown(each) for each in value.values() if isinstance(each, str | list | dict))
        return " · ".join(filter(None, texts))
    if isinstance(value, list):
        return "; ".join(filter(None, map(shown, value)))
    return "" if value is None else f"{value:.12g}" if isinstance(value, float) else str(value)
