"""The host's home page: start, resume, flag and count sessions. It shows no answer, arm or stratum."""

from collections.abc import Callable
from functools import partial

from PySide6.QtCore import Signal
from PySide6.QtWidgets import QComboBox

from axle_desktop.records.events import Flag
from axle_desktop.records.session import Status
from axle_desktop.session.engine import Engine, Setup
from axle_desktop.vault.sessions import Summary
from axle_desktop.vault.settings import Role
from axle_desktop.vault.vault import Vault
from axle_desktop.workflows import hosting, vaults
from axle_desktop.workflows.overview import Overview, Tally, overview
from axle_ui import dates, dialogs, tasks
from axle_ui.choices import Choice, Tick
from axle_ui.layouts import clear
from axle_ui.page import Page
from axle_ui.table import Table
from axle_ui.widgets import Panel, button, field, label, message, row, say

_FLAGS = {Flag.HELPED: "Helped with typing", Flag.INTERRUPTED: "Interrupted", Flag.DISTRESSED: "Distressed"}
_STATES = {
    Status.OPEN: "Unfinished",
    Status.BETWEEN_SITTINGS: "To go on another day",
    Status.STOPPED: "Stopped",
    Status.COMPLETE: "Complete",
}
_MOST_TO_RESUME = 5


class HomePage(Page):
    session_requested = Signal(object)
    """Carries a function from the window's `Station` to an `Engine`."""

    def __init__(self, vault: Vault) -> None:
        super().__init__(vault, "Sessions", width=900)
        self._sessions: list[Summary] = []
        self._unfinished, self._starter = Panel(role="plain"), Panel()
        self._not_ready, self._totals = message("warning"), label("", "quiet")
        self._table = Table("Sessions on this computer", ["Began", "Scenario", "State", "Flags", "Note"])
        self._table.chosen.connect(self._show_chosen)
        self._flags = {flag: Tick(caption) for flag, caption in _FLAGS.items()}
        for flag, tick in self._flags.items():
            tick.clicked.connect(partial(self._flag, flag))
        self._resume = button("Resume it", lambda: self._go_on(self._chosen))
        self._end = button("End it…", lambda: self._close(self._chosen), "link")
        self._tools = row(*self._flags.values(), self._resume, self._end)
        self._hint = label("Choose a session to flag it.", "quiet")
        self._history = Panel(
            label("On this computer", "heading"), self._table, self._hint, self._tools, role="plain"
        )
        self.add(self._not_ready, self._unfinished, self._starter, self._totals, self._history)
        self.body.addStretch()

    def refresh(self) -> None:
        counts, laptop = overview(self.vault), vaults.about(self.vault).role is Role.LAPTOP
        self._sessions = [session for session in reversed(counts.sessions) if session.local]
        form = hosting.start_form(self.vault)
        say(self._not_ready, "\n\n".join(filter(None, [form.obstacle, *counts.warnings])))
        self._offer_unfinished(form.seals)
        self._offer_start(counts, form)
        totals = [f"Withdrawn: {counts.withdrawn}", f"Declined to take part: {counts.declined_consent}"]
        totals += [f"Not handed over yet: {len(counts.to_hand_over)}"] if laptop else []
        self._totals.setText("   ·   ".join(totals))
        waiting = {session.id for session in counts.to_hand_over} if laptop else set()
        self._table.fill([_row(session, session.id in waiting) for session in self._sessions])
        self._table.setColumnHidden(1, not counts.has_scenarios)
        self._history.setVisible(bool(self._sessions))

    def _offer_unfinished(self, seals: bool) -> None:
        clear(self._unfinished.body)
        unfinished = [session for session in self._sessions if session.status is Status.OPEN][
            :_MOST_TO_RESUME
        ]
        for session in unfinished:
            kind = "A practice session" if session.practice else "A session"
            kind += f" of scenario {session.scenario}" if session.scenario else ""
            words = f"{kind}, begun {dates.shown(session.began)}, is unfinished."
            words += " It isn’t sealed until it ends: if they won’t come back, end it." * seals
            resume = button("Resume", partial(self._go_on, session))
            end = button("End it…", partial(self._close, session), "link")
            self._unfinished.body.addWidget(Panel(label(words), row(resume, end), role="tinted"))
        self._unfinished.setVisible(bool(unfinished))

    def _offer_start(self, counts: Overview, form: hosting.StartForm) -> None:
        clear(self._starter.body)
        current = [tally for tally in counts.scenarios if tally.offered]
        options = [(each.scenario, f"{each.scenario}: {each.theme}", _progress(each)) for each in current]
        self._scenario = Choice("Scenario", options)
        self._scenario.choose(current[0].scenario if len(current) == 1 else None)
        self._stratum = QComboBox()
        self._stratum.setSizeAdjustPolicy(QComboBox.SizeAdjustPolicy.AdjustToMinimumContentsLengthWithIcon)
        self._stratum.addItem("Not known: ask privately at the end")
        for stratum in form.strata:
            self._stratum.addItem(stratum.label, stratum.id)
        group = field(
            "Recruitment group",
            self._stratum,
            "Only if recruitment already settled it. Never ask at the door.",
        )
        self._problem = message()
        buttons = [button("Start a session", partial(self._start, False), "primary")]
        buttons.append(button("Start a practice session", partial(self._start, True)))
        if form.takes_receipts:
            buttons.append(button("Go on with a receipt code…", self._by_receipt))
        so_far = label(f"Sessions so far: {_progress(current[0])}.")
        for widget in (so_far, self._scenario, group, self._problem, row(*buttons)):
            self._starter.body.addWidget(widget)
        self._scenario.setVisible(bool(current[0].scenario))
        so_far.setVisible(not current[0].scenario)
        group.setVisible(bool(form.strata))

    def _request(self, make: Callable[[hosting.Station], Engine]) -> None:
        self.session_requested.emit(make)

    def _start(self, practice: bool) -> None:
        if self._scenario.value is None:
            say(self._problem, "Choose a scenario first.")
            self._scenario.setFocus()
            return
        setup = Setup(self._scenario.value, self._stratum.currentData(), practice)
        self._request(lambda station: station.begin(self.vault, setup))

    def _go_on(self, session: Summary) -> None:
        self._request(lambda station: station.resume(self.vault, session.id))

    def _by_receipt(self) -> None:
        text = "Ask the participant for the code that they wrote down."
        if code := dialogs.ask_text(self, "Go on with a session", text, "Receipt code", "Go on"):
            self._request(lambda station: station.resume_by_receipt(self.vault, code))

    @property
    def _chosen(self) -> Summary:
        return self._sessions[self._table.current or 0]

    def _show_chosen(self) -> None:
        chosen = self._table.current is not None
        self._tools.setVisible(chosen)
        self._hint.setVisible(not chosen)
        if chosen:
            for flag, tick in self._flags.items():
                tick.setChecked(flag in self._chosen.flags)
            self._resume.setVisible(self._chosen.status is Status.OPEN)
            self._end.setVisible(self._chosen.status in (Status.OPEN, Status.BETWEEN_SITTINGS))

    def _flag(self, flag: Flag) -> None:
        current = self._table.current or 0
        try:
            hosting.flag(self.vault, self._chosen.id, flag, self._flags[flag].isChecked())
        finally:
            self.refresh()
            self._table.selectRow(current)

    def _close(self, session: Summary) -> None:
        text = "Do this only if the participant won’t come back. The answers that they sent are kept."
        if dialogs.confirm(self, "End this session?", text, "End it", danger=True):
            tasks.run(
                self,
                "Ending it",
                lambda _: hosting.close_abandoned(self.vault, session.id),
                lambda _: self.refresh(),
                cancellable=False,
            )


def _progress(tally: Tally) -> str:
    target = f" of {tally.target}" if tally.target else ""
    return f"{tally.complete}{target} complete" + (
        f", {tally.unfinished} unfinished" if tally.unfinished else ""
    )


def _row(session: Summary, waiting: bool) -> list[str]:
    flags = ", ".join(caption for flag, caption in _FLAGS.items() if flag in session.flags)
    note = "Practice" if session.practice else "Not handed over" if waiting else ""
    state = _STATES[session.status] + ", sealed" * session.sealed
    return [dates.shown(session.began), session.scenario, state, flags, note]
