import pytest
from PySide6.QtCore import Qt
from PySide6.QtWidgets import QComboBox, QLineEdit, QListWidget, QPlainTextEdit, QSpinBox

from axle_desktop.coding import sampling
from axle_desktop.coding.reading.room import Room
from axle_ui import dialogs
from axle_ui.researcher.coding.page import CodingPage
from axle_ui.researcher.reading.crosstab import CrosstabScreen
from axle_ui.table import Table
from tests.support.coding import code_all, coded, fill_cells, reconcile_all, state
from tests.ui.test_coding import Key, press, show


@pytest.fixture
def answers(monkeypatch):
    """For each dialog in turn, a function that fills it in, given a way to find its first field of a kind."""
    waiting = []

    def fill_in(parent, title, parts, action):
        waiting.pop(0)(lambda kind: next(each for part in parts for each in part.findChildren(kind)))
        return True

    monkeypatch.setattr(dialogs, "fill_in", fill_in)
    return waiting


def test_text_is_searched_coded_arranged_counted_and_quoted(person, lead, answers, tmp_path):
    fill_cells(lead, 1, "A", mark="😀 <b>cold</b> stare")
    page = show(person, CodingPage(lead))
    person.replies = ["Ada"]
    person.click(page, "Read and search")
    screen = page.work
    press(person, page, "COLD stare", Key.Key_Return)
    assert "<b>cold</b>" in screen.passage.text.toPlainText()
    for number, name in enumerate(("Looks", "looks", "Glares")):
        screen.results.selectRow(number)
        end = len(screen.passage.text.toPlainText())
        screen.passage.text.select(end - 5, end)
        screen.passage.name.setEditText(name)
        person.click(page, "Code the selection")
    screen.passage.table.selectRow(0)
    answers += [lambda find: find(QPlainTextEdit).setPlainText("x" * 5_001)]
    answers += [lambda find: find(QPlainTextEdit).setPlainText(find(QPlainTextEdit).toPlainText()[:3])]
    person.click(page, "Its memo…")
    person.look(page, "reading")
    assert coded(Room(lead)) == {("Ada", "Looks", "stare", ""), ("Ada", "Glares", "stare", "xxx")}

    screen.tree.tree.setCurrentItem(screen.tree.tree.topLevelItem(1))
    answers.append(lambda find: find(QComboBox).setCurrentText("Looks"))
    person.click(page, "Merge…")
    assert "3 passages" in person.reads(page)
    answers.append(
        lambda find: (
            find(QLineEdit).setText("Long"),
            find(QListWidget).item(0).setCheckState(Qt.CheckState.Checked),
        )
    )
    person.click(page, "Split…")
    answers.append(lambda find: find(QLineEdit).setText("Stares"))
    person.click(page, "Edit…")

    person.click(page, "Table of codes")
    table = screen.findChild(CrosstabScreen).table
    assert [sorted(row[1:]) for row in table.rows] == [["0 (0)", "1 (1)"], ["0 (0)", "1 (2)"]]
    table.activated.emit(table.model().index(1, table.rows[1].index("1 (2)")))
    assert "2 passages" in person.reads(page)
    person.click(page, "Quote…")
    assert "passed for release yet: 2" in person.told[-1]
    person.click(page, "Review for release")
    press(person, page, Key.Key_Return, Key.Key_Escape)
    person.replies = [True, tmp_path / "quotes.txt"]
    person.click(page, "Quote…")
    assert (tmp_path / "quotes.txt").read_text(encoding="utf-8").startswith("“…stare” (P-")
    assert any("“…stare” (P-" in str(each) for each in person.told)


def test_a_pilot_leads_to_a_fresh_round_whose_reading_is_blind(person, lead):
    fill_cells(lead, 2, "A")
    sampling.draw(lead, per_cell=1, per_person=1)
    for coder in ("Ada", "Bo", "Cy"):
        code_all(lead, coder)
    reconcile_all(lead)
    page = show(person, CodingPage(lead))
    person.click(page, "Go through all decisions")
    assert "Cy: " in person.reads(page)
    press(person, page, Key.Key_Escape)
    person.settle()
    person.find(page, "Units per person", QSpinBox).setValue(3)
    person.replies = [True]
    person.click(page, "Begin the next round…")
    assert "Round 2." in person.reads(page) and state(lead).draw.per_person == 3
    person.click(page, "Agreement by round")
    assert person.find(page, "Agreement by round", Table).rows[0][:2] == ("1", "1")

    person.replies = ["Ada", True]
    person.click(page, "Read and search")
    assert "Table of codes" not in person.reads(page) and len(page.work.results.rows[0]) == 2
    person.click(page, "Show everything…")
    assert "Table of codes" in person.reads(page)
