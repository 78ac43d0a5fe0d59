import json
import shutil

import pytest

from axle_desktop.errors import BadInput
from axle_desktop.published import importing, reader
from axle_desktop.published.study import study_of
from axle_desktop.records.log import Outcome, reconcile
from axle_desktop.study import templates

SECRET = "my private words"


def session(participant="P001", label="Likely harmful -- it stings", **fields):
    annotation = {
        "datapoint_id": "A01",
        "domain": "IMM",
        "tweet_text": "A made-up post.",
        "participant_label": label,
        "participant_target": "No one — nobody at all",
        "rationale": SECRET,
        "positionality_salience": 2,
        "seconds_on_item": 70,
    }
    return {"participant_id": participant, "scenario_id": "A", "annotations": [annotation], **fields}


def write(path, content, encoding="utf-8"):
    path.parent.mkdir(parents=True, exist_ok=True)
    path.write_text(content if isinstance(content, str) else json.dumps(content), encoding=encoding)
    return path


def lines(path):
    return {each.id: each.lines for each in importing.dataset(path).sessions()}


@pytest.fixture
def release(tmp_path):
    first, second = session(), session("P002", "Not harmful — fine", condition="no_elicitation")
    write(tmp_path / "data/elicitation/LE/P001.json", first)
    write(tmp_path / "data/non_elicitation/nonLE/P002.json", second)
    rows = [first | {"group_label": "LE-elicit"}, *[second | {"group_label": "nonLE-nonelicit"}] * 2]
    write(tmp_path / "combined_distributed.json", rows)
    write(
        tmp_path / "approved_demographics.csv",
        "Participant id,Time taken,Age\nP001,600.5,30\nP002,,DATA_EXPIRED\n",
    )
    return tmp_path


def test_every_form_of_a_release_gives_each_person_once(release):
    first, second = whole = reader.read(release)
    assert whole == reader.read(release / "data") == reader.read(release / "combined_distributed.json")
    assert (first.arm, first.stratum, first.seconds, first.demographics) == (
        "elicitation",
        "LE",
        600.5,
        {"age": "30"},
    )
    assert (second.arm, second.stratum, second.seconds, second.demographics) == (
        "control",
        "nonLE",
        None,
        {},
    )


def test_a_part_of_a_release_imports_as_the_same_lines(release):
    whole = lines(release)
    assert whole == lines(release / "combined_distributed.json")
    assert (
        lines(release / "data/elicitation/LE") | lines(release / "data/non_elicitation/nonLE/P002.json")
        == whole
    )


def test_a_copy_read_without_demographics_gives_way(release, tmp_path_factory):
    alone = shutil.copy(release / "combined_distributed.json", tmp_path_factory.mktemp("alone") / "all.json")
    whole = lines(release)
    outcomes = {reconcile([each], whole[id])[0] for id, each in lines(alone).items()}
    assert outcomes == {Outcome.LONGER, Outcome.ALREADY_HAD}


@pytest.mark.parametrize(
    ("label", "position"),
    [
        ("Not harmful — a", 0),
        ("LIKELY NOT HARMFUL -- harmful", 1),
        ("Ambiguous", 2),
        ("Clearly harmful - b", 4),
    ],
)
def test_a_label_is_known_by_its_first_words(tmp_path, label, position):
    [read] = reader.read(write(tmp_path / "x.json", session(label=label)))
    assert read.annotations[0].harm.position == position


@pytest.mark.parametrize("encoding", ["utf-8-sig", "utf-16"])
def test_a_file_may_lack_everything_but_its_scenario(tmp_path, encoding):
    write(tmp_path / "mine.json", {"scenario_id": "B", "chat_log": None, "micronarrative": " "}, encoding)
    write(tmp_path / "results.json", {"entropy.W": 1})
    write(tmp_path / "._mine.json", "\0")
    [read] = reader.read(tmp_path)
    assert (read.participant, read.stratum, read.exchanges, read.narrative) == ("mine", "nonLE", (), None)


@pytest.mark.parametrize(
    ("content", "cause"),
    [
        ('{"participant_id": ', "valid JSON"),
        ("[" * 100_000, "nested"),
        ("[]", "no sessions"),
        ("[3]", "session 1 isn't a session"),
        ({"participant_id": "P1"}, "scenario_id"),
        (session(label=SECRET), "annotations 1 participant_label: it isn't one of"),
        (session(annotations=[{"positionality_salience": 9}]), "positionality_salience"),
        (session(annotations=[{"rationale": SECRET}]), "datapoint_id"),
        ([session(), session(label="Ambiguous")], "different sessions for participant P001"),
    ],
    ids=lambda value: value[:20] if isinstance(value, str) else "",
)
def test_a_bad_file_is_refused_in_one_line_that_quotes_nobody(tmp_path, content, cause):
    write(tmp_path / "P001.json", content)
    with pytest.raises(BadInput, match=cause) as refusal:
        importing.dataset(tmp_path)
    assert SECRET not in str(refusal.value) and "\n" not in str(refusal.value)


def test_only_session_files_count_as_published(release, tmp_path_factory):
    other = write(tmp_path_factory.mktemp("other") / "results.json", {"entropy.W": 1})
    assert reader.is_published(release) and reader.is_published(release / "combined_distributed.json")
    assert not any(map(reader.is_published, (other, other.parent, other.with_name("gone.json"))))


@pytest.mark.parametrize(
    "table",
    [
        "Export\n\nPARTICIPANT ID;time taken;Age\r\n\r\np001;600,5;30\r\n",
        "Age\tParticipant_id\t Time taken \n30\tP001\t600.5\n",
    ],
)
def test_demographics_are_read_as_a_spreadsheet_saves_them(release, table):
    write(release / "approved_demographics.csv", table, "utf-16")
    first = reader.read(release)[0]
    assert (first.seconds, first.demographics) == (600.5, {"age": "30"})


@pytest.mark.parametrize("time", ['"2,879"', "2.879", "47:59"])
def test_an_ambiguous_time_is_refused(release, time):
    write(release / "approved_demographics.csv", f"Participant id,Time taken\nP001,{time}\n")
    with pytest.raises(BadInput, match="row 2: Time taken"):
        reader.read(release)


def test_the_study_takes_its_wording_from_the_data(tmp_path):
    chat = [{"role": "assistant", "content": "What struck you?"}, {"role": "user", "content": "The bus."}]
    study = study_of(reader.read(write(tmp_path / "x.json", session(chat_log=chat))))
    assert [item.text for item in study.pool("A")] == ["A made-up post."]
    assert study.scenario("A").opening_question == "What struck you?"
    asked = study.design.item_questions()
    point, option = asked["harm"].points[3], asked["target"].options[0]
    assert (point.label, point.meaning) == ("Likely harmful", "it stings")
    assert (option.id, option.label) == ("no_one", "No one — nobody at all")
    assert study.pool("B") == templates.study().pool("B")


def test_the_release_is_read_whole(published):
    sessions = {each.participant: each for each in reader.read(published)}
    assert len(sessions) == 104
    assert [name for name, each in sessions.items() if not each.reflection] == [
        "P020",
        "P040",
        "P065",
        "P077",
    ]
    assert sessions["P104"].arm == "control" and sessions["P104"].narrative
    assert lines(published) == lines(published / "combined_distributed.json")
