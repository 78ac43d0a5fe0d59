"""Kits: a study version and the study's public key, with no participant data."""

from dataclasses import dataclass
from pathlib import Path

from axle_desktop import files
from axle_desktop.errors import BadInput
from axle_desktop.exchange.archive import Archive, Count, Kind, Manifest, pack
from axle_desktop.exchange.results import FileResult
from axle_desktop.study.versions import StudyVersion, short
from axle_desktop.vault import keys
from axle_desktop.vault.settings import Role
from axle_desktop.vault.vault import Vault


class KitManifest(Manifest):
    version: str
    amendment: Count


@dataclass(frozen=True)
class Kit:
    study_public_key: str
    version: StudyVersion
    amendment: int


def write(vault: Vault, path: Path) -> None:
    vault.require_lead("write a kit")
    held = vault.settings
    manifest = KitManifest(
        kind=Kind.KIT, study_public_key=held.study_public_key, version=held.version, amendment=held.amendment
    )
    files.write_bytes(path, pack(manifest, [vault.versions.current], {}))


def read(path: Path) -> Kit:
    try:
        archive = Archive(path)
    except keys.NotForThisKey:
        raise BadInput(f"{path.name} isn't a kit. Choose the researcher's {Kind.KIT.suffix} file.") from None
    manifest = archive.manifest(KitManifest)
    return Kit(manifest.study_public_key, archive.version(manifest.version), manifest.amendment)


def adopt_version(vault: Vault, archive: Archive, manifest: KitManifest, result: FileResult) -> None:
    """The lead vault alone amends the study, so no file changes its version."""
    version = archive.version(manifest.version)
    if vault.settings.role is not Role.LEAD and vault.versions.adopt(version, manifest.amendment):
        result.notes.append(f"New sessions now use study version {short(version.hash)}.")


def take_in(vault: Vault, archive: Archive, result: FileResult) -> None:
    result.source = "A kit."
    adopt_version(vault, archive, archive.manifest(KitManifest), result)
    result.notes = result.notes or ["Its study version isn't newer than this vault's."]
