"""The report's findings, figures and tables, for all of a study or a part of it."""

from dataclasses import dataclass
from pathlib import Path

from PySide6.QtCore import QUrl
from PySide6.QtGui import QDesktopServices
from PySide6.QtWidgets import QWidget

from axle_desktop.analysis.tables import Tables
from axle_desktop.analysis.tabulate import tabulate
from axle_desktop.progress import Progress
from axle_desktop.report import charts
from axle_desktop.report.parts import Chart, Report
from axle_desktop.vault.vault import Vault
from axle_desktop.workflows.analyse import analyse, report_on
from axle_ui import dialogs, tasks
from axle_ui.choices import Choice
from axle_ui.layouts import clear
from axle_ui.page import Page
from axle_ui.researcher.results import blocks, browsing
from axle_ui.researcher.results.source import Box, FilterBox, SourceBox
from axle_ui.widgets import Card, button, field, label, row

_VIEWS = ("Findings and figures", "Sections and tables", "Rationales by item", "Sessions")
_OVERVIEW, _SECTIONS, _ITEMS, _SESSIONS = _VIEWS
_FILTERS = ("site", "scenario", "stratum")


@dataclass(frozen=True)
class _Results:
    offered: dict[str, list[str]]
    filters: dict[str, str | None]
    tables: Tables
    report: Report
    pictures: dict[str, bytes]


class ResultsPage(Page):
    def __init__(self, vault: Vault) -> None:
        super().__init__(vault, "Results")
        self._results: _Results | None = None
        self._computed_for: object = None
        self._source = SourceBox(vault)
        self._filters = {column: FilterBox() for column in _FILTERS}
        self._view = Choice("Show", [(view, view) for view in _VIEWS], across=True)
        self._view.choose(_OVERVIEW)
        self._section = Box()
        self._section_field = field("Section", self._section)
        self._section_field.hide()
        self._content = Card(role="plain")
        self._content.body.setSpacing(14)
        filters = (field(column.capitalize(), box) for column, box in self._filters.items())
        self.add(
            button("Save the whole report…", self._save, "primary"),
            row(field("Data", self._source), *filters),
            self._view,
            self._section_field,
            self._content,
        )
        self.body.addStretch()
        self._source.changed.connect(self.refresh)
        for box in self._filters.values():
            box.activated.connect(self.refresh)
        self._view.changed.connect(self._show)
        self._section.activated.connect(self._show)

    def _state(self) -> object:
        return self._source.state(), [box.currentData() for box in self._filters.values()]

    def refresh(self) -> None:
        if self._state() == self._computed_for:
            return
        read, wanted = self._source.reader(), {name: box.currentData() for name, box in self._filters.items()}

        def work(progress: Progress) -> _Results:
            dataset = read(progress)
            whole = tabulate(dataset, progress)
            offered = {column: sorted(set(whole.sessions[column].dropna())) for column in _FILTERS}
            filters = {
                column: value if value in offered[column] else None for column, value in wanted.items()
            }
            tables = whole.where(**filters)
            report = report_on(dataset, tables, progress)
            figures, pictures = list(report.blocks(Chart)), {}
            for done, chart in enumerate(figures):
                progress("Drawing figures", done, len(figures))
                [pictures[chart.name]] = charts.render(chart, ["png"])
            return _Results(offered, filters, tables, report, pictures)

        # What is on show may hold the words of somebody who has since withdrawn.
        self._results = self._computed_for = None
        self._show()
        tasks.run(self, "Analysing", work, self._arrived)

    def _arrived(self, results: _Results) -> None:
        for column, box in self._filters.items():
            box.offer(results.offered[column])
        chosen = self._section.currentText()
        self._section.clear()
        self._section.addItems([section.title for section in results.report.sections[1:]])
        self._section.setCurrentText(chosen)
        self._results, self._computed_for = results, self._state()
        self._show()

    def _show(self) -> None:
        clear(self._content.body)
        self._section_field.setVisible(self._view.value == _SECTIONS and self._results is not None)
        for widget in self._widgets():
            self._content.body.addWidget(widget)

    def _widgets(self) -> list[QWidget]:
        results = self._results
        if results is None:
            return [button("Analyse", self.refresh)]
        if results.tables.sessions.empty:
            return [label("There are no such sessions yet.", "notice")]
        if self._view.value == _ITEMS:
            return [browsing.Items(results.tables.included())]
        if self._view.value == _SESSIONS:
            return [browsing.Sessions(results.tables)]
        findings, *sections = results.report.sections
        if self._view.value == _SECTIONS:
            shown = list(sections[self._section.currentIndex()].blocks)
        else:
            shown = [each for each in findings.blocks if not isinstance(each, Chart)]
            shown += results.report.blocks(Chart)
        size = ", ".join(" ".join(fact) for fact in results.report.facts)
        if any(results.filters.values()):
            size += ". These tests are on a part that was chosen afterwards, so read them as exploratory"
        return [label(f"{size}.", "quiet"), *(blocks.widget(block, results.pictures) for block in shown)]

    def _save(self) -> None:
        if folder := dialogs.choose_folder(self, "Choose where to put the report’s folder"):
            read, out = self._source.reader(), folder / f"{self._source.stem}-report"
            tasks.run(
                self,
                "Writing the report",
                lambda progress: analyse(read(progress), out, progress),
                self._saved,
            )

    def _saved(self, report: Path) -> None:
        text = (
            f"It is in {report.parent}, with its figures and tables. It covers every site, scenario and "
            "stratum."
        )
        if dialogs.confirm(self, "The report is saved", text, "Open it"):
            QDesktopServices.openUrl(QUrl.fromLocalFile(str(report)))
