"""The sessions that began on this computer: flags, payments, numbers and notes. It shows no answer."""

from collections.abc import Callable
from functools import partial

from PySide6.QtCore import Signal
from PySide6.QtWidgets import QWidget

from axle_desktop.language import marked, tr
from axle_desktop.records.events import Flag
from axle_desktop.records.session import Status
from axle_desktop.vault.sessions import Summary
from axle_desktop.vault.settings import Role
from axle_desktop.vault.vault import Vault
from axle_desktop.workflows import desk, hosting, vaults
from axle_desktop.workflows.overview import overview
from axle_ui import dates, dialogs, tasks
from axle_ui.choices import Tick
from axle_ui.layouts import clear
from axle_ui.page import Page
from axle_ui.table import Table
from axle_ui.widgets import Panel, button, label, row

_FLAGS = {
    Flag.HELPED: marked("I read or typed for them"),
    Flag.INTERRUPTED: marked("Interrupted"),
    Flag.DISTRESSED: marked("Distressed"),
}
_STATES = {
    Status.OPEN: marked("Unfinished"),
    Status.BETWEEN_SITTINGS: marked("To go on another day"),
    Status.STOPPED: marked("Stopped"),
    Status.COMPLETE: marked("Complete"),
}
_MOST_NOTES = 20


def only_here(vault: Vault) -> str:
    """For the lead, who also holds sessions from elsewhere."""
    words = "This page is for sessions that you host on this computer. The laptops’ are under Recruitment."
    return words * (vaults.about(vault).role is Role.LEAD)


def end_session(page: Page, session: str) -> None:
    text = tr("Do this only if the participant won’t come back. The answers that they sent are kept.")
    if dialogs.confirm(page, tr("End this session?"), text, tr("End it"), danger=True):
        work = partial(hosting.close_abandoned, page.vault, session)
        tasks.run(page, tr("Saving"), lambda _: work(), lambda _: page.refresh(), cancellable=False)


