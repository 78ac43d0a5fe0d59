import html
import re

import pytest

from axle_desktop.analysis.findings import Findings
from axle_desktop.records import events as ev
from axle_desktop.report import charts, document, formats
from axle_desktop.report.parts import Addition, Chart, Paragraph, Section, Table
from axle_desktop.study.versions import StudyVersion, short
from tests.support.labels import (
    BUILT_IN,
    C,
    E,
    analysed,
    asking,
    changed,
    crowd,
    cut_short,
    in_two_sittings,
    labelled,
    own_study,
)
from tests.support.vaults import amended, scripted_study

DRAWS = True
NO_STRATA = StudyVersion.of(scripted_study(strata=[]))
DECLINED = {"harm": None, "target": None, "resonance": None, "rationale": None}
THIN = {
    "nobody": lambda: [],
    "one participant": lambda: crowd(1),
    "one in each arm": lambda: crowd(2, scenario="A"),
    "one arm": lambda: crowd(6, arm=C),
    "empty cells": lambda: (
        crowd(5, arm=E, scenario="A", stratum="LE") + crowd(5, first=5, arm=C, scenario="B", stratum="nonLE")
    ),
    "all declined": lambda: [labelled(each, **DECLINED) for each in crowd(4)],
    "unfinished": lambda: [cut_short(each, n % 3) for n, each in enumerate(crowd(10, scenario="A"))],
    "no strata": lambda: crowd(1, NO_STRATA),
    "identical": lambda: [
        labelled(each, harm=3, resonance=2, target="unclear", seconds=0) for each in crowd(10, scenario="A")
    ],
}


def page_of(report):
    return document.page(report, {chart.name: b"" for chart in report.blocks(Chart)})


def words_of(report):
    return html.unescape(re.sub(r"(?s)<style>.*</style>|<[^>]+>", " ", page_of(report)))


@pytest.mark.filterwarnings("error")
@pytest.mark.parametrize("case", THIN)
def test_thin_data_gives_nulls_with_reasons_and_a_whole_report(case):
    report = document.compose(analysed(THIN[case](), BUILT_IN, NO_STRATA))
    numbers, reasons, words = report.findings.numbers(), report.findings.reasons(), words_of(report)
    assert {key for key, value in numbers.items() if value is None} == set(reasons)
    assert [key for key, reason in reasons.items() if not reason or reason not in words] == []
    assert numbers["entropy.p"] is None or case == "unfinished"
    assert (numbers["arms.harm.participant.p"] is None) == (case not in ("empty cells", "unfinished"))
    assert not re.search(r"\b(nan|None|inf)\b", words)
    assert all(charts.render(chart, ["png"], dpi=20)[0] for chart in report.blocks(Chart))


@pytest.fixture(scope="module")
def own():
    version = own_study()
    sessions = [
        in_two_sittings(each) for each in crowd(12, version, mark="Zyzzyva", site="<script>x</script>")
    ]
    sessions = [
        changed(each, ev.Described, demographics={"gender": "Zyzzyva", "age_group": "25–34"})
        for each in sessions
    ]
    return version, document.compose(analysed(sessions, version))


def test_the_report_holds_nobodys_own_text(own):
    _, report = own
    saved = [table.data.to_csv() for table in report.blocks(Table) if table.data is not None]
    assert "zyzzyva" not in "".join([page_of(report), *saved]).casefold()
    assert re.search(r"typed answers\s+6\s+6", words_of(report)) and "25–34" in words_of(report)


def test_the_page_needs_no_other_file_and_names_stay_text(own):
    page = page_of(own[1])
    assert {link[:5] for link in re.findall(r'(?:src|href)="([^#"][^"]*)"', page)} == {"data:"}
    assert "<script" not in page and "Our &lt;b&gt;own&lt;/b&gt; study" in page


