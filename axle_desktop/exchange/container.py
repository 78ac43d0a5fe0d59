"""The zip inside every kit, bundle and update. It is read in memory, and never unpacked to disk."""

import hashlib
import io
import json
import zipfile
import zlib
from collections.abc import Callable, Collection, Iterable, Iterator, Mapping
from contextlib import contextmanager
from enum import StrEnum
from pathlib import Path, PureWindowsPath
from typing import Annotated, TypeVar

from pydantic import AfterValidator, BaseModel, Field

from axle_desktop import __version__, files
from axle_desktop.errors import BadInput, NewerFormat
from axle_desktop.language import tr
from axle_desktop.records.events import Record
from axle_desktop.records.log import canonical
from axle_desktop.signatures import AGE_HEADER, ZIP_HEADER
from axle_desktop.study.media.source import Source
from axle_desktop.study.versions import StudyVersion
from axle_desktop.vault import keys, signing

FORMAT = 2
LARGEST_FILE = 256 * files.MB
LARGEST_CONTENT = 1024 * files.MB
LARGEST_RECORD = 32 * files.MB
MOST_MEMBERS = 50_000
MOST_RECORDS = 2_000_000
SIGNATURE = "signature.json"

M = TypeVar("M", bound=BaseModel)
T = TypeVar("T")


class Kind(StrEnum):
    KIT = "kit"
    BUNDLE = "bundle"
    UPDATE = "update"

    @property
    def suffix(self) -> str:
        return f".axle{self}"


def _public_key(key: str) -> str:
    if not keys.is_public_key(key):
        raise ValueError("not an age public key")
    return key


PublicKey = Annotated[str, AfterValidator(_public_key)]
Count = Annotated[int, Field(ge=0, le=1_000_000_000)]


class Manifest(Record):
    format: Annotated[int, Field(ge=1)]
    kind: Kind
    app_version: str = __version__
    study_public_key: PublicKey
    counts: dict[str, Annotated[int, Field(ge=0, le=MOST_RECORDS)]] = Field(default_factory=dict)
    """The number of lines in each `.jsonl` member, by its name without that ending."""


def _entry(name: str) -> zipfile.ZipInfo:
    """With a fixed date: a zip can't hold one before 1980, which is what a flat battery leaves."""
    entry = zipfile.ZipInfo(name)
    entry.compress_type, entry.external_attr = zipfile.ZIP_DEFLATED, 0o600 << 16
    return entry


class _Signature(Record):
    signer: str
    signature: str


def _statement(packed: zipfile.ZipFile) -> bytes:
    """What is signed: the name and SHA-256 of every member but the signature, whatever it is."""
    hashes = {}
    for name in set(packed.namelist()) - {SIGNATURE}:
        with packed.open(name) as member:
            hashes[name] = hashlib.file_digest(member, "sha256").hexdigest()  # type: ignore[call-overload]
    return f"axle signature 1\n{canonical(hashes)}".encode()


def sign(packed: zipfile.ZipFile, identity: str) -> None:
    """Add the last member, which covers all the others."""
    signed = _Signature(signer=signing.signer(identity), signature=signing.sign(identity, _statement(packed)))
    packed.writestr(_entry(SIGNATURE), signed.model_dump_json(indent=1))


def pack(
    manifest: Manifest,
    versions: Iterable[StudyVersion],
    lists: Mapping[str, Iterable[object]],
    identity: str,
    media: Collection[str] = (),
) -> bytes:
    """The zip, signed by the vault whose age key is `identity`. `media` are the hashes of those to carry."""
    counts = dict.fromkeys(lists, 0)
    content = io.BytesIO()
    with zipfile.ZipFile(content, "w") as packed:
        for version in versions:
            packed.writestr(_entry(f"versions/{version.hash}.json"), version.document)
            for wanted in sorted(set(version.study.media.values()).intersection(media)):
                if (medium := version.study.source(wanted)) is None:
                    raise BadInput(
                        tr(
                            "One of the study's pictures or sounds is missing from this vault. Restore "
                            "from backups, "
                            "or choose it again in the editor."
                        )
                    )
                packed.writestr(_entry(f"media/{wanted}"), medium, zipfile.ZIP_STORED)
        for name, records in lists.items():
            with packed.open(_entry(f"{name}.jsonl"), "w") as member:
                for record in records:
                    member.write(f"{canonical(record)}\n".encode())
                    counts[name] += 1
        listed = manifest.model_copy(update={"counts": counts})
        packed.writestr(_entry("manifest.json"), listed.model_dump_json(indent=1))
        sign(packed, identity)
    return content.getvalue()


