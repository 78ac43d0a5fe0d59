"""Taking in codes from other software, as themes and excerpts. Not made blind, they join no κ."""

from collections import Counter, defaultdict
from collections.abc import Iterator
from dataclasses import dataclass, field
from functools import cached_property

from axle_desktop.coding.coders import MOST_LETTERS
from axle_desktop.coding.entries import MOST_MEMO, Unit
from axle_desktop.coding.reading.arranging import tidy, unused_id
from axle_desktop.coding.reading.excerpts import Excerpt, Excerpts, digest_of
from axle_desktop.coding.reading.themes import MOST_LABEL, Theme, Themes
from axle_desktop.coding.refi import offsets, writing
from axle_desktop.coding.refi.offsets import Ruler, Span
from axle_desktop.coding.refi.parsing import Project, Selection, Source
from axle_desktop.coding.state import Coding
from axle_desktop.coding.units import passage_of
from axle_desktop.progress import Progress, silent
from axle_desktop.records.passages import Passage, passages
from axle_desktop.records.passages import Source as PassageSource
from axle_desktop.vault.journal import record
from axle_desktop.vault.vault import Vault

_NO_PERSON = "it is nobody’s text in this vault, or they have withdrawn"
_NO_TEXT = "the project doesn’t hold it as plain text"
_UNPLACED = "the positions are outside the text, or could mean different words"
_EDITED = "the text was changed elsewhere, and the coded words aren’t in it just once"
_NOT_THEIRS = "only a heading or an item is selected"
_NO_CODE = "the code isn’t in the project’s codebook, or its name is empty or too long"
_LONG_MEMO = "the memo is too long"


@dataclass
class Imported:
    """What an import did. It quotes no participant."""

    themes: int = 0
    excerpts: int = 0
    known: int = 0
    """How many codings and memos were here already."""
    left_out: Counter[tuple[str, str]] = field(default_factory=Counter)
    """By the name of a source or a code, and the reason."""
    loose_notes: int = 0

    @property
    def summary(self) -> str:
        return (
            f"New codes: {self.themes}. New codings and memos: {self.excerpts}. "
            f"Here already: {self.known}. Left out: {self.left_out.total() + self.loose_notes}."
        )

    @property
    def problems(self) -> list[str]:
        lines = [f"{name}: {reason} ({count})" for (name, reason), count in sorted(self.left_out.items())]
        return lines + [f"Notes on no selection aren’t read ({self.loose_notes})"] * bool(self.loose_notes)


@dataclass(frozen=True)
class _Person:
    """A session as it was exported."""

    session: str
    text: str
    pieces: list[tuple[Passage, Span]]
    fixed: set[tuple[Span, str, tuple[str, ...] | str]]
    """The place, user, and code or memo of all that the coding passes gave it."""
    spans: set[Span]


