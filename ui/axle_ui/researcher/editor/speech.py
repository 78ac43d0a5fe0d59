"""Speaking and listening: the study's settings, a trial of dictation, and the researcher's own recordings."""

from collections.abc import Callable, Mapping
from functools import partial
from pathlib import Path

from PySide6.QtWidgets import QWidget

from axle_desktop import language
from axle_desktop.errors import AxleError
from axle_desktop.speech.dictation import News
from axle_desktop.study.schema import Study
from axle_desktop.workflows import languages, previewing, transcribing, voicing
from axle_desktop.workflows.aloud import Aloud
from axle_desktop.workflows.dictating import Take
from axle_desktop.workflows.editing import CLIPS, SPEECH
from axle_ui import dialogs, tasks
from axle_ui.microphone import Microphone
from axle_ui.participant.reader import Reader
from axle_ui.researcher.editor.controls import Picker
from axle_ui.researcher.editor.forms import Group
from axle_ui.researcher.editor.parts import Editing, Fold, Part, panel
from axle_ui.table import Table
from axle_ui.widgets import Panel, button, field, label, message, row, say

_SOUNDS = "Sounds (*.wav *.mp3 *.ogg *.opus *.flac)"
_UNHEARD = "Nothing was heard. Check that the microphone is plugged in and isn’t muted."


def section(editing: Editing) -> list[QWidget]:
    lead_in = "For people who can’t type or read. It all runs on the laptop."
    settings = panel("Speaking and listening", lead_in, Group(editing, SPEECH, without=["clips"]))
    if (study := editing.draft.review().study) is None:
        return [settings]
    own = Fold(editing, "Your own recordings of the pages", [CLIPS], lambda: [_Clips(editing, study)])
    return [settings, _Trial(editing, study), own]


def _language_picker(study: Study, chosen: Callable[[str], object]) -> Picker:
    names = {each.code: language.english_name(each.code) for each in languages.standings(study)}
    return Picker(study.design.language, names, chosen)


class _Trial(Panel):
    def __init__(self, editing: Editing, study: Study) -> None:
        self._draft, self._code, self._trial = editing.draft, study.design.language, voicing.Trial()
        self._heard, self._problem = message("notice"), message("warning")
        microphone = Microphone("Speak", "Done", self._begin, button("Try a recording…", self._try_file))
        microphone.news.connect(self._take_in)
        microphone.refused.connect(partial(say, self._problem))
        about = (
            "Whisper is far weaker in some languages and accents. Try it on local speech. Nothing is kept."
        )
        super().__init__(
            label("Try dictation", "heading"),
            label(about, "quiet"),
            field("Language that is spoken", _language_picker(study, self._choose)),
            microphone,
            self._heard,
            self._problem,
        )
        self.destroyed.connect(self._trial.close)

    def _choose(self, code: str) -> None:
        self._code = code

    def _begin(self) -> Take:
        self._show("")
        return self._trial.begin(self._draft.design.speech.model, self._code)

    def _take_in(self, news: News) -> None:
        if news.words:
            say(self._heard, (self._heard.text() + news.words).lstrip())
        say(self._problem, _UNHEARD * bool(news.fault))

    def _try_file(self) -> None:
        if path := dialogs.open_file(self, "Choose a recording", _SOUNDS):
            work = partial(transcribing.transcribe, path, self._code, self._draft.design.speech.model)
            tasks.run(self, "Listening", work, lambda words: self._show(words or "No speech was heard."))

    def _show(self, words: str) -> None:
        say(self._heard, words)
        say(self._problem, "")


class _Clips(Part):
    def __init__(self, editing: Editing, study: Study) -> None:
        super().__init__(editing, CLIPS)
        self._study, self._code = study, study.design.language
        self._table = Table("Paragraphs", ("Number", "Heard in", "Paragraph"), most_rows=6)
        self._words, self._count, self._problem = label("", "large"), label("", "quiet"), message("warning")
        self._table.chosen.connect(self._show)
        self._reader: Reader | None = None
        self._remove = button("Remove it", lambda: self._take({self._words.text(): None}), "link")
        others = (
            button("Listen", self._listen, icon="volume-2"),
            button("Import…", self._import),
            self._remove,
        )
        microphone = Microphone("Record", "Done", self._begin, *others)
        microphone.news.connect(self._take_in)
        microphone.refused.connect(partial(say, self._problem))
        about = (
            "Each is played in place of the offline voice, until its paragraph’s words change. "
            "Read a {placeholder} so that it fits any number."
        )
        self.add(
            label(about, "quiet"),
            field("Language of the recordings", _language_picker(study, self._choose)),
            self._count,
            self.problems,
            self._table,
            Panel(self._words, microphone, self._problem),
            row(
                button("Save the script…", self._save_script), button("Import a folder…", self._import_folder)
            ),
        )
        self._choose(self._code)

    def _choose(self, code: str, at: int = 0) -> None:
        self._code, self._script = code, voicing.script(self._study, code)
        self._table.fill([(n, each.heard_in, each.words) for n, each in enumerate(self._script, 1)])
        self._table.selectRow(min(at, len(self._script) - 1))
        self._count.setText(f"Recorded: {sum(each.recorded for each in self._script)} of {len(self._script)}")

    def _show(self) -> None:
        paragraph = self._script[self._table.current or 0]
        self._words.setText(paragraph.words)
        self._remove.setVisible(paragraph.recorded)

    def _begin(self) -> Take:
        self._recorder, self._recording = voicing.Recorder(), (self._code, self._words.text())
        return self._recorder.take

    def _take_in(self, news: News) -> None:
        say(self._problem, _UNHEARD * bool(news.fault))
        if news.over and not news.fault:
            self._code, words = self._recording
            self._take({words: self._recorder.wav}, onward=1)

    def _take(self, sounds: Mapping[str, Path | bytes | None], onward: int = 0) -> None:
        def taken(_: object) -> None:
            self._study = self.draft.review().study or self._study
            self._choose(self._code, (self._table.current or 0) + onward)
            self.editing.edited.emit()

        tasks.run(
            self,
            "Taking it in",
            lambda _: self.draft.take_clips(self._code, sounds),
            taken,
            cancellable=False,
        )

    def _listen(self) -> None:
        if self._reader:
            self._reader.stop()
            self._reader.aloud.close()
        self._reader = Reader(self, Aloud(previewing.in_language(self._study, self._code)))
        self._reader.failed.connect(partial(say, self._problem, "This computer can’t play the sound."))
        self._reader.read(self._words)

    def _import(self) -> None:
        if path := dialogs.open_file(self, "Choose its recording", _SOUNDS):
            self._take({self._words.text(): path})

    def _save_script(self) -> None:
        if path := dialogs.save_file(self, "Save the script", f"script-{self._code}.txt"):
            voicing.write_script(self._script, path)

    def _import_folder(self) -> None:
        if folder := dialogs.choose_folder(self, "Choose a folder of sounds that are named by number"):
            try:
                self._take(voicing.numbered_in(folder, self._script))
            except AxleError as error:
                say(self._problem, str(error))
