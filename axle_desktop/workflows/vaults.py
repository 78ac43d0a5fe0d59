"""Making vaults, amending their study, and wiping them."""

import shutil
from itertools import count
from pathlib import Path

from axle_desktop import assets, files
from axle_desktop.errors import BadInput
from axle_desktop.exchange import kits
from axle_desktop.llm import catalogue
from axle_desktop.study.design import NO_MODEL
from axle_desktop.study.schema import Study
from axle_desktop.study.versions import StudyVersion
from axle_desktop.vault import backups, keys, places
from axle_desktop.vault.settings import Role, Settings
from axle_desktop.vault.vault import Vault
from axle_desktop.workflows.exchange import file_stem

LONGEST_SITE_NAME = 80


def with_model(study: Study, name: str, sha256: str = "") -> Study:
    model = study.design.model.model_copy(update={"name": name, "sha256": sha256})
    return study.model_copy(update={"design": study.design.model_copy(update={"model": model})})


def pinned(study: Study) -> Study:
    """The study with its model's hash filled in. A name that this computer knows decides the hash."""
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
        raise BadInput(f"Give the site a name, of at most {LONGEST_SITE_NAME} characters.")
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
) -> Vault:
    """The key is written first: a vault without it could never be recovered."""
    Vault.require_free(path)
    if key_out.exists() or key_out.resolve() == path.resolve():
        raise BadInput(
            f"{key_out} is taken, and a study key is never written over a file. Choose another name."
        )
    version, key = StudyVersion.of(pinned(study)), keys.new_identity()
    about = Settings(
        role=Role.LEAD,
        site=site_name(site),
        study_public_key=keys.public_key(key),
        study_key=key,
        study_folder=str(folder.resolve()) if folder else None,
    )
    keys.write_key(key_out, key)
    try:
        return _create(path, passphrase, version, about)
    except BaseException:
        if not path.exists():
            key_out.unlink()
        raise


def create_from_kit(
    path: Path, kit_path: Path, site: str, passphrase: str, key_path: Path | None = None
) -> Vault:
    """A laptop's vault or, with the study key, another analyst's."""
    kit = kits.read(kit_path)
    key = keys.read_key(key_path) if key_path else None
    if key and keys.public_key(key) != kit.study_public_key:
        raise BadInput(f"That key belongs to another study than {kit_path.name}. Choose this study's key.")
    about = Settings(
        role=Role.ANALYST if key else Role.LAPTOP,
        site=site_name(site),
        study_public_key=kit.study_public_key,
        study_key=key,
        amendment=kit.amendment,
    )
    return _create(path, passphrase, kit.version, about)


def _create(path: Path, passphrase: str, version: StudyVersion, about: Settings) -> Vault:
    vault = Vault.create(path, passphrase, version, about)
    vault.try_back_up()
    return vault


def amend(vault: Vault, study: Study) -> StudyVersion:
    """Make `study` the version that new sessions, kits and updates use."""
    vault.require_lead("amend the study")
    version, held = StudyVersion.of(pinned(study)), vault.settings
    if version.hash != held.version:
        vault.versions.adopt(version, held.amendment + 1)
        vault.try_back_up()
    return version


def wipe(vault: Vault) -> list[str]:
    """Close the vault, and delete it with its backups. Returns a warning if the second drive is away."""
    path, second = vault.path, backups.second_folder(vault.settings)
    warnings = []
    if second and not second.is_dir():
        warnings.append(
            f"The backups in {second} weren't reached. Plug that drive in, and delete that folder."
        )
    vault.close()
    with files.writing(path):
        for folder in (second, places.backup_folder(path)):
            if folder and folder.is_dir():
                shutil.rmtree(folder)
        leftovers = [each for each in path.parent.iterdir() if each.name.startswith(f".{path.name}.")]
        beside = [places.recovery(path), places.withdrawn(path), places.lock(path)]
        for file in (*places.damaged(path), *leftovers, path, *beside):
            file.unlink(missing_ok=True)
    return warnings
