"""Starting, resuming and annotating sessions, with the model that the study names."""

import tempfile
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager
from dataclasses import dataclass, replace
from pathlib import Path

from axle_desktop import language
from axle_desktop.errors import AxleError, BadInput
from axle_desktop.language import tr
from axle_desktop.llm import catalogue, runtime
from axle_desktop.llm.catalogue import ModelFile
from axle_desktop.llm.worker import Worker
from axle_desktop.records import events as ev
from axle_desktop.records.receipt import parse_receipt, session_id
from axle_desktop.records.session import Status
from axle_desktop.session.engine import Engine, LoadedModel, Setup, languages_for, stamped
from axle_desktop.session.speaking import SpeechModel
from axle_desktop.study import templates
from axle_desktop.study.design import NO_MODEL, Stratum
from axle_desktop.study.languages.translating import offered
from axle_desktop.study.schema import Study
from axle_desktop.study.stages import InterviewStage, ReflexivityStage
from axle_desktop.study.versions import StudyVersion
from axle_desktop.vault import keys, sealing
from axle_desktop.vault.settings import Role, Settings
from axle_desktop.vault.vault import Vault
from axle_desktop.workflows import desk, speech_models, transcribing
from axle_desktop.workflows.vaults import pinned


def needs_model(study: Study) -> bool:
    return study.design.has(InterviewStage) and study.design.model.name.casefold() != NO_MODEL


def model_for(study: Study, *, practice: bool) -> ModelFile | None:
    """The study's model; `None` means scripted questions. Practice makes do with any model that is here."""
    if not needs_model(study):
        return None
    wanted = study.design.model
    if obstacle := runtime.obstacle():
        if practice or wanted.allow_scripted:
            return None
        raise catalogue.ModelMissing(obstacle)
    if found := catalogue.find(wanted.sha256):
        return found
    if practice:
        here = [entry.installed for entry in catalogue.listing() if entry.installed]
        return next((model for model in here if model.name == wanted.name), next(iter(here), None))
    if wanted.allow_scripted:
        return None
    raise catalogue.ModelMissing(
        tr(
            "This study's model, {name}, isn't on this laptop, so a real session can't start. Add it "
            "on the Models page, from the researcher's stick.",
            name=wanted.name,
        )
    )


def _model_in(study: Study, setup: Setup) -> ModelFile | None:
    """A session that can only be in scripted languages needs none."""
    scripted = all(study.scripted(code) for code in languages_for(study, setup))
    return None if scripted else model_for(study, practice=setup.practice)


@dataclass(frozen=True)
class StartForm:
    """What the host is asked or told before a session, apart from its scenario."""

    strata: tuple[Stratum, ...]
    takes_receipts: bool
    """Whether someone may come back to go on with a session, by their receipt code."""
    seals: bool
    languages: dict[str, str]
    """By code, the names of those that a real session can be in. Empty if there is no choice."""
    takes_numbers: bool
    offers_help: bool
    """Whether the study expects people who can't read or type."""
    obstacle: str
    """Why a real session can't start. Empty if one can."""


def start_form(vault: Vault) -> StartForm:
    design, obstacle = vault.study.design, ""
    codes: list[str] = []
    try:
        codes = languages_for(vault.study, Setup())
        _model_in(vault.study, Setup())
    except AxleError as error:
        obstacle = str(error)
    paused = (each.local and each.status is Status.BETWEEN_SITTINGS for each in vault.summaries())
    return StartForm(
        design.strata,
        design.options.several_sittings or any(paused),
        vault.settings.seals,
        {code: language.name(code) for code in codes if len(codes) > 1},
        design.fieldwork.participant_numbers,
        design.speech.is_on,
        obstacle,
    )


def card_languages(study: Study) -> list[str]:
    """The other languages in which a participant may choose to read other people's cards."""
    if not study.design.has(ReflexivityStage):
        return []
    return [code for code in offered(study) if code != study.design.language]


