"""Finds and reads session files: a release, any folder in it, single files or the combined file."""

import json
import re
from collections.abc import Iterable, Iterator
from functools import cache
from pathlib import Path
from typing import Any

from pydantic import ValidationError

from axle_desktop import files
from axle_desktop.errors import BadInput
from axle_desktop.progress import Progress, silent
from axle_desktop.published import demographics
from axle_desktop.published.format import CONTROL, ELICITATION, OTHERS, STRATA, PublishedSession

LARGEST_FILE = 256 * files.MB
_DEEPEST_FOLDER = 4
_CONTROL_FOLDER = "non_elicitation"
_ARM_FOLDERS = ("elicitation", _CONTROL_FOLDER)
_STRATA = {stratum.casefold(): stratum for stratum in STRATA}
_PUBLISHED_NAME = re.compile(r"p\d+|combined_distributed", re.IGNORECASE)
_PUBLISHED_FIELD = re.compile(rb'"(participant_id|scenario_id|chat_log)"\s*:')


def is_published(path: Path) -> bool:
    """Whether `path` is, or holds, session files in the published format."""
    return any(map(_looks_like_sessions, _json_files(path)))


def read(paths: Path | Iterable[Path], progress: Progress = silent) -> list[PublishedSession]:
    """Each person once, in order of participant id."""
    found = [
        file for path in ([paths] if isinstance(paths, Path) else paths) for file in _session_files(path)
    ]
    people_in = cache(demographics.read)
    copies: dict[str, list[tuple[Path, PublishedSession]]] = {}
    for done, file in enumerate(found):
        progress("Reading sessions", done, len(found))
        table = _demographics_file(file)
        for session in _sessions_in(file, people_in(table) if table else {}):
            copies.setdefault(session.participant, []).append((file, session))
    return [_one_of(copies[participant]) for participant in sorted(copies)]


def dataset_folder(path: Path) -> Path:
    """The folder above the arms' folders, for a path in one of them; otherwise `path` itself."""
    path = path.resolve()
    return next((part.parent for part in [path, *path.parents][:3] if part.name in _ARM_FOLDERS), path)


def _json_files(path: Path) -> Iterator[Path]:
    if not path.is_dir():
        yield from [path] if path.suffix.casefold() == ".json" and path.is_file() else []
        return
    for depth in range(_DEEPEST_FOLDER + 1):
        yield from sorted(
            file for file in path.glob("*/" * depth + "[!.]*.[jJ][sS][oO][nN]") if file.is_file()
        )


def _looks_like_sessions(file: Path) -> bool:
    """Going by the name too means that a damaged session is refused, never passed over."""
    if _PUBLISHED_NAME.fullmatch(file.stem):
        return True
    try:
        with file.open("rb") as stream:
            return bool(_PUBLISHED_FIELD.search(stream.read(files.MB).replace(b"\0", b"")))
    except OSError:
        return True


def _session_files(path: Path) -> list[Path]:
    if not path.is_dir():
        return [path]
    if found := list(filter(_looks_like_sessions, _json_files(path))):
        return found
    raise BadInput(f"{path} holds no session files. Choose the published data's folder or its combined file.")


def _demographics_file(file: Path) -> Path | None:
    dataset = dataset_folder(file)
    folders = (dataset, dataset.parent) if dataset.is_dir() else (dataset.parent,)
    return next(filter(Path.is_file, (folder / demographics.FILE_NAME for folder in folders)), None)


def _sessions_in(file: Path, people: dict[str, demographics.Person]) -> Iterator[PublishedSession]:
    try:
        content = json.loads(files.read_bytes(file, LARGEST_FILE))
    except RecursionError:
        raise BadInput(
            f"{file.name} is nested far deeper than a session. Check that it's the right file."
        ) from None
    except ValueError as error:
        line = f" (line {error.lineno})" if isinstance(error, json.JSONDecodeError) else " in UTF-8"
        raise BadInput(f"{file.name} isn't valid JSON{line}. Take a fresh copy of the file.") from None
    if not isinstance(content, list):
        yield _session(content, file, file.name, people, file.stem)
        return
    if not content:
        raise BadInput(f"{file.name} holds no sessions. Check that it's the right file.")
    for number, row in enumerate(content, 1):
        yield _session(row, file, f"{file.name}, session {number}", people, f"{file.stem}-{number}")


def _session(
    row: Any, file: Path, place: str, people: dict[str, demographics.Person], fallback_id: str
) -> PublishedSession:
    if not isinstance(row, dict):
        raise BadInput(f"{place} isn't a session in the published format. Check that it's the right file.")
    participant = row.get("participant_id") or fallback_id
    person = people.get(str(participant).casefold(), demographics.Person({}, None))
    group_stratum, _, group_arm = str(row.get("group_label", "")).casefold().partition("-")
    folders = [folder.name.casefold() for folder in file.resolve().parents[:2]]
    control = (
        row.get("condition") == "no_elicitation" or group_arm == "nonelicit" or _CONTROL_FOLDER in folders
    )
    derived = {
        "participant_id": participant,
        "arm": CONTROL if control else ELICITATION,
        "stratum": _STRATA.get(group_stratum) or _STRATA.get(folders[0], OTHERS),
        "demographics": person.answers,
        "seconds": person.seconds,
    }
    try:
        return PublishedSession.model_validate(row | derived)
    except ValidationError as error:
        problem = error.errors()[0]
        field = " ".join(str(part + 1) if isinstance(part, int) else part for part in problem["loc"])
        cause = problem["msg"].removeprefix("Value error, ")
        raise BadInput(f"{place}, {field}: {cause[0].lower()}{cause[1:]}. Correct the file.") from None


def _one_of(copies: list[tuple[Path, PublishedSession]]) -> PublishedSession:
    """A copy that lies outside its release has lost its stratum and demographics, and gives way."""
    outside_the_file = {"stratum", "demographics", "seconds"}
    (first_file, first), *others = copies
    for file, other in others:
        if other.model_dump(exclude=outside_the_file) != first.model_dump(exclude=outside_the_file):
            raise BadInput(
                f"{first_file} and {file} hold different sessions for participant {first.participant}. "
                "Remove one, or give it another participant_id."
            )
    return max(
        (copy for _, copy in copies), key=lambda copy: (bool(copy.demographics), copy.stratum != OTHERS)
    )
