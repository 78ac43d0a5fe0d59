"""One sitting: takes a participant's actions, stores each as it comes, and works out what follows."""

import random
from collections.abc import Callable, Mapping, Sequence
from contextlib import suppress
from dataclasses import dataclass
from datetime import datetime
from typing import Any, Self

from axle_desktop import __version__, language
from axle_desktop.errors import BadInput
from axle_desktop.interview.distress import shows_distress
from axle_desktop.interview.interviewer import Interviewer
from axle_desktop.language import tr
from axle_desktop.llm.catalogue import ModelFile
from axle_desktop.llm.worker import Worker
from axle_desktop.records import events as ev
from axle_desktop.records import receipt
from axle_desktop.records.fieldwork import Enrolled
from axle_desktop.records.session import Session, Status
from axle_desktop.records.validity import fault
from axle_desktop.session import allocation, comparisons, dealing, pace
from axle_desktop.session.comparisons import Comparison
from axle_desktop.session.state import State
from axle_desktop.study.languages import translating
from axle_desktop.study.languages.translating import in_language
from axle_desktop.study.schema import NO_SCENARIO, Study
from axle_desktop.study.stages import StepKind
from axle_desktop.study.terms import Move
from axle_desktop.study.versions import StudyVersion
from axle_desktop.vault.vault import Vault


@dataclass(frozen=True)
class Setup:
    """What is settled before a participant sits down."""

    scenario: str = NO_SCENARIO
    stratum: str | None = None
    practice: bool = False
    arm: str | None = None
    """Only a practice session's arm can be chosen."""
    rng: random.Random | None = None
    """Only a practice session can be seeded."""
    language: str | None = None
    """Without one, the participant chooses among those on offer."""
    number: str = ""
    """The participant's, from the researcher's own list."""


@dataclass(frozen=True)
class LoadedModel:
    file: ModelFile
    worker: Worker


def stamped(event: ev.Event) -> Any:
    return event.model_copy(update={"at": datetime.now().astimezone().isoformat(timespec="seconds")})


def languages_for(study: Study, setup: Setup) -> list[str]:
    """The languages in which this session may be. A real one needs a distress list."""
    complete = translating.offered(study)
    wanted = [translating.named(study, setup.language)] if setup.language else complete
    if not set(wanted) <= set(complete):
        raise BadInput(
            tr(
                "The study isn't fully translated into {language} yet. Ask the researcher.",
                language=language.name(wanted[0]),
            )
        )
    if ready := [
        each for each in wanted if setup.practice or translating.translation(study, each).watches_for_distress
    ]:
        return ready
    raise BadInput(
        tr(
            "A real session can't start in {language}: the study has no distress list in it. Ask the "
            "researcher.",
            language=language.name(wanted[0]),
        )
    )


