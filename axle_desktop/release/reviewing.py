"""Stepping through the text that could be released, redacting it, and giving each passage a verdict."""

from collections.abc import Callable, Iterator
from dataclasses import dataclass
from functools import lru_cache

from axle_desktop.analysis import exclusions
from axle_desktop.errors import BadInput
from axle_desktop.progress import Progress, silent
from axle_desktop.records.entries import Rulings
from axle_desktop.records.log import digest
from axle_desktop.records.passages import Passage
from axle_desktop.release import spreading
from axle_desktop.release.marking import weights
from axle_desktop.release.marking.finder import Finder
from axle_desktop.release.marking.marks import Mark
from axle_desktop.release.marking.remembering import Findings
from axle_desktop.release.redactions import MOST_PHRASE, Category, Match, Redaction, Redactor, key_of, tokens
from axle_desktop.release.spreading import Reach
from axle_desktop.release.verdicts import (
    Dismissal,
    Review,
    Reviewed,
    Scope,
    Verdict,
    has_begun,
    scope_of,
    to_review,
)
from axle_desktop.vault.journal import record
from axle_desktop.vault.vault import Vault


@dataclass(frozen=True)
class Candidate:
    """A passage that could be released, and whose it is."""

    session: str
    person: int
    """The person's place in the review, from 1."""
    passage: Passage


@dataclass(frozen=True)
class Change:
    """Words in another passage that a redaction would replace if it spread."""

    candidate: Candidate
    start: int
    end: int
    reach: Reach
    """The least reach that takes it in."""

    @property
    def excerpt(self) -> str:
        text = self.candidate.passage.text
        before, after = text[max(self.start - 40, 0) : self.start], text[self.end : self.end + 40]
        return " ".join(f"{before}⟦{text[self.start : self.end]}⟧{after}".split())


@dataclass(frozen=True)
class Proposal:
    """A redaction in the present passage that hasn't been made yet."""

    phrase: str
    kind: Category
    widest: Reach
    """A common word stays in its passage, and a date or an age in its person's text."""
    changes: tuple[Change, ...]


