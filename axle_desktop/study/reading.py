"""Reading a study folder as far as it can be read, so that one mistake hides no other."""

import copy
import tomllib
from collections.abc import Callable
from dataclasses import dataclass, replace
from functools import cache
from pathlib import Path
from typing import Any

from pydantic import ValidationError

from axle_desktop import assets, files
from axle_desktop.errors import BadInput, NewerFormat
from axle_desktop.study.check import check
from axle_desktop.study.decoding import decode
from axle_desktop.study.fields import leaves, value_at, within
from axle_desktop.study.items import Found, read_items
from axle_desktop.study.problems import Level, Problem, complaint, error, errors, refusals, warning
from axle_desktop.study.schema import Study
from axle_desktop.study.terms import Place
from axle_desktop.study.toml_file import TomlFile, read_toml

FORMAT = 1
FILES = {"design": "study.toml", "text": "text.toml", "interview": "interview.toml"}
_ITEM_FILES = ("items.csv", "items.xlsx", "items.tsv")

Check = Callable[[Study], list[Problem]]
"""A check that needs to know more than the study, such as which models there are."""


@dataclass(frozen=True)
class Reading:
    study: Study | None
    """None unless every value could be read. It may still have errors."""
    problems: list[Problem]


@cache
def built_in() -> Study:
    parts: dict[str, Any] = {
        part: tomllib.loads((assets.CORPUS / name).read_text(encoding="utf-8"))
        for part, name in FILES.items()
    }
    del parts["design"]["format"]
    prompts = {path.stem: path.read_text(encoding="utf-8") for path in prompt_files(assets.PROMPTS)}
    return Study(**parts, items=tuple(read_items(assets.CORPUS / "items.csv").items), prompts=prompts)


def item_files(folder: Path) -> list[Path]:
    return sorted(path for path in folder.glob("*") if path.name.lower() in _ITEM_FILES)


def prompt_files(folder: Path) -> list[Path]:
    # macOS leaves a hidden twin of every file on a stick.
    return sorted(path for path in folder.glob("*.txt") if not path.name.startswith("."))


def read_folder(folder: Path, further: Check | None = None) -> Reading:
    design = read_toml(folder / FILES["design"])
    settings = design.values or {}
    if isinstance(found := settings.get("format", FORMAT), int) and found > FORMAT:
        raise NewerFormat(folder.name, found, FORMAT)
    settings.pop("format", None)
    language = str(settings.get("language", "en"))
    tomls = {"design": design} | {
        part: read_toml(folder / FILES[part], language) for part in ("text", "interview")
    }
    prompts, problems = _prompts(folder, language)
    problems += [problem for file in tomls.values() for problem in file.problems]

    base = built_in().model_dump(mode="json")
    unread = {part for part, file in tomls.items() if file.values is None}
    values = {
        part: copy.deepcopy(base[part]) if part in unread else file.values for part, file in tomls.items()
    }
    values |= {"items": [], "prompts": base["prompts"] | prompts}
    problems += _fill_wording(values, base)
    study, refused = mend(values, base)

    items = _items(
        folder, [] if "design" in unread else [each.id for each in study.design.scenarios], language
    )
    study = study.model_copy(update={"items": tuple(items.items)})
    if errors(items.problems) and not items.items:
        unread.add("items")
    problems += refused + items.problems
    whole = not errors(problems)
    problems += [
        problem
        for problem in check(study, built_in(), unread) + (further(study) if further else [])
        if not any(within(problem.place, each.place) for each in refused)
    ]
    located = [_locate(problem, tomls, items) for problem in problems]
    return Reading(study if whole else None, sorted(located, key=lambda each: (each.file, each.row or 0)))


def _prompts(folder: Path, language: str) -> tuple[dict[str, str], list[Problem]]:
    prompts, problems = {}, []
    for path in prompt_files(folder / "prompts"):
        try:
            prompts[path.stem], found = decode(path, files.read_bytes(path, files.MB), language)
        except BadInput as fault:
            found = [error((), str(fault))]
        problems += [replace(problem, file=f"prompts/{path.name}") for problem in found]
    return prompts, problems


def _items(folder: Path, scenarios: list[str], language: str) -> Found:
    first, *others = [
        read_items(path, scenarios, language) for path in item_files(folder) or [folder / "items.csv"]
    ]
    for other in others:
        if other.items != first.items or errors(other.problems):
            first.report(Level.ERROR, None, f"{other.file} holds other items. Remove one of the two files.")
    return first


def _fill_wording(values: dict[str, Any], base: dict[str, Any]) -> list[Problem]:
    """A folder from an earlier axle lacks the text of pages that have been added since."""
    problems = []
    for (_, page, name), text in leaves(base, ("text",)):
        table = values["text"].setdefault(page, {})
        if isinstance(table, dict) and name not in table:
            table[name] = text
            missing = f"{page}.{name} is missing, so the built-in English text stands in. Add your own."
            problems.append(warning(("text", page, name), missing))
    return problems


def mend(values: dict[str, Any], base: dict[str, Any]) -> tuple[Study, list[Problem]]:
    """Report each value that the schema refuses, and put a built-in one in its place for the other checks."""
    problems: list[Problem] = []
    while True:
        try:
            return Study.model_validate(values), problems
        except ValidationError as refusal:
            details = refusals(refusal)
        for detail in details:
            place = detail["loc"]
            name = ".".join(key for key in place[1:] if isinstance(key, str))
            problems.append(error(place, f"{name} {complaint(detail)}"))
            holder = value_at(values, place[:-1])
            if detail["type"] == "extra_forbidden":
                del holder[place[-1]]
            else:
                holder[place[-1]] = _stand_in(base, place)


def _stand_in(base: dict[str, Any], place: Place) -> Any:
    try:
        return copy.deepcopy(value_at(base, tuple(0 if isinstance(key, int) else key for key in place)))
    except LookupError:  # A line of a list that is empty in the built-in study, or an unknown prompt.
        return ""


def _locate(problem: Problem, tomls: dict[str, TomlFile], items: Found) -> Problem:
    match problem.place:
        case ("items", int(index), *_):
            return replace(problem, file=items.file, row=items.rows[index])
        case ("prompts", name):
            return replace(problem, file=f"prompts/{name}.txt")
        case (str(part), *_) if part in tomls:
            return replace(problem, file=FILES[part], row=tomls[part].row(problem.place[1:]))
    return problem
