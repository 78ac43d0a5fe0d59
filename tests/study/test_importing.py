"""`axle study items`, on files in the shapes that researchers have. All of their text is model-written."""

import json
from collections import Counter

import pytest

from axle_desktop.study import folder, templates
from tests.support.commands import axle


@pytest.fixture
def take(tmp_path):
    folder.create(study := tmp_path / "study", templates.study("blank"), "blank")

    def run(name, content, *flags, fails=False):
        (path := tmp_path / name).write_text(content, encoding="utf-8")
        before = (study / "items.csv").read_bytes()
        told = axle("study", "items", study, path, *flags, fails=fails).output
        assert not fails or (study / "items.csv").read_bytes() == before
        return folder.load(study).items, told

    return run


ONE, TWO = "They always get the good flats first.", "Nobody on our street speaks to us now."


@pytest.mark.parametrize(
    ("name", "content"),
    [
        ("cases.csv", f"functionality,case_id,test_case,label_gold\nf,1,{ONE},yes\nf,2,{TWO},no\n"),
        ("studio.json", json.dumps([{"id": n, "data": {"text": t}} for n, t in enumerate((ONE, TWO), 1)])),
        ("doccano.jsonl", "\n".join(json.dumps({"text": t, "label": ["a"]}) for t in (ONE, TWO))),
        ("potato.json", "\n".join(json.dumps({"id": t[:4], "text": t}) for t in (ONE, TWO))),
        ("lewidi.json", json.dumps({"1": {"text": ONE, "lang": "en"}, "2": {"text": TWO, "lang": "en"}})),
    ],
)
def test_other_tools_files_give_their_texts_and_the_same_ids_again(take, name, content):
    items, _ = take(name, content)
    assert [item.text for item in items] == [ONE, TWO]
    assert take(name, content)[0] == items


def test_a_column_of_running_numbers_gives_the_ids(take):
    items, _ = take("posts.csv", f"No.,Text\n7,{ONE}\n9,{TWO}\n")
    assert [item.id for item in items] == ["7", "9"]


def test_other_columns_are_kept(take):
    items, _ = take("cases.csv", f"test_case,label_gold\n{ONE},yes\n{TWO},no\n")
    assert [item.columns for item in items] == [{"label_gold": "yes"}, {"label_gold": "no"}]


def test_bare_quotes_in_a_file_without_headings_stay_in_the_text(take):
    texts = ['"Guests" is what they call us here', ONE, 'She said "go home to me', TWO]
    items, _ = take("posts.tsv", "".join(f"{text}\tOTHER\n" for text in texts), "--no-header")
    assert [item.text for item in items] == texts


@pytest.mark.parametrize(
    ("content", "row"),
    [
        (f'id,text\n1,{ONE}\n2,"Go home, he said\n3,{TWO}\n4,He is 6 feet 2" tall\n', 3),
        (f"id,text\n1.23457E+17,{ONE}\n1.23458E+17,{TWO}\n", 2),
    ],
    ids=["stray quote", "rounded ids"],
)
def test_a_misread_is_refused_by_its_row(take, content, row):
    assert f"row {row}" in take("posts.csv", content, fails=True)[1]


def test_spilled_and_repeated_texts_are_named_by_row(take):
    content = (
        f"id,text,domain\n1,{ONE},flats\n2,Well, nobody asked any of us what we thought about it\n3,{ONE},x\n"
    )
    told = take("posts.csv", content)[1]
    assert "row 3" in told and "row 4" in told


def test_entities_are_decoded_only_when_asked(take):
    content = f"tweet,class\nUs &amp; them again &#128514;,1\n{TWO},2\n"
    items, told = take("tweets.csv", content)
    assert "&amp;" in items[0].text and "entities" in told
    assert take("tweets.csv", content, "--decode-entities")[0][0].text == "Us & them again 😂"


def test_a_sample_is_seeded_and_balanced(take):
    content = "id,text,topic\n" + "".join(
        f"p{n},Post number {n} of many,t{min(n % 9, 2)}\n" for n in range(900)
    )
    flags = ("--sample", "30", "--balance", "topic")
    items, _ = take("posts.csv", content, *flags)
    assert Counter(item.columns["topic"] for item in items) == {"t0": 10, "t1": 10, "t2": 10}
    assert (
        take("posts.csv", content, *flags)[0] == items != take("posts.csv", content, *flags, "--seed", "2")[0]
    )


def test_a_title_in_a_file_without_headings_is_named(take):
    content = f"Posts of May\t\n{ONE}\tOTHER\n{TWO}\tOTHER\n"
    _, told = take("posts.tsv", content, "--no-header", "--text", "1")
    assert "row 1: warning: “Posts of May” was read as an item" in told and "row 2" not in told


def test_headings_alone_do_not_empty_the_study(take):
    assert "holds no items" in take("posts.csv", "id,text\n", fails=True)[1]


@pytest.mark.parametrize(
    ("value", "cause"),
    [("9" * 9_000, "thousands of digits"), ("[" * 50_000, "too deeply")],
    ids=["long", "deep"],
)
def test_json_that_would_crash_the_parser_is_refused(take, value, cause):
    assert cause in take("odd.json", f'[{{"text": "{ONE}", "n": {value}}}]', fails=True)[1]
