import json
import shutil
import subprocess
from statistics import mean

import pytest
from PySide6.QtCore import QPoint, QPointF, Qt
from PySide6.QtGui import QWheelEvent
from PySide6.QtWidgets import QApplication, QComboBox

from axle_desktop.records.events import Stage
from axle_desktop.session.engine import Engine
from axle_desktop.study import folder, templates
from axle_desktop.study.fields import leaves
from axle_desktop.study.terms import Arm
from axle_desktop.workflows.analyse import analyse
from axle_ui.participant.screen import SessionScreen
from axle_ui.researcher.editor.editor import StudyEditor
from axle_ui.researcher.editor.forms import Entries, Field
from axle_ui.researcher.editor.page import StudyPage
from tests.support.sitting import Sitting
from tests.support.studies import rewrite
from tests.support.vaults import add_sessions

SCENARIOS = ("design", "scenarios")
NAME = ("design", "name")


class Researcher:
    def __init__(self, person, editor):
        self.person, self.editor = person, editor

    def type(self, place, text):
        box = self.editor.reveal(place)
        box.selectAll()
        self.person.qtbot.keyClick(box, Qt.Key.Key_Delete)
        self.person.qtbot.keyClicks(box, text)

    def tick(self, place):
        self.person.qtbot.mouseClick(self.editor.reveal(place), Qt.MouseButton.LeftButton)

    def press(self, entry, caption, *replies):
        """A button of a list, with one of its entries chosen."""
        self.editor.reveal(entry)
        self.person.settle()
        [entries] = [
            each
            for each in self.editor.findChildren(Entries)
            if each.place == entry[:-1] and each.isVisible()
        ]
        self.person.replies += replies
        self.person.click(entries, caption)

    def click(self, caption, *replies):
        self.person.replies += replies
        self.person.click(self.editor, caption)
        assert not self.person.replies

    def reads(self):
        return self.person.reads(self.editor)


@pytest.fixture
def user(person, study_folder):
    return Researcher(person, person.show(StudyEditor(study_folder)))


