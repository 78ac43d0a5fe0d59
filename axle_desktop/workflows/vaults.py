"""Making, opening and closing vaults, amending their study, and wiping them."""

from dataclasses import dataclass
from itertools import count
from pathlib import Path

from axle_desktop import assets, files, logbook
from axle_desktop.errors import AxleError, BadInput
from axle_desktop.exchange import kits
from axle_desktop.language import tr
from axle_desktop.llm import catalogue
from axle_desktop.study.design import NO_MODEL
from axle_desktop.study.languages.translating import with_apps_words
from axle_desktop.study.schema import Study
from axle_desktop.study.versions import StudyVersion, short
from axle_desktop.vault import backups, drives, keys, places, rekeying
from axle_desktop.vault.errors import WrongPassphrase
from axle_desktop.vault.pin import Pin
from axle_desktop.vault.settings import Role, Settings
from axle_desktop.vault.vault import Vault
from axle_desktop.workflows.exchange import file_stem

LONGEST_SITE_NAME = 80


@dataclass(frozen=True)
class About:
    """What a page may show about an open vault. It holds no key."""

    path: Path
    role: Role
    site: str
    code: str
    """What a host reads out, so that the researcher can confirm the laptop."""
    study: Study
    version: str
    """The current version's hash, shortened for people."""
    update_number: int


def about(vault: Vault) -> About:
    held = vault.settings
    code = keys.fingerprint(held.public_key)
    return About(vault.path, held.role, held.site, code, vault.study, short(held.version), held.update_number)


def new_passphrase() -> str:
    return keys.new_passphrase()


def require_same_words(words: str, typed: str) -> None:
    """Check that a new passphrase was written down correctly."""
    if words not in keys.spellings(typed):
        raise BadInput(tr("That isn’t the passphrase shown. Check your note, and type it again."))


def unlock(path: Path, passphrase: str) -> Vault:
    vault = Vault.open(path, passphrase)
    logbook.note("unlocked", notices=len(vault.notices))
    return vault


def admits(vault: Vault, typed: str) -> bool:
    """Whether this is the open vault's passphrase or PIN."""
    return vault.admits(typed)


def has_pin(vault: Vault) -> bool:
    return vault.pin.usable


def set_pin(vault: Vault, typed: str) -> None:
    """It lasts until the vault is closed."""
    vault.pin.set(typed)


def change_passphrase(vault: Vault, old: str, new: str) -> list[str]:
    """For the vault, its recovery file and its backups. Warns of each copy that keeps the old one."""
    if not vault.accepts(old):
        raise WrongPassphrase(vault.path)
    vault.back_up()
    rekeying.change(vault, keys.spellings(new)[0])
    vault.pin = Pin()
    try:
        return _spread_passphrase(vault)
    except AxleError as error:  # The vault has the new one by now, and must not be said to lack it.
        return [
            tr(
                "The backups and the recovery file keep the old passphrase until you next back up. {error}",
                error=error,
            )
        ]


def _spread_passphrase(vault: Vault) -> list[str]:
    held, told = vault.settings, vault.try_back_up()
    try:
        keys.write_recovery(vault.path, vault.passphrase, held.study_public_key)
    except AxleError as error:
        told.append(
            tr(
                "The recovery file gives the old passphrase until the vault is next unlocked. {error}",
                error=error,
            )
        )
    if held.second_drive and not drives.find(held):
        told.append(
            tr("The second drive's backups open with the old passphrase until it is back and you back up.")
        )
    left = [*places.damaged(vault.path), *backups.unread(vault), *held.earlier_drives]
    logbook.note("changed the passphrase", warnings=len(told) + len(left))
    return told + [
        tr("{each} may still open with the old passphrase. Delete it if you can.", each=each) for each in left
    ]


def take_notices(vault: Vault) -> list[str]:
    """What opening or making the vault found that a person should be told. Each is given once."""
    notices, vault.notices = vault.notices, []
    return list(dict.fromkeys(notices))


def close(vault: Vault) -> None:
    """Back up first if anything has changed, so that codes and verdicts outlast an old copy put back."""
    try:
        if not vault.database.closed and vault.changed_since_backup:
            vault.try_back_up()
    finally:
        vault.close()


def copy_recovery_file(path: Path, target: Path) -> None:
    """Copy a vault's recovery file, for sending to the researcher."""
    content = files.read_bytes(places.recovery(path), files.MB)
    if files.stamp(target) != files.stamp(places.recovery(path)):
        files.write_bytes(target, content)


def recover(recovery_file: Path, key: Path | Vault) -> str:
    """The passphrase in a recovery file, opened with the study key in a file or in a vault."""
    study_key = keys.read_key(key) if isinstance(key, Path) else key.settings.study_key
    if not study_key:
        raise BadInput(tr("This vault doesn't have the study key. Choose the key's file."))
    return keys.recover(recovery_file, study_key)


def study_in_kit(path: Path) -> Study:
    return kits.load(path).version.study


def with_model(study: Study, name: str, sha256: str = "") -> Study:
    return study.with_model_settings(name=name, sha256=sha256)


