"""A REFI-QDA project: a source and a case for each participant, with the codebook, codings and memos."""

import re
import uuid
from collections import defaultdict
from collections.abc import Iterator
from xml.etree import ElementTree
from xml.etree.ElementTree import Element

from axle_desktop import __version__
from axle_desktop.analysis import exclusions
from axle_desktop.coding.entries import Unit
from axle_desktop.coding.state import Coding
from axle_desktop.coding.units import passage_of
from axle_desktop.progress import Progress, silent
from axle_desktop.records import events as ev
from axle_desktop.records.dataset import Dataset
from axle_desktop.records.passages import Passage, Source, passages, plain, transcript
from axle_desktop.records.session import Session
from axle_desktop.study.kinds.choice import SEPARATOR
from axle_desktop.study.schema import Study

RECONCILED = "Reconciled (both coders)"
_NOT_XML = re.compile("[\x00-\x08\x0b\x0c\x0e-\x1f\ufffe\uffff]")
_NAMESPACE = uuid.UUID("6c1f0b5e-3f0a-4d58-9a53-7f4f1f2f6a10")
_ORDER = ("Users", "CodeBook", "Variables", "Cases", "Sources", "Notes")
Span = tuple[int, int]


def _guid(*names: object) -> str:
    """An id that follows from the names alone, so that programs can merge two exports."""
    return str(uuid.uuid5(_NAMESPACE, ascii(list(map(str, names))))).upper()


def _add(parent: Element, tag: str, text: str = "", **attributes: object) -> Element:
    cleaned = {name: _NOT_XML.sub("\ufffd", str(value)) for name, value in attributes.items()}
    element = ElementTree.SubElement(parent, tag, cleaned)
    element.text = _NOT_XML.sub("\ufffd", text)
    return element


def lay_out(pieces: list[Passage]) -> tuple[str, dict[str, tuple[Span, str]]]:
    """A source's text, and the place and title of each passage in it, in Unicode code points from 0."""
    text, places = "", {}
    for piece in pieces:
        text += f"[{piece.title}]\n" + (f"Post: {plain(piece.item.text)}\n\n" if piece.item else "")
        places[piece.key] = (len(text), len(text) + len(piece.text)), piece.title
        text += f"{piece.text}\n\n"
    if turns := transcript(pieces):
        places[Source.TRANSCRIPT] = (places[turns[0].key][0][0], places[turns[-1].key][0][1]), "Interview"
    return _NOT_XML.sub("\ufffd", text), places


def _variables(session: Session, study: Study, excluded: bool) -> dict[str, str | None]:
    """A case's variables: how the person was allocated, and their answers other than text on forms."""
    start, answers = session.start, session.answers
    closed = {
        question.id: question.cells(answers, "")[question.id]
        for question in study.design.form_questions().values()
        if question.id in answers and not question.typed
    }
    described = (session.last(ev.Described) or ev.Described()).demographics
    return {
        "arm": start.arm,
        "stratum": session.stratum,
        "scenario": start.scenario,
        "site": start.site,
        "status": session.status,
        **{name: _cell(value) for name, value in closed.items()},
        "quotable": "yes" if session.quotable else "no",
        "excluded": "yes" if excluded else "no",
        "session": session.id,
        **{f"demographics: {name}": _cell(value) for name, value in described.items()},
    }


def _cell(value: object) -> str:
    return SEPARATOR.join(map(str, value)) if isinstance(value, tuple) else str(value)


