import json

import pytest
from PySide6.QtCore import QEvent, Qt
from PySide6.QtGui import QKeyEvent
from PySide6.QtWidgets import QAbstractButton, QApplication, QLineEdit
from sklearn.metrics import cohen_kappa_score

from axle_desktop.coding import sampling
from axle_desktop.coding.codebook import KEYS
from axle_desktop.vault.vault import Vault
from axle_desktop.workflows import exchange
from axle_desktop.workflows.analyse import analyse
from axle_ui import dialogs
from axle_ui.researcher.coding.page import CodingPage
from axle_ui.researcher.release.page import ReleasePage
from axle_ui.table import Table
from tests.support.coding import fill_cells, opinion, simulated, state
from tests.support.vaults import add_sessions, make_lead, scripted_study

Key = Qt.Key


def show(person, page):
    person.show(page)
    page.activateWindow()
    page.refresh()
    person.settle()
    return page


def press(person, page, *keys):
    """Type at whatever has the focus."""
    for key in keys:
        (person.qtbot.keyClicks if isinstance(key, str) else person.qtbot.keyClick)(page.focusWidget(), key)
    QApplication.sendPostedEvents(None, QEvent.Type.DeferredDelete)


def work_through(person, page, caption, given):
    person.click(page, caption)
    walk = page.work.walk
    for unit, dimension in walk.decisions:
        assert page.work.text.toPlainText().endswith(unit.text)
        given[walk.coder, dimension, unit.id] = codes = opinion(walk.coder, unit, dimension)
        pressed = [(key, code) for key, code in zip(KEYS, dimension.codes, strict=False) if code.id in codes]
        press(person, page, *(key for key, _ in pressed))
        if dimension.several:
            press(person, page, Key.Key_Return)
    assert "Every unit in this pass is coded" in person.reads(page)
    press(person, page, Key.Key_Escape)
    person.settle()


def do_both_passes(person, page, given):
    assert not person.find(page, "Later pass", QAbstractButton).isEnabled()
    work_through(person, page, "Blind pass", given)
    person.replies = [True]
    work_through(person, page, "Later pass", given)


def test_two_coders_in_two_vaults_code_merge_reconcile_and_report(person, tmp_path):
    study = scripted_study()
    study = study.model_copy(update={"items": tuple(i for s in "ABC" for i in study.pool(s)[:2])})
    given = {}
    with make_lead(tmp_path / "lead.axle", study) as lead:
        fill_cells(lead, 2, "A")
        page = show(person, CodingPage(lead))
        person.click(page, "Draw the sample")
        person.replies = ["Ada"]
        person.click(page, "Start coding…")
        do_both_passes(person, page, given)
        person.replies = ["Bo", tmp_path / "bo.axle"]
        person.click(page, "Write a coder’s vault…")
        passphrase = person.reads(page).partition("shown again.\n")[2].splitlines()[0]

        with Vault.open(tmp_path / "bo.axle", passphrase) as theirs:
            their_page = show(person, CodingPage(theirs))
            assert "Ada" not in person.reads(their_page)
            do_both_passes(person, their_page, given)
            exchange.write_bundle(theirs, tmp_path / "bo.axlebundle")
        exchange.merge(lead, [tmp_path / "bo.axlebundle"])

        show(person, page)
        person.replies = [True]
        person.click(page, "Begin reconciling…")
        person.click(page, "Settle disagreements")
        assert "A   Ada" in person.reads(page) and "B   Bo" in person.reads(page)
        press(person, page, "b" * len(page.work.walk.decisions))
        assert "Every disagreement is settled" in person.reads(page)
        press(person, page, Key.Key_Escape)
        person.settle()
        person.click(page, "Show agreement")
        on_page = {row[0]: row[4] for row in person.find(page, "Agreement", Table).rows}
        analyse(lead.dataset(), tmp_path / "out")
    results = json.loads((tmp_path / "out" / "results.json").read_text(encoding="utf-8"))

    assert results["coding.complete"] == 1
    checked = 0
    for dimension in {each for _, each, _ in given}:
        units = sorted({unit for _, each, unit in given if each == dimension})
        ada, bo = ([given[coder, dimension, unit] for unit in units] for coder in ("Ada", "Bo"))
        readings = {"": str}
        if dimension.several:
            readings |= {f".code.{code.id}": {code.id}.isdisjoint for code in dimension.codes}
        if dimension.situated:
            readings[".situated"] = dimension.situated.isdisjoint
        for name, reading in readings.items():
            first, second = list(map(reading, ada)), list(map(reading, bo))
            expected = pytest.approx(cohen_kappa_score(first, second)) if len({*first, *second}) > 1 else None
            assert results[f"coding.agreement.{dimension.id}{name}.kappa"] == expected
            checked += 1
        if dimension.id == "stance":
            assert on_page[dimension.label] == f"{results['coding.agreement.stance.kappa']:.2f}"
            assert results["coding.stance.code.deference.all"] == bo.count(("deference",)) / len(bo)
    assert checked == 23


@pytest.fixture
def coding(person, lead):
    fill_cells(lead, 1, "A", mark="<b>bold</b>")
    sampling.draw(lead)
    page = show(person, CodingPage(lead))
    person.replies = ["Ada"]
    person.click(page, "Start coding…")
    return page