class Station:
    """Keeps one language model and one speech model loaded from session to session."""

    def __init__(self) -> None:
        self._loaded: LoadedModel | None = None
        self._speech: SpeechModel | None = None

    def load(self, file: ModelFile | None) -> LoadedModel | None:
        if file and (self._loaded is None or self._loaded.file != file):
            self._unload()
            self._loaded = LoadedModel(file, Worker(file))
        return self._loaded if file else None

    def _with_speech(self, engine: Engine) -> Engine:
        """Without its speech model a session still runs, and is typed."""
        wanted = any(map(engine.study.design.speech.dictates, engine.languages))
        if file := wanted and speech_models.of_study(engine.study, practice=engine.setup.practice):
            if self._speech is None or self._speech.file != file:
                self._unload_speech()
                self._speech = SpeechModel(file, transcribing.listener(file))
            self._speech.listener.warm()
            engine.speech_model = self._speech
        return engine

    def begin(self, vault: Vault, setup: Setup) -> Engine:
        version = vault.versions.current
        setup = replace(setup, number="" if setup.practice else desk.free_number(vault, setup.number))
        return self._with_speech(Engine(vault, version, setup, self.load(_model_in(version.study, setup))))

    def resume(self, vault: Vault, wanted: str) -> Engine:
        """On a laptop that seals, a session past the page with its code shows nothing until that is typed."""
        engine = self._resume(vault, wanted)
        engine.wants_code = vault.settings.seals and not engine.here.shows_receipt
        return engine

    def _resume(self, vault: Vault, wanted: str) -> Engine:
        """If its model has gone since, the session still goes on, with scripted questions."""
        session = vault.sessions.get(wanted)
        if session is None and any(each.cover.local for each in vault.sealed.copies(wanted)):
            raise BadInput(
                tr("That session is sealed. The participant can go on with it by their receipt code.")
            )
        if session is None or not any(
            each.id == wanted and each.local for each in vault.sessions.summaries()
        ):
            raise BadInput(
                tr("No session with that code began on this laptop. Use the laptop where it began.")
            )
        arm = vault.versions.get(session.start.study_version).study.design.arm(session.start.arm)
        interviewing = arm.has(InterviewStage) and not session.last(ev.NarrativeDrafted)
        file = catalogue.find(session.start.model_hash or "") if interviewing else None
        return self._with_speech(Engine.resume(vault, session, self.load(file)))

    def resume_by_receipt(self, vault: Vault, typed_code: str) -> Engine:
        wanted = session_id(receipt := parse_receipt(typed_code))
        with vault.transaction():
            for copy in vault.sealed.copies(wanted)[:1]:
                if copy.cover.local:
                    sealing.reopen(vault, copy, receipt)
            return self._resume(vault, wanted)

    def close(self) -> None:
        self._unload()
        self._unload_speech()

    def _unload_speech(self) -> None:
        if self._speech:
            self._speech.listener.close()
            self._speech = None

    def _unload(self) -> None:
        if self._loaded:
            self._loaded.worker.close()
            self._loaded = None


def _add(vault: Vault, session: str, event: ev.Flagged | ev.Stopped) -> None:
    with vault.transaction():
        if sealed := not vault.sessions.copies(session) and vault.sealed.copies(session):
            vault.sealed.put(sealed[0].followed_by(stamped(event)))
        else:
            vault.sessions.append(session, stamped(event))


def flag(vault: Vault, session: str, which: ev.Flag, on: bool) -> None:
    _add(vault, session, ev.Flagged(flag=which, on=on))


def close_abandoned(vault: Vault, session: str) -> list[str]:
    """End a session whose participant has gone. What they submitted is kept. Returns warnings."""
    with vault.transaction():
        unfinished = (Status.OPEN, Status.BETWEEN_SITTINGS)
        if any(each.id == session and each.status in unfinished for each in vault.summaries()):
            _add(vault, session, ev.Stopped())
            vault.desk.drop_drafts(session)
    return vault.try_back_up() if vault.settings.seals else []


@contextmanager
def throwaway_vault(study: Study) -> Iterator[Vault]:
    """A vault for trying things out, under a passphrase that is never shown or stored."""
    about = Settings(role=Role.LAPTOP, site="Practice", study_public_key=keys.public_key(keys.new_identity()))
    with (
        tempfile.TemporaryDirectory(prefix="axle-") as folder,
        Vault.create(
            Path(folder, "practice.axle"), keys.new_passphrase(), StudyVersion.of(study), about
        ) as vault,
    ):
        yield vault


def try_out(station: Station, study: Study | None = None) -> tuple[Engine, ExitStack]:
    """A practice session of the fullest arm, with nothing to choose. Closing the stack deletes it."""
    study = study or pinned(templates.study())
    arm = max(study.design.arms, key=lambda each: len(study.design.steps(each)))
    with ExitStack() as cleanup:
        vault = cleanup.enter_context(throwaway_vault(study))
        engine = station.begin(vault, Setup(study.scenario_ids[0], practice=True, arm=arm.id))
        return engine, cleanup.pop_all()
