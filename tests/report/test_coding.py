import json
from itertools import count

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from scipy import stats
from sklearn.metrics import cohen_kappa_score

from axle_desktop.analysis.tabulate import tabulate
from axle_desktop.coding import entries, reconciling, revising, sampling
from axle_desktop.coding.codebook import Codebook
from axle_desktop.coding.kappa import kappa
from axle_desktop.release.redactions import Redaction
from axle_desktop.release.verdicts import Review, Reviewed
from axle_desktop.report import charts
from axle_desktop.report.parts import Chart, Paragraph, Table
from axle_desktop.workflows.analyse import analyse
from axle_desktop.workflows.coded_results import addition
from tests.support.coding import code_all, fill_cells, opinion, reconcile_all, state

DRAWS = True
FIGURES = ("grounding_by_arm", "axis_by_cell", "coder_agreement", "carryover")


def added(vault, practice=False):
    dataset = vault.dataset(practice)
    return addition(dataset, tabulate(dataset).included())


def blocks(result, kind):
    return [each for each in result.sections[0].blocks if isinstance(each, kind)]


def coded_by_both(vault, think=opinion, **details):
    fill_cells(vault, 1, "A", **details)
    sampling.draw(vault, practice=bool(details))
    for coder in ("Ada", "Bo"):
        code_all(vault, coder, think)


def test_the_protocols_counts_give_its_three_p_values(lead, tmp_path, monkeypatch):
    arms = {each.id: each.start.arm for each in fill_cells(lead, 2)}
    sampling.draw(lead)
    coding = state(lead)
    plans = {
        "elicitation": [("thematic", 32, 44), ("none", 16, 53), ("near-verbatim", 13, 23)],
        "control": [(None, 25, 120)],
    }
    wanted = {}
    for arm, plan in plans.items():
        units = [
            u for u in coding.units.values() if u.kind == "rationale" and arms[coding.session_of[u.id]] == arm
        ]
        outcomes = [(carried, n < hits) for carried, hits, total in plan for n in range(total)]
        for unit, outcome in zip(sorted(units, key=lambda unit: unit.id), outcomes, strict=True):
            wanted[coding.session_of[unit.id], unit.item] = outcome

    def think(coder, unit, dimension):
        carried, situated = wanted.get((coding.session_of[unit.id], unit.item), (None, None))
        if dimension.id == "grounding" and coder == "Ada":
            return ("identity-categorical" if situated else "text-literal",)
        return (carried,) if dimension.id == "carryover" else opinion(coder, unit, dimension, own=0)

    for coder in ("Ada", "Bo"):
        code_all(lead, coder, think)
    reconcile_all(lead)
    monkeypatch.setattr(charts, "render", lambda chart, kinds, **_: [b""] * len(kinds))
    page = analyse(lead.dataset(), tmp_path).read_text(encoding="utf-8")
    results = json.loads((tmp_path / "results.json").read_text(encoding="utf-8"))

    keys = ("grounding.situated", "carryover.thematic_vs_none", "carryover.none_vs_control")
    assert [f"{results[f'coding.{key}.unit.p']:.2g}" for key in keys] == ["1.9e-06", "3.9e-05", "0.24"]
    assert results["coding.complete"] == 1 and "Partly coded" not in page
    assert "61/120 (51%)" in page and "32/44 (73%)" in page and "16/53 (30%)" in page
    assert all((tmp_path / "figures" / f"{name}.svg").is_file() for name in FIGURES)

    def shares(carried=...):
        return {
            person: np.mean(own)
            for person in arms
            if (
                own := [
                    hit for (who, _), (how, hit) in wanted.items() if who == person and carried in (..., how)
                ]
            )
        }

    by_arm = [[share for person, share in shares().items() if arms[person] == arm] for arm in plans]
    expected = stats.mannwhitneyu(*by_arm, method="asymptotic").pvalue
    assert results["coding.grounding.situated.participant.p"] == pytest.approx(expected)
    thematic, none = shares("thematic"), shares("none")
    gaps = np.round([thematic[person] - none[person] for person in thematic if person in none], 12)
    expected = stats.wilcoxon(gaps, method=stats.PermutationMethod()).pvalue
    assert results["coding.carryover.thematic_vs_none.participant.p"] == pytest.approx(expected)


