"""The study's schema as a tree of fields, from which forms, lists of changes and the instrument are made."""

from collections.abc import Iterator, Mapping
from dataclasses import dataclass, field
from enum import Enum, auto
from functools import cache
from typing import Any

from axle_desktop.study.places import value_at
from axle_desktop.study.schema import Study
from axle_desktop.study.terms import Place


class Kind(Enum):
    GROUP = auto()
    ENTRIES = auto()
    """A list of groups."""
    TEXTS = auto()
    """Passages by name."""
    LINES = auto()
    TICKS = auto()
    LINE = auto()
    PROSE = auto()
    WHOLE = auto()
    NUMBER = auto()
    FLAG = auto()


_SIMPLE = {"string": Kind.LINE, "integer": Kind.WHOLE, "number": Kind.NUMBER, "boolean": Kind.FLAG}
_EMPTY = {Kind.LINE: "", Kind.PROSE: "", Kind.WHOLE: 0, Kind.NUMBER: 0.0, Kind.FLAG: False}


@dataclass(frozen=True)
class Spec:
    kind: Kind
    title: str
    help: str = ""
    fields: Mapping[str, "Spec"] = field(default_factory=dict)
    """Of a group, or of each of a list's entries."""
    options: tuple[str, ...] = ()
    minimum: float = 0
    maximum: float = 1_000_000
    default: Any = None

    def child(self, key: str | int) -> "Spec":
        if self.kind is Kind.TEXTS:
            return Spec(Kind.PROSE, _title(str(key)))
        if isinstance(key, int):
            return Spec(
                Kind.GROUP if self.kind is Kind.ENTRIES else Kind.LINE, self.title, fields=self.fields
            )
        return self.fields[key]

    def blank(self) -> Any:
        """The value that a new one starts with."""
        if self.kind is Kind.GROUP:
            return {name: spec.blank() for name, spec in self.fields.items()}
        return self.default if self.default and self.kind in _EMPTY else _EMPTY.get(self.kind, [])


def _title(name: str) -> str:
    return name.replace("_", " ").capitalize()


def _spec(name: str, schema: dict[str, Any], definitions: dict[str, Any]) -> Spec:
    def resolved(node: dict[str, Any]) -> dict[str, Any]:
        return definitions[node["$ref"].rpartition("/")[2]] if "$ref" in node else node

    own = resolved(schema)
    entry = resolved(own.get("items", {}))
    if own["type"] == "object":
        kind = Kind.GROUP if "properties" in own else Kind.TEXTS
    elif own["type"] == "array":
        kind = Kind.ENTRIES if "properties" in entry else Kind.TICKS if "enum" in entry else Kind.LINES
    else:
        kind = Kind.PROSE if own.get("multiline") else _SIMPLE[own["type"]]
    title = schema.get("title", "")
    return Spec(
        kind,
        title if title and title != _title(name).title() else _title(name),
        schema.get("description", "").replace("`", ""),
        {key: _spec(key, each, definitions) for key, each in (entry or own).get("properties", {}).items()},
        tuple(entry.get("enum", ())),
        own.get("minimum", own.get("minItems", Spec.minimum)),
        own.get("maximum", own.get("maxItems", Spec.maximum)),
        schema.get("default"),
    )


@cache
def spec_at(place: Place = ()) -> Spec:
    if place:
        return spec_at(place[:-1]).child(place[-1])
    schema = Study.model_json_schema()
    return _spec("study", schema, schema["$defs"])


def entry_name(entry: Mapping[str, Any], index: int) -> str:
    return entry.get("id") or str(index + 1)


def name_of(values: Mapping[str, Any], place: Place) -> str:
    """A place as a person would name it, such as "Scenarios › A › Vignette"."""
    names = []
    for end, key in enumerate(place, 1):
        if isinstance(key, int):
            entry = value_at(values, place[:end])
            names.append(entry_name(entry if isinstance(entry, dict) else {}, key))
        elif place[:end] not in (("design",), ("text",)):
            names.append(spec_at(place[:end]).title)
    return " › ".join(names)


def leaves(values: Mapping[str, Any], place: Place = ()) -> Iterator[tuple[Place, Any]]:
    """Every value under `place` that isn't made of named parts."""
    value, kind = value_at(values, place), spec_at(place).kind
    if kind in (Kind.GROUP, Kind.TEXTS, Kind.ENTRIES):
        for key in range(len(value)) if kind is Kind.ENTRIES else value:
            yield from leaves(values, (*place, key))
    else:
        yield place, value


def shown(value: Any) -> str:
    """A value in words."""
    if isinstance(value, bool):
        return "yes" if value else "no"
    if isinstance(value, dict):
        return " · ".join(filter(None, map(shown, value.values())))
    return "; ".join(map(shown, value)) if isinstance(value, list) else str(value)
