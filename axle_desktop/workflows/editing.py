"""A study while it is being edited: plain values that may, for a while, make no valid study."""

import copy
import re
from collections.abc import Sequence
from itertools import count
from pathlib import Path
from typing import Any

from pydantic import ValidationError

from axle_desktop.llm import catalogue
from axle_desktop.study import templates
from axle_desktop.study.checks import check
from axle_desktop.study.design import NO_MODEL, Item
from axle_desktop.study.fields import name_of, spec_at, value_at, within
from axle_desktop.study.items import Found, read_items
from axle_desktop.study.problems import complaint, error, refusals
from axle_desktop.study.reading import Reading
from axle_desktop.study.schema import Study
from axle_desktop.study.terms import Place
from axle_desktop.workflows.studies import Review, model_problems

ITEMS: Place = ("items",)
SCENARIOS: Place = ("design", "scenarios")
MODEL_NAME: Place = ("design", "model", "name")
MODEL_HASH: Place = ("design", "model", "sha256")


class Draft:
    def __init__(self, study: Study) -> None:
        self.values: dict[str, Any] = study.model_dump(mode="json")
        self._saved = copy.deepcopy(self.values)
        self._renaming: tuple[Place, list[dict[str, Any]]] | None = None

    @property
    def changed(self) -> bool:
        return self.values != self._saved

    def mark_saved(self) -> None:
        self._saved = copy.deepcopy(self.values)

    def get(self, place: Place) -> Any:
        return value_at(self.values, place)

    def set(self, place: Place, value: Any) -> None:
        if within(place, SCENARIOS) and place[-1] == "id":
            # Its items are noted at the first keystroke, since on the way the id may be another scenario's.
            if not self._renaming or self._renaming[0] != place:
                self._renaming = place, self.items_of(place[:-1])
            for item in self._renaming[1]:
                item["scenario"] = value.strip()
        else:
            self._renaming = None
        if place == MODEL_NAME and value != self.get(place):
            self.set(MODEL_HASH, "")
        self.get(place[:-1])[place[-1]] = value

    def items_of(self, entry: Place) -> list[dict[str, Any]]:
        """The items that go if this entry is removed."""
        if entry[:-1] != SCENARIOS:
            return []
        name = self.get(entry)["id"].strip()
        others = self.scenario_ids().count(name) > 1
        return [] if others else [item for item in self.values["items"] if item["scenario"] == name]

    def scenario_ids(self) -> list[str]:
        return [scenario["id"].strip() for scenario in self.get(SCENARIOS)]

    def add(self, place: Place, index: int) -> None:
        """Insert a new entry in a list, with an id that follows on from the one before."""
        entries, entry = self.get(place), spec_at((*place, 0)).blank()
        before = entries[index - 1] if index else {}
        if "id" in entry:
            entry["id"] = _next_id(before.get("id", ""), {each["id"] for each in entries})
        if place == ITEMS:
            entry["scenario"] = before.get("scenario") or next(iter(self.scenario_ids()), "")
            entry["domain"] = before.get("domain", "")
        self.set(place, [*entries[:index], entry, *entries[index:]])

    def remove(self, place: Place, index: int) -> None:
        if going := {id(item) for item in self.items_of((*place, index))}:
            self.set(ITEMS, [item for item in self.get(ITEMS) if id(item) not in going])
        entries = self.get(place)
        self.set(place, entries[:index] + entries[index + 1 :])

    def move(self, place: Place, index: int, to: int) -> None:
        entries = list(self.get(place))
        entries.insert(to, entries.pop(index))
        self.set(place, entries)

    def choices(self, place: Place) -> list[str]:
        """What a line of text is to be picked from, if it is."""
        match place:
            case ("items", _, "scenario"):
                return self.scenario_ids()
            case ("design", "model", "name"):
                return [*(entry.name for entry in catalogue.listing()), NO_MODEL]
            case ("interview", "stemmer"):
                import snowballstemmer

                return ["", *sorted(snowballstemmer.algorithms())]
        return []

    def read_items(self, path: Path) -> Found:
        return read_items(path, self.scenario_ids(), self.get(("design", "language")))

    def take_items(self, items: Sequence[Item], *, replace: bool) -> None:
        kept = [] if replace else self.get(ITEMS)
        self.set(ITEMS, kept + [item.model_dump(mode="json") for item in items])

    def review(self) -> Review:
        try:
            study = Study.model_validate(self.values)
        except ValidationError as refusal:
            problems = [
                error(detail["loc"], f"{name_of(self.values, detail['loc'])} {complaint(detail)}")
                for detail in refusals(refusal)
            ]
            return Review(None, problems, None)
        return Review.of(Reading(study, check(study, templates.study()) + model_problems(study)))


def _next_id(before: str, taken: set[str]) -> str:
    numbered = re.fullmatch(r"(.*?)(\d{1,9})", before)
    stem, digits = numbered.groups() if numbered else ("new", "0")
    names = (f"{stem}{number:0{len(digits)}}" for number in count(int(digits) + 1))
    return next(name for name in names if name not in taken)
