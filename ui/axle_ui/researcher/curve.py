"""A running count over days, against its target."""

from datetime import date

from PySide6.QtCore import QPointF, QRectF, Qt
from PySide6.QtGui import QColor, QPainter, QPaintEvent, QPen
from PySide6.QtWidgets import QWidget

from axle_ui import theme


class Curve(QWidget):
    def __init__(self, counts: list[tuple[date, int]], target: int, name: str) -> None:
        super().__init__()
        self._counts, self._target = counts, target
        self.setAccessibleName(name)
        self.setAccessibleDescription("; ".join(f"{count} by {day}" for day, count in counts[-10:]))
        self.setFixedHeight(theme.px(130))

    def paintEvent(self, event: QPaintEvent) -> None:
        colours, line = theme.colours(), self.fontMetrics().height()
        plot = QRectF(self.rect()).adjusted(6, line + 4, -6, -line - 6)
        (first, _), (last, total) = self._counts[0], self._counts[-1]
        days, top = (last - first).days + 1, max(total, self._target)

        def at(day: int, count: int) -> QPointF:
            return QPointF(
                plot.left() + plot.width() * day / days, plot.bottom() - plot.height() * count / top
            )

        points = [at(0, 0)]
        for day, count in self._counts:
            before = at((day - first).days, 0)
            points += [QPointF(before.x(), points[-1].y()), at((day - first).days + 1, count)]
        ends = QRectF(self.rect()).adjusted(6, 0, -6, 0)
        with QPainter(self) as painter:
            painter.setRenderHint(QPainter.RenderHint.Antialiasing)
            painter.setPen(QColor(colours.quiet))
            painter.drawLine(plot.bottomLeft(), plot.bottomRight())
            painter.drawText(ends, Qt.AlignmentFlag.AlignBottom, f"{first:%d %b %Y}")
            painter.drawText(
                ends, Qt.AlignmentFlag.AlignBottom | Qt.AlignmentFlag.AlignRight, f"{last:%d %b %Y}: {total}"
            )
            if self._target:
                painter.drawText(at(0, self._target) - QPointF(0, 5), f"Target: {self._target}")
                painter.setPen(QPen(QColor(colours.quiet), 1, Qt.PenStyle.DashLine))
                painter.drawLine(at(0, self._target), at(days, self._target))
            painter.setPen(QPen(QColor(colours.link), 3))
            painter.drawPolyline(points)
