"""Reviewing passages from the keyboard, each beside all else that its author wrote."""

from collections import defaultdict
from functools import partial

from PySide6.QtCore import Qt, QTimer
from PySide6.QtWidgets import QHBoxLayout

from axle_desktop.errors import Cancelled
from axle_desktop.release.marking.marks import Mark
from axle_desktop.release.redactions import Category
from axle_desktop.release.spreading import Reach
from axle_desktop.release.verdicts import Verdict
from axle_desktop.text import counted
from axle_desktop.workflows import marking
from axle_desktop.workflows.releasing import Reviewer
from axle_ui import dialogs
from axle_ui.researcher.coding.marked import MarkedText, Span
from axle_ui.researcher.coding.reader import Reader
from axle_ui.researcher.coding.screens import Action, Key, KeyedScreen
from axle_ui.researcher.release.spreading import ask_reach
from axle_ui.tasks import Task
from axle_ui.widgets import Panel, button, label, row

MARKS_MISS = (
    "The marks are an aid, and they miss things, above all a story that identifies someone without naming "
    "them. Countries and groups are left unmarked on purpose. Read every word."
)
_STATES = {
    Verdict.OPEN: "{passage}: not reviewed",
    Verdict.RELEASE: "{passage}: passed for release",
    Verdict.WITHHOLD: "{passage}: withheld",
}


