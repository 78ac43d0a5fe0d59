import json
import shutil
import subprocess
from pathlib import Path

import pytest
from PySide6.QtCore import QPoint, QPointF, Qt
from PySide6.QtGui import QWheelEvent
from PySide6.QtWidgets import QApplication, QComboBox

from axle_desktop.study import folder, templates
from axle_desktop.study.fields import leaves
from axle_desktop.study.kinds import KINDS
from axle_desktop.study.references import pattern_of
from axle_desktop.workflows import studies, vaults
from axle_ui.researcher.editor.editor import StudyEditor
from axle_ui.researcher.editor.importing import ImportDialog
from axle_ui.researcher.editor.page import StudyPage
from axle_ui.researcher.editor.parts import parts_of
from axle_ui.start.passphrase import NewPassphrase
from axle_ui.table import Table
from axle_ui.window import Window
from tests.support.editing import ARMS, FORMS, ITEM_FORM, NAME, Researcher, build_notices
from tests.support.studies import rewrite
from tests.support.vaults import add_sessions

SCENARIOS = ("design", "scenarios")


@pytest.fixture
def user(person, study_folder):
    return Researcher(person, person.show(StudyEditor(study_folder)))


@pytest.fixture
def rumours(person, tmp_path):
    studies.init(tmp_path / "rumours", template="rumours")
    return Researcher(person, person.show(StudyEditor(tmp_path / "rumours")))


def test_a_study_is_built_from_blank_in_the_window_and_played(person, tmp_path, monkeypatch):
    monkeypatch.setenv("AXLE_HOME", str(tmp_path / "home"))
    window = person.show(Window())
    person.click(window, "Start a study")
    assert all(f"{name} (model-written)" in person.reads(window) for name in templates.NAMES)
    person.type(window, "The study’s name", "Notices")
    person.click(window, "blank (model-written)")
    person.look(window, "editor-new-study")
    person.type(window, "Type it from your note", window.findChild(NewPassphrase).words)
    person.replies.append(tmp_path / "key.txt")
    person.click(window, "Save the key and begin…")
    person.told.clear()
    user = Researcher(person, window.workspace.go_to("Study").editor)
    build_notices(user)

    study = window.workspace.vault.study
    design = study.design
    assert studies.review(user.editor.folder).problems == [] and not person.told
    assert {type(each) for each in (design.form_questions() | design.item_questions()).values()} == {*KINDS}
    assert [(arm.id, arm.weight, [stage.kind for stage in arm.stages]) for arm in design.arms] == [
        ("straight", 1, ["page", "form", "items", "reflexivity"]),
        ("story_first", 2, ["page", "form", "story", "items", "reflexivity"]),
    ]
    condition = design.item_questions()["hard_words"].shown_if
    assert (condition.question, condition.answers) == ("clarity", ("1", "2"))
    assert design.form_questions()["where_seen"].keys == ("where_seen", "where_seen_other")
    assert (
        design.plan.outcomes == ("clarity", "next_step") and design.plan.contrasts[0].second == "story_first"
    )
    assert len(study.pool("")) == 6 and study.items[-1].expected == "clarity=5"

    user.click("Try it")
    user.click("Play the study")
    assert "24 made-up people" in user.reads(), person.told
    user.pick("The first rows of an exported table", "annotations")
    person.settle()
    person.look(window, "editor-trial")
    assert "hard_words" in person.find(user.editor, "annotations", Table).model().headers
    results = json.loads((tmp_path / "home/trial/report/results.json").read_text(encoding="utf-8"))
    assert results["participants.straight"] + results["participants.story_first"] == 24
    assert not window.workspace.vault.sessions.summaries()


