"""A REFI-QDA project: a source and a case for each participant, with the codebook, codings and memos."""

import re
import uuid
from collections import defaultdict
from collections.abc import Iterator
from itertools import chain, count
from xml.etree import ElementTree
from xml.etree.ElementTree import Element

from axle_desktop import __version__
from axle_desktop.analysis import exclusions
from axle_desktop.coding.entries import Unit
from axle_desktop.coding.reading.excerpts import Excerpt, Excerpts
from axle_desktop.coding.reading.themes import Themes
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
_NO_TIME = "1980-01-01T00:00:00Z"
"""Some programs require a time, and the vault keeps none for a code or a memo."""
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


def source_name(session: Session) -> str:
    imported = session.last(ev.Imported)
    return f"{imported.source} {session.id[:8]}" if imported else session.id[:8]


def code_names(coding: Coding, themes: Themes) -> dict[tuple[str, ...], str]:
    """A name for each dimension, code and theme that no other has, since QualCoder tells them apart by it."""
    labels: dict[tuple[str, ...], tuple[str, str]] = {}
    for dimension in coding.codebook.dimensions:
        labels["code", dimension.id] = dimension.label, dimension.id
        labels |= {("code", dimension.id, each.id): (each.label, dimension.label) for each in dimension.codes}
    labels |= {("theme", each.id): (each.label, "open") for each, _ in themes.under()}
    names, taken = {}, set()
    for key, (label, within) in labels.items():
        choices = chain([label, f"{label} ({within})"], (f"{label} ({number})" for number in count(2)))
        names[key] = next(each for each in choices if each.casefold() not in taken)
        taken.add(names[key].casefold())
    return names


def unit_codings(coding: Coding, unit: Unit, coders: list[str]) -> Iterator[tuple[str, str, str]]:
    """The user, dimension and code of each coding of a unit."""
    for dimension in coding.codebook.of(unit.kind):
        given = [(coder, coding.codes(coder, unit, dimension)) for coder in coders]
        given += [(RECONCILED, coding.reconciled(each)) for each in coding.frozen_pairs([(unit, dimension)])]
        yield from ((user, dimension.id, code) for user, codes in given for code in codes)