class Engine:
    """Call it from one thread; only `save_draft` and the job from `next_job` may run on another."""

    def __init__(
        self,
        vault: Vault,
        version: StudyVersion,
        setup: Setup,
        model: LoadedModel | None,
        *,
        minimums: bool = True,
        begun: bool = False,
    ) -> None:
        self.study = version.study
        self.study.scenario(setup.scenario)
        if setup.stratum not in {None, *(stratum.id for stratum in self.study.design.strata)}:
            raise BadInput(tr("The study has no stratum {stratum}.", stratum=setup.stratum))
        if (setup.arm or setup.rng) and not setup.practice:
            raise BadInput(tr("A real session's arm is drawn, not chosen."))
        if setup.arm:
            self.study.design.arm(setup.arm)
        if vault.versions.lacking(version):
            raise BadInput(
                tr(
                    "Some of the study's pictures or sounds are missing from this laptop. Ask the researcher "
                    "for a new kit, and take it in as you would an update."
                )
            )
        self.vault, self.setup = vault, setup
        self._version, self._loaded, self._minimums = version, model, minimums
        self.languages = [setup.language] if begun and setup.language else languages_for(self.study, setup)
        """Those that the participant can still choose among. Once there is only one, it is the session's."""
        self.distressed = False
        """Whether what was just sent calls for the break and the support contacts."""
        self.state: State | None = None
        """None before consent, and after erasing."""
        self.wants_code = False
        """Whether the participant must type their code before any page is shown."""
        self._speak(self.languages[0])

    def _speak(self, code: str) -> None:
        self.study = in_language(self._version.study, code)
        self._model = None if self.study.language(code).scripted else self._loaded
        # All arms warm the model, so that a host can't hear the arm in the fan.
        worker = self._model.worker if self._model else None
        self.interviewer = Interviewer(self.study, self.setup.scenario, worker)
        if len(self.languages) == 1:
            self.interviewer.prepare((), None)

    def choose_language(self, code: str) -> None:
        if self.state or code not in self.languages:
            raise BadInput(tr("This session can't be in {code}.", code=code))
        self.interviewer.close()
        self.languages = [code]
        self._speak(code)

    @classmethod
    def resume(cls, vault: Vault, session: Session, model: LoadedModel | None) -> Self:
        """A session goes on with the study version that it began with."""
        if session.status not in (Status.OPEN, Status.BETWEEN_SITTINGS):
            raise BadInput(tr("That session is over, and can't be continued."))
        start = session.start
        version = vault.versions.get(start.study_version)
        setup = Setup(
            start.scenario,
            start.stratum,
            start.practice,
            language=start.language or version.study.design.language,
        )
        engine = cls(vault, version, setup, model, begun=True)
        engine.state = State(engine.study, session)
        engine._store(*([ev.SittingBegan()] if session.status is Status.BETWEEN_SITTINGS else []))
        return engine

    @property
    def here(self) -> State:
        if self.state is None:
            raise BadInput(tr("There is no session under way."))
        return self.state

    def consent(self, seconds: float = 0.0, reads: Sequence[str] = ()) -> None:
        """`reads` are the other languages in which the person may be shown other people's cards."""
        if self.state is not None:
            raise BadInput(tr("Consent has been given already."))
        setup, arms, rng = self.setup, self.study.design.arms, self.setup.rng or random.SystemRandom()
        with self.vault.transaction():
            arm = setup.arm or allocation.draw(
                self.vault.desk, arms, setup.scenario, setup.stratum, rng, practice=setup.practice
            )
            earlier = dealing.hands(self.vault, setup.scenario, practice=setup.practice)
            coverage = None if setup.practice else self.vault.desk.coverage()
            is_key = self.vault.settings.seals and self.study.design.options.several_sittings
            length = receipt.LONG if is_key else receipt.SHORT
            start = ev.Started(
                receipt=receipt.from_bytes(rng.randbytes(length), length),
                study_version=self._version.hash,
                app_version=__version__,
                site=self.vault.settings.site,
                scenario=setup.scenario,
                arm=arm,
                stratum=setup.stratum,
                model_name=self._model.file.name if self._model else None,
                model_hash=self._model.file.sha256 if self._model else None,
                practice=setup.practice,
                language=self.study.design.language
                * (self.study.design.language != self.study.language_codes[0]),
                reads=tuple(code for code in self.study.language_codes if code in reads),
                items=dealing.deal(self.study, setup.scenario, arm, earlier, rng, coverage),
                seconds=seconds,
            )
            session = Session((stamped(start),))
            self.vault.merge_session(session, local=True)
            # A sealed session no longer tells which group the host entered, and targets are counted by that.
            entered = Enrolled(number=setup.number, stratum=setup.stratum or "")
            if entered.number or (entered.stratum and self.vault.settings.seals):
                self.vault.ledgers.append(
                    entered.topic, self.vault.settings.public_key, session.id, entered.model_dump()
                )
        self.state = State(self.study, session)

    def refuse(self) -> None:
        if not self.setup.practice:
            self.vault.desk.count_refusal()

    def submit(self, event: ev.Event) -> None:
        """Store one action. If this raises, nothing has changed and it can be tried again."""
        state = self.here
        if not state.allows(event):
            raise BadInput(tr("A session at the {id} step can't take that action.", id=state.step.id))
        if gap := state.gap(event, minimums=self._minimums):
            raise BadInput(gap.words)
        event = state.stored(event)
        if problem := fault(Session((state.session.start, event)), self.study):
            raise BadInput(tr("That answer can't be stored: {problem}.", problem=problem))
        self._store(event)
        self.distressed = any(shows_distress(self.study, each) for each in state.written(event))

    def play(self, action: Callable[[State], ev.Event]) -> Session:
        """Go through the rest of the session, doing on each page what `action` says."""
        while (state := self.here).session.status is Status.OPEN:
            if state.waiting:
                self.deliver(self.next_job()())
            else:
                self.submit(action(state))
        return state.session

    @property
    def progress(self) -> tuple[float, int]:
        """The share of the session that is done, and about how many minutes are left."""
        return pace.progress(self.here)

    def typing(self, draft: str) -> None:
        if self.state and self.state.question:
            self.interviewer.typing(self.state.session.turns, self.state.question, draft)

    def next_job(self) -> Callable[[], ev.Asked | ev.NarrativeDrafted]:
        """While the state is `waiting`: the slow work whose result `deliver` takes."""
        turns = self.here.session.turns
        work = self.interviewer.narrative if self.here.at is StepKind.NARRATIVE else self.interviewer.reply
        return lambda: work(turns)

    def deliver(self, result: ev.Asked | ev.NarrativeDrafted) -> None:
        """A result is dropped if the participant has moved on, or stopped, while it was made."""
        step = StepKind.INTERVIEW if isinstance(result, ev.Asked) else StepKind.NARRATIVE
        if self.state and self.state.waiting and self.state.at is step:
            closing = isinstance(result, ev.Asked) and result.move is Move.CLOSE
            self._store(result, *([ev.InterviewEnded(reason="closed")] if closing else []))

    def _store(self, *events: ev.Event) -> None:
        before = self.here
        session_id = before.session.id
        try:
            with self.vault.transaction():
                for event in events:
                    self._append(event)
                state = self.here
                if state.session.status is Status.OPEN:
                    if state.at is StepKind.INTERVIEW and not state.session.last(ev.Asked):
                        self._append(self.interviewer.opening())
                    if state.at is StepKind.REFLEXIVITY and not state.session.last(ev.CardsShown):
                        self._append(comparisons.choose_from(self.vault.cards, state.session, self.study))
                if state.session.status in (Status.COMPLETE, Status.STOPPED):
                    self.vault.desk.drop_drafts(session_id)
                elif state.page != before.page and not isinstance(events[0], ev.SittingBegan):
                    self.vault.desk.drop_drafts(session_id, before.page)
        except BaseException:
            self.state = before
            raise
        if self.here.question:
            self.interviewer.prepare(self.here.session.turns, self.here.question)

    def _append(self, event: ev.Event) -> None:
        self.state = State(self.study, self.vault.sessions.append(self.here.session.id, stamped(event)))

    def draft(self) -> dict[str, Any]:
        return self.vault.desk.draft(self.state.session.id, self.state.page) if self.state else {}

    def save_draft(self, page: str, content: Mapping[str, object]) -> None:
        """A draft that comes after its page was submitted, or its session erased, is not kept."""
        with self.vault.transaction():
            state = self.state
            if state and state.page == page and state.session.status is Status.OPEN:
                self.vault.desk.save_draft(state.session.id, page, content)

    def comparisons(self) -> list[Comparison]:
        return comparisons.shown(self.vault.cards, self.here.session, self.study)

    def erase(self) -> None:
        """Erase the session. `finish` then removes it from the file's free pages and from backups."""
        before = self.here
        try:
            with self.vault.transaction():
                self.vault.tombstones.add(self.vault.tombstones.of(before.session))
                self.state = None
        except BaseException:
            self.state = before
            raise

    def take_code(self, typed: str) -> bool:
        """Whether this is the participant's receipt code. Once it has been, it isn't wanted any more."""
        with suppress(BadInput):
            self.wants_code &= receipt.parse_receipt(typed) != self.here.session.start.receipt
        return not self.wants_code

    def unlocks(self, typed: str) -> bool:
        """Whether this is the host's passphrase or PIN, by which they leave the session's screen."""
        return self.vault.admits(typed)

    def finish(self) -> list[str]:
        """Clear the model's memory of this person, finish any erasing, and back up. Returns any warnings."""
        self.close()
        return self.vault.try_back_up()

    def close(self) -> None:
        self.interviewer.close()
