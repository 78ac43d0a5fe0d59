"""The whole instrument as one document, for an ethics board."""

import unicodedata
from collections.abc import Iterator
from dataclasses import dataclass
from typing import Any

import jinja2

from axle_desktop import __version__, assets
from axle_desktop.records.events import Stage
from axle_desktop.records.stages import ORDER
from axle_desktop.study.design import CRITERIA
from axle_desktop.study.fields import Kind, leaves, name_of, shown, spec_at, value_at, within
from axle_desktop.study.terms import Arm, Place
from axle_desktop.study.versions import StudyVersion

_ASKED_ON: dict[str, tuple[Place, ...]] = {
    Stage.DISCLOSURE: (("design", "connections"),),
    Stage.ITEMS: (("design", "harm"), ("design", "targets"), ("design", "resonance")),
    Stage.BACKGROUND: (("design", "strata"), ("design", "demographics")),
}
_UNSEEN: dict[Arm, Place] = {
    Arm.ELICITATION: ("text", "introduction", "control"),
    Arm.CONTROL: ("text", "introduction", "elicitation"),
}
_WORD_LISTS = ("grammar", "signals", "questions", "edits")


@dataclass(frozen=True)
class Row:
    name: str
    lines: list[str]
    help: str = ""


@dataclass(frozen=True)
class Block:
    title: str
    rows: list[Row]


def html(version: StudyVersion) -> str:
    """Plain enough for a browser, a word processor and Qt's own typesetter alike."""
    study = version.study
    template = jinja2.Template(
        (assets.RESOURCES / "instrument.html").read_text(encoding="utf-8"),
        autoescape=True,
        undefined=jinja2.StrictUndefined,
    )
    values = study.model_dump(mode="json")
    return template.render(
        design=study.design,
        hash=version.hash,
        app=__version__,
        chapters=list(_chapters(values)),
        direction=_direction,
    )


def _direction(line: str) -> str:
    """By the first letter, as dir="auto" would have it; Qt doesn't know that value."""
    strong = (kind for kind in map(unicodedata.bidirectional, line) if kind in ("L", "R", "AL"))
    return "ltr" if next(strong, "L") == "L" else "rtl"


def _rows(values: dict[str, Any], place: Place, *without: Place) -> list[Row]:
    """A row for each value under `place`, named from there down."""
    rows = []
    above = name_of(values, place)
    for leaf, value in leaves(values, place):
        if value not in ("", []) and not any(within(leaf, outer) for outer in without):
            spec = spec_at(leaf)
            sentences = spec.kind is Kind.LINES and any(len(line) > 40 for line in value)
            name = name_of(values, leaf).removeprefix(f"{above} › " if above else "")
            rows.append(Row(name, value if sentences else shown(value).split("\n"), spec.help))
    return rows


def _page(values: dict[str, Any], name: str, *without: Place) -> Block:
    rows = _rows(values, ("text", name), *without)
    for place in _ASKED_ON.get(name, ()):
        if entries := value_at(values, place):
            lines = [f"{number}. {shown(entry)}" for number, entry in enumerate(entries, 1)]
            rows.append(Row(f"{spec_at(place).title}: answers", lines))
    return Block(spec_at(("text", name)).title, rows)


def _scenario(values: dict[str, Any], index: int) -> Iterator[Block]:
    place: Place = ("design", "scenarios", index)
    name = value_at(values, place)["id"]
    yield Block(f"Scenario {name}", _rows(values, place))
    yield Block(
        f"The items of scenario {name}, in order",
        [
            Row(
                item["id"],
                item["text"].split("\n"),
                shown([item["domain"] or "no domain", *item["criteria"]]),
            )
            for item in values["items"]
            if item["scenario"] == name
        ],
    )


def _chapters(values: dict[str, Any]) -> Iterator[tuple[str, list[Block]]]:
    design, paged = values["design"], {"checks"}
    listed = [("design", "scenarios"), *(place for places in _ASKED_ON.values() for place in places)]
    yield "Design", [Block("Settings", _rows(values, ("design",), *listed))]
    for arm in map(Arm, design["arms"]):
        pages = [name for name in ("consent", *ORDER[arm], "ending") if name in values["text"]]
        yield f"The {arm} arm’s pages, in order", [_page(values, name, _UNSEEN[arm]) for name in pages]
    paged |= {"consent", "ending", *(stage for stages in ORDER.values() for stage in stages)}
    yield "On every page", [_page(values, name) for name in values["text"] if name not in paged]
    scenarios = [block for index in range(len(design["scenarios"])) for block in _scenario(values, index)]
    criteria = Block("The criteria for an item", [Row(name, [text]) for name, text in CRITERIA.items()])
    yield "Scenarios and items", [criteria, *scenarios]
    if Arm.ELICITATION in design["arms"]:
        apart = [("interview", name) for name in ("moves", "axes", *_WORD_LISTS)]
        yield (
            "The interview",
            [
                Block("Settings and fixed lines", _rows(values, ("interview",), *apart)),
                Block("Openings and scripted questions, by move", _rows(values, apart[0])),
                Block("Axes, with their scripted questions", _rows(values, apart[1])),
                Block("Prompts to the model", _rows(values, ("prompts",))),
            ],
        )
        lists = [*apart[2:], ("text", "checks")]
        yield "Word lists", [Block(spec_at(place).title, _rows(values, place)) for place in lists]
