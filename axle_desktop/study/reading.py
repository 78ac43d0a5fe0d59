"""Reading a study folder as far as it can be read, so that one mistake hides no other."""

import copy
from collections.abc import Callable
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Any

from pydantic import ValidationError
from pydantic_core import ErrorDetails

from axle_desktop import files
from axle_desktop.errors import BadInput, NewerFormat
from axle_desktop.study import format1
from axle_desktop.study.checks import check
from axle_desktop.study.decoding import decode
from axle_desktop.study.defaults import default_interview, default_prompts, prompt_files
from axle_desktop.study.itemfiles.layout import HEADINGS
from axle_desktop.study.itemfiles.reading import Found, read_items
from axle_desktop.study.languages.language import FOLDER, MOST_LANGUAGES, Language
from axle_desktop.study.media.source import in_folder
from axle_desktop.study.places import value_at, within
from axle_desktop.study.problems import Level, Problem, error, errors, refusal_problem, refusals
from axle_desktop.study.schema import Study
from axle_desktop.study.toml_file import TomlFile, read_toml
from axle_desktop.study.versions import FORMAT

FILES = {"design": "study.toml", "text": "text.toml", "interview": "interview.toml"}
_ITEM_FILES = ("items.csv", "items.xlsx", "items.tsv")

Check = Callable[[Study], list[Problem]]
"""A check that needs to know more than the study, such as which models there are."""


@dataclass(frozen=True)
class Reading:
    study: Study | None
    """None unless every value could be read. It may still have errors."""
    problems: list[Problem]


def item_files(folder: Path) -> list[Path]:
    return sorted(path for path in folder.glob("*") if path.name.lower() in _ITEM_FILES)


def read_folder(folder: Path, further: Check | None = None, *, with_items: bool = True) -> Reading:
    design = read_toml(folder / FILES["design"])
    settings = design.values or {}
    old = _format(folder, settings) == 1
    language = str(settings.get("language", "en"))
    tomls = {"design": design}
    for part, absent in (("text", {}), ("interview", default_interview().model_dump(mode="json"))):
        path = folder / FILES[part]
        tomls[part] = read_toml(path, language) if old or path.exists() else TomlFile(absent)
    prompts, problems = _prompts(folder, language)
    problems += [problem for file in tomls.values() for problem in file.problems]
    unread = {part for part, file in tomls.items() if file.values is None}
    values: dict[str, Any] = {part: file.values or {} for part, file in tomls.items()}
    values |= {"items": [], "prompts": (format1.prompts() if old else default_prompts()) | prompts}

    if old:
        problems += format1.missing_words(values["text"]) if "text" not in unread else []
        refused = format1.refused(values)
        if refused:  # The other checks need the upgrade, and that needs every value.
            return _reading(None, problems + refused, tomls, Found(""))
        study = format1.upgrade(values).study
    else:
        study, refused = mend(values)
    scenarios = [each.id for each in study.design.scenarios]
    items = _items(folder, scenarios, language, old) if with_items else Found(_ITEM_FILES[0])
    if errors(items.problems) and not items.items:
        unread.add("items")
    upgraded = format1.upgrade(values | {"items": format1.items(items.items)}) if old else None
    study = upgraded.study if upgraded else study.model_copy(update={"items": tuple(items.items)})
    languages, found = ((), []) if old else read_languages(folder)
    study, problems = study.model_copy(update={"languages": languages}), problems + found
    study = study.with_media(*in_folder(folder, study.media_names))
    problems += refused + items.problems
    whole = not errors(problems)
    for problem in check(study, unread) + (further(study) if further else []):
        if not any(within(problem.place, each.place) for each in refused):
            problems.append(replace(problem, place=upgraded.former(problem.place)) if upgraded else problem)
    problems = [
        replace(each, file=f"{FOLDER}/{languages[int(each.place[1])].id}.toml")
        if each.place[:1] == ("languages",)
        else each
        for each in problems
    ]
    return _reading(study if whole else None, problems, tomls, items)


