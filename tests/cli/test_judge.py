"""`axle judge`: blind sheets, and the tally of a reader's marks."""

import json

import pytest

from axle_desktop.study.folder import create
from axle_desktop.study.languages.translating import in_language
from tests.support.commands import axle
from tests.support.recordings import write_recording
from tests.support.studies import edited


def write_sheets(tmp_path, *more):
    path = write_recording(tmp_path / "published", 1)
    content = json.loads(path.read_bytes())
    asked = ({"role": "assistant", "content": f"And then, number {number}?"} for number in range(5))
    content["chat_log"] = [each for pair in zip(asked, content["chat_log"], strict=True) for each in pair]
    path.write_text(json.dumps(content))
    options = ("--model", "none", "--out", tmp_path / "sheets", "--key", tmp_path / "key.json")
    axle("judge", "sheets", path.parent, *options, *more)
    return tmp_path / "sheets", tmp_path / "key.json"


@pytest.fixture
def sheets(tmp_path):
    return write_sheets(tmp_path)


def marks(key):
    """The scripted candidate wins every case, and each recorded question presumes."""
    rows = [["Case", "Letter", "Rank", "Marks"]]
    for case, letters in json.loads(key.read_bytes()).items():
        for letter, source in letters.items():
            lost = source == "recorded"
            rows.append([case, letter.lower(), str(1 + lost), "Presumes" * (lost and "question" in case)])
    return rows


@pytest.mark.parametrize(("separator", "above"), [(",", ""), (";", "Read by Ada\n\n"), ("\t", "")])
def test_the_sheets_hide_the_source_and_the_tally_finds_it(sheets, separator, above):
    folder, key = sheets
    assert "recorded" not in "".join(each.read_text(encoding="utf-8") for each in folder.glob("sheet-*"))
    (folder / "marks.csv").write_text(above + "\n".join(map(separator.join, marks(key))))
    told = axle("judge", "tally", folder / "marks.csv", "--key", key).output
    assert "none, 4 questions: ranked first 4; presumes 0" in told
    assert "recorded, 4 questions: ranked first 0; presumes 4" in told


@pytest.mark.parametrize(
    ("column", "value", "told"),
    [(2, "3", "Rank every candidate of question 1"), (3, "rude", "Row 2 has an unknown mark")],
)
def test_a_slip_in_the_marks_is_named(sheets, column, value, told):
    folder, key = sheets
    rows = marks(key)
    rows[1][column] = value
    (folder / "marks.csv").write_text("\n".join(map(",".join, rows)))
    assert told in axle("judge", "tally", folder / "marks.csv", "--key", key, fails=True).output


def test_a_study_is_replayed_in_its_own_language(tmp_path):
    study = edited({("design", "language"): "es"})
    create(tmp_path / "study", study)
    folder, _ = write_sheets(tmp_path, "--study", tmp_path / "study")
    sheet = (folder / "sheet-1.txt").read_text(encoding="utf-8")
    english, spanish = (each.interview.moves.anchor.scripted[0] for each in (study, in_language(study)))
    assert spanish in sheet and english not in sheet
