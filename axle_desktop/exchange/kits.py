"""Kits: a study version and the study's public key, with no participant data."""

from dataclasses import dataclass
from pathlib import Path

from pydantic import Field

from axle_desktop.errors import BadInput
from axle_desktop.exchange.container import FORMAT, Container, Count, Kind, Manifest, pack
from axle_desktop.language import tr
from axle_desktop.study.versions import StudyVersion
from axle_desktop.vault import keys
from axle_desktop.vault.contents import Contents, Origin, Position
from axle_desktop.vault.settings import Settings
from axle_desktop.vault.store import Store


class KitManifest(Manifest):
    version: str
    amendment: Count
    seal: bool = Field(default=False, exclude_if=lambda seal: not seal)
    """Left out while it is off, so that release 1 can read the file."""


@dataclass(frozen=True)
class Kit:
    study_public_key: str
    version: StudyVersion
    amendment: int
    signer: str
    seal: bool


def format_needed(store: Store) -> int:
    """The oldest format in which a kit or an update can say all that it must."""
    return FORMAT if store.settings.seal else store.versions.current.format


def make(store: Store) -> bytes:
    held = store.settings
    manifest = KitManifest(
        format=format_needed(store),
        kind=Kind.KIT,
        study_public_key=held.study_public_key,
        version=held.version,
        amendment=held.amendment,
        seal=held.seal,
    )
    return pack(manifest, [store.versions.current], {}, held.identity, store.study.media.values())


def load(path: Path) -> Kit:
    """A kit's file, from which to make a vault."""
    try:
        container = Container(path)
    except keys.NotForThisKey:
        raise BadInput(
            tr(
                "{name} isn't a kit. Choose the researcher's {suffix} file.",
                name=path.name,
                suffix=Kind.KIT.suffix,
            )
        ) from None
    manifest = container.manifest(KitManifest)
    version = container.version(manifest.version)
    if not all(map(version.study.source, version.study.media.values())):
        raise BadInput(
            tr("{name} lacks some of the study's pictures or sounds. Ask for a new one.", name=path.name)
        )
    return Kit(manifest.study_public_key, version, manifest.amendment, container.signer, manifest.seal)


def read(container: Container, held: Settings) -> Contents:
    manifest = container.manifest(KitManifest)
    return Contents(
        container.path,
        Origin.KIT,
        source=tr("A kit."),
        signer=container.signer,
        seal=manifest.seal,
        versions=[container.version(manifest.version)],
        position=Position(amendment=manifest.amendment, version=manifest.version),
    )