def _format(folder: Path, settings: dict[str, Any]) -> int:
    """Takes the number out of the settings. A folder in format 1 may have left it out."""
    found = settings.pop("format", None)
    if isinstance(found, int) and found > FORMAT:
        raise NewerFormat(folder.name, found, FORMAT)
    return 1 if found == 1 or (found is None and format1.is_design(settings)) else FORMAT


def _reading(
    study: Study | None, problems: list[Problem], tomls: dict[str, TomlFile], items: Found
) -> Reading:
    located = [_locate(problem, tomls, items) for problem in problems]
    return Reading(study, sorted(located, key=lambda each: (each.file, each.row or 0)))


def _prompts(folder: Path, language: str) -> tuple[dict[str, str], list[Problem]]:
    prompts, problems = {}, []
    for path in prompt_files(folder / "prompts"):
        try:
            prompts[path.stem], found = decode(path, files.read_bytes(path, files.MB), language)
        except BadInput as fault:
            found = [error((), str(fault))]
        problems += [replace(problem, file=f"prompts/{path.name}") for problem in found]
    return prompts, problems


def language_files(folder: Path) -> list[Path]:
    return sorted((folder / FOLDER).glob("[!.]*.toml"), key=lambda path: path.stem)


def read_languages(folder: Path) -> tuple[tuple[Language, ...], list[Problem]]:
    """Each is named by its file."""
    languages, problems = [], []
    for path in language_files(folder)[:MOST_LANGUAGES]:
        file = read_toml(path, path.stem, 50)
        found = file.problems
        try:
            if file.values is not None:
                languages.append(Language.model_validate({**file.values, "id": path.stem}))
        except ValidationError as refusal:
            found = [
                replace(
                    refusal_problem(each | {"loc": ("", *each["loc"])}), place=(), row=file.row(each["loc"])
                )
                for each in refusals(refusal)
            ]
        problems += [replace(each, file=f"{FOLDER}/{path.name}") for each in found]
    return tuple(languages), problems


def _items(folder: Path, scenarios: list[str], language: str, old: bool) -> Found:
    paths = item_files(folder)
    if not paths:
        return Found(_ITEM_FILES[0])
    first, *others = [
        read_items(path, scenarios, language, roles=format1.COLUMNS if old else HEADINGS) for path in paths
    ]
    for other in others:
        if other.items != first.items or errors(other.problems):
            first.report(Level.ERROR, None, f"{other.file} holds other items. Remove one of the two files.")
    return first


def mend(values: dict[str, Any]) -> tuple[Study, list[Problem]]:
    """Report each value that the schema refuses, and leave it out so that the other checks can run."""
    problems: list[Problem] = []
    values = copy.deepcopy(values)
    while True:
        try:
            return Study.model_validate(values), problems
        except ValidationError as refusal:
            details = refusals(refusal, values)
        for detail in details:
            place = detail["loc"]
            if not any(within(place, each.place) for each in problems):
                problems.append(refusal_problem(detail))
            _leave_out(value_at(values, place[:-1]), place[-1], detail)


def _leave_out(holder: Any, key: str | int, detail: ErrorDetails) -> None:
    """A list keeps its length, so that later problems keep their places."""
    if detail["type"] == "missing":
        holder[key] = "?"
    elif isinstance(key, str):
        del holder[key]
    elif detail["type"].startswith("union_tag"):
        holder[key] = {"kind": "page" if detail["loc"][-2] == "stages" else "text"}
    else:
        holder[key] = "?" if detail["type"].startswith("string") else {}


def _locate(problem: Problem, tomls: dict[str, TomlFile], items: Found) -> Problem:
    match problem.place:
        case ("items", *rest):
            return replace(problem, file=items.file, row=items.rows[int(rest[0])] if rest else None)
        case ("prompts", name):
            return replace(problem, file=f"prompts/{name}.txt")
        case (str(part), *_) if part in tomls:
            return replace(problem, file=FILES[part], row=tomls[part].row(problem.place[1:]))
    return problem