class ReviewScreen(KeyedScreen):
    def __init__(self, reviewer: Reviewer) -> None:
        super().__init__(reviewer)
        self.reviewer = reviewer
        self._marks: list[Mark] = []
        self._drawn, self._unread, self._fault = -1, 0, ""
        self._title, self._about, self._caution = label("", "heading"), label("", "quiet"), label("", "quiet")
        self.text, self.preview = (
            MarkedText("Passage", self.action_for),
            Reader("As it would be released"),
        )
        self.text.setProperty("role", "large")
        self.together = MarkedText("All that this person wrote", self.action_for)
        self.together.setTextInteractionFlags(Qt.TextInteractionFlag.NoTextInteraction)
        self.setFocusProxy(self.text)
        self.numbered = {str(key): partial(self._redact, each) for key, each in enumerate(Category, 1)}
        redacting: dict[int, tuple[str, Action]] = {
            Key.Key_J: ("J: Next mark", partial(self._to_mark, 1)),
            Key.Key_K: ("K: Previous mark", partial(self._to_mark, -1)),
            Key.Key_D: ("D: Dismiss everywhere", self._dismiss),
            Key.Key_R: ("R: Redact", self._redact),
        }
        deciding: dict[int, tuple[str, Action]] = {
            Key.Key_Return: ("Enter: Pass for release", partial(reviewer.decide, Verdict.RELEASE)),
            Key.Key_W: ("W: Withhold", self._withhold),
            Key.Key_PageUp: ("PgUp: Previous", partial(reviewer.move, -1)),
            Key.Key_PageDown: ("PgDn: Next", partial(reviewer.move, 1)),
            Key.Key_Space: ("Space: Read on", self._read_on),
            Key.Key_N: ("N: Next unreviewed", reviewer.skip_to_open),
            Key.Key_M: ("M: Next with a mark", reviewer.skip_to_marked),
            Key.Key_Backspace: ("Backspace: Undo", self.undo),
        }
        self.commands = {key: action for key, (_, action) in (redacting | deciding).items()}
        kinds = [(f"{key}: {each}", self.numbered[str(key)]) for key, each in enumerate(Category, 1)]
        left = Panel(self._title, self.text, self._about, self.preview, role="plain")
        right = Panel(label(self.together.accessibleName(), "heading"), self.together, role="plain")
        columns = QHBoxLayout()
        columns.setSpacing(16)
        columns.addWidget(left, 1)
        columns.addWidget(right, 1)
        self.body.addLayout(columns, 1)
        self.body.addWidget(
            row(*self.links(redacting.values()), label("or as", "quiet", wrap=False), *self.links(kinds))
        )
        self.body.addWidget(row(*self.links(deciding.values()), button("Esc: Close", self.leave, "link")))
        self.body.addWidget(self._caution)
        self.text.selectionChanged.connect(self._describe)
        self._watch = QTimer(self, interval=300)
        self._watch.timeout.connect(self._take_new_marks)
        if reviewer.has_models:
            task = Task(self, reviewer.read_ahead, lambda _: self._read_all(), self._read_all)
            self.destroyed.connect(lambda: task.cancel())
            self._watch.start()
        self.act(lambda: None)

    def _count_unread(self) -> int:
        reviewer = self.reviewer
        return sum(not reviewer.is_read(reviewer.candidates[place]) for place in reviewer.together)

    def _take_new_marks(self) -> None:
        if self._unread != self._count_unread():
            self.draw()

    def _read_all(self, error: Exception | None = None) -> None:
        self._watch.stop()
        if error and not isinstance(error, Cancelled):
            self._fault = dialogs.describe(error)
        self.draw()

    def _read_on(self) -> None:
        """Scroll a page down the passage, then down all that the person wrote, then back to the top."""
        bars = [each.verticalScrollBar() for each in (self.text, self.together)]
        if bar := next((each for each in bars if each.value() < each.maximum()), None):
            bar.setValue(bar.value() + bar.pageStep() - bar.singleStep())
        else:
            for each in bars:
                each.setValue(0)

    def _to_mark(self, by: int) -> None:
        start, end = self.text.selected
        onward = [mark for mark in self._marks[::by] if (mark.start >= end if by > 0 else mark.end <= start)]
        for mark in (onward or self._marks[::by])[:1]:
            self.text.select(mark.start, mark.end)

    def _go_on_from(self, place: int) -> None:
        self._marks = self.reviewer.marks(self.reviewer.candidate)
        self.text.select(place, place)
        self._to_mark(1)

    def _redact(self, category: Category | None = None) -> str | None:
        start, end = self.text.selected
        proposal = self.reviewer.propose(start, end, category)
        if (reach := ask_reach(self, proposal)) is None:
            return None
        count = self.reviewer.redact(proposal, reach)
        self._go_on_from(end)
        if proposal.widest is Reach.PASSAGE:
            return (
                "That is a common word, so it is redacted only here, and marked in this person’s other text."
            )
        return f"Redacted as [{proposal.kind}] in {counted(count, 'passage')}."

    def _dismiss(self) -> str:
        start, end = self.text.selected
        phrase = self.reviewer.dismiss(start, end)
        self._go_on_from(end)
        return f"“{phrase}” is no longer marked in anyone’s text."

    def _withhold(self) -> str:
        self.reviewer.decide(Verdict.WITHHOLD)
        return "Withheld. The same story may come up again in this person’s other passages."

    def _describe(self) -> None:
        start, end = self.text.selected
        if mark := next((each for each in self._marks if each.touches(start, end)), None):
            about = (
                f"Mark {self._marks.index(mark) + 1} of {len(self._marks)}: "
                f"R redacts it as [{mark.kind}], and 1 to 7 as something else."
            )
        elif start < end:
            about = "R redacts the selected words as [name], and 1 to 7 as something else."
        else:
            about = f"Marks: {len(self._marks)}. Select words with Shift and the arrows."
        self._about.setText(about)

    def _heading(self, place: int) -> str:
        title = self.reviewer.candidates[place].passage.title
        return _STATES[self.reviewer.verdicts[place]].format(passage=title)

    def _draw_together(self, moved: bool) -> None:
        reviewer, text, shaded = self.reviewer, "", defaultdict[str, list[Span]](list)
        for place in reviewer.together:
            candidate, top = reviewer.candidates[place], len(text)
            text += f"{self._heading(place)}\n"
            shaded["titled"].append((top, start := len(text)))
            shaded["marked"] += [(start + each.start, start + each.end) for each in reviewer.marks(candidate)]
            shaded["struck"] += [
                (start + each.start, start + each.end) for each in reviewer.hidden(candidate)
            ]
            shaded["tinted"] += [(top, start + len(candidate.passage.text))] * (place == reviewer.at)
            text += f"{candidate.passage.text}\n\n"
        self.together.show_text(text, **shaded)
        if moved:
            self.together.bring_into_view(*shaded["tinted"][0])

    def draw(self) -> str:
        reviewer, candidate = self.reviewer, self.reviewer.candidate
        self._unread = self._count_unread()
        unread = not reviewer.is_read(candidate)
        self._marks, hidden = reviewer.marks(candidate), reviewer.hidden(candidate)
        self.text.show_text(
            candidate.passage.text,
            marked=[(each.start, each.end) for each in self._marks],
            struck=[(each.start, each.end) for each in hidden],
        )
        if moved := reviewer.at != self._drawn:
            self._drawn = reviewer.at
            self.text.select(0, 0)
            self._to_mark(1)
        self._draw_together(moved)
        self._describe()
        self.preview.show_parts([(self.preview.accessibleName(), reviewer.preview() if hidden else "")])
        self._title.setText(self._heading(reviewer.at))
        waiting = "The models are still reading, and haven’t come to this passage: more marks may come."
        weaker = self._fault or (waiting if reviewer.has_models else marking.weaker())
        self._caution.setText(f"{weaker * unread} {MARKS_MISS}".strip())
        total, left = len(reviewer.candidates), reviewer.verdicts.count(Verdict.OPEN)
        self.status.setText(
            f"Person {candidate.person} of {reviewer.people}  ·  Passage {reviewer.at + 1} of {total}  ·  "
            f"{left} to review"
        )
        self.bar.setRange(0, total)
        self.bar.setValue(total - left)
        return "" if left else "Every passage is reviewed. Press Esc to close, and write the release."
