"""Where a participant's words are typed and shown. Nothing passes through the clipboard."""

from PySide6.QtCore import QEvent, QMimeData, QPoint, QRect, Qt, Signal
from PySide6.QtGui import (
    QColor,
    QKeyEvent,
    QKeySequence,
    QMouseEvent,
    QResizeEvent,
    QShowEvent,
    QTextCharFormat,
    QTextCursor,
)
from PySide6.QtWidgets import QHBoxLayout, QSizePolicy, QTextEdit, QVBoxLayout, QWidget

from axle_desktop.display import right_to_left
from axle_desktop.placeholders import fill
from axle_desktop.records.spoken import OWN_TEXT
from axle_desktop.study.wording import Common
from axle_desktop.text import count_words
from axle_ui import theme
from axle_ui.choices import Tick
from axle_ui.offsets import Offsets
from axle_ui.widgets import label, row

_KEYS = QKeySequence.StandardKey


class PrivateText(QTextEdit):
    """Plain text that grows with its content, between two numbers of lines."""

    paste_refused = Signal()

    def __init__(self, name: str, least_lines: int, most_lines: int) -> None:
        super().__init__()
        self._lines = (least_lines, most_lines)
        self.setAccessibleName(name)
        self.setAcceptRichText(False)
        self.setAcceptDrops(False)
        self.setTabChangesFocus(True)
        self.setContextMenuPolicy(Qt.ContextMenuPolicy.NoContextMenu)
        self.setInputMethodHints(Qt.InputMethodHint.ImhMultiLine)
        self.setSizePolicy(QSizePolicy.Policy.Expanding, QSizePolicy.Policy.Fixed)
        self.document().documentLayout().documentSizeChanged.connect(self._fit)

    def _fit(self) -> None:
        least, most = (lines * self.fontMetrics().lineSpacing() + 10 for lines in self._lines)
        content = self.document().size().height()
        self.setVerticalScrollBarPolicy(
            Qt.ScrollBarPolicy.ScrollBarAsNeeded if content > most else Qt.ScrollBarPolicy.ScrollBarAlwaysOff
        )
        self.setFixedHeight(round(min(max(content, least), most)) + 2 * self.frameWidth() + 2)

    def resizeEvent(self, event: QResizeEvent) -> None:
        super().resizeEvent(event)
        self._fit()

    def changeEvent(self, event: QEvent) -> None:
        super().changeEvent(event)
        if event.type() == QEvent.Type.FontChange:
            self._fit()

    def showEvent(self, event: QShowEvent) -> None:
        """Qt goes by the first letter, so an empty box or a number would begin at the left."""
        if self.isRightToLeft():
            option = self.document().defaultTextOption()
            option.setTextDirection(Qt.LayoutDirection.RightToLeft)
            self.document().setDefaultTextOption(option)
        super().showEvent(event)

    def canInsertFromMimeData(self, source: QMimeData) -> bool:
        return False

    def insertFromMimeData(self, source: QMimeData) -> None:
        self.paste_refused.emit()

    def createMimeDataFromSelection(self) -> QMimeData:
        """On X11, merely selecting text would offer it to every other program."""
        return QMimeData()

    def keyPressEvent(self, event: QKeyEvent) -> None:
        # Cut is off too: it would destroy text that can't be pasted back.
        if any(event.matches(keys) for keys in (_KEYS.Cut, _KEYS.Copy, _KEYS.Paste)):
            self.paste_refused.emit()
        else:
            super().keyPressEvent(event)


class Answer(QWidget):
    """A question, its box and a quiet word count. Its value is `None` while it is declined."""

    changed = Signal()

    def __init__(
        self,
        words: Common,
        question: str,
        *,
        minimum: int = 0,
        lines: int = 5,
        decline: str = "",
        note: str = "",
        unit: str = "",
        key: str = OWN_TEXT,
        digits: bool = False,
        needs_words: bool = False,
    ) -> None:
        """`key` is the answer's in its event. With `digits` or `needs_words`, a recording alone won't do."""
        super().__init__()
        self.key, self.digits, self.needs_words = key, digits, needs_words or digits
        self.recorded = False
        """Whether a recording stands for the answer, so that its box may be empty."""
        self._words, self._minimum = words, minimum
        self.box = PrivateText(question, lines, 12)
        self._count = label("", "quiet", wrap=False)
        self._declined = Tick(decline)
        self._count.setProperty("aloud", "")
        self._layout = layout = QVBoxLayout(self)
        layout.setContentsMargins(0, 0, 0, 0)
        layout.addWidget(label(question, "strong"))
        if note:
            layout.addWidget(label(note, "quiet"))
        layout.addLayout(across := QHBoxLayout())
        across.addWidget(self.box, 1)
        across.addWidget(label(unit) if unit else QWidget(), 1 if unit else 0)
        across.setSpacing(10 * bool(unit))
        layout.addWidget(row(self._count, self._declined))
        self._count.setVisible(lines > 1)
        self._declined.setVisible(bool(decline))
        self.setFocusProxy(self.box)
        self.box.textChanged.connect(self._recount)
        self.box.paste_refused.connect(self._explain_paste)
        self._declined.toggled.connect(self._recount)
        self._recount()

    def add_under(self, widget: QWidget) -> None:
        """Between the box and its count."""
        self._layout.insertWidget(self._layout.count() - 1, widget)

    def _explain_paste(self) -> None:
        self._count.setText(self._words.no_paste)
        self._count.show()

    def _recount(self) -> None:
        template = self._words.word_count_of if self._minimum else self._words.word_count
        self._count.setText(fill(template, count=count_words(self.typed), minimum=self._minimum))
        self.box.setEnabled(not self._declined.isChecked())
        self.changed.emit()

    @property
    def typed(self) -> str:
        # `toPlainText` would turn no-break spaces into spaces; half a surrogate pair can't be stored.
        raw = self.box.document().toRawText().replace("\u2029", "\n").replace("\u2028", "\n")
        return raw.encode(errors="replace").decode()

    @property
    def declined(self) -> bool:
        return self._declined.isChecked()

    @property
    def value(self) -> str | None:
        return None if self.declined or (self.recorded and not self.typed.strip()) else self.typed

    @property
    def draft(self) -> object:
        return [self.typed, self._declined.isChecked()]

    def restore(self, draft: list[object]) -> None:
        self.box.setPlainText(str(draft[0]))
        self.box.moveCursor(QTextCursor.MoveOperation.End)
        self._declined.setChecked(bool(draft[1]))


