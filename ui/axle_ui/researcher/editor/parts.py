"""What the editor's widgets share: the draft, what is open, and how a problem finds its place."""

from collections.abc import Callable, Sequence

from PySide6.QtCore import QObject, Signal
from PySide6.QtWidgets import QWidget

from axle_desktop.study.problems import Problem
from axle_desktop.study.terms import Place
from axle_desktop.workflows.editing import Draft, nearest
from axle_ui.widgets import Button, Panel, button, label, message, say

_MOST_MESSAGES = 3


class Editing(QObject):
    """One draft, and the state of the view on it. A section is drawn anew from these after `redraw`."""

    edited = Signal()
    """A value has changed."""
    redraw = Signal(object)
    """Entries or folds have changed. Carries the place to go to, or `None` to stay."""
    looked_at = Signal(object)
    """Carries the place that the preview should show."""

    def __init__(self, draft: Draft) -> None:
        super().__init__()
        self.draft = draft
        self.opened: dict[Place, int | None] = {}
        """By list, the entry whose form is on show."""
        self.unfolded: set[tuple[Place, ...]] = set()
        self.wanted: Place = ()
        """While a section is drawn, a place for which entries and folds must open."""

    def open_entry(self, place: Place) -> int | None:
        """The index of the open entry in the list at `place`."""
        if nearest(self.wanted[:-1], [place]):
            self.opened[place] = int(self.wanted[len(place)])
        index = self.opened.get(place)
        return index if index is not None and index < len(self.draft.get(place)) else None

    def toggle(self, entry: Place) -> None:
        place, index = entry[:-1], int(entry[-1])
        self.opened[place] = None if self.opened.get(place) == index else index
        self.redraw.emit(None)
        self.looked_at.emit(entry)


class Part(Panel):
    """Edits some places. A problem is shown by the innermost part on show that holds its place."""

    def __init__(self, editing: Editing, *places: Place, boxed: bool = False) -> None:
        super().__init__(role="boxed" if boxed else "plain")
        self.editing, self.draft, self.places = editing, editing.draft, places
        self.problems = message("warning")
        self.stop: QWidget = self
        """What takes the focus when the researcher is led here."""

    def add(self, *widgets: QWidget) -> None:
        for widget in widgets:
            self.body.addWidget(widget)

    def sync(self) -> None:
        """Take in an edit that was made elsewhere."""

    def mark(self, problems: Sequence[Problem]) -> None:
        lines = list(dict.fromkeys(each.message for each in problems))
        more = [f"… and {len(lines) - _MOST_MESSAGES} more."] * (len(lines) > _MOST_MESSAGES)
        say(self.problems, "\n".join([*lines[:_MOST_MESSAGES], *more]))


def parts_of(root: QWidget) -> dict[Place, Part]:
    """By place, the innermost part on show."""
    return {
        place: part for part in root.findChildren(Part) if part.isVisibleTo(root) for place in part.places
    }


def action(caption: str, key: object, act: Callable[[], object], role: str = "", name: str = "") -> Button:
    """A button that keeps the focus, by its `key`, when the section is drawn anew."""
    widget = button(caption, act)
    widget.setProperty("role", role)
    widget.setObjectName(repr(key))
    if name:
        widget.setAccessibleName(name)
        widget.setToolTip(name.partition(" “")[0])
    return widget


class Fold(Part):
    """Settings that are rarely needed. Their widgets are made only once it is opened."""

    def __init__(
        self,
        editing: Editing,
        title: str,
        places: Sequence[Place],
        content: Callable[[], Sequence[QWidget]],
        *,
        stay: bool = False,
    ) -> None:
        """With `stay`, it doesn't open for the place that is wanted, which is on show elsewhere."""
        super().__init__(editing, *places)
        if nearest(editing.wanted, places) and not stay:
            editing.unfolded.add(self.places)
        unfolded = self.places in editing.unfolded
        self.stop = action(f"{'−' if unfolded else '+'} {title}", self.places, self._toggle, "fold", title)
        self.stop.setAccessibleDescription("Open" if unfolded else "Closed")
        self.add(self.stop, self.problems, *(content() if unfolded else ()))
        self.body.setSpacing(12)

    def _toggle(self) -> None:
        self.editing.unfolded ^= {self.places}
        self.editing.redraw.emit(None)


def panel(title: str, lead_in: str, *widgets: QWidget) -> Panel:
    """A box with a heading."""
    box = Panel(label(title, "heading"), *([label(lead_in, "quiet")] if lead_in else []), *widgets)
    box.body.setSpacing(12)
    return box
