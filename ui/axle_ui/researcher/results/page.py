"""The report's findings, figures and tables, for all of a study or a part of it."""

from functools import partial
from pathlib import Path

from PySide6.QtCore import QUrl
from PySide6.QtGui import QDesktopServices
from PySide6.QtWidgets import QWidget

from axle_desktop.progress import Progress
from axle_desktop.report.parts import Chart
from axle_desktop.vault.vault import Vault
from axle_desktop.workflows import analyse, sources
from axle_desktop.workflows.analyse import Read
from axle_desktop.workflows.browsing import Results, results
from axle_ui import dialogs, tasks
from axle_ui.choices import Choice
from axle_ui.layouts import clear
from axle_ui.page import Page
from axle_ui.researcher.results import blocks, browsing
from axle_ui.researcher.results.source import Box, FilterBox, SourceBox
from axle_ui.widgets import Panel, button, field, label, row

_VIEWS = ("Findings and figures", "Sections and tables", "Answers by item", "Sessions")
_OVERVIEW, _SECTIONS, _ITEMS, _SESSIONS = _VIEWS
_NO_SESSIONS = (
    "There are no such sessions yet. Merge a laptop’s bundle, or choose “Its practice sessions” above to try "
    "the analysis."
)


class ResultsPage(Page):
    def __init__(self, vault: Vault) -> None:
        super().__init__(vault, "Results")
        self._results: Results | None = None
        self._read: tuple[object, Read] | None = None
        """The data, with the state of the source that it was read in."""
        self._where: dict[str, list[str]] = {}
        self._source = SourceBox()
        self._column, self._value, self._by = (
            FilterBox("Any column"),
            FilterBox("Any value"),
            FilterBox("Arm only"),
        )
        self._conditions = Panel(role="plain")
        self._view = Choice("Show", [(view, view) for view in _VIEWS], across=True)
        self._view.choose(_OVERVIEW)
        self._section = Box()
        self._section_field = field("Section", self._section)
        self._section_field.hide()
        self._content = Panel(role="plain")
        self._content.body.setSpacing(14)
        self._saving = button("", self._save, "primary")
        self.add(
            self._saving,
            row(
                field("Data", self._source),
                field("Only where", self._column),
                field("Is", self._value),
                field("Compare by", self._by),
            ),
            self._conditions,
            self._view,
            self._section_field,
            self._content,
        )
        self.body.addStretch()
        self._source.changed.connect(self.refresh)
        self._column.activated.connect(self._offer_values)
        self._value.activated.connect(self._narrow)
        self._by.activated.connect(self._compare)
        self._view.changed.connect(self._show)
        self._section.activated.connect(self._show)
        self._show()

    def refresh(self) -> None:
        vault, source, where, by = self.vault, self._source.source, dict(self._where), self._by.currentData()
        state = sources.state(vault, source)
        held = self._read[1] if self._read and self._read[0] == state else None
        if held and self._results and (self._results.where, self._results.by) == (where, by):
            return

        def work(progress: Progress) -> tuple[Read, Results]:
            data = held or analyse.read(sources.dataset(vault, source, progress), progress)
            return data, results(data, where, by, progress)

        # What is on show may hold the words of somebody who has since withdrawn.
        self._results = self._read = None
        self._show()
        tasks.run(self, "Analysing", work, partial(self._arrived, state))

    def _arrived(self, state: object, found: tuple[Read, Results]) -> None:
        self._read, self._results = (state, found[0]), found[1]
        self._where = dict(self._results.where)
        for box in (self._column, self._by):
            box.offer(self._results.offered)
        self._offer_values()
        chosen = self._section.currentText()
        self._section.clear()
        self._section.addItems([section.title for section in self._results.analysed.report.sections[1:]])
        self._section.setCurrentText(chosen)
        if self._results.by and self._view.value == _SECTIONS:
            ids = [section.id for section in self._results.analysed.report.sections[1:]]
            self._section.setCurrentIndex(
                next(place for place, each in enumerate(ids) if each.startswith("by_"))
            )
        self._show()

    def _offer_values(self) -> None:
        self._value.setCurrentIndex(0)
        self._value.offer(self._results.offered.get(self._column.currentData(), ()) if self._results else ())
        self._value.setEnabled(self._value.count() > 1)

    def _narrow(self) -> None:
        column, value = self._column.currentData(), self._value.currentData()
        if value is not None and value not in self._where.get(column, ()):
            self._where[column] = [*self._where.get(column, ()), value]
            self.refresh()

    def _widen(self, column: str) -> None:
        del self._where[column]
        self.refresh()

    def _compare(self) -> None:
        if self._by.currentData():
            self._view.choose(_SECTIONS)
        self.refresh()

    def _show(self) -> None:
        for holder in (self._content, self._conditions):
            clear(holder.body)
        conditions = [
            button(f"Remove: {column} = {' or '.join(values)}", partial(self._widen, column))
            for column, values in self._where.items()
        ]
        self._conditions.body.addWidget(row(*conditions))
        self._conditions.setVisible(bool(conditions))
        self._saving.setText("Save this part’s report…" if conditions else "Save the whole report…")
        self._saving.setEnabled(self._results is not None)
        self._section_field.setVisible(self._view.value == _SECTIONS and self._results is not None)
        for widget in self._widgets():
            self._content.body.addWidget(widget)

    def _widgets(self) -> list[QWidget]:
        if self._results is None:
            return [button("Analyse", self.refresh)]
        report, tables = self._results.analysed.report, self._results.analysed.everyone
        if tables.sessions.empty:
            return [label(_NO_SESSIONS, "notice")]
        if self._view.value == _ITEMS:
            return [
                label("No item has been answered.", "notice")
                if tables.labels.empty
                else browsing.Items(tables)
            ]
        if self._view.value == _SESSIONS:
            return [browsing.Sessions(tables)]
        findings, *sections = report.sections
        if self._view.value == _SECTIONS:
            shown = list(sections[self._section.currentIndex()].blocks)
        else:
            shown = [
                *findings.blocks,
                *(each for section in sections for each in section.blocks if isinstance(each, Chart)),
            ]
        size = ", ".join(" ".join(fact) for fact in report.facts)
        return [
            label(f"{size}.", "quiet"),
            *(blocks.widget(block, self._results.pictures) for block in shown),
        ]

    def _save(self) -> None:
        if self._results and (
            folder := dialogs.choose_folder(self, "Choose where to put the report’s folder")
        ):
            name = f"{sources.file_stem(self.vault, self._source.source)}{'-part' * bool(self._where)}-report"
            tasks.run(
                self,
                "Writing the report",
                partial(analyse.save, self._results.analysed, folder / name),
                self._saved,
            )

    def _saved(self, report: Path) -> None:
        text = f"It is in {report.parent}, with its figures and tables, and files for a paper."
        if dialogs.confirm(self, "The report is saved", text, "Open it"):
            QDesktopServices.openUrl(QUrl.fromLocalFile(str(report)))