class Reviewer:
    """A place in the review of the real or the practice sessions.

    Each verdict and redaction is stored at once. The sessions themselves are never changed.
    """

    def __init__(self, vault: Vault, progress: Progress = silent, *, practice: bool = False) -> None:
        dataset = vault.dataset(practice)
        excluded = exclusions.left_out(dataset.ledgers)
        self.vault = vault
        self.candidates: list[Candidate] = []
        self.people = self.others = 0
        self._theirs: dict[str, range] = {}
        sites = {}
        for done, session in enumerate(dataset.sessions()):
            progress("Reading sessions", done, 0)
            sites[session.id] = session.start.site
            if not session.quotable or session.id in excluded:
                self.others += 1
                continue
            self.people += 1
            pieces = to_review(session, dataset.versions[session.start.study_version])
            self._theirs[session.id] = range(len(self.candidates), len(self.candidates) + len(pieces))
            self.candidates += [Candidate(session.id, self.people, each) for each in pieces]
        self.review = Review(dataset.ledgers, sites.keys())
        self.verdicts = [
            self.review.verdict(candidate.session, candidate.passage) for candidate in self.candidates
        ]
        self._finder = Finder(dataset.study, set(sites.values()))
        self._findings, self._found = Findings(vault), lru_cache(maxsize=500)(self._find)
        self.has_models = weights.installed()
        self._letters = [key_of(candidate.passage.text) for candidate in self.candidates]
        self._history: list[tuple[int, Callable[[], object]]] = []
        self.at = -1
        self.skip_to_open()
        self.at = max(self.at, 0)

    @property
    def candidate(self) -> Candidate:
        return self.candidates[self.at]

    @property
    def can_undo(self) -> bool:
        return bool(self._history)

    def move(self, by: int) -> None:
        self.at = min(max(self.at + by, 0), len(self.candidates) - 1)

    def skip_to_open(self) -> None:
        places = [place for place, verdict in enumerate(self.verdicts) if verdict is Verdict.OPEN]
        self.at = next((place for place in places if place > self.at), places[0] if places else self.at)

    def skip_to_marked(self) -> None:
        later = range(self.at + 1, len(self.candidates))
        if (place := next((each for each in later if self.marks(self.candidates[each])), None)) is None:
            raise BadInput("No later passage has a mark.")
        self.at = place

    @property
    def together(self) -> range:
        """The places of all of the present person's passages, since details identify in combination."""
        return self._theirs[self.candidate.session]

    def hidden(self, candidate: Candidate) -> list[Match]:
        """Where the candidate's text is redacted."""
        return self.review.redactor(candidate.session, candidate.passage.key).matches(candidate.passage.text)

    def preview(self) -> str:
        """The present passage as it would be released."""
        pieces = (self.candidates[place].passage for place in self.together)
        return self.review.redacted(self.candidate.session, pieces)[0][self.candidate.passage.key]

    def redactions(self) -> list[tuple[Scope, Redaction]]:
        """The redactions in force, in alphabetical order."""
        active = (each for each in self.review.redactions.items() if each[1].active)
        return sorted(active, key=lambda each: each[1].phrase.casefold())

    @property
    def can_release(self) -> bool:
        """Whether a release would hold anyone."""
        wrote = {each.person for each in self.candidates}
        return has_begun(self.verdicts) and (Verdict.RELEASE in self.verdicts or len(wrote) < self.people)

    def is_read(self, candidate: Candidate) -> bool:
        """Whether the models have read it. Until then its marks are the weaker ones."""
        return self._findings.of(candidate.session, candidate.passage.text) is not None

    @property
    def passed_unread(self) -> int:
        """How many passages were passed, and the models haven't read."""
        passed = (
            each for each, v in zip(self.candidates, self.verdicts, strict=True) if v is Verdict.RELEASE
        )
        return sum(not self.is_read(each) for each in passed) if self.has_models else 0

    def read_ahead(self, progress: Progress = silent) -> None:
        """Have the models read everyone, always from the present passage on. It may run on another thread."""
        left = dict(self._theirs) if self.has_models else {}

        def texts(places: range) -> Iterator[str]:
            for place in sorted(places, key=self.at.__gt__):
                progress("Marking", self.people - len(left) - 1, self.people)
                yield self.candidates[place].passage.text

        while left:
            session = next((each for each, places in left.items() if places.stop > self.at), next(iter(left)))
            self._findings.read(session, texts(left.pop(session)))

    def _find(self, text: str, read: tuple[Mark, ...] | None, *elsewhere: Redaction) -> list[Mark]:
        return self._finder.marks(text, read, Redactor(elsewhere))

    def marks(self, candidate: Candidate) -> list[Mark]:
        """The likely identifiers in a passage that are neither dismissed nor wholly redacted.

        Words that were redacted in another of the person's passages, and didn't spread, are among them.
        """
        session, text = candidate.session, candidate.passage.text
        covered = {place for each in self.hidden(candidate) for place in range(each.start, each.end)}
        showing = [token.start for token in tokens(text) if token.start not in covered]
        elsewhere = (each for scope, each in self.review.redactions.items() if scope.session == session)
        read = self._findings.of(session, text)
        return [
            mark
            for mark in self._found(text, None if read is None else tuple(read), *elsewhere)
            if any(mark.start <= at < mark.end for at in showing)
            and not self.review.is_dismissed(text[mark.start : mark.end])
        ]

    def _mark_at(self, start: int, end: int) -> Mark | None:
        return next((each for each in self.marks(self.candidate) if each.touches(start, end)), None)

    def dismiss(self, start: int, end: int) -> str:
        """Stop marking, in everyone's text, the phrase of the mark that a selection touches. Returns it."""
        mark = self._mark_at(start, end)
        if mark is None or mark.end - mark.start > MOST_PHRASE:
            raise BadInput("Go to the mark that you want to dismiss.")
        phrase = self.candidate.passage.text[mark.start : mark.end]
        self.review.dismissed_under[key_of(phrase)] = self.candidate.session
        self._dismiss(phrase, active=True)
        self._history.append((self.at, lambda: self.mark_again(phrase)))
        return phrase

    def dismissed(self) -> list[str]:
        """The phrases that aren't marked, in alphabetical order."""
        in_force = (each.in_force for each in self.review.dismissals.values())
        return sorted((each.phrase for each in in_force if each.active), key=str.casefold)

    def mark_again(self, phrase: str) -> None:
        self._dismiss(phrase, active=False)

    def _dismiss(self, phrase: str, *, active: bool) -> None:
        key = key_of(phrase)
        entry = Dismissal(phrase=phrase, active=active).following(self.review.dismissals.get(key))
        record(self.vault, entry, self.review.dismissed_under[key])
        self.review.dismissals[key] = Rulings((entry,))

    def decide(self, verdict: Verdict) -> None:
        place, before = self.at, self.verdicts[self.at]
        self._judge(place, verdict)
        self._history.append((place, lambda: self._judge(place, before)))
        self.skip_to_open()

    def _judge(self, place: int, verdict: Verdict) -> None:
        candidate = self.candidates[place]
        key = (candidate.session, candidate.passage.key)
        entry = Reviewed(
            passage=candidate.passage.key,
            digest=digest([candidate.passage.text]),
            verdict=verdict,
            hidden=tuple(sorted({each.key for each in self.hidden(candidate)})),
        ).following(self.review.verdicts.get(key))
        record(self.vault, entry, candidate.session)
        self.review.verdicts[key], self.verdicts[place] = Rulings((entry,)), verdict

    def propose(self, start: int, end: int, category: Category | None = None) -> Proposal:
        """The redaction of the words that a selection touches, or of the mark that an empty one stands in.

        Without a category they are redacted as the mark suggests, or else as a name. Nothing is stored.
        """
        text, mark = self.candidate.passage.text, self._mark_at(start, end)
        if start == end and mark:
            start, end = mark.start, mark.end
        category = category or (mark.kind if mark else Category.NAME)
        touched = [token for token in tokens(text) if token.start < end and token.end > start]
        phrase = text[touched[0].start : touched[-1].end] if touched else ""
        if not key_of(phrase):
            raise BadInput("Select the words to redact, or go to a mark.")
        if len(phrase) > MOST_PHRASE:
            raise BadInput("That is too long to redact as a phrase. Withhold the passage instead.")
        made = self._redactions(phrase, category, Reach.EVERYONE)
        whole = next(iter(made))
        widest = Reach.PASSAGE if whole.passage else Reach.PERSON if whole.session else Reach.EVERYONE
        return Proposal(phrase, category, widest, tuple(self._changes(made)))

    def _redactions(self, phrase: str, category: Category, reach: Reach) -> dict[Scope, Redaction]:
        here = self.candidate
        made = spreading.redactions(phrase, category, reach, here.passage.key, self._finder.is_common)
        by_scope = {scope_of(here.session, each): each for each in made}
        for scope, each in by_scope.items():
            held = self.review.redactions.get(scope)
            if held and held.active and held.part_of and held.part_of != each.part_of:
                # A surname that two people share is neither one's.
                by_scope[scope] = each.model_copy(update={"part_of": "" if each.part_of else held.part_of})
        return by_scope

    def _changes(self, redactions: dict[Scope, Redaction]) -> Iterator[Change]:
        redactor = Redactor(each for scope, each in redactions.items() if not scope.passage)
        places = {place for each in redactions.items() for place in self._holding(*each)} - {self.at}
        for place in sorted(places, key=lambda each: (each not in self.together, each)):
            candidate, reach = (
                self.candidates[place],
                Reach.PERSON if place in self.together else Reach.EVERYONE,
            )
            hidden, done = self.hidden(candidate), 0
            for new in sorted(
                redactor.matches(candidate.passage.text), key=lambda each: (each.start, -each.end)
            ):
                if new.start >= done and not any(
                    old.start <= new.start < new.end <= old.end for old in hidden
                ):
                    yield Change(candidate, new.start, new.end, reach)
                done = max(done, new.end)

    def redact(self, proposal: Proposal, reach: Reach) -> int:
        """Make a redaction, as far as `reach` and its words allow. Returns how many passages hold them."""
        return self._change(self._redactions(proposal.phrase, proposal.kind, reach))

    def put_back(self, scope: Scope) -> None:
        """End a redaction. The passages that were passed with it need review again."""
        self._change({scope: self.review.redactions[scope].model_copy(update={"active": False})})

    def switch_capitals(self, scope: Scope) -> None:
        """Switch a redaction between any spelling and capitalised ones only."""
        redaction = self.review.redactions[scope]
        self._change({scope: redaction.model_copy(update={"capitalised": not redaction.capitalised})})

    def _change(self, redactions: dict[Scope, Redaction]) -> int:
        """Store redactions, so that `undo` can take them back. Returns how many passages they touch."""
        before = {
            scope: self.review.redactions.get(scope) or each.model_copy(update={"active": False})
            for scope, each in redactions.items()
        }
        touched = self._store(redactions)
        self._history.append((self.at, lambda: self._store(before)))
        return touched

    def _holding(self, scope: Scope, redaction: Redaction) -> list[int]:
        redactor = Redactor([redaction.model_copy(update={"active": True, "capitalised": False})])
        return [
            place
            for place in self._theirs.get(scope.session, range(0 if scope.session else len(self.candidates)))
            if scope.key in self._letters[place]
            and scope.passage in ("", self.candidates[place].passage.key)
            and redactor.matches(self.candidates[place].passage.text)
        ]

    def _store(self, redactions: dict[Scope, Redaction]) -> int:
        stored, touched = [], set()
        with self.vault.transaction():
            for scope, redaction in redactions.items():
                entry = redaction.following(self.review.on_phrases.get(scope))
                places = self._holding(scope, entry)
                sessions = {self.candidates[place].session for place in places} | self.review.holders.get(
                    scope, set()
                )
                for session in sorted(sessions):
                    record(self.vault, entry, session)
                stored.append((scope, entry, sessions))
                touched.update(places)
        for each in stored:
            self.review.put(*each)
        for place in touched:
            self.verdicts[place] = self.review.verdict(
                self.candidates[place].session, self.candidates[place].passage
            )
        return len(touched)

    def undo(self) -> None:
        if self._history:
            self.at, reverse = self._history[-1]
            reverse()
            self._history.pop()