def test_the_optional_settings_and_what_they_measured_are_shown(own):
    version, report = own
    words = words_of(report)
    assert (
        f"study version {short(version.hash)} (language: ar)" in words and "“Harm rating” (1 to 3)" in words
    )
    assert "The median session had 25 items over 2 sittings in Elicitation" in words
    assert "highlighted beside 30 of 150 items (20%)" in words
    [settings] = (table.shown.iloc[0] for table in report.blocks(Table) if table.name == "versions")
    assert (settings["Several sittings"], settings["Live narrative"]) == ("on", "on")


@pytest.mark.filterwarnings("ignore:Glyph")
def test_figures_take_labels_in_any_script_and_come_out_the_same_each_time(own):
    drawn = {chart.name: chart for chart in own[1].blocks(Chart)}
    [svg] = charts.render(drawn["distributions"], ["svg"])
    assert all(label in svg.decode() for label in ("ملتبس", "有点", "$low$"))
    assert [svg] == charts.render(drawn["distributions"], ["svg"])
    assert charts.render(drawn["measured_cost"], ["png"], dpi=20)[0].startswith(b"\x89PNG")


def test_sentences_follow_the_direction_of_the_data_and_additions_join_in():
    sessions = [
        labelled(each, harm=(1 if each.start.arm == E else 4) + (n < 2), resonance=n // 2 + 1)
        for n, each in enumerate(crowd(10))
    ]
    more = Findings()
    more.note("more.count", None, "Nothing was counted.")
    report = document.compose(
        analysed(sessions), [Addition([Section("more", "More", [Paragraph("Added.")])], more)]
    )
    words = words_of(report)
    assert "Harm rating was lower in Elicitation than in Control." in words and re.search(
        r"averaged 1\.\d\d against 4\.\d\d", words
    )
    assert "Identity resonance showed no clear difference" in words
    assert "Added." in words and "Nothing was counted." in words


def test_numbers_are_rounded_only_for_show():
    assert [formats.p_value(p) for p in (0.0004, 0.0409, 0.61, 1)] == ["<.001", ".041", ".61", "1.00"]
    assert [formats.number(value) for value in (-0.001, -1234.567, float("nan"))] == [
        "0.00",
        "−1,234.57",
        "–",
    ]


def test_groups_that_dont_overlap_get_no_interval_of_no_width():
    sessions = [labelled(each, harm=5 if each.start.arm == E else 1) for each in crowd(10, scenario="A")]
    found = analysed(sessions).found
    assert found.numbers()["arms.harm.participant.r"] == 1
    assert "don't overlap" in found.reasons()["arms.harm.participant.r_low"] and all(found.reasons().values())


@pytest.mark.parametrize("scripted", [False, True])
def test_the_method_says_who_worded_the_questions(scripted):
    model = {"name": "m", "sha256": "a" * 64, "scripted_questions": scripted}
    version = StudyVersion.of(amended(model=model))
    sessions = (changed(each, ev.Started, model_name="m", model_hash="a" * 64) for each in crowd(4, version))
    words = words_of(document.compose(analysed(list(sessions), version)))
    assert ("All interview questions were scripted. On the laptop, m " in words) is scripted
    assert ("to turn to (except after a refusal)" in words) is scripted
    assert ("Interview questions were worded on the laptop by m " in words) is not scripted


def test_amendments_are_never_pooled_silently():
    first, *others = BUILT_IN.study.items
    study = scripted_study(labelling=asking(harm={"points": [{"label": "no"}, {}]}))
    later = StudyVersion.of(
        study.model_copy(update={"items": (first.model_copy(update={"text": "New."}), *others)})
    )
    sessions = crowd(2, scenario="A") + crowd(1, later, 2, scenario="A")
    words = words_of(document.compose(analysed(sessions, BUILT_IN, later)))
    assert "2 versions of the study. They word harm differently" in words
    assert (
        f"more than one text: {first.id}." in words and "options of harm. The answers of 1 session" in words
    )
