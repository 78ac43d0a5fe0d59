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
from axle_desktop.release.verdicts import Review, Reviewed, Scope, Verdict, scope_of, to_review
from axle_desktop.vault.journal import record
from axle_desktop.vault.vault import Vault


@dataclass(frozen=True)
class Step:
    session: str
    person: int
    """The person's place in the review, from 1."""
    passage: Passage


class Reviewer:
    """Every change is stored as it is made; the sessions themselves are never changed."""

    def __init__(self, vault: Vault, progress: Progress = silent) -> None:
        dataset = vault.dataset()
        excluded = exclusions.left_out(dataset.ledgers)
        self.vault, self.review = vault, Review(dataset.ledgers)
        self.steps: list[Step] = []
        self.people = self.others = 0
        sites = set()
        for done, session in enumerate(dataset.sessions()):
            progress("Reading sessions", done, 0)
            sites.add(session.start.site)
            if not session.quotable or session.id in excluded:
                self.others += 1
                continue
            self.people += 1
            pieces = to_review(session, dataset.versions[session.start.study_version])
            self.steps += [Step(session.id, self.people, each) for each in pieces]
        self.verdicts = [self.review.verdict(step.session, step.passage) for step in self.steps]
        self._finder = Finder(dataset.study, sites)
        self._letters = [key_of(step.passage.text) for step in self.steps]
        self._history: list[tuple[int, Callable[[], object]]] = []
        self.at = -1
        self.skip_to_open()
        self.at = max(self.at, 0)

    @property
    def step(self) -> Step:
        return self.steps[self.at]

    @property
    def can_undo(self) -> bool:
        return bool(self._history)

    def move(self, by: int) -> None:
        self.at = min(max(self.at + by, 0), len(self.steps) - 1)

    def skip_to_open(self) -> None:
        places = [place for place, verdict in enumerate(self.verdicts) if verdict is Verdict.OPEN]
        self.at = next((place for place in places if place > self.at), places[0] if places else self.at)

    def hidden(self, step: Step) -> list[Match]:
        return self.review.redactor(step.session).matches(step.passage.text)

    def marks(self) -> list[Mark]:
        """The likely identifiers in this passage that aren't wholly redacted yet."""
        text = self.step.passage.text
        covered = {place for each in self.hidden(self.step) for place in range(each.start, each.end)}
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
        step = self.steps[place]
        key = (step.session, step.passage.key)
        entry = Reviewed(
            passage=step.passage.key,
            digest=digest([step.passage.text]),
            verdict=verdict,
            hidden=tuple(sorted({each.key for each in self.hidden(step)})),
        ).following(self.review.verdicts.get(key))
        record(self.vault, entry, step.session)
        self.review.verdicts[key], self.verdicts[place] = Rulings((entry,)), verdict

    def redact(self, start: int, end: int, category: Category) -> int:
        """Redact the words that this stretch of the passage touches. Returns how many passages hold them."""
        text = self.step.passage.text
        touched = [token for token in tokens(text) if token.start < end and token.end > start]
        phrase = text[touched[0].start : touched[-1].end] if touched else ""
        if not key_of(phrase):
            raise BadInput("Select the words to redact, or go to a mark.")
        if len(phrase) > MOST_PHRASE:
            raise BadInput("That is too long to redact as a phrase. Withhold the passage instead.")
        made = self._finder.redactions(phrase, category)
        return self.change({scope_of(self.step.session, each): each for each in made})

    def change(self, redactions: dict[Scope, Redaction]) -> int:
        """Put redactions in force, or inactive ones out of it. Returns how many passages they touch."""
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
            for place, step in enumerate(self.steps)
            if key in self._letters[place]
            and owner in ("", step.session)
            and redactor.matches(step.passage.text)
        ]

    def _store(self, redactions: dict[Scope, Redaction]) -> int:
        stored, touched = [], set()
        with self.vault.transaction():
            for scope, redaction in redactions.items():
                entry = redaction.following(self.review.on_phrases.get(scope))
                places = self._holding(scope, entry)
                sessions = {self.steps[place].session for place in places} | self.review.holders.get(
                    scope, set()
                )
                for session in sorted(sessions):
                    record(self.vault, entry, session)
                stored.append((scope, entry, sessions))
                touched.update(places)
        for each in stored:
            self.review.put(*each)
        for place in touched:
            self.verdicts[place] = self.review.verdict(self.steps[place].session, self.steps[place].passage)
        return len(touched)

    def undo(self) -> None:
        if self._history:
            self.at, reverse = self._history[-1]
            reverse()
            self._history.pop()
