import json

import pytest
from PySide6.QtWidgets import QComboBox, QLabel

from axle_desktop.analysis.exclusions import TOPIC, standing
from axle_desktop.errors import BadInput
from axle_desktop.records import events as ev
from axle_desktop.records.session import Tombstone
from axle_desktop.workflows import exclusions
from axle_ui.researcher.results.blocks import Picture
from axle_ui.researcher.results.exclusions import ExclusionsPage
from axle_ui.researcher.results.export import ExportPage
from axle_ui.researcher.results.page import ResultsPage
from axle_ui.table import Table
from tests.support.labels import changed, crowd, labelled
from tests.support.vaults import add_sessions


def opened(person, kind, vault):
    page = person.show(kind(vault))
    page.refresh()
    person.settle()
    return page


def pick(person, page, name, text):
    box = person.find(page, name, QComboBox)
    person.qtbot.keyClicks(box, text)
    assert box.currentText().startswith(text)
    person.settle()


def choose_row(person, page, name, first_cell):
    table = person.find(page, name, Table)
    table.selectRow([row[0] for row in table.rows].index(first_cell))
    person.settle()


def test_results_are_filtered_and_open_rationales_and_transcripts(person, lead):
    add_sessions(lead, [1, 2], site="North", arm="control", scenario="A", mark="northern")
    [south] = add_sessions(lead, [3], site="South", arm="elicitation", scenario="A", mark="<b>x</b>")
    page = opened(person, ResultsPage, lead)
    assert "3 participants, 30 labels" in person.reads(page)
    assert all(
        each.isVisible() and each.height() > 100 for each in page.findChildren(Picture)
    ) and page.findChildren(Picture)

    pick(person, page, "Only where", "site")
    pick(person, page, "Is", "S")
    assert "1 participant, 10 labels" in person.reads(page) and "exploratory" in person.reads(page)
    person.click(page, "Sections and tables")
    assert ("A", south.stratum, "1", "0") in person.find(
        page, "Participants in each cell of the design.", Table
    ).rows

    person.click(page, "Answers by item")
    choose_row(person, page, "Items", south.labels[1].item)
    assert south.labels[1].rationale in person.reads(page) and "northern" not in person.reads(page)

    person.click(page, "Sessions")
    choose_row(person, page, "Sessions", south.id[:8])
    labels = {each.text(): each for each in page.findChildren(QLabel) if each.isVisible()}
    answer, narrative = labels[south.turns[0].answer], labels[south.narrative]
    assert answer.mapTo(page, answer.rect().topRight()).x() < narrative.mapTo(page, narrative.pos()).x()

    lead.tombstones.add(Tombstone(session=south.id))
    page.refresh()
    person.settle()
    assert "<b>x</b>" not in person.reads(page) and len(person.find(page, "Sessions", Table).rows) == 2


def test_an_empty_vault_says_so_and_still_saves_a_report(person, lead, tmp_path):
    page = opened(person, ResultsPage, lead)
    assert "no such sessions yet" in person.reads(page)
    person.replies += [tmp_path, False]
    person.click(page, "Save the whole report…")
    assert json.loads((tmp_path / "lead-report" / "results.json").read_bytes())["participants.control"] == 0


def test_a_session_is_excluded_and_put_back_without_its_arm_being_shown(person, lead):
    crossed, repeating = crowd(2, lead.versions.current)
    lead.merge_session(changed(crossed, ev.Started, arm=repeating.start.arm))
    lead.merge_session(labelled(repeating, rationale="The same words each and every time."))
    page = opened(person, ExclusionsPage, lead)
    choose_row(person, page, "Sessions", crossed.id[:8])
    rows = person.find(page, "Sessions", Table).rows
    assert {row[-1] for row in rows} == {"departs from the protocol", "repeats rationales"}
    shown = f"{person.reads(page)} {rows}".casefold()
    assert not any(
        word in shown for word in ("control", "elicit", "narrative", crossed.turns[0].answer.casefold())
    )

    person.replies.append("A test run")
    person.click(page, "Exclude…")
    assert standing(lead.ledgers.all(TOPIC))[crossed.id].excluded and "Excluded: A test run" in person.reads(
        page
    )
    person.click(page, "Count it again")
    assert not standing(lead.ledgers.all(TOPIC))[crossed.id].excluded
    with pytest.raises(BadInput, match="needs a reason"):
        exclusions.exclude(lead, crossed.id, " \n")


def test_the_export_page_warns_and_writes_the_chosen_data(person, lead, tmp_path):
    [real] = add_sessions(lead, [1])
    [practice] = add_sessions(lead, [2], practice=True)
    page = opened(person, ExportPage, lead)
    assert "aren't encrypted" in person.reads(page)
    person.replies += [tmp_path, tmp_path / "out.jsonl"]
    person.click(page, "For R or pandas")
    person.click(page, "Export…")
    assert real.id in (tmp_path / "lead-raw-csv" / "sessions.csv").read_text(encoding="utf-8")
    pick(person, page, "Data", "I")
    person.click(page, "JSON Lines: one session a line")
    person.click(page, "Export…")
    assert json.loads((tmp_path / "out.jsonl").read_bytes())["session"] == practice.id