def test_a_study_built_in_the_editor_runs_over_two_sittings_and_gives_a_correct_report(
    person, lead, tmp_path
):
    page = person.show(StudyPage(lead))
    user = Researcher(person, page.editor)
    user.type(NAME, "Rent and work")
    user.tick(("design", "options", "several_sittings"))
    for limit in ("rationale_words", "reflection_words"):
        user.type(("design", "limits", limit), "2")
    user.press((*SCENARIOS, 2), "Remove", True)
    for index, name in enumerate(("rent", "work")):
        user.type((*SCENARIOS, index, "id"), name)
        user.type((*SCENARIOS, index, "theme"), name)
    for index in (3, 1):
        user.press(("design", "harm", index), "Remove", True)
    user.press(("design", "strata", 1), "Add")
    for index, name in enumerate(("tenant", "owner", "other")):
        for key in ("id", "label", "answer"):
            user.type(("design", "strata", index, key), name)
    rows = [
        f"{name}{n:03};{name.upper()};{name};Post {n} on {name}.;all"
        for name in ("rent", "work")
        for n in range(25)
    ]
    (tmp_path / "mine.csv").write_text(
        "\n".join(["My posts", "ID;Scenario;Domain;Post;Criteria", *rows[:-1]])
    )
    user.click("Items")
    user.click("Replace all from a spreadsheet…", tmp_path / "mine.csv", True)
    user.press(("items", 48), "Add")
    user.type(("items", 49, "text"), "The last post, typed in.")
    user.click("Save")
    study = lead.study
    assert [len(study.items_of(name)) for name in ("rent", "work")] == [25, 25]
    assert (study.items[-1].id, study.items[-1].text) == ("work024", "The last post, typed in.")
    assert [point.label for point in study.design.harm] == ["Not harmful", "Ambiguous", "Clearly harmful"]

    people = []
    for number in range(6):
        # Any four in a row from one block list hold both arms.
        scenario, stratum = ("rent", "tenant") if number < 4 else ("work", "owner")
        harms = [1 + (item * number + item // 9) % 3 for item in range(25)]
        options = {"label": lambda item, harms=harms: (harms[item], 0, 2)}
        first = Sitting.begin(person, lead, scenario, stratum=stratum, **options).until(
            Stage.ITEMS, labels=12
        )
        person.click(first.screen, first.words.items.another_day)
        session = lead.sessions.get(first.engine.here.session.id)
        second = Sitting(person, person.show(SessionScreen(Engine.resume(lead, session, None))), **options)
        person.click(second.screen, second.words.handover.resume)
        assert second.stage is (Stage.REREAD if session.start.arm is Arm.ELICITATION else Stage.ITEMS)
        second.until()
        people.append({"arm": session.start.arm, "stratum": stratum, "harm": mean(harms)})

    report = analyse(lead.dataset(), tmp_path / "report").read_text(encoding="utf-8")
    results = json.loads((tmp_path / "report" / "results.json").read_text(encoding="utf-8"))
    for arm in Arm:
        own = [each["harm"] for each in people if each["arm"] is arm]
        assert (results[f"participants.{arm}"], results[f"annotations.{arm}"]) == (len(own), 25 * len(own))
        assert results[f"arms.harm.participant.{arm}"] == pytest.approx(mean(own))
        assert (results[f"cost.measured.sittings.{arm}"], results[f"cost.measured.items.{arm}"]) == (2, 25)
    for stratum in ("tenant", "owner"):
        expected = mean(each["harm"] for each in people if each["stratum"] == stratum)
        assert results[f"strata.harm.participant.{stratum}"] == pytest.approx(expected)
    assert "alpha.rent.control" in results and not [key for key in results if "nonLE" in key]
    assert "Rent and work" in report and "Likely harmful" not in report


def test_every_field_of_the_schema_has_a_named_widget_and_looking_changes_nothing(user):
    for place, _ in leaves(templates.study().model_dump(mode="json")):
        if not any(isinstance(key, int) and key for key in place):
            widget = user.editor.reveal(place)
            assert isinstance(widget.parent(), Field) and widget.parent().place == place
            assert widget.accessibleName()
    assert not user.editor.changed


def test_renaming_a_scenario_takes_its_own_items_along(user, study_folder):
    user.type((*SCENARIOS, 0, "id"), "Bus")
    user.click("Save")
    study = folder.load(study_folder)
    assert [len(study.items_of(name)) for name in ("Bus", "B", "C")] == [10, 10, 10]


def test_items_are_moved_and_their_criteria_ticked(user, study_folder):
    user.press(("items", 0), "Move down")
    user.click("C3")
    user.click("Save")
    first, second = folder.load(study_folder).items[:2]
    assert (first.id, second.id, second.criteria) == ("A02", "A01", ("C1", "C2", "C4"))


def test_a_problem_shows_beside_its_field_and_the_check_leads_to_it(user, qtbot):
    user.type((*SCENARIOS, 2, "vignette"), "Three words only")
    assert "Words: 3" in user.reads()
    qtbot.waitUntil(lambda: "has 3 words" in user.reads())
    user.click("Check")
    user.click("Go there")
    assert user.editor.focusWidget().toPlainText() == "Three words only"


def test_a_study_with_errors_is_kept_but_not_put_to_use(person, lead):
    page = person.show(StudyPage(lead))
    before, user = lead.versions.current.hash, Researcher(person, page.editor)
    user.type(("text", "consent", "accept"), "")
    user.click("Practise")
    assert "can’t be run yet" in person.told[-1]
    user.click("Save")
    assert "consent.accept is empty" in person.told[-1] and not page.unsaved
    assert folder.read(page.editor.folder).study.text.consent.accept == ""
    assert lead.versions.current.hash == before and "The folder differs" in person.reads(page)


def test_saving_over_a_study_with_sessions_shows_the_changes_and_makes_a_version(person, lead):
    [session] = add_sessions(lead, [1])
    page = person.show(StudyPage(lead))
    user = Researcher(person, page.editor)
    user.type(("items", 0, "text"), "New words.")
    user.click("Save", False)
    assert "Items › A01 › Text" in person.told[-1] and "Now: New words." in person.told[-1]
    assert page.unsaved and lead.versions.current.hash == session.start.study_version
    user.click("Save", True)
    assert lead.study.items[0].text == "New words." and len(lead.versions.all()) == 2
    assert lead.versions.current.hash[:12] in user.reads()


def test_a_missing_folder_is_written_out_again_from_the_vault(person, lead):
    page = person.show(StudyPage(lead))
    shutil.rmtree(page.editor.folder)
    page.refresh()
    person.settle()
    person.click(page, "Write it out again")
    assert folder.load(page.editor.folder) == lead.study


def test_another_programs_changes_are_taken_in_or_asked_about(user, study_folder):
    rewrite(study_folder / "study.toml", "Reading ambiguous posts", "From outside")
    user.editor.refresh()
    assert "From outside" in user.reads()
    user.type(NAME, "From inside")
    rewrite(study_folder / "items.csv", "A01", "Z01")
    user.click("Save", False)
    assert folder.load(study_folder).items[0].id == "Z01"
    user.person.replies.append(False)
    assert not user.editor.may_close()


def test_a_folder_that_cannot_be_read_is_not_edited_until_it_is_mended(person, study_folder):
    rewrite(study_folder / "items.csv", "A02,", ",")
    user = Researcher(person, person.show(StudyEditor(study_folder)))
    assert "items.csv, row 3" in user.reads() and "Save" not in user.reads().split("\n")
    rewrite(study_folder / "items.csv", "\n,A,", "\nA02,A,")
    user.click("Read the folder again")
    assert "No problems" in user.reads()


def test_a_spreadsheet_with_one_bad_row_brings_in_nothing(user, tmp_path):
    (tmp_path / "bad.csv").write_text("id,scenario,text\n1,A,Fine\n2,A,Well, well\n")
    user.click("Items")
    user.click("Add from a spreadsheet…", tmp_path / "bad.csv")
    assert "bad.csv, row 3" in user.person.told[-1] and not user.editor.changed


def test_unsaved_words_are_previewed_for_each_arm_and_practised(user, qtbot):
    user.type(("text", "introduction", "control"), "Only {items} to go.")
    user.click("Preview")
    user.person.find(user.editor, "Page", QComboBox).setCurrentText("introduction")
    user.person.settle()
    assert "Only 10 to go." not in user.reads()
    user.person.find(user.editor, "Arm", QComboBox).setCurrentText("control")
    user.person.settle()
    assert "Only 10 to go." in user.reads()
    with qtbot.waitSignal(user.editor.practice_requested) as request:
        user.click("Practise")
    assert request.args[0].text.introduction.control == "Only {items} to go."


def test_scrolling_over_a_number_leaves_it_alone(user):
    box = user.editor.reveal(("design", "limits", "cards"))
    still = (Qt.MouseButton.NoButton, Qt.KeyboardModifier.NoModifier, Qt.ScrollPhase.NoScrollPhase, False)
    QApplication.sendEvent(box, QWheelEvent(QPointF(5, 5), QPointF(5, 5), QPoint(), QPoint(0, 120), *still))
    assert not user.editor.changed


@pytest.mark.skipif(not shutil.which("pdftotext"), reason="there is no pdftotext to read the PDF with")
def test_the_printed_instrument_has_the_hash_on_every_page(user, tmp_path):
    user.click("Print as PDF…", tmp_path / "i.pdf")
    text = subprocess.run(
        ["pdftotext", tmp_path / "i.pdf", "-"], capture_output=True, encoding="utf-8"
    ).stdout
    pages = text.split("\f")[:-1]
    assert len(pages) > 10 and all(user.editor.held.hash in page for page in pages)
    assert "Counted four languages" in text and "The control arm" in text
