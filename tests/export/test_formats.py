import csv
import io
import json
import shutil
import subprocess
import tempfile

import openpyxl
import pandas as pd
import pytest
from hypothesis import given
from hypothesis import strategies as st
from openpyxl.utils.escape import unescape

from axle_desktop.analysis.exclusions import TOPIC
from axle_desktop.errors import BadInput
from axle_desktop.export.spreadsheets import to_csv
from axle_desktop.records.ledger import Ledger
from axle_desktop.workflows.export import export
from tests.support.labels import crowd, dataset, declining, labelled

TEXTS = [
    "=1+1",
    "+44 20",
    " -2",
    "@cmd",
    "NA",
    "007",
    'a;=1+1,"b"\nc',
    "مرحبا 你好 😀",
    "x\x0by\u2028z\\",
    "http://a.example",
]


@pytest.fixture
def sessions():
    first, *others = crowd(4, scenario="A")
    return [
        labelled(first, rationale=TEXTS, harm=1),
        *(declining(labelled(each, harm=4), [0]) for each in others),
    ]


def rationales(frame, session):
    return frame.rationale[frame.session == session.id].tolist()


def read(path):
    return pd.read_csv(path, dtype={"session": str}, keep_default_na=False, na_values=[""])


def test_raw_csv_is_read_back_exactly_by_pandas(sessions, tmp_path):
    export(dataset(sessions), "csv", tmp_path, raw=True)
    frame = read(tmp_path / "annotations.csv")
    assert rationales(frame, sessions[0]) == TEXTS
    assert frame.item_seconds[frame.session == sessions[0].id].tolist() == [
        each.seconds for each in sessions[0].labels
    ]
    assert (frame.declined.dtype, frame.declined.sum(), frame.harm.isna().sum()) == (bool, 3, 3)


@pytest.mark.skipif(not shutil.which("Rscript"), reason="R isn't installed")
def test_raw_csv_is_read_back_exactly_by_r(sessions, tmp_path):
    export(dataset(sessions[:1]), "csv", tmp_path, raw=True)
    script = """
        labels <- read.csv("annotations.csv", na.strings = "", encoding = "UTF-8")
        stopifnot(is.logical(labels$declined), is.integer(labels$harm), is.double(labels$item_seconds))
        for (text in labels$rationale) cat(as.character(charToRaw(text)), "\\n")
    """
    printed = subprocess.run(
        ["Rscript", "-"], input=script, cwd=tmp_path, capture_output=True, text=True, check=True
    )
    assert [bytes.fromhex(line).decode() for line in printed.stdout.splitlines()] == TEXTS


@given(st.text(st.sampled_from("=+-@ \t\r\n\"',;a1＝"), min_size=1))
def test_no_cell_of_a_spreadsheets_csv_begins_a_formula(text):
    [_, [cell]] = csv.reader(io.StringIO(to_csv(pd.DataFrame({"a": [text]})).decode("utf-8-sig"), newline=""))
    assert cell in (text, f"'{text}") and not cell.lstrip().startswith(tuple("=+-@＝"))


def test_the_dictionary_describes_every_column_and_no_receipt_leaves(sessions, tmp_path):
    export(dataset(sessions), "csv", tmp_path)
    described = read(tmp_path / "dictionary.csv").dropna().groupby("table").column.agg(list).to_dict()
    tables = {file.stem: read(file) for file in tmp_path.glob("*.csv") if file.stem != "dictionary"}
    assert described == {name: list(frame) for name, frame in tables.items()}
    assert rationales(tables["annotations"], sessions[0])[:2] == ["'=1+1", "'+44 20"]
    export(dataset(sessions), "jsonl", tmp_path / "all.jsonl")
    assert not any(sessions[0].start.receipt.encode() in file.read_bytes() for file in tmp_path.iterdir())


def test_xlsx_keeps_text_as_text_without_a_temporary_file(sessions, tmp_path, monkeypatch):
    monkeypatch.setattr(tempfile, "tempdir", str(tmp_path / "missing"))
    export(dataset(sessions[:1]), "xlsx", tmp_path / "all.xlsx")
    book = openpyxl.load_workbook(tmp_path / "all.xlsx")
    columns = {column[0].value: column[1:] for column in book["annotations"].columns}
    assert [(cell.data_type, unescape(cell.value)) for cell in columns["rationale"]] == [
        ("s", text) for text in TEXTS
    ]
    assert {cell.value for cell in columns["harm"]} == {1} and "dictionary" in book.sheetnames


def test_xlsx_refuses_to_cut_a_long_text(sessions, tmp_path):
    with pytest.raises(BadInput, match="Export CSV instead"):
        export(dataset([labelled(sessions[0], rationale="x" * 40_000)]), "xlsx", tmp_path / "all.xlsx")
    assert list(tmp_path.iterdir()) == []


def test_jsonl_has_one_session_a_line(sessions, tmp_path):
    export(dataset(sessions), "jsonl", tmp_path / "all.jsonl")
    lines = {
        each["session"]: each for each in map(json.loads, (tmp_path / "all.jsonl").read_text().splitlines())
    }
    first = lines[sessions[0].id]
    assert len(lines) == 4 and [each["rationale"] for each in first["annotations"]] == TEXTS
    assert [turn["answer"] for turn in first["turns"][:-1]] == [turn.answer for turn in sessions[0].turns]
    assert lines[sessions[1].id]["annotations"][0]["harm"] is None


def test_lewidi_has_soft_labels_and_narratives_without_the_declined_or_excluded(sessions, tmp_path):
    excluded = Ledger(TOPIC, "me", sessions[3].id, ('{"excluded":true,"revision":1}',))
    export(dataset(sessions, ledgers=(excluded,)), "lewidi", tmp_path / "all.json")
    declined, entry, *_ = json.loads((tmp_path / "all.json").read_bytes()).values()
    people, name = json.loads((tmp_path / "all_annotators_meta.json").read_bytes()), sessions[0].id[:8]
    assert declined["annotations"] == {name: "1"}
    assert entry["soft_label"] == {"1": 1 / 3, "2": 0, "3": 0, "4": 2 / 3, "5": 0}
    assert entry["annotators"].split(",") == list(people) and entry["number of annotators"] == 3
    assert entry["other_info"]["narratives"][name] == people[name]["narrative"] == sessions[0].narrative


@pytest.mark.parametrize("format", ["csv", "xlsx", "spss", "stata", "jsonl", "lewidi"])
def test_an_empty_study_exports(format, tmp_path):
    export(dataset([]), format, tmp_path / "new" / "out")
    assert (tmp_path / "new" / "out").exists()


@pytest.mark.parametrize("name", ["lead.axle", "lead.AXLE.recovery", "north.axlebundle"])
def test_an_export_never_replaces_a_file_of_axles(name, tmp_path):
    with pytest.raises(BadInput, match="axle's own files"):
        export(dataset([]), "jsonl", tmp_path / name)
