"""Reading any file that can be merged into its `Contents`."""

from pathlib import Path

from axle_desktop import files
from axle_desktop.errors import BadInput, DriveError
from axle_desktop.exchange import bundles, kits, trust, updates
from axle_desktop.exchange.container import Container, Kind
from axle_desktop.language import tr
from axle_desktop.progress import Progress
from axle_desktop.published import importing, reader
from axle_desktop.records.log import digest
from axle_desktop.signatures import Signature, signature
from axle_desktop.study.versions import StudyVersion
from axle_desktop.vault import contents, keys, places
from axle_desktop.vault.contents import Contents, Copy, Origin
from axle_desktop.vault.errors import WrongPassphrase
from axle_desktop.vault.settings import Settings
from axle_desktop.vault.store import Store

_READERS = {Kind.BUNDLE: bundles.read, Kind.KIT: kits.read, Kind.UPDATE: updates.read}


def read(path: Path, into: Store, progress: Progress) -> Contents:
    """Raises BadInput, or another AxleError, with the reason why the whole file can't be used."""
    progress(tr("Reading {name}", name=path.name), 0, 0)
    try:
        kind = signature(path)
        if kind is None and reader.is_published(path):
            return _published(path, progress)
        if path.is_dir():
            next(path.iterdir(), None)
            raise BadInput(
                tr("{path} holds no bundle, update, kit or backup. Choose another folder.", path=path)
            )
    except OSError as error:
        raise files.unreadable(error, path) from error
    if kind is Signature.VAULT or (kind is None and path.suffix.lower() == places.SUFFIX):
        return _vault(path, into)
    if kind is Signature.RECOVERY and path.suffix == ".recovery":
        raise BadInput(
            tr(
                "{name} is a recovery file, which holds no sessions. Choose a bundle or an update.",
                name=path.name,
            )
        )
    container = _container(path, into.settings)
    found = _READERS[container.kind](container, into.settings)
    trust.require_genuine(found, into.settings)
    return found


def _container(path: Path, held: Settings) -> Container:
    try:
        container = Container(path, filter(None, (held.study_key, held.identity)))
    except keys.NotForThisKey:
        if held.study_key:
            raise
        if path.suffix.lower() == Kind.BUNDLE.suffix:
            raise BadInput(
                tr(
                    "{name} is a bundle, which only the study key opens. Give it to the researcher.",
                    name=path.name,
                )
            ) from None
        raise BadInput(
            tr(
                "{name} wasn't made for this laptop. Hand over a bundle, and ask the researcher to "
                "confirm laptop {public_key} and send a new update.",
                name=path.name,
                public_key=keys.fingerprint(held.public_key),
            )
        ) from None
    if container.study_public_key != held.study_public_key:
        raise BadInput(tr("{name} belongs to another study. Check where it came from.", name=path.name))
    return container


def _vault(path: Path, into: Store) -> Contents:
    if path.resolve() == into.path:
        raise BadInput(tr("{name} is the vault itself. Choose a backup or a bundle.", name=path.name))
    try:
        with Store.peek(path, into.database.key) as source:
            return contents.of_copy(source, into)
    except WrongPassphrase:
        raise BadInput(
            tr(
                "{name} isn't a sound backup of this vault. From another vault, merge a bundle.",
                name=path.name,
            )
        ) from None
    except DriveError:
        raise BadInput(
            tr("{path} can't be read. Check the drive, or copy the file to another.", path=path)
        ) from None


def _published(path: Path, progress: Progress) -> Contents:
    dataset = importing.dataset(path, progress)
    return Contents(
        path,
        Origin.OTHER,
        source=tr("Published sessions."),
        versions=[StudyVersion.of(study) for study in dataset.versions.values()],
        sessions=[Copy(each.id, digest(each.lines), each.lines) for each in dataset.sessions()],
    )
