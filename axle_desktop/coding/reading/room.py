"""One person's reading: the text that they may see, and the codes on it."""

from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, replace

from axle_desktop.coding import passes, revising
from axle_desktop.coding.reading import arranging, corpus
from axle_desktop.coding.reading.corpus import Corpus, Text
from axle_desktop.coding.reading.excerpts import Excerpt, Excerpts, Span, digest_of
from axle_desktop.coding.reading.themes import Theme, ThemeMemo, Themes
from axle_desktop.coding.state import Coding
from axle_desktop.coding.units import passage_of, scramble
from axle_desktop.errors import BadInput
from axle_desktop.progress import Progress, silent
from axle_desktop.records.passages import Source, passage_key
from axle_desktop.vault.settings import Role
from axle_desktop.vault.vault import Vault

SPLITS = ("arm", "site", "language")


@dataclass(frozen=True)
class Branch:
    """A place in the tree of codes: a theme, or one of the codebook's dimensions or codes."""

    id: str
    label: str
    depth: int
    theme: Theme | None = None


@dataclass(frozen=True)
class Cell:
    """The passages under one code, from the people of one arm, site or language."""

    places: tuple[int, ...]
    people: int


@dataclass(frozen=True)
class Crosstab:
    people: dict[str, int]
    """By column, how many people wrote anything."""
    rows: list[tuple[Branch, list[Cell]]]


