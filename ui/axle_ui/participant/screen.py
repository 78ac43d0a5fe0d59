"""The full-screen session: the current page, the bar above it, and the ways out."""

from collections.abc import Callable
from contextlib import suppress
from functools import partial
from typing import Any

from PySide6.QtCore import Qt, QTimer, Signal
from PySide6.QtGui import QFocusEvent
from PySide6.QtWidgets import QApplication, QVBoxLayout, QWidget

from axle_desktop import language
from axle_desktop.errors import AxleError
from axle_desktop.language import tr
from axle_desktop.placeholders import fill
from axle_desktop.records import events as ev
from axle_desktop.records.session import Status
from axle_desktop.session.engine import Engine
from axle_desktop.session.speaking import Said
from axle_desktop.study.item import Item
from axle_desktop.study.schema import Study
from axle_desktop.study.wording import Wording
from axle_desktop.workflows.aloud import Aloud
from axle_ui.dialogs import describe
from axle_ui.participant.base import SessionPage, direction, receipt_panel
from axle_ui.participant.closing import DebriefPage, corrections
from axle_ui.participant.drafts import DraftKeeper
from axle_ui.participant.interview import QuestionPage
from axle_ui.participant.language import language_page
from axle_ui.participant.notices import Gate, GateWords, Notice, contacts
from axle_ui.participant.opening import ConsentPage
from axle_ui.participant.pages import page_for
from axle_ui.participant.reader import Reader
from axle_ui.tasks import Task
from axle_ui.widgets import Button, Panel, beside, button, label, meter, row, say, size_buttons


