"""Studies other than the paper's, through the window alone: from the editor, by two laptops, to a report."""

import csv
import json
import re
from collections import Counter

import pytest
from PySide6.QtWidgets import QComboBox

from axle_desktop.study.design import NO_MODEL
from tests.support import answering
from tests.support.editing import NAME, Researcher, build_notices

pytestmark = pytest.mark.usefixtures("no_models")


def shorten_rumours(user):
    user.type(NAME, "Rumours by the lake")
    user.type(("design", "labelling", "per_person"), 3)
    user.click("Save")


def start_study(person, office, template, key):
    office.click("Start a study")
    person.type(office.window, "The study’s name", "Untitled")
    office.click(f"{template} (model-written)")
    if template != "blank":  # It has no interview.
        model = person.find(office.window, "The model that interviews at every site", QComboBox)
        model.setCurrentIndex(model.findData(NO_MODEL))
    office.note_passphrase()
    office.click("Save the key and begin…", key)
    return Researcher(person, office.window.workspace.go_to("Study").editor)


def host_two_people(person, laptop, name, seed):
    """Returns the answers that they entered on each form and item."""
    entered = []
    for number in range(2):
        screen = laptop.start_session()
        entered += answering.sit(
            person, screen, seed=seed + number, on_page=lambda state: laptop.look(f"{name}-{state.step.id}")
        )
        laptop.take_back()
    laptop.look(f"{name}-home")
    assert "2 sessions complete today" in laptop.reads
    assert all(each.sealed for each in laptop.vault.summaries())
    assert not re.search("scenario|recruitment group", laptop.reads, re.IGNORECASE)
    return entered


@pytest.mark.parametrize(
    ("template", "edit", "question", "items", "checks"),
    [("rumours", shorten_rumours, "believable", 3, 2), ("blank", build_notices, "clarity", 4, 1)],
    ids=["rumours", "notices"],
)
def test_a_study_goes_from_the_editor_through_two_laptops_to_a_report(
    person, computer, tmp_path, template, edit, question, items, checks
):
    (stick := tmp_path / "stick").mkdir()
    office = computer("office")
    edit(start_study(person, office, template, tmp_path / "key.txt"))
    office.look(f"{template}-editor")
    office.go_to("Sites")
    office.look(f"{template}-key")
    office.copy_key_on_paper()
    office.click("Write a kit…", kit := stick / "study.axlekit")

    entered = []
    for seed, site in ((10, "Harbour"), (20, "Hill")):
        laptop = computer(site)
        laptop.drop(kit)
        person.type(laptop.window, "Name this site", site)
        laptop.note_passphrase()
        laptop.click("Finish setting up")
        entered += host_two_people(person, laptop, template, seed)
        laptop.go_to("Hand over")
        laptop.click("Copy the sessions to a stick…", stick)

    office.drop(stick)
    office.look(f"{template}-sites")
    assert office.reads.count("Sessions: 2 new") == 2
    office.go_to("Results")
    office.look(f"{template}-results")
    office.click("Save the whole report…", tmp_path, False)
    office.go_to("Export")
    office.click("Export…", tmp_path)

    [report], [table] = tmp_path.glob("*-report"), tmp_path.glob("*-csv/annotations.csv")
    design, results = office.vault.study.design, json.loads((report / "results.json").read_bytes())
    assert sum(results.get(f"participants.{arm.id}", 0) for arm in design.arms) == 4
    page = (report / "report.html").read_text(encoding="utf-8")
    assert design.name in page and not re.search(r"\b(harm|resonance)", page, re.IGNORECASE)
    with table.open(encoding="utf-8-sig", newline="") as file:
        rows = list(csv.DictReader(file))
    assert len(rows) == 4 * (items + checks)
    given = Counter(str(answers[question]) for answers in entered if question in answers)
    assert Counter(row[question] for row in rows) == given
