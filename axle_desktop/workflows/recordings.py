"""Listening to kept recordings, and writing down what is in them."""

from dataclasses import dataclass

from axle_desktop.errors import BadInput
from axle_desktop.progress import Progress, silent
from axle_desktop.records import entries, spoken
from axle_desktop.records import events as ev
from axle_desktop.records.session import Session
from axle_desktop.records.spoken import SpokenAnswer, Transcript
from axle_desktop.speech import tape
from axle_desktop.speech.sound import RATE
from axle_desktop.speech.speaker import Playback
from axle_desktop.study.kinds.base import LONGEST_TEXT
from axle_desktop.study.schema import Study
from axle_desktop.vault import backups
from axle_desktop.vault.vault import Vault


@dataclass(frozen=True)
class Recorded:
    session: str
    language: str
    question: str
    answer: SpokenAnswer
    transcript: str


def _question(session: Session, study: Study, answer: SpokenAnswer) -> str:
    """What was asked, in the session's language."""
    which, design = answer.passage.partition(":")[2], study.design
    if answer.how.answer == spoken.OWN_TEXT:
        return "".join(each.text for each in session.all(ev.Asked)[int(which) - 1 :][:1]) if which else ""
    asked = (*design.form_questions().values(), *design.labelling.questions, *design.demographics)
    prompt = next((each.prompt for each in asked if answer.how.answer in each.keys), "")
    return f"{study.item(which).caption}\n{prompt}" if which else prompt


def listing(vault: Vault, *, practice: bool = False, progress: Progress = silent) -> list[Recorded]:
    """Each answer that has a recording."""
    dataset, found = vault.dataset(practice), []
    written = spoken.transcripts(dataset.ledgers)
    for done, session in enumerate(dataset.sessions()):
        progress("Reading sessions", done, 0)
        for each in (each for each in spoken.answers(session) if each.how.recordings):
            study, own = (
                session.seen(dataset.versions[session.start.study_version]),
                written.get((session.id, each.passage)),
            )
            question = _question(session, study, each)
            found.append(Recorded(session.id, study.design.language, question, each, own.text if own else ""))
    return found


def playback(vault: Vault, recorded: Recorded) -> Playback:
    """A file that is lost or damaged is looked for among the backups."""
    sounds = []
    for each in recorded.answer.how.recordings:
        copies = (shelf.whole(recorded.session, each) for shelf in backups.shelves(vault))
        sounds.append(tape.sound_of(next(filter(None, copies), b""), each.key))
    if not any(sounds):
        raise BadInput(
            f"This recording isn't in {vault.shelf.folder}. Merge its laptop's bundle again. If you moved "
            "the vault, put that folder beside it."
        )
    return Playback.of(b"".join(sounds), RATE)


def write_down(vault: Vault, recorded: Recorded, text: str) -> None:
    """Store a researcher's transcript. The participant's own text stays as it is."""
    if len(text) > LONGEST_TEXT:
        raise BadInput(f"A transcript has at most {LONGEST_TEXT:,} characters. Shorten it.")
    passage = recorded.answer.passage
    with vault.transaction():
        earlier = spoken.transcripts(vault.ledgers.all(Transcript.topic)).get((recorded.session, passage))
        entry = Transcript(passage=passage, text=text.strip(), revision=entries.after(earlier))
        vault.ledgers.append(entry.topic, vault.settings.public_key, recorded.session, entry.model_dump())