class HistoryPage(Page):
    session_requested = Signal(object)

    def __init__(self, vault: Vault) -> None:
        super().__init__(vault, tr("Past sessions"), only_here(vault), width=960)
        self._sessions: list[Summary] = []
        self._chosen = ""
        headers = [tr("Began"), tr("Topic"), tr("Participant number"), tr("State"), tr("Paid"), tr("Remarks")]
        self._table = Table(tr("Sessions on this computer"), headers, most_rows=5)
        self._table.chosen.connect(self._show_chosen)
        self._empty = label(tr("There are none yet. Each session that you start is listed here."), "notice")
        self._totals, self._detail, self._day = label("", "quiet"), Panel(), Panel()
        self.add(self._empty, self._table, self._totals, self._detail, self._day)
        self.body.addStretch()

    def refresh(self) -> None:
        counts, self._desk = overview(self.vault), desk.desk(self.vault)
        about, before = vaults.about(self.vault), (self._chosen, len(self._sessions))
        self._numbered = about.study.design.fieldwork.participant_numbers
        self._sessions = [session for session in reversed(counts.sessions) if session.local]
        waiting = {session.id for session in counts.to_hand_over if about.role is Role.LAPTOP}
        self._table.fill([self._row(session, session.id in waiting) for session in self._sessions])
        for column, shown in ((1, counts.has_scenarios), (2, self._numbered), (4, self._desk.payment)):
            self._table.setColumnHidden(column, not shown)
        self._table.setVisible(bool(self._sessions))
        self._empty.setVisible(not self._sessions)
        ids = [session.id for session in self._sessions]
        self._table.selectRow(ids.index(before[0]) if before[0] in ids and before[1] == len(ids) else 0)
        totals = [
            tr("Withdrawn: {count}", count=counts.withdrawn),
            tr("Declined to take part: {count}", count=counts.declined_consent),
        ]
        totals += [tr("Payments made: {count}", count=self._desk.payments)] * bool(self._desk.payment)
        self._totals.setText("   ·   ".join(totals))
        actions = [button(tr("Add a note on the day…"), partial(self._note, ""))]
        if self._desk.payment:
            actions.append(button(tr("I paid someone whose answers are erased…"), self._pay_another, "link"))
        self._fill(self._day, label(tr("The day"), "heading"), *self._notes(""), row(*actions))

    def _row(self, session: Summary, waiting: bool) -> list[str]:
        remarks = [tr(caption) for flag, caption in _FLAGS.items() if flag in session.flags]
        remarks += [tr("Practice")] * session.practice + [tr("Not handed over")] * waiting
        number, paid = self._desk.numbers.get(session.id, ""), "✓" * (session.id in self._desk.paid)
        return [
            dates.shown(session.began),
            session.scenario,
            number,
            tr(_STATES[session.status]),
            paid,
            " · ".join(remarks),
        ]

    @staticmethod
    def _fill(panel: Panel, *widgets: QWidget) -> None:
        clear(panel.body)
        for widget in widgets:
            panel.body.addWidget(widget)

    def _notes(self, session: str) -> list[QWidget]:
        return [
            label(f"{dates.shown(each.day)}: {each.text}")
            for each in self._desk.notes.get(session, [])[-_MOST_NOTES:]
        ]

    def _show_chosen(self) -> None:
        self._detail.setVisible(self._table.current is not None)
        if self._table.current is None:
            return
        session = self._sessions[self._table.current]
        self._chosen, ticks = session.id, []
        if self._desk.payment and not session.practice:
            ticks.append(Tick(tr("Paid {amount}", amount=self._desk.payment), session.id in self._desk.paid))
            ticks[0].clicked.connect(
                lambda on: self._change(partial(desk.pay, self.vault, session.id, paid=on))
            )
        for flag, caption in _FLAGS.items():
            ticks.append(Tick(tr(caption), flag in session.flags))
            ticks[-1].clicked.connect(
                lambda on, flag=flag: self._change(partial(hosting.flag, self.vault, session.id, flag, on))
            )
        actions = [button(tr("Add a note…"), partial(self._note, session.id))]
        if self._numbered and not session.practice:
            actions.append(button(tr("Change the number…"), self._renumber, "link"))
        if session.status is Status.OPEN:
            actions.append(button(tr("Resume"), self._resume, "link"))
        if session.status in (Status.OPEN, Status.BETWEEN_SITTINGS):
            actions.append(button(tr("End it…"), partial(end_session, self, session.id), "link"))
        heading = label(tr("The session from {began}", began=dates.shown(session.began)), "heading")
        self._fill(self._detail, heading, row(*ticks), *self._notes(session.id), row(*actions))

    def _change(self, action: Callable[[], object]) -> None:
        focused = self.focusWidget()
        name = focused.accessibleName() if focused else ""
        try:
            action()
        finally:
            self.refresh()
        for tick in self._detail.findChildren(Tick)[::-1]:
            if tick.accessibleName() == name:
                tick.show()
                tick.setFocus()
                break

    def _resume(self) -> None:
        session = self._chosen
        self.session_requested.emit(lambda station: station.resume(self.vault, session))

    def _note(self, session: str) -> None:
        text = tr("The researcher will read it. Don’t name anyone, or repeat what they said.")
        if note := dialogs.ask_text(self, tr("A note"), text, tr("Your note"), tr("Save")):
            self._change(partial(desk.add_note, self.vault, note, session))

    def _renumber(self) -> None:
        name = tr("Participant number")
        if (
            typed := dialogs.ask_text(self, name, tr("From the researcher’s list."), name, tr("Save"))
        ) is not None:
            self._change(partial(desk.renumber, self.vault, self._chosen, typed))

    def _pay_another(self) -> None:
        text = tr(
            "This adds one payment of {amount}. Do it only if you hadn’t marked them as paid.",
            amount=self._desk.payment,
        )
        if dialogs.confirm(self, tr("Record a payment?"), text, tr("Save")):
            self._change(partial(desk.pay, self.vault))
