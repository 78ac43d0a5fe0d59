"""Reading a REFI-QDA codebook (`.qdc`) or project (`.qdpx`) into plain data. Nothing is unpacked to disk."""

import io
import zipfile
import zlib
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path
from xml.etree.ElementTree import Element, ParseError

from defusedxml import DefusedXmlException, ElementTree

from axle_desktop import files
from axle_desktop.coding.reading.themes import MOST_DEPTH
from axle_desktop.errors import BadInput

MOST_MB = 200
"""Of the file, and of all that is unpacked from it."""
MOST_CODES = 5_000


@dataclass(frozen=True)
class Code:
    guid: str
    name: str
    description: str
    parent: str
    """Its guid. A parent comes before its children."""


@dataclass(frozen=True)
class Selection:
    """One coding or memo. Programs count its offsets in different ways."""

    start: int
    end: int
    name: str
    """Some programs put the selected words here."""
    user: str
    code: str
    memo: str


@dataclass(frozen=True)
class Source:
    name: str
    text: str | None
    """`None` if the project doesn't hold it, or it isn't plain text."""
    selections: tuple[Selection, ...]


@dataclass(frozen=True)
class Project:
    codes: tuple[Code, ...]
    sources: tuple[Source, ...] = ()
    loose_notes: int = 0
    """How many notes belong to no selection."""


class _Archive:
    def __init__(self, content: bytes, name: str) -> None:
        self._zip, self._name, self._left = zipfile.ZipFile(io.BytesIO(content)), name, MOST_MB * files.MB
        self.members = {
            each.filename.replace("\\", "/").rpartition("/")[2].casefold(): each
            for each in self._zip.infolist()
        }

    def read(self, name: str) -> bytes:
        self._left -= (member := self.members[name]).file_size
        if self._left < 0:
            raise BadInput(f"{self._name} unpacks to more than {MOST_MB} MB. Export fewer sources.")
        return self._zip.read(member)

    def text(self, element: Element) -> str | None:
        name = element.get("plainTextPath", "").rpartition("/")[2].casefold()
        if name and name in self.members:
            return self.read(name).decode("utf-8-sig", "replace")
        return element.findtext("{*}PlainTextContent")


def read(path: Path) -> Project:
    content = files.read_bytes(path, MOST_MB * files.MB)
    try:
        if not content.startswith(b"PK"):
            return Project(_codebook(ElementTree.fromstring(content), path.name))
        archive = _Archive(content, path.name)
        document = next(
            each for each in archive.members if each.endswith(".qde") and not each.startswith(".")
        )
        return _project(ElementTree.fromstring(archive.read(document)), archive, path.name)
    except (
        ParseError,
        DefusedXmlException,
        zipfile.BadZipFile,
        zlib.error,
        StopIteration,
        ValueError,
        LookupError,
        RuntimeError,
        EOFError,
    ):
        # The cause may quote the file, which holds participants' words.
        raise _not_refi(path.name) from None


def _not_refi(name: str) -> BadInput:
    return BadInput(f"{name} isn’t a whole REFI-QDA codebook (.qdc) or project (.qdpx). Export it again.")


def _codebook(root: Element, name: str) -> tuple[Code, ...]:
    if root.tag.rpartition("}")[2] != "CodeBook":
        raise _not_refi(name)
    found = list[Code]()
    level = [(each, "") for each in root.findall("{*}Codes/{*}Code")]
    for _ in range(MOST_DEPTH):
        below = []
        for each, parent in level:
            guid = each.get("guid", "").upper() or f"#{len(found)}"
            found.append(Code(guid, each.get("name", ""), each.findtext("{*}Description") or "", parent))
            below += [(child, guid) for child in each.findall("{*}Code")]
        level = below
    if level or len(found) > MOST_CODES:
        raise BadInput(
            f"{name} has more than {MOST_CODES} codes, or goes more than {MOST_DEPTH} deep. "
            "Export a part of it."
        )
    return tuple(found)


def _project(root: Element, archive: _Archive, name: str) -> Project:
    if root.tag.rpartition("}")[2] != "Project":
        raise _not_refi(name)
    users = {_guid(each): each.get("name", "") for each in root.findall("{*}Users/{*}User")}
    notes = {_guid(each): archive.text(each) or "" for each in root.findall("{*}Notes/{*}Note")}
    linked = {
        _guid(each, "targetGUID") for each in root.findall("{*}Sources/*/{*}PlainTextSelection/{*}NoteRef")
    }
    sources = []
    for source in root.findall("{*}Sources/*"):
        own = tuple(
            each
            for held in source.findall("{*}PlainTextSelection")
            for each in _selections(held, users, notes)
        )
        plain = source.tag.endswith("TextSource")
        if own or (not plain and source.find(".//{*}Coding") is not None):
            sources.append(Source(source.get("name", ""), archive.text(source) if plain else None, own))
    book = root.find("{*}CodeBook")
    return Project(() if book is None else _codebook(book, name), tuple(sources), len(notes.keys() - linked))


def _guid(element: Element | None, attribute: str = "guid") -> str:
    return "" if element is None else element.get(attribute, "").upper()


def _selections(element: Element, users: dict[str, str], notes: dict[str, str]) -> Iterator[Selection]:
    noted = (notes.get(_guid(each, "targetGUID"), "") for each in element.findall("{*}NoteRef"))
    memo = "\n".join(
        dict.fromkeys(filter(None, map(str.strip, [element.findtext("{*}Description") or "", *noted])))
    )
    start, end = (int(element.attrib[each]) for each in ("startPosition", "endPosition"))
    for coding in element.findall("{*}Coding") or [element] * bool(memo):
        user = users.get(_guid(coding, "creatingUser") or _guid(element, "creatingUser"), "")
        yield Selection(
            start, end, element.get("name", ""), user, _guid(coding.find("{*}CodeRef"), "targetGUID"), memo
        )