class _Import:
    def __init__(self, vault: Vault, project: Project, practice: bool) -> None:
        self.vault, self.project, self.dataset = vault, project, vault.dataset(practice)
        ledgers = self.dataset.ledgers
        self.coding, self.themes, self.excerpts = (
            Coding(ledgers, vault.study, practice),
            Themes(ledgers),
            Excerpts(ledgers),
        )
        self.done = Imported(loose_notes=project.loose_notes)
        self.codes = {each.guid: each for each in project.codes}
        exported = {
            name.casefold(): key for key, name in writing.code_names(self.coding, self.themes).items()
        }
        self.fixed_codes = {name: key for name, key in exported.items() if key[0] == "code"}
        # A theme is known by any name that it has had, since it may have been renamed since the export.
        self.by_name = {each.label.casefold(): self.themes.resolve(each.id) for each in self.themes.history}
        self.by_name |= {name: key[1] for name, key in exported.items() if key[0] == "theme"}
        self.ids, self.by_guid = set(self.themes.all), dict[str, str]()

    def theme(self, guid: str) -> str:
        """The id of the theme for one of the project's codes, made if need be. Empty if there can be none."""
        if guid not in self.by_guid and (code := self.codes.get(guid)):
            self.by_guid[guid] = ""
            label, parent = tidy(code.name), self.theme(code.parent)
            if not 0 < len(label) <= MOST_LABEL:
                self.done.left_out[label[:MOST_LABEL], _NO_CODE] += 1
                return ""
            if any(self.codes[other].parent != code.parent for other in self.namesakes(label)):
                above = tidy(self.codes[code.parent].name) if code.parent else ""
                label = f"{label} ({above})"[:MOST_LABEL] if above else label
            if label.casefold() not in self.by_name:
                self.done.left_out[label, _LONG_MEMO] += len(code.description) > MOST_MEMO
                definition = code.description.strip() * (len(code.description) <= MOST_MEMO)
                made = Theme(id=unused_id(label, self.ids), label=label, definition=definition, parent=parent)
                record(self.vault, made)
                self.ids.add(made.id)
                self.by_name[label.casefold()] = made.id
                self.done.themes += 1
            self.by_guid[guid] = self.by_name[label.casefold()]
        return self.by_guid.get(guid, "")

    def namesakes(self, label: str) -> list[str]:
        """NVivo lets codes in different places share a name. They stay apart."""
        return self._by_label[label.casefold()]

    @cached_property
    def _by_label(self) -> dict[str, list[str]]:
        found = defaultdict(list)
        for each in self.project.codes:
            found[tidy(each.name).casefold()].append(each.guid)
        return found

    def people(self, progress: Progress) -> dict[str, _Person]:
        """By its source's name, each session that the project has codings for."""
        wanted, found = {_stem(each.name) for each in self.project.sources}, {}
        units, coders = defaultdict[str, list[Unit]](list), self.coding.coders
        for unit in self.coding.units.values():
            units[self.coding.session_of[unit.id]].append(unit)
        for done, session in enumerate(self.dataset.sessions() if wanted else ()):
            progress("Reading sessions", done, 0)
            if (name := _stem(writing.source_name(session))) not in wanted:
                continue
            study = self.dataset.versions[session.start.study_version]
            text, places = writing.lay_out(pieces := passages(session, study))
            fixed: set[tuple[Span, str, tuple[str, ...] | str]] = set()
            for unit in units[session.id]:
                if place := places.get(passage_of(unit, study)):
                    fixed |= {
                        (place[0], user, ("code", *code))
                        for user, *code in writing.unit_codings(self.coding, unit, coders)
                    }
                    fixed |= {(place[0], coder, self.coding.memo(coder, unit)) for coder in coders}
            placed = [(each, places[each.key][0]) for each in pieces]
            spans = {span for span, _ in places.values()}
            spans |= {
                (at + own.start, at + own.end)
                for each, (at, _) in placed
                for own in self.excerpts.on(session.id, each)
            }
            theirs = [each for each in placed if each[0].source != PassageSource.QUESTION]
            found[name] = _Person(session.id, text, theirs, fixed, spans)
        return found

    def placed(self, people: dict[str, _Person]) -> Iterator[tuple[Source, _Person, Selection, Span]]:
        """Each selection that can be found in its person's text. The others are counted as left out."""
        read = []
        for source in self.project.sources:
            if (person := people.get(_stem(source.name))) is None or source.text is None:
                self.done.left_out[source.name, _NO_TEXT if person else _NO_PERSON] += (
                    len(source.selections) or 1
                )
                continue
            ruler = Ruler(source.text)
            read += [
                (source, person, ruler.text, each, ruler.readings(each, person.spans))
                for each in source.selections
            ]
        usual = offsets.usual(each[-1] for each in read)
        for source, person, text, selection, readings in read:
            if (span := offsets.settle(readings, usual)) is None:
                self.done.left_out[source.name, _UNPLACED] += 1
            elif text[: span[1]] == person.text[: span[1]]:
                yield source, person, selection, span
            elif person.text.count(words := text[slice(*span)]) == 1:
                yield source, person, selection, (start := person.text.index(words), start + len(words))
            else:
                self.done.left_out[source.name, _EDITED] += 1

    def take(self, person: _Person, selection: Selection, span: Span) -> str:
        """Store a selection, as an excerpt of each passage that it touches. Returns any reason not to."""
        user, code = tidy(selection.user)[:MOST_LETTERS] or "?", self.codes.get(selection.code)
        fixed = self.fixed_codes.get(tidy(code.name).casefold(), ()) if code else selection.memo
        if (span, user, fixed) in person.fixed and not (code and selection.memo):
            self.done.known += 1
            return ""
        touched = [(each, at) for each, (at, end) in person.pieces if at < span[1] and end > span[0]]
        if not touched:
            return _NOT_THEIRS
        if not (theme := self.theme(selection.code)) and selection.code:
            return _NO_CODE
        long = len(selection.memo) > MOST_MEMO
        for piece, at in touched if theme or not long else ():
            made = Excerpt(
                coder=user,
                passage=piece.key,
                digest=digest_of(piece),
                start=max(span[0] - at, 0),
                end=min(span[1] - at, len(piece.text)),
                theme=theme,
                memo="" if long else selection.memo,
                codebook_revision=self.themes.revision + self.done.themes,
            )
            self._store(person.session, made)
        return _LONG_MEMO * long

    def _store(self, session: str, made: Excerpt) -> None:
        """What is here is never undone: a removed excerpt stays removed, and a differing memo is added to."""
        own = self.excerpts.by_passage.get((session, made.passage), {}).values()
        same = [
            each
            for each in own
            if each.identity[:-1] == made.identity[:-1] and self.themes.resolve(each.theme) == made.theme
        ]
        held = max(same, key=lambda each: each.active, default=None)
        if held and (not held.active or any(made.memo in each.memo for each in same)):
            self.done.known += 1
            return
        if held:
            both = f"{held.memo}\n{made.memo}" if held.memo not in made.memo else made.memo
            if len(both) > MOST_MEMO:
                self.done.left_out[session[:8], _LONG_MEMO] += 1
                return
            made = held.model_copy(update={"memo": both})
        self.excerpts.put(self.vault, session, made)
        self.done.excerpts += 1


def _stem(name: str) -> str:
    return name.strip().casefold().removesuffix(".txt")


def take_in(
    vault: Vault, project: Project, progress: Progress = silent, *, practice: bool = False
) -> Imported:
    """Store all that matches, or nothing if it fails or is cancelled. Doing it twice changes nothing."""
    vault.require_lead("import codes")
    work = _Import(vault, project, practice)
    people = work.people(progress)
    with vault.transaction():
        for code in project.codes:
            if tidy(code.name).casefold() not in work.fixed_codes:
                work.theme(code.guid)
        for done, (source, person, selection, span) in enumerate(work.placed(people)):
            progress("Importing codes", done, 0)
            if reason := work.take(person, selection, span):
                work.done.left_out[source.name, reason] += 1
    work.done.left_out = +work.done.left_out
    return work.done
