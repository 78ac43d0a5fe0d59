"""Playing recorded sessions through the real engine, as practice."""

from collections.abc import Iterator, Sequence
from contextlib import closing
from typing import Any

from axle_desktop.llm import catalogue, runtime
from axle_desktop.progress import Progress, silent
from axle_desktop.published import replaying
from axle_desktop.published.format import PublishedSession
from axle_desktop.records import events as ev
from axle_desktop.records.session import Session
from axle_desktop.session.engine import Engine, Setup
from axle_desktop.session.state import State
from axle_desktop.study.design import NO_MODEL
from axle_desktop.study.schema import Study
from axle_desktop.study.stages import StepKind
from axle_desktop.text import count_words
from axle_desktop.vault.vault import Vault
from axle_desktop.workflows.hosting import Station, needs_model

WORDS_PER_MINUTE = 40
PAUSE_BEFORE_SEND = 2.0
READING_SECONDS = 300.0


def choose_model(study: Study, name: str | None, progress: Progress = silent) -> catalogue.ModelFile | None:
    if name.casefold() == NO_MODEL if name else not needs_model(study):
        return None
    runtime.wait(progress)
    if name is None:
        return catalogue.find(study.design.model.sha256) or catalogue.resolve(
            study.design.model.name, progress
        )
    return catalogue.resolve(name, progress)


def rehearse(
    vault: Vault,
    recordings: Sequence[PublishedSession],
    model: catalogue.ModelFile | None,
    progress: Progress = silent,
    pause: float = PAUSE_BEFORE_SEND,
    language: str | None = None,
) -> Iterator[tuple[PublishedSession, Session]]:
    """Yields each session as it is stored."""
    version = vault.versions.current
    places = [replaying.place(version.study, recording) for recording in recordings]
    language = language or version.study.design.language
    setups = [
        Setup(scenario, stratum, practice=True, arm=arm, language=language)
        for scenario, stratum, arm in places
    ]
    with closing(Station()) as station:
        for done, (recording, setup) in enumerate(zip(recordings, setups, strict=True)):
            progress(f"Rehearsing {recording.participant}", done, len(recordings))
            # Recorded answers were written to another study's minimum lengths.
            with closing(Engine(vault, version, setup, station.load(model), minimums=False)) as engine:
                yield recording, _play(engine, recording, pause)


def _play(engine: Engine, recording: PublishedSession, pause: float) -> Session:
    def action(state: State) -> ev.Event:
        if state.at is StepKind.VIGNETTE:
            engine.interviewer.wait_idle(READING_SECONDS)
        return _answer(engine, recording, pause) if state.question else _action(state, recording)

    engine.consent()
    return engine.play(action)


def _action(state: State, recording: PublishedSession) -> ev.Event:
    questions = state.questionnaire.shown({})
    match state.at:
        case StepKind.FORM:
            return ev.Filled(form=state.step.id).with_answers(replaying.form_answers(recording, questions))
        case StepKind.VIGNETTE if not recording.exchanges:
            return ev.InterviewEnded(reason="declined")
        case StepKind.NARRATIVE:
            return ev.NarrativeReviewed(decision="accepted")
        case StepKind.ITEMS:
            number = len(state.session.labels)
            if number >= len(recording.annotations):
                return ev.ItemsEnded() if state.may_leave_items else ev.Labelled(item=state.item.id)
            recorded = recording.annotations[number]
            label = ev.Labelled(
                item=state.item.id, highlighted=state.highlight, seconds=recorded.seconds or 0
            )
            return label.with_answers(replaying.item_answers(recorded, questions))
        case StepKind.REFLEXIVITY:
            return ev.Reflected(text=recording.reflection)
        case StepKind.BACKGROUND:
            return ev.Described()
        case StepKind.DEBRIEF:
            return ev.Debriefed(shared_items=tuple(card.item for card in state.to_share), quotable=True)
    return ev.Read(stage=state.step.id)


def _answer(engine: Engine, recording: PublishedSession, pause: float) -> ev.Event:
    number = len(engine.here.session.turns)
    answer = recording.exchanges[number].answer if number < len(recording.exchanges) else None
    if not answer:
        return ev.Answered()
    per_character = count_words(answer) * 60 / WORDS_PER_MINUTE / len(answer)
    for typed in range(1, len(answer) + 1):
        engine.interviewer.wait_idle(per_character)
        engine.typing(answer[:typed])
    engine.interviewer.wait_idle(pause)
    return ev.Answered(text=answer)


def transcript(source: str, session: Session) -> dict[str, Any]:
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
        "left_out": [each.model_dump(exclude={"before"}) for each in draft.left_out],
    }
    start = session.start
    return {
        "source": source,
        "receipt": start.receipt,
        "arm": start.arm,
        "turns": turns,
        "narrative": narrative,
    }
