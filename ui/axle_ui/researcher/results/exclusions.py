"""Deciding on exclusions without seeing a session's arm, or anything that only one arm has."""

from collections.abc import Callable, Iterator
from functools import partial

from PySide6.QtWidgets import QWidget

from axle_desktop.analysis.tables import Tables
from axle_desktop.vault.vault import Vault
from axle_desktop.workflows import browsing, exclusions
from axle_desktop.workflows.exclusions import Candidate
from axle_ui import dialogs, tasks
from axle_ui.layouts import clear
from axle_ui.page import Page
from axle_ui.researcher.results.browsing import Browser, stacked
from axle_ui.widgets import Panel, button, label

_LEAD_IN = (
    "Nobody is dropped unless the plan says so or you decide it here, and the report then gives the main "
    "results both ways. Arms, interviews and session times are hidden, so that the decision can’t follow "
    "the result."
)


class _Sessions(Browser):
    def __init__(
        self, tables: Tables, sessions: list[Candidate], decide: Callable[[Candidate], None]
    ) -> None:
        headers = ["Session", "Site", "Counted", "Repetition", "Fast items", "Declined", "Flags"]
        super().__init__(
            "Sessions", headers, "Flagged sessions come first. Choose one to read its answers.", self._widgets
        )
        self._tables, self._sessions, self._decide = tables, sessions, decide
        self.table.fill(
            [
                (
                    each.name,
                    each.site,
                    each.counted,
                    each.repetition,
                    each.fast_items,
                    each.declined_items,
                    each.flags,
                )
                for each in sessions
            ]
        )

    def _widgets(self, index: int) -> Iterator[QWidget]:
        session = self._sessions[index]
        if session.reason:
            yield label(f"Excluded: {session.reason}", "warning")
        yield button("Count it again" if session.reason else "Exclude…", lambda: self._decide(session))
        yield stacked(browsing.label_entries(self._tables, session.session))


class ExclusionsPage(Page):
    def __init__(self, vault: Vault) -> None:
        super().__init__(vault, "Exclusions", _LEAD_IN)
        self._content = Panel(role="plain")
        self._chosen: str | None = None
        self.add(self._content)
        self.body.addStretch()

    def refresh(self) -> None:
        clear(self._content.body)
        tasks.run(self, "Reading the sessions", partial(exclusions.candidates, self.vault), self._show)

    def _show(self, read: tuple[Tables, list[Candidate]]) -> None:
        clear(self._content.body)
        tables, sessions = read
        if not sessions:
            self._content.body.addWidget(label("There are no sessions yet.", "notice"))
            return
        self._content.body.addWidget(browser := _Sessions(tables, sessions, self._decide))
        browser.show()
        for index, session in enumerate(sessions):
            if session.session == self._chosen:
                browser.table.selectRow(index)
                browser.table.setFocus()

    def _decide(self, session: Candidate) -> None:
        if session.reason:
            exclusions.include(self.vault, session.session)
        else:
            text = "The reason is printed in the report, so don’t quote the participant. Nothing is erased."
            reason = dialogs.ask_text(self, f"Exclude {session.name}", text, "Reason", "Exclude")
            if reason is None:
                return
            exclusions.exclude(self.vault, session.session, reason)
        self._chosen = session.session
        self.refresh()
