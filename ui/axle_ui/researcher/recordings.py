"""Listening to kept recordings beside their text, and writing a transcript."""

from dataclasses import replace

from axle_desktop.errors import AxleError
from axle_desktop.vault.vault import Vault
from axle_desktop.workflows import recordings, vaults
from axle_desktop.workflows.recordings import Recorded
from axle_ui import dialogs, tasks
from axle_ui.choices import Tick
from axle_ui.layouts import clear
from axle_ui.page import Page
from axle_ui.participant.textbox import PrivateText
from axle_ui.player import Player, clock
from axle_ui.table import Table
from axle_ui.widgets import Panel, button, field, label, message, row, say

_HEADINGS = ("Session", "Language", "Answer", "Length", "Transcript")


class RecordingsPage(Page):
    def __init__(self, vault: Vault) -> None:
        lead_in = (
            "Your transcript is exported beside the participant’s own text, which stays as they confirmed "
            "it. No recording or transcript enters a release or a card."
        )
        super().__init__(vault, "Recordings", lead_in, width=820)
        self._all: list[Recorded] = []
        self._shown: int | None = None
        self._practice = Tick("Show practice sessions instead")
        self._practice.clicked.connect(self.refresh)
        self._none, self._saved = message("notice"), message("quiet")
        self._table = Table("Recorded answers", _HEADINGS, most_rows=5)
        self._table.chosen.connect(self._show)
        self._about, self._text = Panel(role="plain"), PrivateText("Your transcript", 4, 14)
        self._text.textChanged.connect(self._saved.hide)
        save = row(button("Save the transcript", self._save, "primary"), self._saved)
        self._detail = Panel(self._about, field("Your transcript", self._text), save)
        self.add(self._practice, self._none, self._table, self._detail)
        self._detail.hide()
        self.body.addStretch()

    def refresh(self) -> None:
        if self.may_close():
            practice = self._practice.isChecked()
            tasks.run(
                self,
                "Reading",
                lambda progress: recordings.listing(self.vault, practice=practice, progress=progress),
                self._list,
            )

    def _list(self, found: list[Recorded]) -> None:
        self._all, self._shown = found, None
        none = "There are no recordings. They are kept only if the study asks, and the participant agrees."
        say(self._none, none * (not found))
        self._table.setVisible(bool(found))
        self._rows = list(map(_cells, found))
        self._table.fill(self._rows)
        self._table.selectRow(0)

    def _show(self) -> None:
        if (current := self._table.current) == self._shown and current is not None:
            return
        if not self.may_close():
            self._table.selectRow(self._shown or 0)
            return
        self._shown = current
        clear(self._about.body)
        self._detail.setVisible(current is not None)
        if current is None:
            return
        own, body = self._all[current], self._about.body
        body.addWidget(label(own.question, "strong"))
        try:
            words = vaults.about(self.vault).study.text.items
            body.addWidget(Player(recordings.playback(self.vault, own), "", words))
        except AxleError as error:
            body.addWidget(label(str(error), "warning"))
        body.addWidget(
            field("What the participant confirmed", label(own.answer.text or "It was only recorded."))
        )
        self._text.setPlainText(own.transcript or own.answer.text)

    def _save(self) -> None:
        assert self._shown is not None
        own, text = self._all[self._shown], self._text.toPlainText().strip()
        recordings.write_down(self.vault, own, text)
        self._all[self._shown] = replace(own, transcript=text)
        self._rows[self._shown] = _cells(self._all[self._shown])
        self._table.viewport().update()
        say(self._saved, "Saved.")

    @property
    def unsaved(self) -> bool:
        own = None if self._shown is None else self._all[self._shown]
        typed = self._text.toPlainText().strip()
        return own is not None and typed not in (own.transcript, (own.transcript or own.answer.text).strip())

    def may_close(self) -> bool:
        """A transcript that is being typed is saved, since every revision is kept."""
        try:
            if self.unsaved:
                self._save()
        except AxleError as error:
            return dialogs.confirm(self, "The transcript isn’t saved", str(error), "Discard it", danger=True)
        return True


def _cells(own: Recorded) -> tuple[str, ...]:
    state = "written" if own.transcript else "" if own.answer.text else "needed"
    return own.session[:8], own.language, own.answer.passage, clock(own.answer.how.seconds), state
