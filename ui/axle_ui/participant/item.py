"""One item: the post stays in view, above its form, with the narrative at hand."""

from collections.abc import Callable
from typing import Any

from PySide6.QtCore import Qt

from axle_desktop.records import events as ev
from axle_desktop.session.state import State
from axle_desktop.session.stopwatch import Stopwatch
from axle_desktop.study.wording import fill
from axle_ui import theme
from axle_ui.choices import Choice
from axle_ui.layouts import Column
from axle_ui.participant.base import WIDTH, Fold, SessionPage
from axle_ui.participant.textbox import Answer, Passage
from axle_ui.widgets import Card, label

_PANEL_WIDTH = 400


def _panel_was_open(labels: list[ev.Labelled]) -> bool:
    """It starts open, and stays as the participant last left it."""
    return sum(label.panel_toggles for label in labels) % 2 == 0


class ItemPage(SessionPage):
    def __init__(self, state: State) -> None:
        words, design, labels = state.study.text.items, state.study.design, state.session.labels
        super().__init__(state.study, fill(words.title, number=len(labels) + 1, total=len(state.items)))
        self._state = state
        self._panel_watch, self._toggles = Stopwatch(), 0
        self._top = Column(WIDTH, margin=12)
        self._top.setAccessibleName(state.item.text)
        self.heading.setProperty("role", "strong")
        self._top.body.setSpacing(6)
        self._top.add(self.heading, Card(label(state.item.text, "large")))
        self.main.insertWidget(0, self._top)
        self._side = Column(_PANEL_WIDTH, margin=12)
        self._side.body.addStretch()
        self._side.hide()

        harm = [(number, point.label, point.meaning) for number, point in enumerate(design.harm, 1)]
        felt = [(number, point.label, point.meaning) for number, point in enumerate(design.resonance, 1)]
        rationale = Answer(
            self.words.common,
            words.rationale,
            minimum=design.limits.rationale_words,
            decline=words.decline_rationale,
        )
        self._harm = self.ask("harm", Choice(words.harm, harm))
        self._target = self.ask(
            "target", Choice(words.target, [(each.id, each.label) for each in design.targets])
        )
        self._rationale = self.ask("rationale", rationale)
        self._resonance = self.ask(
            "resonance", Choice(words.resonance, felt, across=not any(m for *_, m in felt))
        )

        self.panel: Fold | None = None
        if narrative := state.session.narrative:
            passage = Passage(words.narrative, narrative, [state.highlight] if state.highlight else [])
            passage.setFocusPolicy(Qt.FocusPolicy.NoFocus)
            passage.choose(0)
            self.panel = Fold(words.narrative, passage, shown=_panel_was_open(labels))
            self.panel.toggle.clicked.connect(self._toggled)
            self._side.body.insertWidget(0, self.panel)
            self.across.addWidget(self._side)

        quiet: list[tuple[str, Callable[[], object]]] = [(words.decline_item, self._decline)]
        if state.may_leave_items:
            quiet.append((words.another_day, lambda: self.submitted.emit(ev.SittingEnded())))
            quiet.append((words.enough, lambda: self.declined.emit(ev.ItemsEnded())))
        self.finish(words.submit, *quiet)

    def _labelled(self, **answers: Any) -> ev.Labelled:
        if self.panel:
            seconds = self._panel_watch.read()
            seen = self._state.highlight if seconds or self.panel.toggle.isChecked() else None
            answers |= {"panel_seconds": seconds, "panel_toggles": self._toggles, "highlighted": seen}
        return ev.Labelled(item=self._state.item.id, **answers)

    def answer(self) -> ev.Event:
        return self._labelled(
            harm=self._harm.value or 0,
            target=self._target.value or "",
            rationale=self._rationale.value,
            resonance=self._resonance.value or 0,
        )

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
        return super().draft() | {"panel": [self._panel_watch.read(), self._toggles]}

    def restore(self, draft: dict[str, Any]) -> None:
        super().restore(draft)
        seconds, toggles = draft.get("panel", (0.0, 0))
        if self.panel and toggles % 2:
            self.panel.toggle.click()
        self._panel_watch, self._toggles = Stopwatch(seconds), toggles

    def arrange(self) -> None:
        """The narrative goes beside the form where there is room, and otherwise just above the rationale."""
        beside = self.panel is not None and self.width() >= theme.px(WIDTH + _PANEL_WIDTH) + 120
        self.aside = theme.px(_PANEL_WIDTH) + 48 if beside else 0
        super().arrange()
        self._side.setFixedWidth(self.aside)
        self._side.setVisible(beside)
        if self.panel and self._side.isAncestorOf(self.panel) != beside:
            home = self._side if beside else self.column
            home.body.insertWidget(0 if beside else self.column.body.indexOf(self._rationale), self.panel)
        needed = self._top.height_for(self.width() - self.aside)
        self._top.setFixedHeight(min(needed, self.height() * 2 // 5))
        cut_off = needed > self._top.height()
        self._top.setFocusPolicy(Qt.FocusPolicy.StrongFocus if cut_off else Qt.FocusPolicy.NoFocus)