@given(st.lists(st.tuples(st.integers(0, 6), st.sampled_from("abc"), st.sampled_from("abd")), min_size=1))
def test_kappa_matches_scikit_learn(units):
    people, first, second = zip(*units, strict=True)
    result = kappa("k", "", list(map(str, people)), first, second)
    if len({*first, *second}) == 1:
        assert np.isnan(result.effects["kappa"].value) and result.reason
    else:
        assert result.effects["kappa"].value == pytest.approx(cohen_kappa_score(first, second), abs=1e-12)


def test_kappas_interval_matches_a_plain_bootstrap_of_people():
    rng = np.random.default_rng(3)
    first = rng.integers(0, 3, (24, 10))
    second = np.where(rng.random((24, 10)) < rng.random((24, 1)), first, rng.integers(0, 3, (24, 10)))
    ours = kappa("k", "", list(map(str, np.repeat(range(24), 10))), first.ravel(), second.ravel()).effects[
        "kappa"
    ]
    drawn = (rng.integers(0, 24, 24) for _ in range(600))
    draws = [cohen_kappa_score(first[each].ravel(), second[each].ravel()) for each in drawn]
    assert [ours.low, ours.high] == pytest.approx(np.quantile(draws, [0.025, 0.975]), abs=0.025)


def test_nothing_is_reported_before_a_sample_and_no_result_before_reconciling(lead):
    assert added(lead) is None
    coded_by_both(lead)
    result = added(lead)
    assert not blocks(result, Table) and not result.findings.results


def test_partly_coded_data_is_labelled_and_every_gap_has_a_reason(lead):
    coded_by_both(lead)
    reconciling.begin(lead, ("Ada", "Bo"))
    result = added(lead)
    assert result.sections[0].title.endswith("(partly coded)")
    assert any("Partly coded" in each.text for each in blocks(result, Paragraph))
    assert all(
        "Partly coded" in each.caption for each in blocks(result, Chart) if each.name == "grounding_by_arm"
    )
    assert result.findings.numbers()["coding.complete"] == 0
    assert all(result.findings.reasons().values())


def test_reflections_without_peers_are_counted_apart(lead):
    coded_by_both(lead)
    reconcile_all(lead)
    numbers = added(lead).findings.numbers()
    assert (numbers["coding.reflexivity.n.all"], numbers["coding.reflexivity.n.own_items"]) == (0, 4)


def test_a_practice_sample_is_reported_only_with_practice_sessions(lead):
    coded_by_both(lead, practice=True)
    reconcile_all(lead)
    assert added(lead) is None
    assert added(lead, practice=True).findings.numbers()["coding.participants"] == 4


@pytest.mark.parametrize("kept", ["grounding", "axis", "carryover", "chat"])
def test_a_codebook_of_one_dimension_still_reports(lead, kept):
    revising.revise(lead, Codebook(dimensions=[revising.current(lead).get(kept)]))
    coded_by_both(lead)
    reconcile_all(lead)
    result = added(lead)
    assert result.findings.numbers()[f"coding.{kept}.n.all"] > 0
    assert all(result.findings.reasons().values())
    assert all(charts.render(chart, ["svg"]) for chart in blocks(result, Chart))


def test_bad_entries_from_another_computer_change_nothing(lead):
    coded_by_both(lead)
    reconcile_all(lead)
    before, coding = added(lead).findings.numbers(), state(lead)
    unit = next(iter(coding.units))
    junk = [
        {},
        {"revision": "x"},
        {"unit": unit, "codes": 3},
        {"codebook": {"dimensions": []}, "revision": 9},
    ]
    junk += [
        {"revision": 9, "unit": unit, "dimension": "grounding", "codes": ["unknown"], "coder": "Ada"},
        {"revision": 9, "unit": "absent", "dimension": "grounding", "codes": []},
        {"sample": coding.sample_id, "batch": 7, "unit": unit, "pairs": {"grounding": [[], []]}},
    ]
    topics = [kind.topic for kind in (*vars(entries).values(), Redaction, Reviewed) if hasattr(kind, "topic")]
    authors = count()
    for topic in topics:
        for session in ("", coding.session_of[unit]):
            for entry in junk:
                lead.ledgers.append(topic, str(next(authors)), session, entry)
    assert added(lead).findings.numbers() == before
    assert not Review(lead.ledgers.all(), set(coding.session_of.values())).verdicts
