"""Putting a page of HTML on paper, or in a PDF."""

from functools import cache
from pathlib import Path

from PySide6.QtCore import QBuffer, QMarginsF, QRectF, QSizeF, Qt
from PySide6.QtGui import QFont, QPageLayout, QPageSize, QPainter, QPdfWriter, QTextDocument

from axle_desktop.progress import Progress, silent
from axle_desktop.workflows import instrument

_FOOT = 30


def write_pdf(html: str, title: str, foot: str, path: Path, progress: Progress = silent) -> None:
    """A4, with `foot` and the page's number at the foot of every page."""
    buffer = QBuffer()
    buffer.open(QBuffer.OpenModeFlag.WriteOnly)
    writer = QPdfWriter(buffer)
    writer.setTitle(title)
    writer.setResolution(96)
    writer.setPageSize(QPageSize(QPageSize.PageSizeId.A4))
    writer.setPageMargins(QMarginsF(18, 18, 18, 12), QPageLayout.Unit.Millimeter)
    width, height = writer.width(), writer.height() - _FOOT
    document = QTextDocument()
    document.documentLayout().setPaintDevice(writer)
    document.setPageSize(QSizeF(width, height))
    document.setHtml(html)
    pages = document.pageCount()
    small = QFont(document.defaultFont().family(), 7)
    small.setFeature(QFont.Tag("liga"), 0)  # Or a hash with "ff" in it couldn't be copied or searched for.
    with QPainter(writer) as painter:
        for page in range(pages):
            progress("Setting the pages", page, pages)
            if page:
                writer.newPage()
            painter.save()
            painter.translate(0, -page * height)
            document.drawContents(painter, QRectF(0, page * height, width, height))
            painter.restore()
            painter.setFont(small)
            painter.drawText(
                QRectF(0, height, width, _FOOT), Qt.AlignmentFlag.AlignCenter, f"{foot} · {page + 1}/{pages}"
            )
    instrument.save_pdf(path, bytes(buffer.data().data()))


@cache
def has_printer() -> bool:
    from PySide6.QtPrintSupport import QPrinterInfo

    return bool(QPrinterInfo.defaultPrinterName())


def print_text(paragraphs: list[str]) -> None:
    """On the default printer. There is no dialog, through which a participant could reach the files."""
    from PySide6.QtPrintSupport import QPrinter

    document = QTextDocument()
    document.setDefaultFont(QFont(document.defaultFont().family(), 16))
    document.setPlainText("\n\n".join(paragraphs))
    document.print_(QPrinter())