class Room:
    """Each change is stored at once. With no `coder` it is only for looking, as an export is.

    While the coder has a blind pass to do, it holds only text that every arm gives, shuffled, with no author
    and nobody else's excerpts or memos.
    """

    def __init__(
        self, vault: Vault, coder: str = "", progress: Progress = silent, *, practice: bool = False
    ) -> None:
        self.vault, self.coder, self.practice = vault, coder, practice
        self.has_sessions = vault.settings.role is not Role.CODER
        dataset = vault.dataset(practice)
        self._coding = coding = Coding(dataset.ledgers, vault.study, practice if self.has_sessions else None)
        self.blind = bool(coder) and passes.is_blind(coding, coder)
        kinds = revising.kinds_in(vault)
        titles = {name: each.title for name, each in kinds.items()}
        texts = (
            corpus.of_sessions(dataset, progress) if self.has_sessions else corpus.of_units(coding, titles)
        )
        if self.blind:
            shared = {name for name, each in kinds.items() if not each.later}
            shared -= {unit.kind for unit in coding.units.values() if unit.later}
            kept = (replace(each, author=None) for each in texts if each.passage.source in shared)
            texts = iter(sorted(kept, key=lambda each: scramble(coder, each.session, each.passage.key)))
        self.corpus = Corpus(texts)
        self.themes = Themes(dataset.ledgers)
        self._excerpts = Excerpts(dataset.ledgers)
        self._by_theme: dict[str, set[int]] = defaultdict(set)
        for key in self._excerpts.by_passage.keys() & self.corpus.places.keys():
            self._index(self.corpus.places[key])
        self._fixed = {} if self.blind else self._reconciled()

    def _index(self, place: int) -> None:
        for each in self.excerpts(place):
            self._by_theme[each.theme].add(place)

    def _reconciled(self) -> dict[str, set[int]]:
        """By `dimension/code`, the passages whose final code it is. An interview's are its answers."""
        coding, found, places = self._coding, defaultdict[str, set[int]](set), self.corpus.places
        for pair in coding.frozen_pairs(coding.decisions()):
            keys: Iterable[tuple[str, str]] = [(pair.session, passage_of(pair.unit, coding.study))]
            if pair.unit.kind == Source.TRANSCRIPT:
                turns = range(1, pair.unit.text.count("\n"))
                keys = [(pair.session, passage_key(Source.ANSWER, number)) for number in turns]
            for code in coding.reconciled(pair):
                found[f"{pair.dimension.id}/{code}"].update(places[key] for key in keys if key in places)
        return found

    def branches(self) -> Iterator[Branch]:
        """The themes, and then the dimensions that have reconciled codes."""
        yield from (Branch(each.id, each.label, depth, each) for each, depth in self.themes.under())
        for dimension in self._coding.codebook.dimensions:
            codes = [Branch(f"{dimension.id}/{each.id}", each.label, 1) for each in dimension.codes]
            if any(each.id in self._fixed for each in codes):
                yield from (Branch(f"{dimension.id}/", dimension.label, 0), *codes)

    def _family(self, branch: str) -> set[str]:
        """The ids of a theme, those below it, and those merged into any of them."""
        live = {branch, *(each.id for each, _ in self.themes.under(branch))}
        return {each for each in self.themes.all if self.themes.resolve(each) in live}

    def under(self, branch: str) -> list[int]:
        """The places of the passages that have this code, or one below it."""
        if "/" in branch:
            sets = [
                own for name, own in self._fixed.items() if branch in (name, f"{name.partition('/')[0]}/")
            ]
        else:
            sets = [self._by_theme.get(each, set()) for each in self._family(branch)]
        return sorted(set().union(*sets))

    def find(self, query: str = "", branch: str = "") -> Sequence[int]:
        return self.corpus.search(query, self.under(branch) if branch else None)

    def hits(self, place: int, query: str) -> list[tuple[int, int]]:
        return corpus.hits(self.corpus.texts[place].passage.text, corpus.terms(query))

    def excerpts(self, place: int) -> list[Excerpt]:
        text = self.corpus.texts[place]
        held = self._excerpts.on(text.session, text.passage)
        return [each for each in held if not self.blind or each.coder == self.coder]

    def spans(self, place: int, branch: str) -> list[Span]:
        """The stretches of a passage that are under a theme; or else all of it."""
        family = self._family(branch) if branch else set()
        own = sorted({each.span for each in self.excerpts(place) if each.theme in family})
        return own or [Span(0, len(self.corpus.texts[place].passage.text))]

    def label(self, excerpt: Excerpt) -> str:
        theme = self.themes.live.get(self.themes.resolve(excerpt.theme))
        return theme.label if theme else ""

    def memos_on(self, theme: str) -> list[ThemeMemo]:
        return [each for each in self.themes.memos_on(theme) if not self.blind or each.coder == self.coder]

    def crosstab(self, by: str) -> Crosstab:
        """Every code against one of `SPLITS`."""
        if self.blind or not self.has_sessions:
            raise BadInput("That would show each person’s arm, which is hidden here.")
        texts = self.corpus.texts
        column_of = {each.session: str(getattr(each.author, by)) for each in texts}
        people = dict(sorted(Counter(column_of.values()).items()))
        rows = []
        for branch in self.branches():
            places: dict[str, list[int]] = {name: [] for name in people}
            for place in self.under(branch.id):
                places[column_of[texts[place].session]].append(place)
            cells = [Cell(tuple(own), len({texts[each].session for each in own})) for own in places.values()]
            rows.append((branch, cells))
        return Crosstab(people, rows)

    def _put(self, place: int, excerpt: Excerpt) -> Excerpt:
        entry = self._excerpts.put(self.vault, self.corpus.texts[place].session, excerpt)
        self._by_theme[entry.theme].discard(place)
        self._index(place)
        return entry

    def code(self, place: int, start: int, end: int, theme: str, memo: str = "") -> Excerpt:
        """Give a theme, a memo or both to some words, or to the whole passage if none are selected."""
        text: Text = self.corpus.texts[place]
        words = text.passage.text[start:end]
        start += len(words) - len(words.lstrip())
        span = Span(start, start + len(words.strip())) if words.strip() else Span(0, len(text.passage.text))
        if theme not in self.themes.live and (theme or not memo.strip()):
            raise BadInput("Choose one of the codes made while reading, or make a new one.")
        made = Excerpt(
            coder=self.coder,
            passage=text.passage.key,
            digest=digest_of(text.passage),
            start=span.start,
            end=span.end,
            theme=theme,
            memo=arranging.fitting(memo),
            codebook_revision=self.themes.revision,
        )
        return self._put(place, self._keeping_memo(text.session, made))

    def code_as(self, place: int, start: int, end: int, label: str) -> Excerpt:
        """As `code`, with the theme that has this name. If there is none, it is made."""
        theme = self.themes.named(arranging.tidy(label)) or self.save_theme(label)
        return self.code(place, start, end, theme.id)

    def _keeping_memo(self, session: str, made: Excerpt) -> Excerpt:
        held = self._excerpts.held(session, made)
        memos = dict.fromkeys(filter(None, (held.memo if held and held.active else "", made.memo)))
        return made.model_copy(update={"memo": arranging.fitting("\n".join(memos))})

    def _require_own(self, excerpt: Excerpt) -> None:
        if excerpt.coder != self.coder:
            raise BadInput(f"That is {excerpt.coder}’s. Only they can change it.")

    def note(self, place: int, excerpt: Excerpt, memo: str) -> None:
        self._require_own(excerpt)
        memo = arranging.fitting(memo)
        self._put(place, excerpt.model_copy(update={"memo": memo, "active": bool(memo or excerpt.theme)}))

    def remove(self, place: int, excerpt: Excerpt) -> None:
        self._require_own(excerpt)
        self._put(place, excerpt.model_copy(update={"active": False}))

    def direct(self, theme: str) -> list[tuple[int, Excerpt]]:
        """The excerpts of a theme itself, each with its passage's place."""
        every = ((place, each) for place in self.under(theme) for each in self.excerpts(place))
        return [(place, each) for place, each in every if self.themes.resolve(each.theme) == theme]

    def split(self, theme: str, label: str, moved: Sequence[tuple[int, Excerpt]]) -> None:
        """Make a theme beside this one, and move some excerpts to it with their coders and memos."""
        with self.vault.transaction():
            new = arranging.save(self.vault, label, self.themes.parents.get(theme, ""))
            self._reread()
            for place, each in moved:
                under_new = each.model_copy(
                    update={"theme": new.id, "codebook_revision": self.themes.revision}
                )
                self._put(place, self._keeping_memo(self.corpus.texts[place].session, under_new))
                self._put(place, each.model_copy(update={"active": False}))

    def _reread(self) -> None:
        self.themes = arranging.stored(self.vault)

    def save_theme(
        self, label: str, parent: str = "", definition: str = "", memo: str = "", *, replacing: str = ""
    ) -> Theme:
        """Make or change a theme, with this coder's memo on it."""
        with self.vault.transaction():
            theme = arranging.save(self.vault, label, parent, definition, replacing=replacing)
            arranging.note(self.vault, self.coder, theme.id, memo)
        self._reread()
        return theme

    def merge(self, theme: str, into: str) -> None:
        arranging.merge(self.vault, theme, into)
        self._reread()

    def separate(self, theme: str) -> None:
        arranging.separate(self.vault, theme)
        self._reread()

    def unblind(self) -> None:
        """Let the coder see everything in the next room that they open."""
        passes.unblind(self.vault, self._coding, self.coder)