def test_every_sort_of_field_has_a_named_widget_and_looking_changes_nothing(rumours):
    values, seen = templates.study("rumours").model_dump(mode="json", exclude={"media", "languages"}), {}
    for place, _ in leaves(values):
        if place[-1] != "kind":
            seen.setdefault(place[:2] if place[0] in ("text", "interview") else pattern_of(place), place)
    hidden, parts = [], {}
    for place in seen.values():
        if place not in parts or parts[place].places != (place,):
            rumours.editor._editing.unfolded.clear()  # Or every fold so far is drawn again.
            rumours.editor.reveal(place)
            rumours.person.settle()
            parts = parts_of(rumours.editor)
        if place in parts and parts[place].places == (place,):
            assert parts[place].stop.accessibleName(), place
        else:
            hidden.append(place[-1])
    assert set(hidden) <= {"answers", "scenario", "criteria", "screener_check"}
    assert not rumours.editor.changed


def test_undo_and_redo_go_back_through_words_and_entries_alike(rumours, qtbot):
    rumours.editor.activateWindow()
    qtbot.waitUntil(rumours.editor.isActiveWindow)
    rumours.press((*FORMS, 0), "Remove")
    rumours.type(NAME, "Two words")
    for left in ("Two", templates.study("rumours").design.name):
        qtbot.keyClick(rumours.at(NAME), Qt.Key.Key_Z, Qt.KeyboardModifier.ControlModifier)
        assert rumours.at(NAME).text() == left
    rumours.click("Undo")
    assert not rumours.editor.changed and "Before we begin" in rumours.reads()
    rumours.click("Redo")
    rumours.click("Save")
    assert [form.id for form in folder.read(rumours.editor.folder).study.design.forms] == ["after"]


def test_an_id_that_is_taken_is_refused_in_place(rumours):
    rumours.type((*ARMS, 0, "id"), "story")
    assert "“story” is taken" in rumours.reads() and not rumours.editor.changed


def test_an_unedited_study_of_release_1_keeps_its_hash(person, tmp_path):
    [old, *_] = sorted((Path(__file__).parents[1] / "formats" / "1").rglob("study.toml"))
    with vaults.create_lead(
        tmp_path / "v.axle", folder.load(old.parent), tmp_path / "key", "a b c d e f g"
    ) as lead:
        before, page = lead.versions.current, person.show(StudyPage(lead))
        user = Researcher(person, page.editor)
        for name in ("Another name", before.study.design.name):
            assert (lead.versions.current.format == 1) == (name == "Another name")
            assert "The folder differs" not in person.reads(page)
            user.type(NAME, name)
            user.click("Save")
        assert lead.versions.current.hash == before.hash


def test_renaming_a_scenario_takes_its_own_items_along(user, study_folder):
    user.type((*SCENARIOS, 0, "id"), "Bus")
    user.click("Save")
    study = folder.load(study_folder)
    assert [len(study.pool(name)) for name in ("Bus", "B", "C")] == [10, 10, 10]


def test_items_are_moved_and_their_criteria_ticked(user, study_folder):
    user.press(("items", 0), "Move later")
    user.tick(("items", 1, "criteria"), f"C3: {templates.study().design.labelling.criteria[2]}")
    user.click("Save")
    first, second = folder.load(study_folder).items[:2]
    assert (first.id, second.id, second.criteria) == ("A02", "A01", ("C1", "C2", "C4"))


def test_a_problem_shows_beside_its_field_and_the_check_leads_to_it(user, qtbot):
    user.type((*SCENARIOS, 2, "vignette"), "Three words only")
    assert "Words: 3" in user.reads()
    qtbot.waitUntil(lambda: "has 3 words" in user.reads())
    user.click("Try it")
    user.click("Go there")
    assert user.editor.focusWidget().toPlainText() == "Three words only"


def test_a_study_with_errors_is_kept_but_not_put_to_use(person, lead):
    page = person.show(StudyPage(lead))
    before, user = lead.versions.current.hash, Researcher(person, page.editor)
    user.type(("text", "consent", "accept"), "")
    user.click("Try it")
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


def dropped(user, path):
    user.person.drop(user.editor, path)
    user.person.settle()
    return user.editor.findChild(ImportDialog)


def test_a_spreadsheet_with_one_bad_row_brings_in_nothing(user, tmp_path):
    (tmp_path / "bad.csv").write_text("id,scenario,text\n1,A,Fine\n2,A,Well, well\n")
    dialog = dropped(user, tmp_path / "bad.csv")
    assert "bad.csv, row 3" in user.person.reads(dialog)
    assert not user.person.find(dialog, "Replace the study’s items").isEnabled() and not user.editor.changed