def test_a_memo_takes_keys_as_text_and_stays_with_its_unit(person, lead, coding):
    person.click(coding, "Blind pass")
    unit = coding.work.walk.unit
    assert "<b>bold</b>" in coding.work.text.toPlainText()
    press(person, coding, "m", Key.Key_Backspace, Key.Key_Left, "12 or n?", Key.Key_Return, Key.Key_Right)
    assert coding.work.memo.toPlainText() == ""
    press(person, coding, "m", "unsent")
    assert coding.may_close()
    stored = state(lead)
    assert not stored.given
    assert stored.memo("Ada", unit) == "12 or n?" and stored.memo("Ada", coding.work.walk.unit) == "unsent"


def test_undo_takes_a_code_back_and_a_held_key_codes_once(person, lead, coding):
    person.click(coding, "Blind pass")
    walk = coding.work.walk
    press(person, coding, "2")
    held = QKeyEvent(QEvent.Type.KeyPress, Key.Key_2, Qt.KeyboardModifier.NoModifier, "2", autorep=True)
    QApplication.sendEvent(coding.work, held)
    assert [each.codes for each in state(lead).given.values()] == [(walk.decisions[0][1].codes[1].id,)]
    press(person, coding, Key.Key_Backspace)
    assert walk.at == 0 and not state(lead).codes("Ada", *walk.decisions[0])


def test_a_code_can_be_given_by_mouse(person, lead, coding):
    person.click(coding, "Blind pass")
    code = coding.work.walk.dimension.codes[2]
    person.click(coding, f"3   {code.label}")
    assert [each.codes for each in state(lead).given.values()] == [(code.id,)]


def test_the_codebook_is_revised_in_the_app(person, lead, coding):
    person.click(coding, "Read or revise the codebook")
    person.find(coding, "Name of code 1", QLineEdit).setText("Lived event")
    person.click(coding, "Add a code")
    press(person, coding, "Hearsay")
    assert coding.unsaved
    person.click(coding, "Save the revision")
    codes = state(lead).codebook.get("grounding").codes
    assert [(code.id, code.label) for code in (codes[0], codes[-1])] == [
        ("experiential-specific", "Lived event"),
        ("hearsay", "Hearsay"),
    ]
    assert "Revision 2" in person.reads(coding)


def test_marks_and_selections_are_redacted_from_the_keyboard(person, lead, tmp_path, monkeypatch):
    def accept(parent, title, parts, action):
        person.told.append(parts[0].rows)
        return True

    monkeypatch.setattr(dialogs, "fill_in", accept)
    add_sessions(lead, [2], arm="control", mark="😀😀\r\nwe saw Okonjo at the quarry")
    page = show(person, ReleasePage(lead))
    assert "they miss things" in person.reads(page) and "marking is much weaker" in person.reads(page)
    person.click(page, "Review the text")
    press(person, page, Key.Key_Return)
    assert page.work.text.textCursor().selectedText() == "Okonjo"
    QApplication.clipboard().setText("before")
    person.qtbot.keyClick(page.focusWidget(), Key.Key_C, Qt.KeyboardModifier.ControlModifier)
    assert QApplication.clipboard().text() == "before"
    press(person, page, "r", Key.Key_End)
    person.qtbot.keyClick(page.focusWidget(), Key.Key_Left, Qt.KeyboardModifier.ShiftModifier)
    assert len(person.told[-1]) == 11 and "⟦Okonjo⟧ at the quarry" in person.told[-1][0][1]
    assert page.work.together.toPlainText().count("Okonjo") == 12
    (bar := page.work.together.verticalScrollBar()).setValue(0)
    press(person, page, Key.Key_Space)
    assert bar.value() > 0
    press(person, page, "2")
    assert page.work.preview.toPlainText().endswith("we saw [name] at the [place]")
    press(person, page, Key.Key_Backspace)
    assert page.work.preview.toPlainText().endswith("we saw [name] at the quarry")
    press(person, page, "w", *[Key.Key_Return] * 11, Key.Key_Escape)
    person.settle()
    assert "12 passed for release, 1 withheld, 0 to review" in person.reads(page)
    person.replies = [tmp_path / "release.zip"]
    person.click(page, "Write the release…")
    assert (tmp_path / "release.zip").is_file()
    person.find(page, "Redactions", Table).selectRow(0)
    person.click(page, "Put back")
    assert "11 to review" in person.reads(page)


def test_practice_sessions_of_another_study_are_reviewed_and_released(person, tmp_path):
    with simulated(tmp_path / "lead.axle", "rumours", 2, labelling={"per_person": 2}) as lead:
        page = show(person, ReleasePage(lead))
        assert "no text to review" in person.reads(page)
        person.click(page, "Try it on the practice sessions")
        person.click(page, "Review the text")
        press(person, page, Key.Key_Return, Key.Key_Escape)
        person.settle()
        person.replies = [True, tmp_path / "release.zip"]
        person.click(page, "Write the release…")
        assert (tmp_path / "release.zip").is_file()


def test_the_models_marks_arrive_in_the_background_and_one_is_dismissed(person, lead, marking_models):
    add_sessions(lead, [2], arm="control", mark="and my visa expired")
    page = show(person, ReleasePage(lead))
    person.click(page, "Review the text")
    assert "weaker" not in person.reads(page) and "more marks may come" not in person.reads(page)
    press(person, page, Key.Key_Return, "k")
    person.look(page, "release-review")
    assert page.work.text.textCursor().selectedText() == "my visa expired"
    press(person, page, "d", Key.Key_Escape)
    person.settle()
    assert person.find(page, "Dismissed marks", Table).rows == [("my visa expired",)]
