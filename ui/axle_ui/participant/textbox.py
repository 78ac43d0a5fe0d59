"""Where a participant's words are typed and shown. Nothing passes through the clipboard."""

from PySide6.QtCore import QEvent, QMimeData, Qt, Signal
from PySide6.QtGui import QColor, QKeyEvent, QKeySequence, QMouseEvent, QResizeEvent, QShowEvent, QTextCursor
from PySide6.QtWidgets import QSizePolicy, QTextEdit, QVBoxLayout, QWidget

from axle_desktop.study.wording import Common, fill
from axle_desktop.text import count_words
from axle_ui import theme
from axle_ui.choices import Tick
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
        self, words: Common, question: str, *, minimum: int = 0, lines: int = 5, decline: str = ""
    ) -> None:
        super().__init__()
        self._words, self._minimum = words, minimum
        self.box = PrivateText(question, lines, 12)
        self._count = label("", "quiet", wrap=False)
        self._declined = Tick(decline)
        layout = QVBoxLayout(self)
        layout.setContentsMargins(0, 0, 0, 0)
        for widget in (label(question, "strong"), self.box, row(self._count, self._declined)):
            layout.addWidget(widget)
        self._count.setVisible(lines > 1)
        self._declined.setVisible(bool(decline))
        self.setFocusProxy(self.box)
        self.box.textChanged.connect(self._recount)
        self.box.paste_refused.connect(self._explain_paste)
        self._declined.toggled.connect(self._recount)
        self._recount()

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
    def value(self) -> str | None:
        return None if self._declined.isChecked() else self.typed

    @property
    def draft(self) -> object:
        return [self.typed, self._declined.isChecked()]

    def restore(self, draft: list[object]) -> None:
        self.box.setPlainText(str(draft[0]))
        self.box.moveCursor(QTextCursor.MoveOperation.End)
        self._declined.setChecked(bool(draft[1]))


class Passage(PrivateText):
    """Text to read, in which one of its sentences can be marked, by the page or by the reader."""

    sentence_chosen = Signal(int)

    def __init__(self, name: str, text: str, sentences: list[str]) -> None:
        super().__init__(name, 1, 10_000)
        self.setReadOnly(True)
        self.setTextInteractionFlags(Qt.TextInteractionFlag.NoTextInteraction)
        self.setPlainText(text)
        self.chosen = -1
        self._spans = []
        end = 0
        for sentence in sentences:
            start = max(text.find(sentence, end), end)
            end = start + len(sentence)
            self._spans.append([len(text[:at].encode("utf-16-le")) // 2 for at in (start, end)])

    def choose(self, number: int) -> None:
        if not 0 <= number < len(self._spans):
            return
        self.chosen = number
        cursor = self.textCursor()
        cursor.setPosition(self._spans[number][0])
        self.setTextCursor(cursor)
        cursor.setPosition(self._spans[number][1], QTextCursor.MoveMode.KeepAnchor)
        mark = QTextEdit.ExtraSelection()
        mark.cursor = cursor
        mark.format.setBackground(QColor(theme.colours().amber))
        self.setExtraSelections([mark])
        self.sentence_chosen.emit(number)


class ChoosablePassage(Passage):
    def mousePressEvent(self, event: QMouseEvent) -> None:
        at = self.cursorForPosition(event.position().toPoint()).position()
        self.choose(next((number for number, span in enumerate(self._spans) if at <= span[1]), -1))

    def keyPressEvent(self, event: QKeyEvent) -> None:
        onward = -1 if self.isRightToLeft() else 1
        steps = {Qt.Key.Key_Down: 1, Qt.Key.Key_Up: -1, Qt.Key.Key_Right: onward, Qt.Key.Key_Left: -onward}
        if step := steps.get(Qt.Key(event.key())):
            self.choose(max(self.chosen + step, 0))
        else:
            event.ignore()
