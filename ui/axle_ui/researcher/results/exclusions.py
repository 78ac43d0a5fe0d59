"""Deciding on exclusions without seeing a session's arm, or anything that only one arm has."""

from collections.abc import Callable, Iterator
from typing import Any

import pandas as pd
from PySide6.QtWidgets import QWidget

from axle_desktop.analysis import quality
from axle_desktop.analysis.tables import Tables
from axle_desktop.analysis.tabulate import tabulate
from axle_desktop.report.formats import percent, whole
from axle_desktop.vault.vault import Vault
from axle_desktop.workflows import exclusions
from axle_ui import dialogs, tasks
from axle_ui.layouts import clear
from axle_ui.page import Page
from axle_ui.researcher.results.browsing import Browser, rationales_of_session
from axle_ui.widgets import Card, button, label

_LEAD_IN = (
    "Nobody is dropped unless you decide it here, and the report then gives the main results both ways. "
    "Arms, interviews and session times are hidden, so that the decision can’t follow the result."
)


def _flags(session: Any) -> str:
    concerns = session.concerns.split("; ") if pd.notna(session.concerns) else []
    flags = [each for each in concerns if each != quality.MOSTLY_SCRIPTED]
    if pd.notna(session.deviations) or len(flags) < len(concerns):
        flags.append("departs from the protocol")
    return "; ".join([*flags, *filter(pd.notna, [session.host_flags])])


class _Sessions(Browser):
    def __init__(self, tables: Tables, decide: Callable[[Any], None]) -> None:
        headers = ["Session", "Site", "Counted", "Repetition", "Fast items", "Declined", "Flags"]
        super().__init__(
            "Sessions",
            headers,
            "Flagged sessions come first. Choose one to read its rationales.",
            self._widgets,
        )
        self._tables, self._decide = tables, decide
        self.sessions = sorted(tables.sessions.itertuples(), key=lambda each: (not _flags(each), each.name))
        self.table.fill(
            [
                (
                    each.name,
                    each.site,
                    "excluded" if each.excluded else "yes",
                    percent(each.repetition),
                    whole(each.fast_items),
                    whole(each.declined_items),
                    _flags(each),
                )
                for each in self.sessions
            ]
        )

    def _widgets(self, index: int) -> Iterator[QWidget]:
        session = self.sessions[index]
        if session.excluded:
            yield label(f"Excluded: {session.exclusion_reason}", "warning")
        yield button("Count it again" if session.excluded else "Exclude…", lambda: self._decide(session))
        yield rationales_of_session(self._tables, session.session)


class ExclusionsPage(Page):
    def __init__(self, vault: Vault) -> None:
        super().__init__(vault, "Exclusions", _LEAD_IN)
        self._content = Card(role="plain")
        self._chosen: str | None = None
        self.add(self._content)
        self.body.addStretch()

    def refresh(self) -> None:
        clear(self._content.body)
        vault = self.vault
        tasks.run(
            self, "Reading the sessions", lambda progress: tabulate(vault.dataset(), progress), self._show
        )

    def _show(self, tables: Tables) -> None:
        clear(self._content.body)
        if tables.sessions.empty:
            self._content.body.addWidget(label("There are no sessions yet.", "notice"))
            return
        self._content.body.addWidget(browser := _Sessions(tables, self._decide))
        browser.show()
        for index, session in enumerate(browser.sessions):
            if session.session == self._chosen:
                browser.table.selectRow(index)
                browser.table.setFocus()

    def _decide(self, session: Any) -> None:
        if session.excluded:
            exclusions.include(self.vault, session.session)
        else:
            text = "The reason is printed in the report, so don’t quote the participant. Nothing is erased."
            reason = dialogs.ask_text(self, f"Exclude {session.name}", text, "Reason", "Exclude")
            if reason is None:
                return
            exclusions.exclude(self.vault, session.session, reason)
        self._chosen = session.session
        self.refresh()
