import pytest
from click.testing import CliRunner

import axle_desktop as axle
from axle_desktop import cli
from axle_desktop.release.marking import reading, weights
from axle_desktop.release.marking.finder import Finder
from axle_desktop.release.reviewing import Reviewer
from axle_desktop.study import templates
from axle_desktop.workflows import exchange
from tests.bench.marking import PLANTED, missed
from tests.support.vaults import PASSPHRASE, add_sessions

FINDER = Finder(templates.study(), ["Northgate"])


def phrases(text, marks):
    return [text[each.start : each.end] for each in marks]


def marked(reviewer):
    return [word for each in reviewer.candidates for word in phrases(each.passage.text, reviewer.marks(each))]


@pytest.mark.parametrize(
    ("text", "phrase", "category"),
    [
        ("My sister Amina Yusuf-Khan left.", "Amina Yusuf-Khan", "name"),
        ("Oyelaran’s shop closed.", "Oyelaran", "name"),
        ("We met Maria de la Cruz there.", "Maria de la Cruz", "name"),
        ("then my friend priya rang", "priya", "name"),
        ("We saw Dr. Okafor twice.", "Okafor", "name"),
        ("She grew up in Leeds with us.", "Leeds", "place"),
        ("we left toronto behind", "toronto", "place"),
        ("It is at 14 Elm Road now.", "14 Elm Road", "place"),
        ("The code is LS6 2AB there.", "LS6 2AB", "place"),
        ("I work at Tesco most nights.", "Tesco", "employer"),
        ("It was the Riverside Clinic again.", "Riverside Clinic", "employer"),
        ("Write to a.yusuf@example.org today.", "a.yusuf@example.org", "contact"),
        ("Ring +44 7700 900123 after six.", "+44 7700 900123", "contact"),
        ("Find @amina_88 there.", "@amina_88", "contact"),
        ("We landed on 3 March 2019 at night.", "3 March 2019", "date"),
        ("We landed on 03/04/2019 at night.", "03/04/2019", "date"),
        ("He is a 34-year-old nurse.", "34-year-old", "age"),
        ("I’m twenty-nine now.", "twenty-nine", "age"),
        ("ring four one six five five five oh one", "four one six five five five oh one", "contact"),
        ("tengo treinta y dos años", "treinta y dos", "age"),
        ("I work as a taxidermist in town.", "taxidermist", "detail"),
        ("😀 我今年34岁", "34岁", "age"),
    ],
)
def test_likely_identifiers_are_marked(text, phrase, category):
    assert [(text[mark.start : mark.end], mark.kind) for mark in FINDER.marks(text, None)] == [
        (phrase, category)
    ]


def test_everyday_prose_has_no_marks():
    text = (
        "Honestly, I think it is unfair. People say so, and I was one of them. It may hurt Muslims. REALLY."
        " I was once in Canada, where the LGBTQ community is large.It helps."
    )
    assert FINDER.marks(text, None) == []


def test_the_models_find_most_of_the_tuning_set_and_far_more_than_patterns_alone(marking_models):
    misses, total = missed(PLANTED / "tuning.txt", reading.read)
    assert len(misses) <= total / 10
    assert len(missed(PLANTED / "tuning.txt", lambda _: None)[0]) > 3 * len(misses)


def test_marks_are_read_once_match_the_librarys_and_go_with_a_withdrawal(lead, marking_models, monkeypatch):
    [session] = add_sessions(lead, [1], arm="control", mark="my visa expired and i told tariq")
    reviewer = Reviewer(lead)
    last = reviewer.candidates[-1]
    assert not reviewer.is_read(last)
    reviewer.read_ahead()
    assert phrases(last.passage.text, reviewer.marks(last))[-2:] == ["my visa expired", "tariq"]
    assert axle.identifying_details(last.passage.text, axle.load(lead.path, PASSPHRASE)) == reviewer.marks(
        last
    )

    monkeypatch.setattr(reading, "read", lambda text: pytest.fail("It was read again."))
    (again := Reviewer(lead)).read_ahead()
    assert marked(again) == marked(reviewer)
    exchange.withdraw(lead, session.start.receipt)
    lead.readings.put(session.id, weights.edition(), "late")
    assert lead.readings.all(weights.edition()) == {}


def test_without_the_models_the_library_says_that_marking_is_weaker():
    with pytest.warns(UserWarning, match="much weaker.*axle models get marking"):
        [mark] = axle.identifying_details("my friend jamal")
    assert (mark.start, mark.end, mark.kind) == (10, 15, "name")


def test_a_phrase_is_dismissed_everywhere_at_once_and_can_be_marked_again(lead):
    add_sessions(lead, [1, 2], arm="control", mark="we saw Okonjo")
    reviewer = Reviewer(lead)
    reviewer.at, before = 1, marked(reviewer).count("Okonjo")
    end = len(reviewer.candidate.passage.text)
    assert (before, reviewer.dismiss(end - 1, end)) == (24, "Okonjo")
    again = Reviewer(lead)
    assert "Okonjo" not in marked(again) and again.dismissed() == ["Okonjo"]
    again.mark_again("Okonjo")
    assert marked(Reviewer(lead)).count("Okonjo") == before


def test_the_models_are_listed_and_copied_in_only_if_they_are_the_pinned_ones(tmp_path, monkeypatch, hub):
    pin = weights.pins()[0].model_copy(update={"files": hub.model.parts})
    monkeypatch.setattr(weights, "pins", lambda: (pin,))
    monkeypatch.setattr(weights, "home", lambda: tmp_path / "first")

    def run(*words):
        return CliRunner().invoke(cli.axle, ["models", *map(str, words)])

    assert "not installed" in run("list").output.splitlines()[-1]
    assert run("get", "marking").exit_code == 0 and weights.installed()
    monkeypatch.setattr(weights, "home", lambda: tmp_path / "second")
    assert run("add", tmp_path / "first").exit_code == 0 and weights.installed()
    monkeypatch.setattr(weights, "home", lambda: tmp_path / "third")
    (tmp_path / "first" / pin.name / pin.files[0].name).write_bytes(bytes(pin.files[0].size))
    assert run("add", tmp_path / "first").exit_code == 1 and not weights.installed()
