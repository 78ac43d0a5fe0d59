"""Starting a study folder, checking it, and keeping it in step with the lead vault."""

from dataclasses import dataclass
from itertools import count
from pathlib import Path

from axle_desktop import assets
from axle_desktop.coding import revising
from axle_desktop.errors import BadInput
from axle_desktop.llm.catalogue import ModelMissing
from axle_desktop.progress import Progress, silent
from axle_desktop.study import folder, templates
from axle_desktop.study.problems import Level, Problem, error, errors
from axle_desktop.study.reading import Reading
from axle_desktop.study.schema import Study
from axle_desktop.study.versions import StudyVersion
from axle_desktop.vault.vault import Vault
from axle_desktop.workflows.vaults import pinned


@dataclass(frozen=True)
class Review:
    study: Study | None
    """None unless every value could be read."""
    problems: list[Problem]
    version: StudyVersion | None
    """What a vault would store, with its model's hash filled in. None if there are errors."""

    @classmethod
    def of(cls, reading: Reading) -> "Review":
        sound = None if errors(reading.problems) else reading.study
        return cls(reading.study, reading.problems, StudyVersion.of(pinned(sound)) if sound else None)


def init(
    path: Path, published: Path | None = None, progress: Progress = silent, template: str = templates.DEFAULT
) -> None:
    """Write a template's study, or the one that `published` sessions were run with."""
    study = templates.study(template)
    if published:
        from axle_desktop.published import reader
        from axle_desktop.published.study import study_of

        if template != templates.DEFAULT:
            raise BadInput("The published data gives its own study. Choose either it or a template.")
        study = study_of(reader.read(published, progress))
    folder.create(path, study, template)


def review(path: Path) -> Review:
    reading = folder.read(path, model_problems)
    return Review.of(
        Reading(reading.study, reading.problems + _codebook_problems(path / folder.CODEBOOK, reading.study))
    )


def model_problems(study: Study) -> list[Problem]:
    try:
        pinned(study)
    except ModelMissing as unknown:
        return [error(("design", "model", "name"), str(unknown))]
    return []


def _codebook_problems(path: Path, study: Study | None) -> list[Problem]:
    """Only a warning: the codebook is no part of a version, and isn't needed until coding begins."""
    try:
        fault = revising.file_misfit(path, study) if path.exists() else ""
    except BadInput as unreadable:
        fault = str(unreadable)
    return [Problem(Level.WARNING, fault, (), path.name)] if fault else []


def folder_of(vault: Vault) -> Path | None:
    """The folder that a lead vault's study is edited in, if it is still there."""
    path = Path(vault.settings.study_folder) if vault.settings.study_folder else None
    return path if path and not path.is_relative_to(assets.TEMPLATES) and folder.holds_study(path) else None


def link(vault: Vault, path: Path) -> None:
    folder.read(path)
    vault.change(study_folder=str(path.resolve()))


def write_out(vault: Vault) -> None:
    """Put the vault's current version in a new folder beside it, and edit it there from now on."""
    paths = (vault.path.with_name(f"{vault.path.stem} study {number or ''}".strip()) for number in count())
    path = next(path for path in paths if not path.exists())
    folder.create(path, vault.versions.current.study)
    link(vault, path)
