"""Speaking an answer. The words go into its box, where they wait for the person to check and send them."""

from collections.abc import Sequence

from PySide6.QtCore import Signal
from PySide6.QtGui import QTextCursor

from axle_desktop.session.speaking import Said, Speaking
from axle_desktop.speech.dictation import Fault, News
from axle_desktop.study.wording import Wording
from axle_desktop.workflows.dictating import Take, number_in
from axle_ui.microphone import Microphone
from axle_ui.participant.reader import Reader
from axle_ui.participant.textbox import Answer
from axle_ui.player import clock
from axle_ui.widgets import Panel, button, label, message, say


class Dictation(Panel):
    changed = Signal()
    waiting = Signal(bool)
    """Whether the person has finished, and waits for their last words."""

    def __init__(self, answer: Answer, speaking: Speaking, words: Wording, reader: Reader) -> None:
        self.answer, self._speaking, self._words, self._reader = answer, speaking, words, reader
        self.takes: list[Said] = []
        self._replacing = self._waiting = False
        self._listen = button(words.speech.listen, self._read_back, icon="volume-2")
        self._again = button(words.speech.again, self._say_again, "link", "rotate-ccw")
        self._length, self._problem = label("", "strong", wrap=False), message("warning")
        self._length.setProperty("aloud", "")
        self.microphone = Microphone(
            words.speech.speak, words.speech.done, self._begin, self._listen, self._again, self._length
        )
        super().__init__(self.microphone, self._problem, role="plain")
        self.microphone.began.connect(self.changed)
        self.microphone.news.connect(self._take_in)
        self.microphone.refused.connect(self._refused)
        answer.changed.connect(self._follow)
        answer.add_under(self)
        self._follow()

    @property
    def busy(self) -> bool:
        return self.microphone.take is not None

    def close_take(self) -> None:
        if self.microphone.take:
            self.microphone.take.close()

    def restore(self, takes: Sequence[object]) -> None:
        self.takes = list(map(Said.model_validate, takes))
        self._settle()

    def _begin(self) -> Take:
        take, said = self._speaking.begin(digits=self.answer.digits)
        self._replacing |= self.answer.digits and bool(self.takes)
        self.takes.append(said)
        self._take: Take = take
        self._listen.hide()
        self._again.hide()
        say(self._problem, "")
        return take

    def _refused(self) -> None:
        self._replacing = False
        say(self._problem, self._words.speech.unheard)
        if self._reader.on:
            self._reader.read(self._problem)

    def _say_again(self) -> None:
        self._replacing = True
        self.microphone.press()

    def _take_in(self, news: News) -> None:
        if self._replacing and (
            news.words or (news.over and self._take.heard and self._speaking.only_records)
        ):
            self._drop_the_take_before()  # Only now, so that a take that fails costs nothing.
        words = self._write(news.words) if news.words else ""
        said = self.takes[-1]
        self.takes[-1] = said.model_copy(update={"words": said.words + words, "seconds": round(news.seconds)})
        told = {Fault.UNHEARD: self._words.speech.unheard, Fault.NOT_RECORDED: self._words.common.not_saved}
        say(self._problem, told[news.fault] if news.fault else "")
        if self._waiting != (waiting := not (news.recording or news.over)):
            self._waiting = waiting
            self.waiting.emit(waiting)
        if news.over:
            self._replacing = False
            if not self._take.heard:
                self._speaking.discard([self.takes.pop()])
            self._settle()
            if self._reader.on and self.isVisible() and not self._reader.busy and not self._others_speak():
                if news.fault:
                    self._reader.read(self._problem)
                else:
                    self._read_back()

    def _others_speak(self) -> bool:
        return any(each.busy for each in self.window().findChildren(Dictation))

    def _write(self, words: str) -> str:
        """At the end of the box, wherever the person is typing. Returns them as they were written."""
        cursor = QTextCursor(self.answer.box.document())
        cursor.movePosition(QTextCursor.MoveOperation.End)
        if self.answer.digits and not self.takes[-1].words:
            cursor.select(QTextCursor.SelectionType.Document)
        if self.answer.digits:
            words = " " * bool(self.takes[-1].words) + number_in(words)
        elif not self.answer.typed[-1:].strip():
            words = words.lstrip()
        cursor.insertText(words)
        bar = self.answer.box.verticalScrollBar()
        bar.setValue(bar.maximum())
        return words

    def _drop_the_take_before(self) -> None:
        self._replacing = False
        before, typed = self.takes.pop(-2), self.answer.typed
        if (words := before.words.strip()) and (at := typed.rfind(words)) >= 0:
            cursor = QTextCursor(self.answer.box.document())
            cursor.select(QTextCursor.SelectionType.Document)
            cursor.insertText(typed[:at] + typed[at + len(words) :].lstrip(" "))
        self._speaking.discard([before])

    def _settle(self) -> None:
        seconds = sum(each.seconds for each in self.takes)
        self.answer.recorded = self._speaking.only_records and bool(self.takes)
        self._length.setText(clock(seconds) * self.answer.recorded)
        self._follow()
        self.changed.emit()

    def _follow(self) -> None:
        answer, idle = self.answer, not self.busy
        if answer.declined:
            self.microphone.stop()
        self.setEnabled(not answer.declined)
        audible = answer.recorded or (self._reader.aloud.has_voice and bool(answer.typed.strip()))
        self._listen.setVisible(idle and audible)
        self._again.setVisible(idle and bool(self.takes) and self.takes[-1].words.strip() in answer.typed)

    def _read_back(self) -> None:
        if self.answer.recorded:
            self._reader.play(self._speaking.playback(self.takes))
        elif self._reader.part and self._reader.part.widget is self.answer.box:
            self._reader.stop()
        else:
            self._reader.read(self.answer.box)
