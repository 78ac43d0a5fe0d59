"""An item's picture, which can be made as large as the window."""

from PySide6.QtCore import QEvent, QObject, QRect, QSize, Qt
from PySide6.QtGui import QHideEvent, QImage, QKeySequence, QMouseEvent, QPainter, QPaintEvent, QShortcut
from PySide6.QtWidgets import QSizePolicy, QStyle, QVBoxLayout, QWidget

from axle_desktop.study.wording import Items
from axle_desktop.workflows.showing import Pixels
from axle_ui import theme
from axle_ui.layouts import Column
from axle_ui.widgets import Panel, button, row

_TALLEST = 230


class _Canvas(QWidget):
    """Draws an image as wide as it is given room for, up to a size."""

    def __init__(self, image: QImage, name: str, most: QSize, align: Qt.AlignmentFlag) -> None:
        super().__init__()
        self._image, self._most, self._align = image, most, align
        self.setAccessibleName(name)
        self.setProperty("aloud", name)
        policy = QSizePolicy(QSizePolicy.Policy.Expanding, QSizePolicy.Policy.Preferred)
        policy.setHeightForWidth(True)
        self.setSizePolicy(policy)

    def _fitted(self, width: int) -> QSize:
        room = QSize(min(width, self._most.width()), self._most.height())
        return self._image.size().scaled(room, Qt.AspectRatioMode.KeepAspectRatio)

    def heightForWidth(self, width: int) -> int:
        return self._fitted(width).height()

    def paintEvent(self, event: QPaintEvent) -> None:
        size = self._fitted(self.width())
        place: QRect = QStyle.alignedRect(self.layoutDirection(), self._align, size, self.rect())
        smooth = self._image.scaled(
            size * self.devicePixelRatio(), mode=Qt.TransformationMode.SmoothTransformation
        )
        with QPainter(self) as painter:
            painter.fillRect(place, Qt.GlobalColor.white)  # What is see-through was drawn for a white page.
            painter.drawImage(place, smooth)


class Enlarged(QWidget):
    """Covers the window. A tall picture scrolls, so that a screenshot's words can be read."""

    def __init__(self, owner: QWidget, image: QImage, name: str, words: Items) -> None:
        super().__init__(owner.window())
        window = owner.window()
        whole = image.size().scaled(window.size() - QSize(60, 110), Qt.AspectRatioMode.KeepAspectRatio)
        most = QSize(max(whole.width(), theme.px(520)), 30_000)
        column = Column(30_000, margin=8)
        column.add(_Canvas(image, name, most, Qt.AlignmentFlag.AlignCenter))
        column.setFocusPolicy(Qt.FocusPolicy.StrongFocus)
        self._stops = [column, close := button(words.shrink, self.close, "primary")]
        layout = QVBoxLayout(self)
        layout.addWidget(column, 1)
        layout.addWidget(close, alignment=Qt.AlignmentFlag.AlignHCenter)
        QShortcut(QKeySequence.StandardKey.Cancel, self, self.close)
        self.setAttribute(Qt.WidgetAttribute.WA_DeleteOnClose)
        self.setAttribute(Qt.WidgetAttribute.WA_NoMousePropagation)
        self.setAutoFillBackground(True)
        self.setGeometry(window.rect())
        window.installEventFilter(self)
        self.show()
        close.setFocus()

    def focusNextPrevChild(self, next: bool) -> bool:
        self._stops[self._stops[0].hasFocus()].setFocus()
        return True

    def eventFilter(self, watched: QObject, event: QEvent) -> bool:
        if event.type() == QEvent.Type.Resize and isinstance(watched, QWidget):
            self.setGeometry(watched.rect())
        return False


class Picture(Panel):
    def __init__(self, pixels: Pixels, description: str, words: Items) -> None:
        self._image = QImage(pixels.rgba, pixels.width, pixels.height, QImage.Format.Format_RGBA8888).copy()
        self._name, self._words = description or words.picture, words
        most = QSize(2 * pixels.width, theme.px(_TALLEST))
        self._canvas = _Canvas(self._image, self._name, most, Qt.AlignmentFlag.AlignLeading)
        self._canvas.setCursor(Qt.CursorShape.PointingHandCursor)
        self._button = button(words.enlarge, self._enlarge, "link")
        self._button.setAccessibleDescription(self._name)
        super().__init__(self._canvas, row(self._button), role="plain")
        self.body.setSpacing(0)
        self._large: Enlarged | None = None

    def _enlarge(self) -> None:
        self._large = Enlarged(self, self._image, self._name, self._words)
        self._large.destroyed.connect(self._shrunk)

    def _shrunk(self) -> None:
        self._large = None
        self._button.setFocus()

    def mouseReleaseEvent(self, event: QMouseEvent) -> None:
        if self._canvas.geometry().contains(event.position().toPoint()):
            self._enlarge()

    def hideEvent(self, event: QHideEvent) -> None:
        """A lock or a break hides the page, and the picture mustn't stay in front of it."""
        if self._large:
            self._large.close()
