"""Published sessions as our own. All follows from the content, so importing twice changes nothing."""

import hashlib
from collections.abc import Iterator
from pathlib import Path

from axle_desktop import text
from axle_desktop.errors import BadInput
from axle_desktop.progress import Progress, silent
from axle_desktop.published import reader
from axle_desktop.published.format import Choice, PublishedSession
from axle_desktop.published.study import study_of
from axle_desktop.records import events as ev
from axle_desktop.records import receipt
from axle_desktop.records.dataset import Dataset
from axle_desktop.records.log import canonical
from axle_desktop.records.session import Session
from axle_desktop.study.kinds.base import Question
from axle_desktop.study.schema import Study
from axle_desktop.study.terms import Move
from axle_desktop.study.versions import StudyVersion

SITE = "published"


def dataset(path: Path, progress: Progress = silent) -> Dataset:
    published = reader.read(path, progress)
    # A part of a release takes its study from the whole, so that its sessions equal the whole's.
    whole = reader.dataset_folder(path)
    version = _version(published if whole == path.resolve() else reader.read(whole, progress))
    sessions = sorted(
        (Session(tuple(_events(each, version))) for each in published), key=lambda each: each.id
    )
    return Dataset(study=version.study, versions={version.hash: version.study}, sessions=lambda: sessions)


def _version(sessions: list[PublishedSession]) -> StudyVersion:
    """The files give resonance as a bare number, so our wording of it isn't passed off as theirs."""
    values = study_of(sessions).model_dump()
    resonance = next(each for each in values["design"]["labelling"]["questions"] if each["id"] == "resonance")
    resonance["points"] = [{"label": str(number)} for number, _ in enumerate(resonance["points"], 1)]
    return StudyVersion.of(Study.model_validate(values))


def _events(session: PublishedSession, version: StudyVersion) -> Iterator[ev.Event]:
    identity = canonical([session.participant, session.scenario, session.created_at])
    yield ev.Started(
        at=session.created_at or "",
        receipt=receipt.from_bytes(hashlib.sha256(identity.encode()).digest()),
        study_version=version.hash,
        app_version="",
        site=SITE,
        scenario=session.scenario,
        arm=session.arm,
        stratum=session.stratum,
    )
    yield ev.Imported(source=session.participant)
    yield ev.Read(stage="introduction")
    connection = _option(session.connection, version.study.design.form_questions()["connection"])
    yield ev.Filled(form="disclosure").with_answers(
        {"connection": connection, "duration": session.duration, "description": session.description}
    )
    yield from _interview(session)
    yield from _labels(session, version.study)
    if session.reflection:
        yield ev.Reflected(text=session.reflection)
    yield ev.Debriefed() if session.status in (None, "complete") else ev.Stopped()
    # These come last: a copy read without the demographics file is then a prefix, and gives way in a merge.
    if session.demographics or session.seconds is not None:
        yield ev.Described(demographics=session.demographics)
        yield ev.Imported(source=session.participant, total_seconds=session.seconds)


def _option(choice: Choice | None, question: Question) -> int | str | None:
    return question.categories[choice.position].value if choice else None


def _interview(session: PublishedSession) -> Iterator[ev.Event]:
    for number, exchange in enumerate(session.exchanges):
        if number:
            yield ev.Asked(text=exchange.question, source="model")
        else:
            yield ev.Asked(text=exchange.question, move=Move.OPEN, source="fixed")
        yield ev.Answered(text=exchange.answer)
    if session.closing:
        yield ev.Asked(text=session.closing, source="model")
    if session.chat:
        yield ev.InterviewEnded(reason="closed")
    if session.narrative:
        yield ev.NarrativeDrafted(
            sentences=tuple(
                ev.Sentence(text=sentence, source="model", paragraph=number)
                for number, paragraph in enumerate(session.narrative.split("\n\n"))
                for sentence in text.sentences(paragraph)
            )
        )
        yield ev.NarrativeReviewed(decision="accepted")


def _labels(session: PublishedSession, study: Study) -> Iterator[ev.Labelled]:
    unlabelled = {item.id for item in study.pool(session.scenario)}
    for number, each in enumerate(session.annotations, 1):
        item = (each.item or "").strip()
        if not each.post or item not in unlabelled:
            raise BadInput(
                f"{session.participant}'s annotation {number} needs its own datapoint_id and a tweet_text. "
                "Correct the file."
            )
        unlabelled.remove(item)
        yield ev.Labelled(at=each.ended_at or "", seconds=each.seconds or 0.0, item=item).with_answers(
            {
                "harm": each.harm.position + 1 if each.harm else None,
                "target": _option(each.target, study.design.item_questions()["target"]),
                "rationale": each.rationale,
                "resonance": each.resonance,
            }
        )