class Container:
    """An opened kit, bundle or update. Which of them it is goes by its content, whatever its name."""

    def __init__(self, path: Path, identities: Iterable[str] = ()) -> None:
        self.path, self.name = path, path.name
        self.rejected: list[tuple[str, str]] = []
        """The records read so far that were malformed: what each is, and why it is left out."""
        data = files.read_bytes(path, LARGEST_FILE)
        sealed = data.startswith(AGE_HEADER)
        if sealed:
            data = keys.unseal(data, identities, self.name)
        elif not data or AGE_HEADER.startswith(data):
            raise self._broken()
        if not data.startswith(ZIP_HEADER):
            raise BadInput(
                tr("{name} isn't a kit, bundle or update. Check that it's the right file.", name=self.name)
            )
        with self._reading():
            self._zip = zipfile.ZipFile(io.BytesIO(data))
            self._check_members()
            self._manifest = json.loads(self._member("manifest.json"))
            if self._manifest["format"] > FORMAT:
                raise NewerFormat(self.name, self._manifest["format"], FORMAT)
            self.kind = Kind(self._manifest["kind"])
            self.study_public_key = str(self._manifest["study_public_key"])
            self.signer = self._signer()
            """The key whose signature covers the whole file. Empty if it is unsigned."""
        if not sealed and self.kind is not Kind.KIT:
            raise BadInput(tr("{name} has been decrypted. Use the file as axle wrote it.", name=self.name))

    def _signer(self) -> str:
        if SIGNATURE not in self._zip.namelist():
            return ""
        signed = _Signature.model_validate_json(self._member(SIGNATURE))
        if not signing.verifies(signed.signer, signed.signature, _statement(self._zip)):
            raise BadInput(
                tr("{name} was altered after it was signed. Don't use it: ask for a new one.", name=self.name)
            )
        return signed.signer

    def _broken(self) -> BadInput:
        return BadInput(
            tr("{name} is cut short or altered. Copy it again, or ask for a new one.", name=self.name)
        )

    @contextmanager
    def _reading(self) -> Iterator[None]:
        try:
            yield
        except (
            zipfile.BadZipFile,
            zlib.error,
            EOFError,
            OSError,
            RuntimeError,
            OverflowError,
            KeyError,
            TypeError,
            ValueError,
        ):
            raise self._broken() from None

    def _check_members(self) -> None:
        members = self._zip.infolist()
        if len({member.filename for member in members}) < len(members):  # Tools differ on which they read.
            raise self._broken()
        for member in members:
            name = PureWindowsPath(member.filename)
            if name.anchor or ".." in name.parts:
                raise BadInput(
                    tr(
                        "{name} names a path outside itself, which axle never does. Don't use it.",
                        name=self.name,
                    )
                )
            if member.compress_type not in (zipfile.ZIP_STORED, zipfile.ZIP_DEFLATED):
                raise self._broken()
        if len(members) > MOST_MEMBERS or sum(member.file_size for member in members) > LARGEST_CONTENT:
            raise self._too_large(
                tr("{size} MB or {count} files", size=LARGEST_CONTENT // files.MB, count=f"{MOST_MEMBERS:,}")
            )

    def _too_large(self, limit: str) -> BadInput:
        return BadInput(
            tr(
                "{name} expands past the limit of {limit}. Check where it came from.",
                name=self.name,
                limit=limit,
            )
        )

    def _bounded(self, data: bytes) -> bytes:
        if len(data) > LARGEST_RECORD:
            raise self._too_large(tr("{size} MB for one record", size=LARGEST_RECORD // files.MB))
        return data

    def _member(self, name: str) -> bytes:
        with self._zip.open(name) as member:
            return self._bounded(member.read(LARGEST_RECORD + 1))

    def manifest(self, model: type[M]) -> M:
        with self._reading():
            return model.model_validate(self._manifest)

    def version(self, version_hash: str) -> StudyVersion:
        with self._reading():
            version = StudyVersion.parse(self._member(f"versions/{version_hash}.json").decode())
        if version.hash != version_hash:
            raise self._broken()
        return version.with_source(Source(self._medium))

    def _medium(self, wanted: str) -> bytes | None:
        with self._reading():
            try:
                return self._member(f"media/{wanted}")
            except KeyError:
                return None

    def versions(self) -> list[StudyVersion]:
        return [
            self.version(Path(name).stem) for name in self._zip.namelist() if name.startswith("versions/")
        ]

    def records(self, name: str, model: type[M], noun: str) -> list[M]:
        return self.read(name, model, noun, lambda record: record)

    def read(self, name: str, model: type[M], noun: str, convert: Callable[[M], T]) -> list[T]:
        """The sound lines of a list, converted. Raises if the manifest's count is off."""
        sound = []
        with self._reading():
            expected, found = self._manifest["counts"][name], 0
            with self._zip.open(f"{name}.jsonl") as member:
                while (line := self._bounded(member.readline(LARGEST_RECORD + 1))) and found <= expected:
                    found += 1
                    try:
                        sound.append(convert(model.model_validate_json(line)))
                    except (ValueError, RecursionError):
                        self.rejected.append((f"{noun} {found}", tr("it is malformed")))
        if found != expected:
            raise BadInput(
                tr(
                    "{name} doesn't hold the {expected} {other_name} that it lists. Ask for a new one.",
                    name=self.name,
                    expected=expected,
                    other_name=name,
                )
            )
        return sound
