"""Speaking answers in one session: whether the person can, each take, and what is kept of it."""

import re
import secrets
from collections.abc import Iterable, Mapping, Sequence
from contextlib import suppress
from dataclasses import dataclass
from functools import partial

from axle_desktop import files, text
from axle_desktop.errors import AxleError
from axle_desktop.llm.catalogue import ModelFile
from axle_desktop.records import events as ev
from axle_desktop.records import spoken
from axle_desktop.session.state import State
from axle_desktop.speech import tape
from axle_desktop.speech.dictation import Take
from axle_desktop.speech.listener import Listener
from axle_desktop.speech.sound import RATE
from axle_desktop.speech.speaker import Playback
from axle_desktop.study import speech
from axle_desktop.vault import backups
from axle_desktop.vault.vault import Vault

_NUMBER = re.compile(r"-?\d+(?:[.,]\d+)*")


@dataclass(frozen=True)
class SpeechModel:
    file: ModelFile
    listener: Listener


class Said(ev.Record):
    """What one take has given so far. It is kept in the page's draft."""

    words: str = ""
    seconds: float = 0.0
    model: str = ""
    """Empty if it is only recorded."""
    model_hash: str = ""
    recording: ev.Recording | None = None


Takes = Mapping[str, Sequence[Said]]
"""By the key of the answer that they went into."""


def mode_of(answer: str, takes: Sequence[Said]) -> ev.Mode:
    """Spoken if its words are just those that were heard, and typed if none of those is left."""
    written = text.tokens(answer)
    heard = text.tokens(" ".join(each.words for each in takes))
    if any(not each.model for each in takes):
        return ev.Mode.BOTH if written else ev.Mode.SPOKEN
    if set(written).isdisjoint(heard):
        return ev.Mode.TYPED
    return ev.Mode.SPOKEN if written == heard else ev.Mode.BOTH


def number_in(words: str) -> str:
    """The one number among words such as “About 12 years.”, or else all of them, for the person to mend."""
    found = _NUMBER.findall(words)
    return found[0] if len(set(found)) == 1 else words.strip()


@dataclass(frozen=True)
class Speaking:
    vault: Vault
    state: State
    model: SpeechModel | None

    @property
    def _code(self) -> str:
        return self.state.study.design.language

    @property
    def dictates(self) -> bool:
        return self.model is not None and self.state.study.design.speech.dictates(self._code)

    @property
    def only_records(self) -> bool:
        return self.state.session.start.may_record and self.state.study.design.speech.only_records(self._code)

    def begin(self, *, digits: bool = False) -> tuple[Take, Said]:
        """Open the microphone. Raises NoMicrophone."""
        session, model = self.state.session, self.model if self.dictates else None
        said = Said(model=model.file.name, model_hash=model.file.sha256) if model else Said()
        keep = None
        if session.start.may_record:
            recording = ev.Recording(name=secrets.token_hex(16), key=secrets.token_hex(32))
            keep = partial(tape.Tape, self.vault.shelf.path(session.id, recording.name), recording.key)
            said = said.model_copy(update={"recording": recording})
        known = filter(None, map(speech.whisper_code, (self._code, *self.state.study.language_codes)))
        return Take(model.listener if model else None, list(dict.fromkeys(known)), keep, digits=digits), said

    def playback(self, takes: Sequence[Said]) -> Playback:
        """The person's own voice, as it was recorded."""
        shelf, session = self.vault.shelf, self.state.session.id
        own = [each.recording for each in takes if each.recording]
        return Playback.of(
            b"".join(tape.sound_of(shelf.read(session, each.name) or b"", each.key) for each in own), RATE
        )

    def marked(self, event: ev.Event, takes: Takes) -> ev.Event:
        """The event, with how its answers were spoken. One that was cleared keeps no recording."""
        found = []
        for key in self._keys(event):
            own, answer = takes.get(key, ()), spoken.text_of(event, key)
            if (mode := mode_of(answer, own)) is not ev.Mode.TYPED:
                how = ev.Spoken(
                    answer=key,
                    mode=mode,
                    seconds=round(sum(each.seconds for each in own), 1),
                    model=own[-1].model,
                    model_hash=own[-1].model_hash,
                    recordings=tuple(filter(None, map(self._finished, own))),
                )
                found += [how] * bool(answer or how.recordings)
        return event.model_copy(update={"spoken": tuple(found)})

    def _keys(self, event: ev.Event) -> list[str]:
        if isinstance(event, ev.Answering | ev.Described):
            answers = event.demographics if isinstance(event, ev.Described) else event.answers
            return [key for question in self.state.questionnaire.shown(answers) for key in question.keys]
        return [spoken.OWN_TEXT] * isinstance(event, ev.Answered | ev.NarrativeReviewed | ev.Reflected)

    def _finished(self, said: Said) -> ev.Recording | None:
        if recording := said.recording:
            with suppress(OSError):
                sha256 = files.sha256(self.vault.shelf.path(self.state.session.id, recording.name))
                return recording.model_copy(update={"sha256": sha256})
        return None

    def discard(self, takes: Iterable[Said]) -> None:
        """Delete the recordings that no stored answer has. One that can't be deleted still loses its key."""
        session = self.state.session
        names = {each.recording.name for each in takes if each.recording}
        for name in names - {each.name for each in spoken.recordings(session)}:
            for shelf in backups.shelves(self.vault):
                with suppress(AxleError):
                    shelf.discard(session.id, name)
