"""Reading words aloud: in the researcher's own recordings, or else in the offline voice."""

from axle_desktop import text
from axle_desktop.speech.process import Apart
from axle_desktop.speech.speaker import Playback
from axle_desktop.study import clips, speech
from axle_desktop.study.schema import Study
from axle_desktop.workflows import showing


class Aloud:
    """For a study in one language. The voice's own process starts when it is first needed."""

    def __init__(self, study: Study) -> None:
        code = study.design.language
        self._study, self._clips = study, clips.Clips(study, code)
        self._apart = Apart("axle_desktop.speech.espeak.Espeak")
        self._voice = speech.voice(code)
        self.has_voice = self._voice is not None
        self.reads_pages = study.design.speech.reads(code) and (self.has_voice or bool(self._clips.files))

    def pieces(self, shown: str) -> list[str]:
        """A text as it is read: each paragraph that has a recording whole, and the others by sentence."""
        return [
            piece
            for each in clips.paragraphs(shown)
            for piece in ([each] if self._clips.file_for(each) else text.sentences(each))
        ]

    def sound(self, paragraph: str) -> Playback | None:
        """None if it can't be heard in this language. Raises SpeechFailed."""
        if (name := self._clips.file_for(paragraph)) and (own := showing.sound(self._study, name)):
            return own
        return Playback.of(*self._apart.call("say", paragraph, self._voice)) if self._voice else None

    def close(self) -> None:
        self._apart.close()
