"""Sticks that set up a laptop: the app's archive, the model and a kit, in one folder with checksums."""

import shutil
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path

import psutil

from axle_desktop import files, language
from axle_desktop.errors import BadInput, DiskFull
from axle_desktop.llm import catalogue, transfer
from axle_desktop.llm.catalogue import ModelFile, size_in_words
from axle_desktop.progress import Progress, silent
from axle_desktop.study.schema import Study
from axle_desktop.vault.vault import Vault
from axle_desktop.workflows import exchange, guide, hosting, packaged, speech_models

CHECKSUMS = "SHA256SUMS"
FAT32_LARGEST_FILE = 2**32 - 1
_FAT32 = {"vfat", "msdos", "fat", "fat32"}
_MODEL, _SPEECH, _GUIDES, _LANGUAGES = "model", "speech model", "guides", "languages"


@dataclass(frozen=True)
class Prepared:
    folder: Path
    notes: list[str]
    on_own_disk: list[str]
    """A warning, if the folder is on no stick."""


def take_model(kit: Path, study: Study, progress: Progress = silent) -> None:
    """Install the study's models from beside its kit, if they are there and not yet here."""
    folder = kit.parent / _MODEL
    if hosting.needs_model(study) and folder.is_dir() and not catalogue.find(study.design.model.sha256):
        catalogue.add(folder, progress)
    folder = kit.parent / _SPEECH
    if speech_models.needed_by(study) and folder.is_dir() and not speech_models.of_study(study):
        speech_models.add(folder, progress)


def _copy_languages(source: Path, target: Path) -> None:
    for path in source.glob("[!.]*.po"):
        files.make_folder(target)
        files.write_bytes(target / path.name, files.read_bytes(path, 5 * files.MB))


def take_languages(kit: Path) -> None:
    """Install the researcher's own translations of the app from beside a kit."""
    _copy_languages(kit.parent / _LANGUAGES, language.own_folder())


def model_status(study: Study) -> str:
    """What a stick would carry for this study's model, in words."""
    wanted = study.design.model
    if not hosting.needs_model(study):
        return "This study uses none."
    if model := catalogue.find(wanted.sha256):
        return f"{model.name}, {size_in_words(model.size)}."
    return f"{wanted.name} isn’t on this computer. Get it on the Models page first."


def file_system(folder: Path) -> str:
    holding = [each for each in psutil.disk_partitions(all=True) if folder.is_relative_to(each.mountpoint)]
    return max(reversed(holding), key=lambda each: len(each.mountpoint)).fstype.lower() if holding else ""


def _require_room(stick: Path, folder: Path, sources: Sequence[Path]) -> None:
    sizes = {source.name: source.stat().st_size for source in sources}
    for name, size in sizes.items():
        if size > FAT32_LARGEST_FILE and file_system(stick.resolve()) in _FAT32:
            raise DiskFull(
                f"This stick is formatted as FAT32, which can't hold a file over 4.29 GB, and {name} has "
                f"{size_in_words(size)}. Format it as exFAT, which erases it, or use another."
            )
    there = {path.name for path in folder.rglob("*")}
    needed = sum(size for name, size in sizes.items() if name not in there) + files.MB
    if (free := shutil.disk_usage(stick).free) < needed:
        raise DiskFull(
            f"The stick has {size_in_words(free)} free, and needs {size_in_words(needed)}. Use a larger one."
        )


def _copy(source: Path, target: Path, sha256: str, progress: Progress) -> None:
    """A sound copy from an earlier try is left where it is."""
    if not (target.is_file() and transfer.measure(target, progress).sha256 == sha256):
        transfer.copy(source, target, sha256, progress)


def _copy_model(model: ModelFile, folder: Path, progress: Progress) -> dict[Path, str]:
    files.make_folder(folder)
    sums = {folder / part.name: part.sha256 for part in model.parts}
    for earlier in set(folder.glob("*.gguf")) - set(sums):
        files.remove(earlier)
    for target, sha256 in sums.items():
        _copy(model.path.with_name(target.name), target, sha256, progress)
    record = model.path.with_name(catalogue.RECORD)
    files.write_bytes(folder / record.name, record.read_bytes())
    return sums


def prepare(vault: Vault, stick: Path, archives: Sequence[Path], progress: Progress = silent) -> Prepared:
    """Every file is read back. Nothing is written to a stick that can't hold it all."""
    vault.require_lead("prepare a stick")
    study, notes = vault.study, []
    for archive in archives:
        if not archive.is_file():
            raise BadInput(f"{archive} isn't there any more. Choose the app's archive again.")
    model = hosting.model_for(study, practice=False)
    if hosting.needs_model(study) and not model:
        notes.append(f"{study.design.model.name} isn't on this computer, so the stick has no model.")
    speech = speech_models.of_study(study)
    if speech_models.needed_by(study) and not speech:
        notes.append(f"{study.design.speech.model} isn't on this computer, so the stick has no speech model.")
    carried = {place: each for place, each in ((_MODEL, model), (_SPEECH, speech)) if each}
    name = exchange.file_stem(study.design.name)
    folder = stick / f"{packaged.STICK_FOLDER}{name}"
    with files.writing(folder):
        parts = [each.path.with_name(part.name) for each in carried.values() for part in each.parts]
        _require_room(stick, folder, [*archives, *parts])
        folder.mkdir(exist_ok=True)
        sums: dict[Path, str] = {}
        for place, each in carried.items():
            sums |= _copy_model(each, folder / place, progress)
        for archive in archives:
            sums[folder / archive.name] = sha256 = transfer.measure(archive, progress).sha256
            _copy(archive, folder / archive.name, sha256, progress)
        if (app := packaged.app_folder()) and not any(
            each.name.startswith(packaged.archive_name()) for each in archives
        ):
            progress("Packing this app", 0, 0)
            files.sync(packed := packaged.pack_app(app, folder))
            sums[packed] = files.sha256(packed)
        elif not archives:
            notes.append("The stick has no app: each laptop needs axle installed already.")
        notes += exchange.write_kit(vault, kit := folder / exchange.kit_name(vault)).warnings
        sums[kit] = files.sha256(kit)
    files.write_text(folder / "READ ME.txt", "\ufeff" + guide.stick_note())
    files.make_folder(folder / _GUIDES)
    for code in language.offered():
        files.write_text(folder / _GUIDES / f"{code}.html", guide.page(code))
    _copy_languages(language.own_folder(), folder / _LANGUAGES)
    lines = (f"{sha256}  {path.relative_to(folder).as_posix()}\n" for path, sha256 in sorted(sums.items()))
    files.write_text(folder / CHECKSUMS, "".join(lines))
    return Prepared(folder, notes, exchange.own_disk_warning(vault, folder))