class SessionScreen(QWidget):
    left = Signal(list)
    """The host has the computer back. Carries warnings for them, such as a backup that failed."""

    def __init__(self, engine: Engine, *, guarded: bool = True) -> None:
        """Unless `guarded`, leaving takes no passphrase: for a try-out in which nothing is kept."""
        super().__init__()
        self.engine, self._guarded = engine, guarded
        self.page: SessionPage | None = None
        self.notice: Notice | None = None
        self._ending = ""
        self._to_correct: list[Item] = []
        self._working = self._tidying = self._leaving = False
        self._warnings: list[str] | None = None
        self._drafts = DraftKeeper(self, engine)
        self._layout = QVBoxLayout(self)
        self._layout.setContentsMargins(0, 0, 0, 0)
        self._layout.setSpacing(0)
        self._bar: QWidget | None = None
        self._add_bar()
        if len(engine.languages) > 1:
            self._back()
        elif engine.state is None:
            self._show_page()
        elif engine.wants_code:
            self._ask_for_code()
        else:
            words = self._words.handover
            self._show_notice(Notice(words.title, words.body, button(words.resume, self._back, "primary")))

    @property
    def _words(self) -> Wording:
        return self.engine.study.text

    def _add_bar(self) -> None:
        """Until a language is chosen, it has only the host's way out."""
        words, engine = self._words, self.engine
        self.reader = Reader(self, Aloud(engine.study))
        self.reader.failed.connect(self._no_speaker)
        self.setLayoutDirection(direction(engine.study))
        self._break = button(words.pause.take_break, self._pause, "link", "coffee")
        self._stop = button(words.stop.button, self._ask_to_stop, "link", "circle-stop")
        support = button(words.support.button, self._support, "link", "heart-handshake")
        bar = Panel(role="plain")
        self._tools = tools = row(
            *self._listen_button(),
            self._break,
            support,
            self._stop,
            *size_buttons(bar, words.common.smaller_text, words.common.larger_text),
        )
        leave = button(
            words.handover.host if self._guarded else words.handover.leave,
            self.ask_to_leave,
            "link",
            "log-out",
        )
        self._left, self._meter = label("", "quiet", wrap=False), meter("", 0, 1)
        practice = label(words.handover.practice * engine.setup.practice, "strong", wrap=False)
        if len(engine.languages) > 1:
            leave.setAccessibleName(leave.text())
            leave.setText("")
            for widget in (*tools.findChildren(Button), practice):
                widget.hide()
        top = beside(tools, self._left, practice, leave)
        top.setContentsMargins(16, 0, 16, 0)
        bar.body.addWidget(top)
        bar.body.addWidget(self._meter)
        bar.setProperty("role", "bar")
        bar.body.setSpacing(0)
        if self._bar:
            self._bar.hide()
            self._bar.deleteLater()
        self._bar = bar
        self._layout.insertWidget(0, bar)

    def _listen_button(self) -> list[Button]:
        if not self.reader.aloud.reads_pages:
            return []
        listen = button(self._words.speech.listen, self._switch_reading, "link", "volume-2")
        listen.setCheckable(True)
        listen.setObjectName("listen")
        return [listen]

    def _switch_reading(self) -> None:
        self.reader.on = not self.reader.on
        self._read_front(self._tools)

    def _read_front(self, *after: QWidget) -> None:
        self.reader.stop()
        if front := self.notice or self.page:
            QTimer.singleShot(0, front, lambda: self.reader.read_page(front, *after))

    def _no_speaker(self) -> None:
        if front := self.notice or self.page:
            say(front.problem, self._words.items.no_speaker)

    def _choose_language(self, code: str) -> None:
        self.engine.choose_language(code)
        self._add_bar()
        self._back()

    def focusInEvent(self, event: QFocusEvent) -> None:
        """So that the first Tab leads into the page, and not to the break."""
        if front := self.notice or self.page:
            front.setFocus()

    def _show_page(self) -> None:
        state = self.engine.state
        page = page_for(state, self.engine.comparisons) if state else ConsentPage(self.engine.study)
        self._replace_page(page)
        page.submitted.connect(self._send)
        page.declined.connect(self._decline)
        if isinstance(page, ConsentPage):
            page.refused.connect(self._refuse)
        elif isinstance(page, DebriefPage):
            page.erase_requested.connect(self._ask_to_erase)
        elif isinstance(page, QuestionPage):
            page.edited.connect(self._typing)
        page.renewed.connect(self._read_front)
        page.led_to.connect(lambda field: self.reader.read_from(field, *filter(None, [page.next])))
        if state:
            page.let_speak(self.engine.speaking, self.reader)
        self._drafts.watch(page)
        self._stop.setVisible(state is not None)
        if state:
            done, minutes = self.engine.progress
            self._left.setText(fill(self._words.common.minutes_left, count=minutes))
            self._meter.setAccessibleName(self._left.text())
            self._meter.setValue(round(done * self._meter.maximum()))
        page.setVisible(self.notice is None)
        (self.notice or page).setFocus()
        if self.notice is None:
            self._read_front()
        if state and state.waiting and not self._working:
            self._working = True
            job = self.engine.next_job()
            Task(self, lambda _: job(), self._deliver)

    def _replace_page(self, page: SessionPage | None) -> None:
        self._drafts.watch(None)
        _swap(self._layout, self.page, page)
        self.page = page

    def _show_notice(self, notice: Notice | None) -> None:
        _swap(self._layout, self.notice, notice)
        self.notice = notice
        if self.page:
            self.page.setVisible(notice is None)
        if front := notice or self.page:
            front.setFocus(Qt.FocusReason.OtherFocusReason)
        self._read_front()

    def _back(self) -> None:
        if self._ending:
            self._show_ending()
            return
        if self.engine.wants_code:
            self._ask_for_code()
            return
        if len(self.engine.languages) > 1:
            self._show_notice(language_page(self.engine.languages, self._choose_language))
            return
        self._show_notice(None)
        if self.page is None:
            self._show_page()

    def _ask_for_code(self) -> None:
        own = self._words.handover
        words = GateWords(own.title, own.code, self._words.receipt.title, own.resume, own.wrong_code)
        self._stop.hide()  # Stopping shows the code, and erasing is for the participant alone.
        self._show_notice(Gate(words, self.engine.take_code, self._back, secret=False))

    def _back_button(self) -> Button:
        return button(self._words.common.back, self._back, "primary")

    def _typing(self) -> None:
        if isinstance(self.page, QuestionPage):
            self.engine.typing(self.page.typed)

    def _stored(self, action: Callable[[], object]) -> bool:
        """On a failure the page stays as it is, with every word on it."""
        try:
            action()
        except AxleError as error:
            front = self.notice or self.page
            assert front is not None
            say(front.problem, f"{self._words.common.not_saved}\n{error}")
            return False
        return True

    def _timed(self, event: Any) -> Any:
        return event.model_copy(update={"seconds": self.page.stopwatch.read() if self.page else 0.0})

    def _send(self, event: ev.Event | None) -> None:
        """Nothing is sent while words are still on their way into the page."""
        assert self.page is not None
        if self.page.speaking:
            self.page.stop_speaking()
        else:
            self._submit(event, self.page.takes)

    def _submit(self, event: ev.Event | None, takes: dict[str, list[Said]] | None = None) -> None:
        page = self.page
        if event is None:
            assert isinstance(page, ConsentPage)
            given = {"witnessed": page.ticked("witness"), "may_record": page.ticked("keep")}
            stored = self._stored(partial(self.engine.consent, page.stopwatch.read(), page.reads, **given))
        elif isinstance(
            event, ev.SittingEnded
        ):  # The item's draft waits for the next sitting, time included.
            stored = self._stored(self._drafts.flush) and self._stored(lambda: self.engine.submit(event))
        else:
            stored = self._stored(lambda: self.engine.submit(self._timed(event), takes))
            for dictation in page.dictations if page and stored else ():
                dictation.close_take()
                self.engine.speaking.discard(dictation.takes)
        if not stored:
            return
        words = self._words.ending
        endings = {
            Status.COMPLETE: words.complete,
            Status.STOPPED: words.stopped,
            Status.BETWEEN_SITTINGS: words.another_day,
        }
        if ending := endings.get(self.engine.here.session.status):
            finished = self.engine.here.session.status is Status.COMPLETE  # The debrief has shown them.
            self._to_correct = [] if finished else self.engine.here.corrections
            self._end(ending)
            return
        self._show_notice(None)
        self._show_page()
        if self.engine.distressed:
            self._pause(distress=True)

    def _deliver(self, result: ev.Asked | ev.NarrativeDrafted) -> None:
        self._working = False
        if self._ending or self._leaving:
            return
        if self._stored(lambda: self.engine.deliver(self._timed(result))):
            self._show_page()
        else:
            retry = button(self._words.common.next, self._back, "primary")
            self._replace_page(None)
            self._show_notice(Notice(self._words.handover.title, self._words.common.not_saved, retry))

    def _decline(self, event: ev.Event) -> None:
        common, items = self._words.common, self._words.items
        if isinstance(event, ev.ItemsEnded):
            title, body, action = items.enough_title, items.enough_body, items.enough
        elif self.page and self.page.has_typing:
            title, body, action = common.decline_title, common.decline_body, common.decline_confirm
        else:
            self._submit(event)
            return
        self._show_notice(
            Notice(title, body, row(self._back_button(), button(action, lambda: self._submit(event))))
        )

    def _refuse(self) -> None:
        if self._stored(self.engine.refuse):
            self._end(self._words.ending.refused)

    def _pause(self, *, distress: bool = False) -> None:
        words = self._words.pause
        title, body = (words.distress_title, words.distress_body) if distress else (words.title, words.body)
        buttons = [button(self._words.handover.resume, self._back, "primary")]
        buttons += [button(self._words.stop.button, self._ask_to_stop)] if distress else []
        self._show_notice(Notice(title, body, contacts(self._words.support), row(*buttons)))

    def _support(self) -> None:
        self._show_notice(
            Notice(self._words.support.title, self._words.support.contacts, self._back_button())
        )

    def _ask_to_stop(self) -> None:
        words = self._words.stop
        keep = button(words.keep, lambda: self._submit(ev.Stopped()))
        erase = button(words.erase, self._ask_to_erase, "danger")
        self._show_notice(Notice(words.title, words.body, self._back_button(), keep, erase))

    def _ask_to_erase(self) -> None:
        words = self._words.stop
        erase = button(words.erase_confirm, self._erase, "danger")
        self._show_notice(Notice(words.erase_title, words.erase_body, row(self._back_button(), erase)))

    def _erase(self) -> None:
        state = self.engine.here
        if self._stored(self.engine.erase):
            self._to_correct = state.corrections
            self._end(self._words.ending.erased)

    def _end(self, ending: str) -> None:
        self._ending = ending
        self._left.hide()
        self._meter.hide()
        self._break.hide()
        self._stop.hide()
        self._replace_page(None)
        self._show_ending()
        self._tidy()

    def _show_ending(self) -> None:
        words, state = self._words, self.engine.state
        receipt = (
            [receipt_panel(words, state.session.start.receipt), contacts(words.support)] if state else []
        )
        leave = button(words.handover.host if self._guarded else words.handover.leave, self.ask_to_leave)
        parts = [*corrections(words, self._to_correct), *receipt, label(words.ending.hand_back), leave]
        self._show_notice(Notice(words.ending.title, self._ending, *parts))

    def _tidy(self) -> None:
        engine = self.engine

        def done(warnings: list[str]) -> None:
            self._warnings = warnings
            if self._leaving:
                self.left.emit(warnings)

        self._tidying = True
        Task(self, lambda _: engine.finish(), done, lambda error: done([describe(error)]))

    def ask_to_leave(self) -> None:
        if not self._guarded:
            self._leave()
        elif not self._leaving:
            back = button(self._words.common.back, self._back)
            gate = Gate(_hosts_words(self.engine.study), self.engine.unlocks, self._leave, back)
            if language.in_use() != language.ENGLISH:
                gate.setLayoutDirection(QApplication.layoutDirection())
            self._show_notice(gate)

    def _leave(self) -> None:
        if self._leaving:
            return
        with suppress(AxleError):  # A full disk mustn't shut the host out: they are the one who can mend it.
            self._drafts.flush()
        self._leaving = True
        self.reader.stop()
        self.setEnabled(False)
        if self._warnings is not None:
            self.left.emit(self._warnings)
        elif not self._tidying:
            self._tidy()


def _hosts_words(study: Study) -> GateWords:
    """In the host's language, or in English the study's own."""
    if language.in_use() == language.ENGLISH:
        own = study.base.text.handover
        return GateWords(own.host, "", own.passphrase, own.leave, own.wrong_passphrase)
    wrong = tr("That isn’t right. After five wrong tries, only the passphrase works.")
    return GateWords(
        tr("Host"), "", tr("Host: type your PIN or passphrase to leave this screen"), tr("Leave"), wrong
    )


def _swap(layout: QVBoxLayout, old: QWidget | None, new: QWidget | None) -> None:
    if old:
        layout.removeWidget(old)
        old.hide()
        old.deleteLater()
    if new:
        layout.addWidget(new, 1)
