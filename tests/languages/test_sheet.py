"""The translators' sheet, as people send it back, and what the check makes of a language."""

import random

import pytest
from openpyxl import load_workbook

from axle_desktop.errors import BadInput
from axle_desktop.session.engine import Setup, languages_for
from axle_desktop.study import folder, templates
from axle_desktop.study.languages import translating
from axle_desktop.study.languages.sources import Sort
from axle_desktop.study.languages.translating import State, in_language, translation
from axle_desktop.workflows import languages
from tests.support.commands import axle
from tests.support.studies import edited

KEY, SOURCE, TEXT, STATUS = 0, 2, 3, 4
TITLE = ("text", "consent", "title")


def rewritten(path, change):
    book = load_workbook(path)
    rows = change([[each or "" for each in row] for row in book.active.values])
    book.active.delete_rows(1, book.active.max_row)
    for number, row in enumerate(rows, 1):
        for column, value in enumerate(row, 1):
            book.active.cell(number, column, value)
    book.save(path)
    return path


def filled(rows):
    """In a made-up Luganda, which the app doesn't ship."""
    for row in rows[1:]:
        if row[STATUS] == "missing":
            row[TEXT] = "\n".join(f"lu {line}" for line in row[SOURCE].splitlines() if line)
    return rows


@pytest.fixture(scope="module")
def blank():
    return languages.with_new_language(templates.study("blank"), "Ganda")


@pytest.fixture
def sheet(blank, tmp_path):
    languages.write_sheet(blank, path := tmp_path / "sheet.xlsx")
    return rewritten(path, filled)


@pytest.fixture
def done(blank, sheet):
    return languages.read_sheet(blank, sheet).study


def with_cell(key, column, text):
    return lambda rows: [
        [*row[:column], text, *row[column + 1 :]] if row[KEY] == key else row for row in rows
    ]


def state_of(study, key="text.consent.title"):
    return next(each.state for each in translation(study, "lg").entries if each.source.key == key)


def test_a_language_is_offered_only_when_it_is_whole(blank, done):
    assert (languages_for(blank, Setup()), languages_for(done, Setup())) == (["en"], ["en", "lg"])
    with pytest.raises(BadInput, match="isn't fully translated"):
        languages_for(blank, Setup(language="lg"))
    seen = in_language(done, "lg")
    assert seen.text.consent.title == f"lu {blank.text.consent.title}"
    assert [each.id for each in seen.items] == [each.id for each in blank.items]


@pytest.mark.parametrize(
    "change",
    [
        lambda rows: [rows[0], *random.Random(1).sample(rows[1:], len(rows) - 1)],
        lambda rows: [["Checked by Amina"], [], *rows[:9], [], *rows[9:]],
        lambda rows: [["Notes" if row is rows[0] else "fine", *row[::-1]] for row in rows],
        lambda rows: [[*rows[0], "Notes (lg)"], *([*row, "unsure"] for row in rows[1:])],
        lambda rows: [[each.upper() for each in rows[0]], *rows[1:], rows[5]],
        lambda rows: [[f" {each} " if each else "" for each in row] for row in rows],
    ],
    ids=["sorted", "titled", "columns moved", "notes", "capitals and a repeat", "spaces"],
)
def test_a_sheet_reads_the_same_however_it_comes_back(blank, sheet, done, change):
    assert languages.read_sheet(blank, rewritten(sheet, change)).study == done


def test_a_filtered_sheet_changes_only_its_own_rows(sheet, done):
    rewritten(sheet, lambda rows: with_cell("text.consent.title", TEXT, "Nga")(rows[:25]))
    taken = languages.read_sheet(done, sheet)
    assert taken.changed == {"lg": 1} and not translation(taken.study, "lg").lacking


def test_two_translations_of_one_text_are_refused_by_row(blank, sheet):
    rewritten(sheet, lambda rows: [*rows, [*rows[1][:TEXT], "another", ""]])
    with pytest.raises(BadInput, match=r"Rows 2 and \d+ translate one text in two ways"):
        languages.read_sheet(blank, sheet)


def test_a_changed_source_is_stale_until_a_translator_has_looked(done, sheet):
    changed = edited({TITLE: "Please read this first"}, done)
    assert state_of(changed) is State.STALE and translating.offered(changed) == ["en"]
    assert state_of(languages.read_sheet(changed, sheet).study) is State.STALE
    languages.write_sheet(changed, sheet)
    assert state_of(languages.read_sheet(changed, sheet).study) is State.STALE
    rewritten(sheet, with_cell("text.consent.title", STATUS, ""))
    assert state_of(languages.read_sheet(changed, sheet).study) is State.DONE


@pytest.mark.parametrize(
    ("key", "text", "told"),
    [
        ("text.items.title", "Ekya {namba}", "A placeholder is lost or unknown: text.items.title"),
        ("text.consent.title", "", "Untranslated: text.consent.title"),
        ("text.consent.title", "\U00013000", "U+13000"),
        ("interview.distress", "", "no distress list in Ganda"),
    ],
)
def test_the_check_names_what_a_language_lacks(sheet, tmp_path, key, text, told):
    folder.create(study := tmp_path / "study", templates.study("blank"))
    rewritten(sheet, with_cell(key, TEXT, text))
    assert told in axle("study", "translations", study, "--from", sheet).output
    assert told in axle("study", "check", study).output


def test_the_commands_write_the_sheet_read_it_and_print_the_instrument(tmp_path):
    folder.create(study := tmp_path / "study", templates.study("blank"))
    axle("study", "translations", study, "--add", "lg", "--out", sheet := tmp_path / "out.xlsx")
    axle("study", "translations", study, "--from", rewritten(sheet, filled))
    axle("study", "instrument", study, "--language", "Ganda", "--out", page := tmp_path / "lg.html")
    assert "lu Before you decide" in page.read_text(encoding="utf-8")


def test_text_that_looks_like_a_formula_stays_text(blank, tmp_path):
    languages.write_sheet(edited({TITLE: "=1+1 a"}, blank), path := tmp_path / "sheet.xlsx")
    [cell] = [each for row in load_workbook(path).active for each in row if each.value == "=1+1 a"]
    assert cell.data_type == "s"


@pytest.mark.parametrize("name", ["axle", "rumours", "blank"])
def test_a_new_language_needs_at_most_150_of_the_apps_entries(name):
    entries = translation(languages.with_new_language(templates.study(name), "lg"), "lg").lacking
    apps = {each.text for each in translating.app_sources()}
    assert 0 < len({each.source.text for each in entries} & apps) <= 150


def test_a_word_limit_is_set_by_language():
    study = templates.study("rumours")
    limits = [each for each in translation(study, "sw").entries if each.source.sort is Sort.LIMIT]
    assert any(each.text and int(each.text) < int(each.source.text) for each in limits)
    assert in_language(study, "sw").interview.thin_words < study.interview.thin_words