class _Project:
    def __init__(self, coding: Coding) -> None:
        self.coding, self.coders = coding, coding.coders
        self.parts = {name: Element(name) for name in _ORDER}
        self.sources: dict[str, bytes] = {}
        self.variables: set[str] = set()
        self.units: dict[str, list[Unit]] = defaultdict(list)
        for unit in coding.units.values():
            self.units[coding.session_of[unit.id]].append(unit)
        for name in dict.fromkeys(["axle", *self.coders, *[RECONCILED] * bool(coding.frozen)]):
            _add(self.parts["Users"], "User", guid=_guid("user", name), name=name)
        codes = _add(self.parts["CodeBook"], "Codes")
        for dimension in coding.codebook.dimensions:
            folder = _add(
                codes, "Code", guid=_guid("code", dimension.id), name=dimension.label, isCodable="false"
            )
            _add(folder, "Description", dimension.question)
            for code in dimension.codes:
                guid = _guid("code", dimension.id, code.id)
                _add(
                    _add(folder, "Code", guid=guid, name=code.label, isCodable="true"),
                    "Description",
                    code.definition,
                )

    def _source(self, part: str, tag: str, guid: str, name: str, text: str, user: str = "axle") -> Element:
        self.sources[f"sources/{guid}.txt"] = text.encode()
        path, creator = f"internal://{guid}.txt", _guid("user", user)
        return _add(self.parts[part], tag, guid=guid, name=name, plainTextPath=path, creatingUser=creator)

    def add(self, session: Session, study: Study, excluded: bool) -> None:
        pieces = passages(session, study)
        imported = session.last(ev.Imported)
        name = f"{imported.source} {session.id[:8]}" if imported else session.id[:8]
        case = _add(self.parts["Cases"], "Case", guid=_guid("case", session.id), name=name)
        for variable, value in _variables(session, study, excluded).items():
            if value:
                self._value(case, variable, value)
        if not pieces:
            return
        text, places = lay_out(pieces)
        source = self._source("Sources", "TextSource", _guid("source", session.id), name, text)
        _add(case, "SourceRef", targetGUID=source.get("guid"))
        for key, (span, title) in places.items():
            units = [unit for unit in self.units[session.id] if passage_of(unit, study) == key]
            self._select(source, units, span, title)

    def _value(self, case: Element, variable: str, value: str) -> None:
        guid = _guid("variable", variable)
        if variable not in self.variables:
            self.variables.add(variable)
            _add(self.parts["Variables"], "Variable", guid=guid, name=variable, typeOfVariable="Text")
        holder = _add(case, "VariableValue")
        _add(holder, "VariableRef", targetGUID=guid)
        _add(holder, "TextValue", value)

    def _codings(self, unit: Unit) -> Iterator[tuple[str, str, str]]:
        coding = self.coding
        for dimension in coding.codebook.of(unit.kind):
            given = [(coder, coding.codes(coder, unit, dimension)) for coder in self.coders]
            given += [
                (RECONCILED, coding.reconciled(each)) for each in coding.frozen_pairs([(unit, dimension)])
            ]
            yield from ((user, dimension.id, code) for user, codes in given for code in codes)

    def _select(self, source: Element, units: list[Unit], span: Span, title: str) -> None:
        """Add a selection for each coding and memo, since some programs take the coder from the selection."""

        def selection(user: str, *names: str) -> Element:
            place = {"startPosition": span[0], "endPosition": span[1], "creatingUser": _guid("user", user)}
            return _add(
                source, "PlainTextSelection", "", guid=_guid("selection", user, *names), name=title, **place
            )

        for unit in units:
            for user, dimension, code in self._codings(unit):
                guid, creator = _guid("coding", user, unit.id, dimension, code), _guid("user", user)
                coding = _add(
                    selection(user, unit.id, dimension, code), "Coding", guid=guid, creatingUser=creator
                )
                _add(coding, "CodeRef", targetGUID=_guid("code", dimension, code))
            for coder in self.coders:
                if memo := self.coding.memo(coder, unit):
                    guid = _guid("memo", coder, unit.id)
                    self._source(
                        "Notes", "Note", guid, f"{coder} on {source.get('name')}, {title}", memo, coder
                    )
                    _add(selection(coder, unit.id), "NoteRef", targetGUID=guid)

    def document(self, name: str) -> bytes:
        about = {"name": name, "origin": f"axle {__version__}", "creatingUserGUID": _guid("user", "axle")}
        root = _add(Element(""), "Project", "", xmlns="urn:QDA-XML:project:1.0", **about)
        root.extend(part for part in self.parts.values() if len(part))  # The schema allows no empty one.
        ElementTree.indent(root)
        return bytes(ElementTree.tostring(root, "utf-8", xml_declaration=True))


def project_files(dataset: Dataset, progress: Progress = silent) -> dict[str, bytes]:
    """The files inside a `.qdpx`, by name."""
    project = _Project(Coding(dataset.ledgers, dataset.study, dataset.practice))
    excluded = exclusions.left_out(dataset.ledgers)
    for done, session in enumerate(dataset.sessions()):
        progress("Writing sources", done, 0)
        project.add(session, dataset.versions[session.start.study_version], session.id in excluded)
    return {"project.qde": project.document(dataset.study.design.name), **project.sources}