def test_a_dropped_file_is_previewed_as_participants_will_see_it_and_then_taken(rumours, tmp_path):
    posts = ["@user هذا ليس بلدكم 😂", f"See https://example.org/{'long-' * 40}end", "Us &amp; them, 你好 🙄"]
    rows = "".join(f'"{text}",gold-{number}\n' for number, text in enumerate(posts))
    (tmp_path / "posts.csv").write_text(f"tweet,label\n{rows}", encoding="utf-8")
    dialog, person = dropped(rumours, tmp_path / "posts.csv"), rumours.person
    person.click(dialog, "Decode HTML entities, such as &amp;")
    person.look(dialog, "import")
    assert "Us & them" in person.reads(dialog) and posts[1] in person.reads(dialog)
    assert "gold-" not in person.reads(dialog)
    person.replies.append(True)
    person.click(dialog, "Add to the study’s items")
    rumours.click("Save")
    last = folder.load(rumours.editor.folder).items[-1]
    assert (last.text, last.columns) == ("Us & them, 你好 🙄", {"label": "gold-2"})


def test_unsaved_words_are_previewed_beside_the_form_and_practised(rumours, qtbot):
    preview = rumours.editor.preview
    rumours.type((*ARMS, 2, "stages", 0, "body"), "Only {theme} to go.")
    qtbot.waitUntil(lambda: "Only forwarded health messages to go." in rumours.person.reads(preview))
    assert rumours.person.find(preview, "Arm", QComboBox).currentText() == "Control"
    rumours.pick("Arm", "Interview")
    assert "to go." not in rumours.person.reads(preview)
    rumours.type((*FORMS, 0, "questions", 2, "prompt"), "Asked only of some")
    qtbot.waitUntil(lambda: "Asked only of some" in rumours.person.reads(preview))
    rumours.click("Try it")
    with qtbot.waitSignal(rumours.editor.practice_requested) as request:
        rumours.click("Practise")
    assert request.args[0].design.arms[2].stages[0].body == "Only {theme} to go."


def test_each_section_fits_the_window(person, tmp_path):
    window = person.show(Window())
    window.enter(
        vaults.create_lead(tmp_path / "v.axle", templates.study("rumours"), tmp_path / "key", "a b c")
    )
    rumours = Researcher(person, window.workspace.go_to("Study").editor)
    places = (NAME, (*ITEM_FORM, 0), ("items", 2), (*ARMS, 0), ("design", "plan"))
    for name, place in zip(("basics", "questions", "items", "arms", "plan"), places, strict=True):
        rumours.editor.reveal(place)
        rumours.editor._check()
        person.settle()
        person.look(rumours.editor, f"editor-{name}")
        assert not rumours.editor._column.horizontalScrollBar().maximum(), name
    rumours.click("Try it")
    person.look(window, "editor-try")


def test_scrolling_over_a_number_leaves_it_alone(user):
    box = user.editor.reveal(("design", "reflexivity", "cards"))
    still = (Qt.MouseButton.NoButton, Qt.KeyboardModifier.NoModifier, Qt.ScrollPhase.NoScrollPhase, False)
    QApplication.sendEvent(box, QWheelEvent(QPointF(5, 5), QPointF(5, 5), QPoint(), QPoint(0, 120), *still))
    assert not user.editor.changed


@pytest.mark.skipif(not shutil.which("pdftotext"), reason="there is no pdftotext to read the PDF with")
def test_the_printed_instrument_has_the_hash_on_every_page(user, tmp_path):
    user.click("Try it")
    user.click("Print as PDF…", tmp_path / "i.pdf")
    text = subprocess.run(
        ["pdftotext", tmp_path / "i.pdf", "-"], capture_output=True, encoding="utf-8"
    ).stdout
    pages = text.split("\f")[:-1]
    assert len(pages) > 10 and all(user.editor.held.version.hash in page for page in pages)
    assert "Counted four languages" in text and "The arm “Control”" in text
