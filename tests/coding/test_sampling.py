import json
from collections import Counter

import pytest

from axle_desktop.coding import coders, sampling
from axle_desktop.errors import BadInput
from axle_desktop.records import events as ev
from axle_desktop.vault.vault import Vault
from axle_desktop.workflows import exchange
from tests.support.coding import code_all, fill_cells, opinion, reworded, state
from tests.support.vaults import add_sessions, make_lead, scripted_study


def sampled(vault):
    return set(state(vault).session_of.values())


def test_the_default_sample_has_two_from_each_of_twelve_cells(lead):
    sessions = {each.id: each for each in fill_cells(lead, 3)}
    sampling.draw(lead)
    cells = Counter((s.start.arm, s.stratum, s.start.scenario) for s in map(sessions.get, sampled(lead)))
    assert len(cells) == 12 and set(cells.values()) == {2}
    kinds = Counter(unit.kind for unit in state(lead).units.values())
    assert kinds == {"rationale": 240, "reflection": 24, "transcript": 12, "narrative": 12, "carryover": 120}


def test_the_seed_decides_the_sample_and_a_larger_one_keeps_the_work(lead):
    fill_cells(lead, 4, "A")
    sampling.draw(lead, seed=7, per_cell=1)
    first = sampled(lead)
    code_all(lead, "Ada")
    given = len(state(lead).given)
    sampling.draw(lead, seed=8, per_cell=1)
    assert sampled(lead) != first
    sampling.draw(lead, seed=7, per_cell=2)
    assert sampled(lead) > first
    assert len(state(lead).given) == given


def test_short_cells_are_counted_and_unfit_sessions_passed_over(lead):
    [fit] = add_sessions(lead, [1], arm="control", stratum="LE", scenario="A")
    [excluded] = add_sessions(lead, [2])
    lead.ledgers.append("exclusion", "x", excluded.id, {"revision": 1, "excluded": True})
    add_sessions(lead, [3], practice=True)
    reworded(lead, 4, lambda event: isinstance(event, ev.Labelled) and {"rationale": None})
    reworded(lead, 5, lambda event: isinstance(event, ev.Started) and {"stratum": None})
    sampling.draw(lead)
    assert sampled(lead) == {fit.id}
    assert Counter(cell.drawn for cell in state(lead).draw.cells) == {0: 11, 1: 1}


def test_a_study_without_strata_can_be_sampled(tmp_path):
    with make_lead(tmp_path / "plain.axle", scripted_study(strata=[])) as vault:
        add_sessions(vault, range(3), arm="control", scenario="A")
        sampling.draw(vault)
        assert len(sampled(vault)) == 2


def test_drawing_from_nobody_says_why(lead):
    with pytest.raises(BadInput, match="no complete session"):
        sampling.draw(lead)


def test_a_rejected_narrative_is_coded_for_fidelity_but_not_for_carryover(lead):
    reworded(
        lead, 1, lambda e: isinstance(e, ev.NarrativeReviewed) and {"decision": "rejected"}, arm="elicitation"
    )
    sampling.draw(lead)
    assert {unit.kind for unit in state(lead).units.values()} == {
        "rationale",
        "reflection",
        "transcript",
        "narrative",
    }


def test_a_coders_vault_holds_the_sample_and_nothing_that_unblinds(lead, tmp_path):
    fill_cells(lead, 2, "A")
    sampling.draw(lead, seed=987_654, per_cell=2)
    sampling.draw(lead, seed=987_654, per_cell=1)
    code_all(lead, "Ada")
    passphrase = coders.write_vault(lead, tmp_path / "bo.axle", "Bo")
    with Vault.open(tmp_path / "bo.axle", passphrase) as theirs:
        assert theirs.settings.study_key is None and not theirs.sessions.summaries()
        ledgers = theirs.ledgers.all()
        assert state(theirs).units == state(lead).units
    assert {each.topic for each in ledgers} == {"unit", "codebook", "sample"}
    assert {each.session for each in ledgers} == sampled(lead) | {""}
    everything = json.dumps([each.entries for each in ledgers if each.topic != "codebook"])
    for telling in ("elicitation", "control", "LE", "stratum", "Ada", "987654"):
        assert telling not in everything


def test_a_new_vault_for_the_same_coder_keeps_their_work(lead, tmp_path):
    fill_cells(lead, 1, "A")
    sampling.draw(lead)
    with Vault.open(tmp_path / "1.axle", coders.write_vault(lead, tmp_path / "1.axle", "Bo")) as theirs:
        code_all(theirs, "Bo", lambda *about: about[2].id == "stance" and opinion(*about))
        exchange.write_bundle(theirs, tmp_path / "1.axlebundle")
    exchange.merge(lead, [tmp_path / "1.axlebundle"])
    with Vault.open(tmp_path / "2.axle", coders.write_vault(lead, tmp_path / "2.axle", " bo")) as theirs:
        assert theirs.settings.site == "Bo"
        assert len(state(theirs).given) == 40
    with pytest.raises(BadInput, match="vault of their own"):
        coders.admit(state(lead), "BO")


def test_withdrawing_erases_a_persons_units_and_codes_and_no_bundle_brings_them_back(lead, tmp_path):
    [gone] = add_sessions(lead, [100], arm="elicitation", scenario="B", mark="zanzibar")
    fill_cells(lead, 1, "A")
    sampling.draw(lead)
    with Vault.open(tmp_path / "bo.axle", coders.write_vault(lead, tmp_path / "bo.axle", "Bo")) as theirs:
        code_all(theirs, "Bo")
        exchange.write_bundle(theirs, tmp_path / "bo.axlebundle")
        exchange.withdraw(theirs, gone.start.receipt)
        exchange.withdraw(lead, gone.start.receipt)
        exchange.merge(lead, [tmp_path / "bo.axlebundle"])
        for vault in (lead, theirs):
            assert "zanzibar" not in repr(vault.ledgers.all())
            assert len(sampled(vault)) == 4 and state(vault).coders == ["Bo"]
