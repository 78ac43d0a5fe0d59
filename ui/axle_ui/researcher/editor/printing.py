"""The instrument as a PDF."""

from pathlib import Path

from PySide6.QtCore import QBuffer, QMarginsF, QRectF, QSizeF, Qt
from PySide6.QtGui import QFont, QPageLayout, QPageSize, QPainter, QPdfWriter, QTextDocument

from axle_desktop.progress import Progress, silent
from axle_desktop.study.versions import StudyVersion
from axle_desktop.workflows import instrument

_FOOT = 30


def write_pdf(version: StudyVersion, path: Path, progress: Progress = silent) -> None:
    """A4, with the version's hash at the foot of every page."""
    buffer = QBuffer()
    buffer.open(QBuffer.OpenModeFlag.WriteOnly)
    writer = QPdfWriter(buffer)
    writer.setTitle(version.study.design.name)
    writer.setResolution(96)
    writer.setPageSize(QPageSize(QPageSize.PageSizeId.A4))
    writer.setPageMargins(QMarginsF(18, 18, 18, 12), QPageLayout.Unit.Millimeter)
    width, height = writer.width(), writer.height() - _FOOT
    document = QTextDocument()
    document.documentLayout().setPaintDevice(writer)
    document.setPageSize(QSizeF(width, height))
    document.setHtml(instrument.html(version))
    pages = document.pageCount()
    with QPainter(writer) as painter:
        for page in range(pages):
            progress("Setting the pages", page, pages)
            if page:
                writer.newPage()
            painter.save()
            painter.translate(0, -page * height)
            document.drawContents(painter, QRectF(0, page * height, width, height))
            painter.restore()
            painter.setFont(QFont(document.defaultFont().family(), 7))
            foot = f"Version {version.hash} · page {page + 1} of {pages}"
            painter.drawText(QRectF(0, height, width, _FOOT), Qt.AlignmentFlag.AlignCenter, foot)
    instrument.save_pdf(path, bytes(buffer.data().data()))
