"""The host's one page: start or resume a session, today's count, and what needs doing.

It shows no answer, arm or private stratum.
"""

from collections.abc import Callable
from functools import partial

from PySide6.QtCore import Signal
from PySide6.QtWidgets import QComboBox, QWidget

from axle_desktop.errors import BadInput
from axle_desktop.language import tr, trn
from axle_desktop.records.session import Status
from axle_desktop.session.engine import Engine, Setup
from axle_desktop.vault.settings import Role
from axle_desktop.vault.vault import Vault
from axle_desktop.workflows import desk, hosting, vaults
from axle_desktop.workflows.overview import Overview, overview
from axle_ui import dates, dialogs, theme
from axle_ui.choices import Choice, Tick
from axle_ui.host.history import end_session, only_here
from axle_ui.layouts import clear
from axle_ui.page import Page
from axle_ui.widgets import Panel, beside, button, columns, field, label, line, message, meter, row, say

_MOST_TO_RESUME = 5
_FIRST = ("Hand over", "Past sessions", "Withdraw")


class HomePage(Page):
    session_requested = Signal(object)
    """Carries a function from the window's `Station` to an `Engine`."""

    def __init__(self, vault: Vault) -> None:
        super().__init__(vault, tr("Sessions"), only_here(vault), width=960)
        self._due, self._starter, self._counts = Panel(role="plain"), Panel(), Panel(role="plain")
        self._others = Panel(role="plain")
        self.add(self._due, self._starter, self._counts, self._others)
        self.body.addStretch()

    def offer(self, pages: dict[str, str]) -> None:
        """Add a button for each of these pages, with its icon."""
        titles = sorted(pages, key=lambda title: [*_FIRST, *pages].index(title))
        tiles = (
            button(tr(title), partial(self.page_requested.emit, title), "tile", pages[title])
            for title in titles
        )
        self._others.body.addWidget(row(*tiles))

    def refresh(self) -> None:
        counts, form, held = overview(self.vault), hosting.start_form(self.vault), desk.desk(self.vault)
        for panel in (self._due, self._starter, self._counts):
            clear(panel.body)
        self._offer_unfinished(counts, form.seals)
        self._say_what_is_due(counts, form, held)
        self._due.setVisible(bool(self._due.body.count()))
        self._offer_start(counts, form)
        today = trn("{count} session complete today", "{count} sessions complete today", held.today)
        self._counts.body.addWidget(label(today, "heading"))
        self._counts.body.addWidget(columns(*map(_need, held.needs)))

    def _remind(self, words: str, *actions: QWidget) -> None:
        self._due.body.addWidget(Panel(label(words), row(*actions), role="tinted"))

    def _lead_to(self, words: str, title: str) -> None:
        self._due.body.addWidget(
            Panel(
                beside(label(words), button(tr(title), partial(self.page_requested.emit, title))),
                role="tinted",
            )
        )

    def _say_what_is_due(self, counts: Overview, form: hosting.StartForm, held: desk.Desk) -> None:
        if form.obstacle:
            self._lead_to(form.obstacle, "Check this laptop")
        if counts.warnings:
            self._lead_to("\n".join(counts.warnings), "Backups")
        if held.expired:
            words = tr(
                "The study’s data was to be kept until {day}. If today is really later, ask the "
                "researcher whether to erase it.",
                day=dates.shown(held.expired.isoformat()),
            )
            self._lead_to(words, "Backups")
        waiting = len(counts.to_hand_over) + counts.withdrawals_to_hand_over
        if waiting and vaults.about(self.vault).role is Role.LAPTOP:
            self._lead_to(tr("Not handed over yet: {count}", count=waiting), "Hand over")
        real = [each for each in counts.sessions if each.local and not each.practice]
        if held.payment and (unpaid := sum(each.id not in held.paid for each in real)):
            self._lead_to(tr("Not marked as paid: {count}", count=unpaid), "Past sessions")
        if real and not vaults.has_pin(self.vault):
            self._lead_to(tr("Set a PIN, so that nobody sees you type the passphrase."), "PIN and passphrase")

    def _offer_unfinished(self, counts: Overview, seals: bool) -> None:
        unfinished = [each for each in reversed(counts.sessions) if each.local and each.status is Status.OPEN]
        for session in unfinished[:_MOST_TO_RESUME]:
            words = [tr("A session from {began} is unfinished.", began=dates.shown(session.began))]
            words += [tr("It is for practice.")] * session.practice
            words += [
                tr("Its answers aren’t locked away until it ends: if they won’t come back, end it.")
            ] * seals
            self._remind(
                " ".join(words),
                button(tr("Resume"), partial(self._resume, session.id)),
                button(tr("End it…"), partial(end_session, self, session.id), "link"),
            )

    def _offer_start(self, counts: Overview, form: hosting.StartForm) -> None:
        current = [tally for tally in counts.scenarios if tally.offered]
        self._scenario = Choice(
            tr("Topic"),
            [(each.scenario, f"{each.scenario}: {each.theme}") for each in current],
            across=len(current) < 5 and theme.scale() == 1,
        )
        self._scenario.choose(current[0].scenario if len(current) == 1 else None)
        self._stratum = _picker(
            tr("Not known: ask privately at the end"), {each.id: each.label for each in form.strata}
        )
        self._language = _picker(tr("The participant chooses"), form.languages)
        self._number, self._problem = line(tr("Participant number")), message()
        self._helped = Tick(tr("I will read or type for them"))
        hint = tr("Only if recruitment already settled it. Never ask at the door.")
        buttons = [button(tr("Start a session"), partial(self._start, False), "start", "play")]
        buttons.append(button(tr("Start a practice session"), partial(self._start, True), "link"))
        if form.takes_receipts:
            buttons.append(button(tr("Go on with a receipt code…"), self._by_receipt, "link"))
        asked = (
            (form.strata, tr("Recruitment group"), self._stratum, hint),
            (form.languages, tr("The participant’s language"), self._language, ""),
            (form.takes_numbers, tr("Participant number"), self._number, tr("From the researcher’s list.")),
        )
        fields = [field(name, widget, hint) for wanted, name, widget, hint in asked if wanted]
        wanted: dict[QWidget, object] = {
            self._scenario: current[0].scenario,
            columns(*fields, most=2): fields,
            self._helped: form.offers_help,
            self._problem: False,
            row(*buttons): True,
        }
        for widget, shown in wanted.items():
            self._starter.body.addWidget(widget)
            widget.setVisible(bool(shown))

    def _request(self, make: Callable[[hosting.Station], Engine]) -> None:
        self.session_requested.emit(make)

    def _start(self, practice: bool) -> None:
        if self._scenario.value is None:
            say(self._problem, tr("Choose a topic first."))
            self._scenario.setFocus()
            return
        try:
            number = desk.free_number(self.vault, self._number.text())
        except BadInput as error:
            say(self._problem, str(error))
            return
        language = self._language.currentData()
        setup = Setup(
            self._scenario.value,
            self._stratum.currentData(),
            practice,
            language=language,
            number=number,
            helped=self._helped.isChecked(),
        )
        self._request(lambda station: station.begin(self.vault, setup))

    def _resume(self, session: str) -> None:
        self._request(lambda station: station.resume(self.vault, session))

    def _by_receipt(self) -> None:
        text = tr("Ask the participant for the code that they wrote down.")
        if code := dialogs.ask_text(self, tr("Go on with a session"), text, tr("Receipt code"), tr("Go on")):
            self._request(lambda station: station.resume_by_receipt(self.vault, code))


def _need(need: desk.Need) -> QWidget:
    words = tr("{complete} of {target} complete", complete=need.complete, target=need.target)
    bar = meter(f"{need.name} {words}", need.complete, need.target)
    return Panel(*[label(need.name, "strong")] * bool(need.name), label(words), bar, role="plain")


def _picker(none: str, choices: dict[str, str]) -> QComboBox:
    picker = QComboBox()
    picker.setSizeAdjustPolicy(QComboBox.SizeAdjustPolicy.AdjustToMinimumContentsLengthWithIcon)
    picker.addItem(none)
    for value, name in choices.items():
        picker.addItem(name, value)
    return picker
