"""Playing recorded sessions through the real engine, as practice."""

from collections.abc import Iterator, Sequence
from contextlib import closing
from typing import Any, TypeVar

from axle_desktop.errors import BadInput
from axle_desktop.llm import catalogue
from axle_desktop.progress import Progress, silent
from axle_desktop.published.format import Choice, PublishedSession
from axle_desktop.records import events as ev
from axle_desktop.records.events import Stage
from axle_desktop.records.session import Session
from axle_desktop.session.engine import Engine, Setup
from axle_desktop.study.design import NO_MODEL
from axle_desktop.study.schema import Study
from axle_desktop.text import count_words
from axle_desktop.vault.vault import Vault
from axle_desktop.workflows.hosting import Station, needs_model

WORDS_PER_MINUTE = 40
PAUSE_BEFORE_SEND = 2.0
READING_SECONDS = 300.0

T = TypeVar("T")


def choose_model(study: Study, name: str | None, progress: Progress = silent) -> catalogue.ModelFile | None:
    if name is None:
        if not needs_model(study):
            return None
        return catalogue.find(study.design.model.sha256) or catalogue.resolve(
            study.design.model.name, progress
        )
    return None if name.casefold() == NO_MODEL else catalogue.resolve(name, progress)


def rehearse(
    vault: Vault,
    recordings: Sequence[PublishedSession],
    model: catalogue.ModelFile | None,
    progress: Progress = silent,
) -> Iterator[tuple[PublishedSession, Session]]:
    """Yields each session as it is stored."""
    version = vault.versions.current
    setups = [_setup(version.study, recording) for recording in recordings]
    with closing(Station()) as station:
        for done, (recording, setup) in enumerate(zip(recordings, setups, strict=True)):
            progress(f"Rehearsing {recording.participant}", done, len(recordings))
            # Recorded answers were written to another study's minimum lengths.
            with closing(Engine(vault, version, setup, station.load(model), minimums=False)) as engine:
                yield recording, play(engine, recording)


def _setup(study: Study, recording: PublishedSession) -> Setup:
    """A scenario or stratum that the study names otherwise is taken by position."""
    scenarios, strata = (
        [each.id for each in group] for group in (study.design.scenarios, study.design.strata)
    )
    scenario = recording.scenario
    if scenario not in scenarios:
        if len(scenario) != 1 or not "A" <= scenario <= "Z":
            raise BadInput(
                f"{recording.participant} is in scenario {scenario}, which the study doesn't have."
            )
        scenario = scenarios[(ord(scenario) - ord("A")) % len(scenarios)]
    stratum = recording.stratum if recording.stratum in strata else None
    if strata and stratum is None:
        stratum = strata[0 if recording.stratum == "LE" else -1]
    return Setup(scenario, stratum, practice=True, arm=recording.arm)


def play(engine: Engine, recording: PublishedSession) -> Session:
    engine.consent()
    while (state := engine.here).stage is not Stage.DONE:
        if state.waiting:
            engine.deliver(engine.next_job()())
        else:
            engine.submit(_action(engine, recording))
    return engine.here.session


def _at(options: Sequence[T], choice: Choice | None) -> T | None:
    return options[min(choice.position, len(options) - 1)] if choice else None


def _action(engine: Engine, recording: PublishedSession) -> ev.Event:
    state, design = engine.here, engine.study.design
    match state.stage:
        case Stage.DISCLOSURE:
            connection = _at([option.id for option in design.connections], recording.connection)
            return ev.Disclosed(
                connection=connection, duration=recording.duration, description=recording.description
            )
        case Stage.VIGNETTE:
            engine.interviewer.wait_idle(READING_SECONDS)
            return ev.Read(stage=state.stage) if recording.exchanges else ev.InterviewEnded(reason="declined")
        case Stage.INTERVIEW:
            return _answer(engine, recording)
        case Stage.NARRATIVE:
            return ev.NarrativeReviewed(decision="accepted")
        case Stage.ITEMS:
            number = len(state.session.labels)
            if number >= len(recording.annotations):
                return ev.ItemsEnded() if state.may_leave_items else ev.Labelled(item=state.item.id)
            recorded = recording.annotations[number]
            return ev.Labelled(
                item=state.item.id,
                harm=_at(range(1, len(design.harm) + 1), recorded.harm),
                target=_at([option.id for option in design.targets], recorded.target),
                rationale=recorded.rationale,
                resonance=recorded.resonance and min(recorded.resonance, len(design.resonance)),
                highlighted=state.highlight,
                seconds=recorded.seconds or 0.0,
            )
        case Stage.REFLEXIVITY:
            return ev.Reflected(text=recording.reflection)
        case Stage.BACKGROUND:
            return ev.Described()
        case Stage.DEBRIEF:
            shared = tuple(label.item for label in state.session.labels if label.rationale)
            return ev.Debriefed(shared_items=shared, quotable=True)
    return ev.Read(stage=state.stage)


def _answer(engine: Engine, recording: PublishedSession) -> ev.Event:
    number = len(engine.here.session.turns)
    answer = recording.exchanges[number].answer if number < len(recording.exchanges) else None
    if not answer:
        return ev.Answered()
    per_character = count_words(answer) * 60 / WORDS_PER_MINUTE / len(answer)
    for typed in range(1, len(answer) + 1):
        engine.interviewer.wait_idle(per_character)
        engine.typing(answer[:typed])
    engine.interviewer.wait_idle(PAUSE_BEFORE_SEND)
    return ev.Answered(text=answer)


def transcript(recording: PublishedSession, session: Session) -> dict[str, Any]:
    """A session as `axle rehearse --json` prints it."""
    draft = session.last(ev.NarrativeDrafted)
    turns = [
        {
            "answer": turn.answer,
            "reply": reply.text,
            **reply.model_dump(include={"move", "axis", "source", "wait_s"}),
        }
        for turn, reply in zip(session.turns, session.all(ev.Asked)[1:], strict=False)
    ]
    narrative = draft and {
        "text": draft.text,
        "wait_s": draft.wait_s,
        "sentences": [sentence.model_dump(exclude={"paragraph"}) for sentence in draft.sentences],
    }
    start = session.start
    return {
        "source": recording.participant,
        "receipt": start.receipt,
        "arm": start.arm,
        "turns": turns,
        "narrative": narrative,
    }
