"""Moving data between vaults: writing bundles, merging, withdrawing and restoring."""

from collections.abc import Iterable, Iterator
from datetime import date
from pathlib import Path

import regex

from axle_desktop.errors import AxleError, BadInput, Cancelled, DiskFull, DriveError
from axle_desktop.exchange import bundles, copies, kits, restoring, updates
from axle_desktop.exchange.archive import Archive, Kind
from axle_desktop.exchange.results import FileResult, Merged
from axle_desktop.progress import Progress, silent
from axle_desktop.published import importing, reader
from axle_desktop.records.receipt import parse_receipt, session_id
from axle_desktop.records.session import Tombstone
from axle_desktop.study.versions import StudyVersion
from axle_desktop.vault import backups, keys, places
from axle_desktop.vault.errors import WrongPassphrase
from axle_desktop.vault.vault import Vault

SUFFIXES = (*(kind.suffix for kind in Kind), places.SUFFIX)
_DEEPEST_FOLDER = 4


def file_stem(name: str) -> str:
    """A site's or a study's name, fit for a file on any system."""
    return regex.sub(r"[^\w]+", "-", name.lower()).strip("-")[:50] or "study"


def bundle_name(vault: Vault) -> str:
    held = vault.settings
    laptop = keys.fingerprint(held.public_key)[:4]
    return f"{file_stem(held.site)}-{laptop}-{date.today()}-{held.bundle_number + 1}{Kind.BUNDLE.suffix}"


def _destination(path: Path, kind: Kind) -> Path:
    if path.is_file() and path.suffix.lower() != kind.suffix:
        raise BadInput(
            f"{path} exists and isn't a {kind.suffix} file, so it is left alone. Choose another name."
        )
    return path


def write_bundle(vault: Vault, path: Path, progress: Progress = silent) -> int:
    return bundles.write(vault, _destination(path, Kind.BUNDLE), progress)


def write_kit(vault: Vault, path: Path) -> None:
    kits.write(vault, _destination(path, Kind.KIT))


def write_update(vault: Vault, path: Path) -> int:
    number = updates.write(vault, _destination(path, Kind.UPDATE))
    vault.try_back_up()
    return number


def merge(vault: Vault, paths: Iterable[Path], progress: Progress = silent) -> Merged:
    """Each file goes in whole or not at all, and a bad one blocks no other."""
    merged, known = Merged(), set(vault.post.arrivals(withdrawn_only=True))
    try:
        for path in dict.fromkeys(file for given in paths for file in _files(given, vault)):
            result = FileResult(path)
            try:
                with vault.transaction():
                    _take_in(vault, path, result, progress)
            except (Cancelled, DiskFull, DriveError):
                raise
            except AxleError as error:
                result = FileResult(path, refusal=str(error))
            merged.files.append(result)
    finally:
        if any(not each.refusal for each in merged.files):
            merged.warnings += vault.try_back_up()
    found = {file for _, file in set(vault.post.arrivals(withdrawn_only=True)) - known}
    merged.warnings += _still_hold(found)
    if any(each.erased for each in merged.files):
        merged.warnings += _out_of_reach(vault)
    return merged


def _still_hold(files: Iterable[str]) -> list[str]:
    return [f"{file} still holds a withdrawn session. Delete it, and any copies." for file in sorted(files)]


def _out_of_reach(vault: Vault) -> list[str]:
    return [
        f"{path} is a damaged copy of this vault, from which nothing can be erased. Delete it."
        for path in places.damaged(vault.path)
    ]


def _files(path: Path, vault: Vault) -> Iterator[Path]:
    if not path.is_dir():
        yield path
        return
    found = [
        file
        for depth in range(_DEEPEST_FOLDER + 1)
        for file in sorted(path.glob("*/" * depth + "[!.]*"))
        if file.suffix.lower() in SUFFIXES and file.is_file() and file.resolve() != vault.path
    ]
    yield from found
    if not found or reader.is_published(path):
        yield path


