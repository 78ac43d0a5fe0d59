"""Consent, and pages that are only read."""

from PySide6.QtCore import Signal

from axle_desktop import language
from axle_desktop.records import events as ev
from axle_desktop.session.state import State
from axle_desktop.study.forms import Gap
from axle_desktop.study.schema import Study
from axle_desktop.workflows import hosting
from axle_ui.choices import Tick
from axle_ui.participant.base import SessionPage, StepPage, receipt_panel
from axle_ui.widgets import Panel, label, row


class ConsentPage(SessionPage):
    refused = Signal()

    def __init__(self, study: Study) -> None:
        words = study.text.consent
        super().__init__(study, words.title)
        self.column.add(label(words.body))
        self._reads = {code: Tick(language.name(code)) for code in hosting.card_languages(study)}
        self._ticks = {name: self.ask(name, Tick(getattr(words, name))) for name in ("agree", "own_words")}
        speech, own = study.design.speech, study.text.speech
        further = {"keep": speech.records(study.design.language), "witness": speech.witnessed_consent}
        for name in filter(further.get, further):  # Each in a box, so that neither seems to be required.
            self.column.add(Panel(self.ask(name, Tick(getattr(own, name)))))
        if self._reads:
            self.column.add(label(words.also_reads, "quiet"), row(*self._reads.values()))
        self.finish(words.accept, (words.refuse, self.refused.emit))

    @property
    def reads(self) -> list[str]:
        return [code for code, tick in self._reads.items() if tick.isChecked()]

    def ticked(self, name: str) -> bool:
        tick = self.fields.get(name)
        return isinstance(tick, Tick) and tick.isChecked()

    def gap(self) -> Gap | None:
        if self.ticked("witness"):
            return None
        unticked = (name for name, tick in self._ticks.items() if not tick.isChecked())
        return next((Gap(name, self.words.consent.needs_ticks) for name in unticked), None)


class ReadingPage(StepPage):
    """A page of the study's own to read, the receipt code, or both."""

    def __init__(self, state: State) -> None:
        page = state.step.form
        super().__init__(state, state.worded(page.title) if page else "")
        if page:
            self.column.add(label(state.worded(page.body)))
        if state.shows_receipt:
            self.column.add(receipt_panel(self.words, state.session.start.receipt))
        self.finish(self.words.common.next)

    def answer(self) -> ev.Event:
        return ev.Read(stage=self.state.step.id)
