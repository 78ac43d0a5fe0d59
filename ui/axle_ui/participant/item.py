"""One item: it stays in view, above its form, with the person's narrative or story at hand."""

from collections.abc import Callable
from typing import Any

from PySide6.QtCore import Qt

from axle_desktop.placeholders import fill
from axle_desktop.records import events as ev
from axle_desktop.session.state import State
from axle_desktop.stopwatch import Stopwatch
from axle_desktop.study.forms import Gap
from axle_ui import theme
from axle_ui.item_panel import ItemPanel
from axle_ui.layouts import Column
from axle_ui.participant.base import WIDTH, Fold
from axle_ui.participant.form import QuestionsPage
from axle_ui.participant.textbox import Sentences

_PANEL_WIDTH = 400


class ItemPage(QuestionsPage):
    def __init__(self, state: State) -> None:
        words, labels = state.study.text.items, state.session.labels
        super().__init__(state, fill(words.title, number=len(labels) + 1, total=len(state.items)))
        self._panel_watch, self._toggles = Stopwatch(), 0
        self._plays, self._item = 0, ItemPanel(state.item, state.study)
        self._item.played.connect(self._played)
        self._item.revealed.connect(self._revealed)
        self._item.revealed.connect(self.renewed)
        self._top = Column(WIDTH, margin=12)
        self._top.setAccessibleName(state.item.reminder)
        self.heading.setProperty("role", "strong")
        self._top.body.setSpacing(6)
        self._top.add(self.heading, self._item)
        self.main.insertWidget(0, self._top)
        self._side = Column(_PANEL_WIDTH, margin=12)
        self._side.body.addStretch()
        self._side.hide()

        self.ask_questions()

        self.panel: Fold | None = None
        if narrative := state.session.account:
            sentences = Sentences(words.narrative, narrative, [state.highlight] if state.highlight else [])
            sentences.setFocusPolicy(Qt.FocusPolicy.NoFocus)
            sentences.choose(0)
            self.panel = Fold(words.narrative, sentences, shown=state.panel_open)
            self.panel.toggle.clicked.connect(self._toggled)
            self._side.body.insertWidget(0, self.panel)
            self.across.addWidget(self._side)

        quiet: list[tuple[str, Callable[[], object]]] = [(words.decline_item, self._decline)]
        if state.may_leave_items:
            quiet.append((words.another_day, lambda: self.submitted.emit(ev.SittingEnded())))
            quiet.append((words.enough, lambda: self.declined.emit(ev.ItemsEnded())))
        self.finish(words.submit, *quiet)
        self.column.content.setHidden(self._item.veiled)  # A question may quote the item.

    def _played(self) -> None:
        self._plays += 1
        self.edited.emit()

    def _revealed(self) -> None:
        self._top.setAccessibleName(self.state.item.caption)
        self.column.content.show()
        self.column.setFocus()
        self.arrange()
        self._changed()

    def gap(self) -> Gap | None:
        return Gap("", self.words.items.reveal) if self._item.veiled else super().gap()

    def _go_on(self) -> None:
        if self._item.veiled:
            self._item.reveal()
        else:
            super()._go_on()

    def _labelled(self) -> ev.Labelled:
        item = self.state.item
        shown = ev.Labelled(
            item=item.id, plays=self._plays, revealed=bool(item.content_warning) and not self._item.veiled
        )
        if self.panel is None:
            return shown
        seconds = self._panel_watch.read()
        seen = self.state.highlight if seconds or self.panel.toggle.isChecked() else None
        return shown.model_copy(
            update={"panel_seconds": seconds, "panel_toggles": self._toggles, "highlighted": seen}
        )

    def answer(self) -> ev.Event:
        return self._labelled().with_answers(self.answers())

    def _decline(self) -> None:
        self.declined.emit(self._labelled())

    def _toggled(self) -> None:
        self._toggles += 1
        self.time(True)
        self.edited.emit()

    def time(self, running: bool) -> None:
        super().time(running)
        self._panel_watch.run(running and self.panel is not None and self.panel.toggle.isChecked())

    def draft(self) -> dict[str, Any]:
        return super().draft() | {
            "panel": [self._panel_watch.read(), self._toggles],
            "item": [self._plays, self._item.veiled],
        }

    def restore(self, draft: dict[str, Any]) -> None:
        super().restore(draft)
        self._plays, veiled = draft.get("item", (0, True))
        if not veiled:
            self._item.reveal()
        seconds, toggles = draft.get("panel", (0.0, 0))
        if self.panel and toggles % 2:
            self.panel.toggle.click()
        self._panel_watch, self._toggles = Stopwatch(seconds), toggles

    def arrange(self) -> None:
        """The panel goes beside the form where there is room, and otherwise above its first text box."""
        beside = self.panel is not None and self.width() >= theme.px(WIDTH + _PANEL_WIDTH) + 120
        self.aside = theme.px(_PANEL_WIDTH) + 48 if beside else 0
        super().arrange()
        self._side.setFixedWidth(self.aside)
        self._side.setVisible(beside)
        if self.panel and self._side.isAncestorOf(self.panel) != beside:
            home = self._side if beside else self.column
            typed = (self.questions[each.id] for each in self.state.questionnaire.questions if each.typed)
            above = next(typed, None)
            home.body.insertWidget(0 if beside or not above else self.column.body.indexOf(above), self.panel)
        self._top.fit(self.width() - self.aside, self.height() * (3 if self.state.item.image else 2) // 5)
