"""Reviewing passages from the keyboard."""

from functools import partial

from axle_desktop.release.identifiers import Mark
from axle_desktop.release.redactions import Category
from axle_desktop.release.verdicts import Verdict
from axle_desktop.workflows.releasing import Reviewer
from axle_ui.researcher.coding.reader import Reader
from axle_ui.researcher.coding.screens import Action, Key, KeyedScreen
from axle_ui.researcher.release.marked import MarkedText
from axle_ui.widgets import button, label, row

MARKS_MISS = (
    "The marks are an aid, and they miss things: names in small letters, most other languages, and any story "
    "that identifies someone without naming them. Read every word."
)
_STATES = {Verdict.OPEN: "not reviewed", Verdict.RELEASE: "passed for release", Verdict.WITHHOLD: "withheld"}


class ReviewScreen(KeyedScreen):
    def __init__(self, reviewer: Reviewer) -> None:
        super().__init__(reviewer)
        self.reviewer = reviewer
        self._marks: list[Mark] = []
        self._drawn = -1
        self._title, self._about = label("", "heading"), label("", "quiet")
        self.text, self.preview = MarkedText(self.action_for), Reader("As it would be released")
        self.setFocusProxy(self.text)
        self.numbered = {str(key): partial(self._redact, each) for key, each in enumerate(Category, 1)}
        redacting: dict[int, tuple[str, Action]] = {
            Key.Key_J: ("J: Next mark", partial(self._to_mark, 1)),
            Key.Key_K: ("K: Previous mark", partial(self._to_mark, -1)),
            Key.Key_R: ("R: Redact", self._redact),
        }
        deciding: dict[int, tuple[str, Action]] = {
            Key.Key_Return: ("Enter: Pass for release", partial(reviewer.decide, Verdict.RELEASE)),
            Key.Key_W: ("W: Withhold", self._withhold),
            Key.Key_PageUp: ("PgUp: Previous", partial(reviewer.move, -1)),
            Key.Key_PageDown: ("PgDn: Next", partial(reviewer.move, 1)),
            Key.Key_N: ("N: Next open", reviewer.skip_to_open),
            Key.Key_Backspace: ("Backspace: Undo", self.undo),
        }
        self.commands = {key: action for key, (_, action) in (redacting | deciding).items()}
        kinds = [(f"{key}: {each}", self.numbered[str(key)]) for key, each in enumerate(Category, 1)]
        self.body.addWidget(self._title)
        self.body.addWidget(self.text, 3)
        self.body.addWidget(self._about)
        self.body.addWidget(self.preview, 2)
        self.body.addWidget(row(*self.links([*redacting.values(), *kinds])))
        self.body.addWidget(row(*self.links(deciding.values()), button("Esc: Close", self.leave, "link")))
        self.body.addWidget(label(MARKS_MISS, "quiet"))
        self.text.selectionChanged.connect(self._describe)
        self.act(lambda: None)

    def _to_mark(self, by: int) -> None:
        start, end = self.text.selected
        onward = [mark for mark in self._marks[::by] if (mark.start >= end if by > 0 else mark.end <= start)]
        for mark in (onward or self._marks[::by])[:1]:
            self.text.select(mark.start, mark.end)

    def _redact(self, category: Category | None = None) -> str:
        start, end = self.text.selected
        made = self.reviewer.redact(start, end, category)
        self._marks = self.reviewer.marks()
        self.text.select(end, end)
        self._to_mark(1)
        whose = "this person’s" if made.kind.personal else "everyone’s"
        count = f"{made.passages} passage{'s' * (made.passages != 1)}"
        return f"Redacted as [{made.kind}] throughout {whose} text: {count}."

    def _withhold(self) -> str:
        self.reviewer.decide(Verdict.WITHHOLD)
        return "Withheld. The same story may come up again in this person’s other passages."

    def _describe(self) -> None:
        start, end = self.text.selected
        if mark := next((each for each in self._marks if each.touches(start, end)), None):
            place = f"Mark {self._marks.index(mark) + 1} of {len(self._marks)}"
            self._about.setText(f"{place}: R redacts it as [{mark.kind}], and 1 to 7 as something else.")
        elif start < end:
            self._about.setText("R redacts the selected words as [name], and 1 to 7 as something else.")
        else:
            self._about.setText(f"Marks: {len(self._marks)}. Select words with Shift and the arrows.")

    def draw(self) -> str:
        reviewer, candidate = self.reviewer, self.reviewer.candidate
        self._marks, hidden = reviewer.marks(), reviewer.hidden(candidate)
        self.text.show_text(candidate.passage.text, self._marks, hidden)
        if reviewer.at != self._drawn:
            self._drawn = reviewer.at
            self.text.select(0, 0)
            self._to_mark(1)
        self._describe()
        self.preview.show_parts([("As it would be released", reviewer.preview() if hidden else "")])
        self._title.setText(f"{candidate.passage.title}: {_STATES[reviewer.verdicts[reviewer.at]]}")
        total, left = len(reviewer.candidates), reviewer.verdicts.count(Verdict.OPEN)
        place = f"Person {candidate.person} of {reviewer.people}  ·  Passage {reviewer.at + 1} of {total}"
        self.status.setText(f"{place}  ·  {left} to review")
        self.bar.setRange(0, total)
        self.bar.setValue(total - left)
        return "" if left else "Every passage is reviewed. Press Esc to close, and write the release."