def _take_in(vault: Vault, path: Path, result: FileResult, progress: Progress) -> None:
    progress(f"Reading {path.name}", 0, 0)
    if reader.is_published(path):
        _take_published(vault, path, result, progress)
    elif path.is_dir():
        raise BadInput(f"{path} holds no bundle, update, kit or backup. Choose another folder.")
    elif path.suffix.lower() == places.SUFFIX:
        _take_vault(vault, path, result, progress)
    else:
        archive = _open_archive(vault, path)
        if archive.kind is Kind.BUNDLE:
            bundles.take_in(vault, archive, result, progress)
        else:
            (kits if archive.kind is Kind.KIT else updates).take_in(vault, archive, result)


def _open_archive(vault: Vault, path: Path) -> Archive:
    held = vault.settings
    try:
        archive = Archive(path, filter(None, (held.study_key, held.identity)))
    except keys.NotForThisKey:
        if held.study_key:
            raise
        if path.suffix.lower() == Kind.BUNDLE.suffix:
            raise BadInput(
                f"{path.name} is a bundle, which only the study key opens. Give it to the researcher."
            ) from None
        raise BadInput(
            f"{path.name} wasn't made for this laptop. Hand over a bundle, and ask the researcher to "
            f"confirm laptop {keys.fingerprint(held.public_key)} and send a new update."
        ) from None
    if archive.study_public_key != held.study_public_key:
        raise BadInput(f"{path.name} belongs to another study. Check where it came from.")
    return archive


def _take_vault(vault: Vault, path: Path, result: FileResult, progress: Progress) -> None:
    if path.resolve() == vault.path:
        raise BadInput(f"{path.name} is the vault itself. Choose a backup or a bundle.")
    try:
        with Vault.peek(path, vault.passphrase) as source:
            copies.take_in(vault, source, result, progress)
    except WrongPassphrase:
        raise BadInput(
            f"{path.name} isn't a sound backup of this vault. From another vault, merge a bundle."
        ) from None
    except DriveError as error:
        raise BadInput(str(error)) from None


def _take_published(vault: Vault, path: Path, result: FileResult, progress: Progress) -> None:
    dataset = importing.dataset(path, progress)
    result.source = "Published sessions."
    for study in dataset.versions.values():
        vault.versions.add(StudyVersion.of(study))
    for session in dataset.sessions():
        result.sessions[vault.merge_session(session)] += 1


def withdraw(vault: Vault, typed_code: str) -> list[str]:
    """Erase a person's session, here and wherever this vault's files go. Returns what to tell the person."""
    target = session_id(parse_receipt(typed_code))
    before = vault.tombstones.get(target)
    if vault.tombstones.add(Tombstone(session=target)):
        outcome = "The session is erased."
    elif before and before.arm:
        outcome = "That session was already erased."
    else:
        outcome = (
            "Withdrawal recorded, not found here. It takes effect wherever this vault's files are merged."
        )
    warnings = vault.try_back_up() if vault.settings.needs_scrub else []
    held_in = (file for session, file in vault.post.arrivals(withdrawn_only=True) if session == target)
    return [outcome, *warnings, *_still_hold(held_in), *_out_of_reach(vault)]


def backups_of(vault: Vault) -> list[Path]:
    folders = (places.backup_folder(vault.path), backups.second_folder(vault.settings))
    return [path for folder in folders if folder for path in places.backups_in(folder)]


def restore(
    path: Path, passphrase: str, drive: Path | None = None, progress: Progress = silent
) -> tuple[Vault, Merged]:
    """Open a vault, afresh if it is damaged or gone, and merge every backup into it."""
    elsewhere = restoring.backups_under(drive) if drive else []
    beside = places.backups(path)
    vault = restoring.open_afresh(path, passphrase, beside + elsewhere)
    try:
        salvaged = [restoring.salvage(vault, damaged) for damaged in places.damaged(vault.path)]
        merged = merge(vault, [*backups_of(vault), *elsewhere], progress)
    except BaseException:
        vault.close()
        raise
    merged.files += salvaged
    return vault, merged
