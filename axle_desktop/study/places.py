"""Finding values by their place in a study that is held as plain dicts and lists."""

from collections.abc import Iterator
from typing import Any

from axle_desktop.study.terms import Place


def value_at(values: Any, place: Place) -> Any:
    for key in place:
        values = values[key]
    return values


def within(place: Place, outer: Place) -> bool:
    """Whether `place` is `outer` or lies inside it."""
    return place[: len(outer)] == outer


def strings(values: Any, place: Place = ()) -> Iterator[tuple[Place, str]]:
    """Every string in `values`, with its place. `place` is where `values` itself stands."""
    if isinstance(values, str):
        yield place, values
    elif isinstance(values, dict | list | tuple):
        for key, value in values.items() if isinstance(values, dict) else enumerate(values):
            yield from strings(value, (*place, key))