class _Project:
    def __init__(self, coding: Coding, themes: Themes, excerpts: Excerpts) -> None:
        self.coding, self.coders, self.themes, self.excerpts = coding, coding.coders, themes, excerpts
        self.parts = {name: Element(name) for name in _ORDER}
        self.sources: dict[str, bytes] = {}
        self.variables: set[str] = set()
        self.units: dict[str, list[Unit]] = defaultdict(list)
        for unit in coding.units.values():
            self.units[coding.session_of[unit.id]].append(unit)
        readers = sorted({each.coder for own in excerpts.by_passage.values() for each in own.values()})
        for name in dict.fromkeys(["axle", *self.coders, *readers, *[RECONCILED] * bool(coding.frozen)]):
            _add(self.parts["Users"], "User", guid=_guid("user", name), name=name)
        self._add_codes(_add(self.parts["CodeBook"], "Codes"))

    def _add_codes(self, top: Element) -> None:
        names = code_names(self.coding, self.themes)

        def add(parent: Element, key: tuple[str, ...], description: str, codable: str = "true") -> Element:
            _add(
                made := _add(parent, "Code", guid=_guid(*key), name=names[key], isCodable=codable),
                "Description",
                description,
            )
            return made

        for dimension in self.coding.codebook.dimensions:
            folder = add(top, ("code", dimension.id), dimension.question, "false")
            for code in dimension.codes:
                add(folder, ("code", dimension.id, code.id), code.definition)
        path = [top]
        for theme, depth in self.themes.under():
            memos = [f"{each.coder}: {each.text}" for each in self.themes.memos_on(theme.id)]
            description = "\n\n".join(filter(None, [theme.definition, *memos]))
            path[depth + 1 :] = [add(path[depth], ("theme", theme.id), description)]

    def _source(self, part: str, tag: str, guid: str, name: str, text: str, user: str = "axle") -> Element:
        self.sources[f"sources/{guid}.txt"] = text.encode()
        path, creator = f"internal://{guid}.txt", _guid("user", user)
        return _add(
            self.parts[part],
            tag,
            guid=guid,
            name=name,
            plainTextPath=path,
            creatingUser=creator,
            creationDateTime=_NO_TIME,
        )

    def add(self, session: Session, study: Study, excluded: bool) -> None:
        pieces = passages(session, study)
        name = source_name(session)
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
            for unit in self.units[session.id]:
                if passage_of(unit, study) == key:
                    self._add_unit(source, unit, span, title)
        for piece in pieces:
            for excerpt in self.excerpts.on(session.id, piece):
                self._add_excerpt(source, excerpt, places[piece.key][0][0], piece.title)

    def _value(self, case: Element, variable: str, value: str) -> None:
        guid = _guid("variable", variable)
        if variable not in self.variables:
            self.variables.add(variable)
            _add(self.parts["Variables"], "Variable", guid=guid, name=variable, typeOfVariable="Text")
        holder = _add(case, "VariableValue")
        _add(holder, "VariableRef", targetGUID=guid)
        _add(holder, "TextValue", value)

    def _selection(
        self,
        source: Element,
        span: Span,
        title: str,
        user: str,
        *names: object,
        memo: str = "",
        code: tuple[str, ...] = (),
    ) -> Element:
        """Each coding and memo has a selection of its own, since some programs take the coder from it."""
        made = {"creatingUser": _guid("user", user), "creationDateTime": _NO_TIME}
        selection = _add(
            source,
            "PlainTextSelection",
            "",
            guid=_guid("selection", user, *names),
            name=title,
            startPosition=span[0],
            endPosition=span[1],
            **made,
        )
        if memo:
            _add(selection, "Description", memo)
        if code:
            _add(
                _add(selection, "Coding", "", guid=_guid("coding", user, *names), **made),
                "CodeRef",
                targetGUID=_guid(*code),
            )
        return selection

    def _add_unit(self, source: Element, unit: Unit, span: Span, title: str) -> None:
        for user, dimension, code in unit_codings(self.coding, unit, self.coders):
            self._selection(
                source, span, title, user, unit.id, dimension, code, code=("code", dimension, code)
            )
        for coder in self.coders:
            if memo := self.coding.memo(coder, unit):
                guid = _guid("memo", coder, unit.id)
                note = self._source(
                    "Notes", "Note", guid, f"{coder} on {source.get('name')}, {title}", memo, coder
                )
                _add(note, "Description", memo)
                _add(
                    self._selection(source, span, title, coder, unit.id, memo=memo),
                    "NoteRef",
                    targetGUID=guid,
                )

    def _add_excerpt(self, source: Element, excerpt: Excerpt, start: int, title: str) -> None:
        theme, span = self.themes.resolve(excerpt.theme), (start + excerpt.start, start + excerpt.end)
        code = ("theme", theme) if theme in self.themes.live else ()
        names = source.get("guid"), excerpt.passage, *excerpt.identity
        self._selection(source, span, title, excerpt.coder, *names, memo=excerpt.memo, code=code)

    def document(self, name: str) -> bytes:
        about = {"name": name, "origin": f"axle {__version__}", "creatingUserGUID": _guid("user", "axle")}
        root = _add(Element(""), "Project", "", xmlns="urn:QDA-XML:project:1.0", **about)
        root.extend(part for part in self.parts.values() if len(part))  # The schema allows no empty one.
        ElementTree.indent(root)
        return bytes(ElementTree.tostring(root, "utf-8", xml_declaration=True))


def project_files(dataset: Dataset, progress: Progress = silent) -> dict[str, bytes]:
    """The files inside a `.qdpx`, by name."""
    coding = Coding(dataset.ledgers, dataset.study, dataset.practice)
    project = _Project(coding, Themes(dataset.ledgers), Excerpts(dataset.ledgers))
    excluded = exclusions.left_out(dataset.ledgers)
    for done, session in enumerate(dataset.sessions()):
        progress("Writing sources", done, 0)
        project.add(session, dataset.versions[session.start.study_version], session.id in excluded)
    return {"project.qde": project.document(dataset.study.design.name), **project.sources}