def pinned(study: Study) -> Study:
    """The study with its model's hash and the app's translations filled in.

    A model's name that this computer knows decides the hash.
    """
    study = with_apps_words(study)
    model = study.design.model
    if model.name.casefold() == NO_MODEL:
        return with_model(study, NO_MODEL)
    try:
        return with_model(study, model.name, catalogue.identity(model.name))
    except catalogue.ModelMissing:
        if not model.sha256:
            raise
        return study


def site_name(typed: str) -> str:
    site = " ".join(typed.split())
    if not 0 < len(site) <= LONGEST_SITE_NAME:
        raise BadInput(
            tr(
                "Give the site a name, of at most {longest_site_name} characters.",
                longest_site_name=LONGEST_SITE_NAME,
            )
        )
    return site


def free_path(name: str) -> Path:
    """Where the app puts a new vault: in this user's own folder, under a name that has never been used."""
    folder = assets.home() / "vaults"
    files.make_folder(folder)
    paths = (folder / f"{file_stem(name)}{f'-{n}' * (n > 1)}{places.SUFFIX}" for n in count(1))
    return next(path for path in paths if not path.exists() and not places.backup_folder(path).exists())


def create_lead(
    path: Path,
    study: Study,
    key_out: Path,
    passphrase: str,
    *,
    site: str = "Lead",
    folder: Path | None = None,
    seal: bool = False,
) -> Vault:
    """The key is written first: a vault without it could never be recovered."""
    Vault.require_free(path)
    if key_out.exists() or key_out.resolve() == path.resolve():
        raise BadInput(
            tr(
                "{key_out} is taken, and a study key is never written over a file. Choose another name.",
                key_out=key_out,
            )
        )
    version, key = StudyVersion.of(pinned(study)), keys.new_identity()
    first = Settings(
        role=Role.LEAD,
        site=site_name(site),
        study_public_key=keys.public_key(key),
        study_key=key,
        study_folder=str(folder.resolve()) if folder else None,
        seal=seal,
    )
    keys.write_key(key_out, key)
    try:
        return _create(path, passphrase, version, first)
    except BaseException:
        if not path.exists():
            key_out.unlink()
        raise


def create_from_kit(
    path: Path,
    kit_path: Path,
    site: str,
    passphrase: str,
    key_path: Path | None = None,
    *,
    seal: bool = False,
) -> Vault:
    """A laptop's vault or, with the study key, another analyst's."""
    kit = kits.load(kit_path)
    key = keys.read_key(key_path) if key_path else None
    if key and keys.public_key(key) != kit.study_public_key:
        raise BadInput(
            tr("That key belongs to another study than {name}. Choose this study's key.", name=kit_path.name)
        )
    first = Settings(
        role=Role.ANALYST if key else Role.LAPTOP,
        site=site_name(site),
        study_public_key=kit.study_public_key,
        study_key=key,
        lead_signer=kit.signer,
        seal=seal or kit.seal,
        amendment=kit.amendment,
    )
    return _create(path, passphrase, kit.version, first)


def _create(path: Path, passphrase: str, version: StudyVersion, first: Settings) -> Vault:
    vault = Vault.create(path, passphrase, version, first)
    try:
        vault.notices += vault.try_back_up()
    except BaseException:
        vault.close()  # Or its lock would outlive the error, and the next try would be told that it is open.
        raise
    return vault


def amend(vault: Vault, study: Study) -> list[str]:
    """Make `study` the version that new sessions, kits and updates use. Returns warnings."""
    vault.require_lead("amend the study")
    version, held = StudyVersion.of(pinned(study)), vault.settings
    if version.hash == held.version:
        return []
    with vault.transaction():
        vault.versions.add(version)
        vault.change(version=version.hash, amendment=max(held.amendment, held.amendment_floor) + 1)
    return vault.try_back_up()


def wipe(vault: Vault) -> list[str]:
    """Close the vault, and delete it with its backups. Returns a warning for each thing that is left."""
    path, held = vault.path, vault.settings
    drive, covered = drives.find(held), vault.post.covered()
    vault.close()
    away = [*held.earlier_drives, *([held.second_drive] if held.second_drive and not drive else [])]
    warnings = [
        tr(
            "The backups on {each} weren't reached. Plug that drive in, and delete {held}.",
            each=each,
            held=drives.folder_name(held),
        )
        for each in away
    ]
    if drive:
        warnings += _wipe_drive(drive, set(covered))
    files.remove_leftovers(path.parent, path.name)
    aside = [each for each in places.listing(path.parent) if each.name.startswith(f"{path.name}.damaged-")]
    beside = [places.journal(path), places.recovery(path), places.withdrawn(path), places.lock(path)]
    for each in (places.backup_folder(path), places.recordings(path), *aside, path, *beside):
        files.remove(each)
    logbook.note("wiped a vault", warnings=len(warnings))
    return warnings


def _wipe_drive(folder: Path, covered: set[str]) -> list[str]:
    """A backup that the vault doesn't cover may be all that is left of a clone's work, so it stays."""
    try:
        for backup in places.backups_in(folder):
            if files.stamp(backup) in covered:
                backups.delete(backup)
        if places.backups_in(folder):
            return [
                tr(
                    "Backups in {folder} that this vault didn't make, or couldn't read, are still there.",
                    folder=folder,
                )
            ]
        files.remove(folder)
    except AxleError as error:
        return [tr("The backups in {folder} weren't all deleted. {error}", folder=folder, error=error)]
    return []
