"""Whether a page fits a small screen."""

from PySide6.QtWidgets import QAbstractButton, QScrollArea

from axle_ui.layouts import Flow


def assert_fits(person, root, name):
    person.settle()
    person.look(root, name)
    assert root.window().size().toTuple() == (1366, 768), name
    for area in root.findChildren(QScrollArea):
        assert not (area.isVisible() and area.horizontalScrollBar().maximum()), name
    for row in (flow.parentWidget() for flow in root.findChildren(Flow)):
        assert not row.isVisible() or row.height() >= row.heightForWidth(row.width()), name
    for each in root.findChildren(QAbstractButton):
        if each.isVisible() and each.text():
            assert each.width() >= each.sizeHint().width(), f"{each.text()} is cut on {name}"
