"""Stepping through the text that could be released, redacting it, and giving each passage a verdict."""

from collections.abc import Callable
from dataclasses import dataclass

from axle_desktop.analysis import exclusions
from axle_desktop.errors import BadInput
from axle_desktop.progress import Progress, silent
from axle_desktop.records.entries import Rulings
from axle_desktop.records.log import digest
from axle_desktop.records.passages import Passage
from axle_desktop.release.identifiers import Finder, Mark
from axle_desktop.release.redactions import MOST_PHRASE, Category, Match, Redaction, Redactor, key_of, tokens
from axle_desktop.release.verdicts import Review, Reviewed, Scope, Verdict, has_begun, scope_of, to_review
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
class Redacted:
    """What one redaction did."""

    kind: Category
    passages: int
    """How many passages hold the words."""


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
        sites = {}
        for done, session in enumerate(dataset.sessions()):
            progress("Reading sessions", done, 0)
            sites[session.id] = session.start.site
            if not session.quotable or session.id in excluded:
                self.others += 1
                continue
            self.people += 1
            pieces = to_review(session, dataset.versions[session.start.study_version])
            self.candidates += [Candidate(session.id, self.people, each) for each in pieces]
        self.review = Review(dataset.ledgers, sites.keys())
        self.verdicts = [
            self.review.verdict(candidate.session, candidate.passage) for candidate in self.candidates
        ]
        self._finder = Finder(dataset.study, set(sites.values()))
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

    def hidden(self, candidate: Candidate) -> list[Match]:
        """Where the candidate's text is redacted."""
        return self.review.redactor(candidate.session).matches(candidate.passage.text)

    def preview(self) -> str:
        """The present passage as it would be released."""
        return self.review.redactor(self.candidate.session).apply(self.candidate.passage.text)

    def redactions(self) -> list[tuple[Scope, Redaction]]:
        """The redactions in force, in alphabetical order."""
        active = (each for each in self.review.redactions.items() if each[1].active)
        return sorted(active, key=lambda each: each[1].phrase.casefold())

    @property
    def can_release(self) -> bool:
        """Whether a release would hold anyone."""
        wrote = {each.person for each in self.candidates}
        return has_begun(self.verdicts) and (Verdict.RELEASE in self.verdicts or len(wrote) < self.people)

    def marks(self) -> list[Mark]:
        """The likely identifiers in this passage that aren't wholly redacted yet."""
        text = self.candidate.passage.text
        covered = {place for each in self.hidden(self.candidate) for place in range(each.start, each.end)}
        showing = [token.start for token in tokens(text) if token.start not in covered]
        return [
            mark for mark in self._finder.marks(text) if any(mark.start <= at < mark.end for at in showing)
        ]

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

    def redact(self, start: int, end: int, category: Category | None = None) -> Redacted:
        """Redact the words that a selection touches, or the mark that an empty one stands in.

        Without a category they are redacted as the mark suggests, or else as a name.
        """
        text = self.candidate.passage.text
        mark = next((each for each in self.marks() if each.touches(start, end)), None)
        if start == end and mark:
            start, end = mark.start, mark.end
        category = category or (mark.kind if mark else Category.NAME)
        touched = [token for token in tokens(text) if token.start < end and token.end > start]
        phrase = text[touched[0].start : touched[-1].end] if touched else ""
        if not key_of(phrase):
            raise BadInput("Select the words to redact, or go to a mark.")
        if len(phrase) > MOST_PHRASE:
            raise BadInput("That is too long to redact as a phrase. Withhold the passage instead.")
        made = self._finder.redactions(phrase, category)
        passages = self._change({scope_of(self.candidate.session, each): each for each in made})
        return Redacted(category, passages)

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
        owner, key = scope
        redactor = Redactor([redaction.model_copy(update={"active": True, "capitalised": False})])
        return [
            place
            for place, candidate in enumerate(self.candidates)
            if key in self._letters[place]
            and owner in ("", candidate.session)
            and redactor.matches(candidate.passage.text)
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