class Reading(PrivateText):
    """Text to read, whole. Offsets into it count code points, as Python does, and not Qt's UTF-16 units."""

    def __init__(self, name: str, text: str) -> None:
        super().__init__(name, 1, 100_000)
        self.setReadOnly(True)
        self.setTextInteractionFlags(Qt.TextInteractionFlag.NoTextInteraction)
        self._set_text(text)

    def _set_text(self, text: str) -> None:
        self.setCurrentCharFormat(QTextCharFormat())
        self.setPlainText(text)
        self.direct()
        self._offsets = Offsets(text)

    def direct(self) -> None:
        """Give each paragraph the direction of its own words."""
        block = self.document().begin()
        while block.isValid():
            if not block.text().isascii() and (own := right_to_left(block.text())) is not None:
                shape = block.blockFormat()
                shape.setLayoutDirection(Qt.LayoutDirection(own))
                QTextCursor(block).setBlockFormat(shape)
            block = block.next()

    def _cursor_over(self, start: int, end: int) -> QTextCursor:
        return self._offsets.cursor(self.document(), start, end)

    def selection(self, start: int, end: int) -> QTextEdit.ExtraSelection:
        selection = QTextEdit.ExtraSelection()
        selection.cursor = self._cursor_over(start, end)
        return selection

    def offset_at(self, point: QPoint) -> int:
        return self._offsets.offset(self.cursorForPosition(point).position())

    def step_of(self, event: QKeyEvent) -> int:
        """1 for an arrow key that leads on through the text, -1 for one that leads back, and otherwise 0."""
        onward = -1 if self.isRightToLeft() else 1
        steps = {Qt.Key.Key_Down: 1, Qt.Key.Key_Up: -1, Qt.Key.Key_Right: onward, Qt.Key.Key_Left: -onward}
        return steps.get(Qt.Key(event.key()), 0)


class Sentences(Reading):
    """Text in which the page can highlight one of the given sentences."""

    sentence_chosen = Signal(int)

    def __init__(self, name: str, text: str, sentences: list[str]) -> None:
        super().__init__(name, "")
        self.renew(text, sentences)

    def renew(self, text: str, sentences: list[str]) -> None:
        self._set_text(text)
        self.chosen = -1
        self._spans = []
        end = 0
        for sentence in sentences:
            start = max(text.find(sentence, end), end)
            end = min(start + len(sentence), len(text))
            self._spans.append((start, end))

    def underline(self, number: int, start: int, end: int) -> None:
        """The offsets are within the sentence of that number."""
        (lead, _), line = self._spans[number], QTextCharFormat()
        line.setFontUnderline(True)
        self.setProperty("underlined", True)
        self._cursor_over(lead + start, lead + end).mergeCharFormat(line)

    def chosen_ends(self) -> list[QRect]:
        """Where the highlighted sentence begins, and where it ends."""
        return [self.cursorRect(self._cursor_over(at, at)) for at in self._spans[self.chosen]]

    def choose(self, number: int) -> None:
        if 0 <= number < len(self._spans):
            self.chosen = number
            mark = self.selection(*self._spans[number])
            mark.format.setBackground(QColor(theme.colours().amber))
            self.setExtraSelections([mark])
            self.sentence_chosen.emit(number)


class ChoosableSentences(Sentences):
    """Text in which the reader highlights a sentence, by pressing it or with the arrow keys."""

    def mousePressEvent(self, event: QMouseEvent) -> None:
        at = self.offset_at(event.position().toPoint())
        self.choose(next((number for number, span in enumerate(self._spans) if at <= span[1]), -1))

    def keyPressEvent(self, event: QKeyEvent) -> None:
        if step := self.step_of(event):
            self.choose(max(self.chosen + step, 0))
        else:
            event.ignore()
