"""Starting a study folder, checking it, and keeping it in step with the lead vault."""

from dataclasses import dataclass
from itertools import count
from pathlib import Path

from axle_desktop import assets
from axle_desktop.coding import revising
from axle_desktop.errors import BadInput
from axle_desktop.interview import room
from axle_desktop.llm import catalogue
from axle_desktop.llm.catalogue import ModelMissing
from axle_desktop.llm.model import ModelFailed
from axle_desktop.progress import Progress, silent
from axle_desktop.study import changes, folder, format1, templates
from axle_desktop.study.design import NO_MODEL
from axle_desktop.study.problems import Level, Problem, error, errors, tally, warning
from axle_desktop.study.reading import Reading
from axle_desktop.study.schema import Study
from axle_desktop.study.stages import InterviewStage
from axle_desktop.study.versions import StudyVersion, short
from axle_desktop.vault.vault import Vault
from axle_desktop.workflows import vaults
from axle_desktop.workflows.vaults import pinned

LONGEST_NAME = 200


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

    @property
    def errors(self) -> list[Problem]:
        return errors(self.problems)

    @property
    def tally(self) -> str:
        return tally(self.problems)

    @property
    def short_hash(self) -> str:
        return short(self.version.hash) if self.version else ""


@dataclass(frozen=True)
class Start:
    """What a new study starts as."""

    study: Study
    folder: Path | None = None
    """The researcher's own folder, if it was read from one."""

    @property
    def models(self) -> dict[str, str]:
        """By name, the words for each model that it could use. Its own is first."""
        own = self.study.design.model.name
        known = {entry.name: f"{entry.name} ({entry.state})" for entry in catalogue.listing()}
        return {own: own} | known | {NO_MODEL: "None: scripted questions"}


def from_template(name: str) -> Start:
    return Start(templates.study(name))


def from_folder(path: Path) -> Start:
    return Start(folder.load(path), path)


def from_published(path: Path, progress: Progress = silent) -> Start:
    """The study that the published sessions in `path` were run with."""
    from axle_desktop.published import reader
    from axle_desktop.published.study import study_of

    return Start(study_of(reader.read(path, progress)))


def settled(start: Start, name: str, model: str) -> Start:
    """With the researcher's name and model. A folder that differs from them is left alone."""
    if not 0 < len(name := name.strip()) <= LONGEST_NAME:
        raise BadInput(f"Give the study a name, of at most {LONGEST_NAME} characters.")
    study = start.study.model_copy(update={"design": start.study.design.model_copy(update={"name": name})})
    if model != study.design.model.name:
        study = vaults.with_model(study, model)
    return Start(study, start.folder if study.same_as(start.study) else None)


def key_name(start: Start) -> str:
    """A name for the file of the study's key."""
    return f"{vaults.free_path(start.study.design.name).stem}-study-key.txt"


def begin(start: Start, key_out: Path, passphrase: str, *, seal: bool = False) -> Vault:
    """Make the lead vault in this user's own folder."""
    path = vaults.free_path(start.study.design.name)
    return vaults.create_lead(path, start.study, key_out, passphrase, folder=start.folder, seal=seal)


def init(
    path: Path, published: Path | None = None, progress: Progress = silent, template: str = templates.DEFAULT
) -> None:
    """Write a template's study, or the one that `published` sessions were run with."""
    study = templates.study(template)
    if published:
        if template != templates.DEFAULT:
            raise BadInput("The published data gives its own study. Choose either it or a template.")
        study = from_published(published, progress).study
    folder.create(path, study, template)


def review(path: Path, earlier: Study | None = None) -> Review:
    """A folder's study and problems. It has the hash of a format-1 `earlier` whose content is the same."""
    reading = folder.read(path, model_problems)
    study = reading.study
    if study and earlier and not format1.unchanged(study):
        study = format1.inherit(study, earlier)
    return Review.of(Reading(study, reading.problems + _codebook_problems(path / folder.CODEBOOK, study)))


def changed_elsewhere(path: Path, held: Review) -> bool:
    """Whether the folder's study is no longer the one that was read from it."""
    if not folder.holds_study(path):
        return False
    now = folder.read(path).study
    return not (now and held.study and now.same_as(held.study))


def save(study: Study, path: Path) -> Review:
    """Write the study to its folder, and return what the folder then holds."""
    folder.save(study, path)
    return review(path, study)


def in_use(vault: Vault) -> Review:
    """The version that new sessions get."""
    return Review(vault.study, [], vault.versions.current)


def consequences(vault: Vault, version: StudyVersion) -> list[str]:
    """What to tell the researcher before `version` is put to use; nothing until the study has gone out."""
    current = vault.versions.current
    if version.hash == current.hash or not (vault.sessions.summaries() or vault.post.laptops()):
        return []
    return [
        f"Sessions so far keep version {short(current.hash)}, and new ones get {short(version.hash)}. "
        "Other laptops get it with your next update.",
        *(f"Warning: {each}" for each in changes.warnings(current.study, version.study)),
        "What changes:",
        *map(str, changes.changes(current.study, version.study)),
    ]


def model_problems(study: Study) -> list[Problem]:
    try:
        named = pinned(study).design.model
        interviews = study.design.has(InterviewStage) and named.name != NO_MODEL
        if not interviews:
            return []
        model = catalogue.find(named.sha256)
        too_long, crowded = room.faults(study, model), room.crowded(study, model)
    except (ModelMissing, ModelFailed) as unusable:
        return [error(("design", "model", "name"), str(unusable))]
    return [
        *(error(("prompts", name), fault) for name, fault in too_long.items()),
        *(
            warning(("languages", n), crowded[each.id])
            for n, each in enumerate(study.languages)
            if each.id in crowded
        ),
    ]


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


def folder_to_edit(vault: Vault) -> Path | None:
    """As `folder_of`, but a vault that has never had a folder gets one."""
    if not vault.settings.study_folder:
        write_out(vault)
    return folder_of(vault)


def last_folder(vault: Vault) -> str:
    """Where the vault's study was last edited, whether or not it is still there."""
    return vault.settings.study_folder or ""


def link(vault: Vault, path: Path) -> None:
    folder.read(path)
    vault.change(study_folder=str(path.resolve()))


def write_out(vault: Vault) -> None:
    """Put the vault's current version in a new folder beside it, and edit it there from now on."""
    paths = (vault.path.with_name(f"{vault.path.stem} study {number or ''}".strip()) for number in count())
    path = next(path for path in paths if not path.exists())
    folder.create(path, vault.study, _template_like(vault.study))
    link(vault, path)


def _template_like(study: Study) -> str:
    """The template whose codebook suits the study: one with the same item questions, or else the smallest."""
    asked = {name: templates.study(name).design.item_questions().keys() for name in templates.NAMES}
    alike = (name for name, ids in asked.items() if ids == study.design.item_questions().keys())
    return next(alike, min(asked, key=lambda name: len(asked[name])))
