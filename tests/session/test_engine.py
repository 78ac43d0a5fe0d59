import random
from collections import Counter
from itertools import groupby

import pytest

from axle_desktop.errors import BadInput
from axle_desktop.records import events as ev
from axle_desktop.session import allocation
from axle_desktop.session.engine import Engine, Setup
from axle_desktop.stopwatch import Stopwatch
from axle_desktop.study.stages import StepKind
from axle_desktop.workflows import exchange, hosting, vaults
from tests.support.playing import action, begin, play, step
from tests.support.studies import edited
from tests.support.vaults import add_sessions, approve_all, scripted_study

ORDERS = {
    "elicitation": "introduction disclosure vignette interview narrative items",
    "control": "introduction items disclosure",
}


@pytest.mark.parametrize("arm", ORDERS)
def test_each_arm_has_its_stages_and_resumes_at_every_page_with_its_draft(lead, arm):
    engine, stages = begin(lead, arm), []
    while (state := engine.here).at is not StepKind.DONE:
        stages.append(state.step.id)
        engine.save_draft(state.page, {"text": state.page})
        engine = hosting.Station().resume(lead, state.session.id)
        assert (engine.here, engine.draft()) == (state, {"text": state.page})
        step(engine)
    assert " ".join(stage for stage, _ in groupby(stages)) == f"{ORDERS[arm]} reflexivity background debrief"
    assert engine.draft() == {}


@pytest.mark.parametrize(
    "change",
    [
        {"rationale": "too short"},
        {"harm": 0},
        {"harm": ""},
        {"colour": 1, "harm": "3"},
        {"harm": 9},
        {"target": "x"},
        {"item": "A02"},
    ],
)
def test_an_unfinished_or_impossible_label_is_refused_and_stores_nothing(lead, change):
    engine = begin(lead, "control")
    before = play(engine, StepKind.ITEMS)
    with pytest.raises(BadInput):
        engine.submit(action(engine).model_copy(update=change))
    assert lead.sessions.get(before.id) == before


def test_a_real_sessions_arm_cannot_be_chosen(lead):
    with pytest.raises(BadInput, match="drawn"):
        Engine(lead, lead.versions.current, Setup("A", arm="control"), None)


def test_allocation_keeps_each_cell_balanced_and_varies_its_blocks(lead):
    rng, drawn = random.Random(1), {cell: [] for cell in [("A", None), ("A", "LE"), ("B", "LE")]}
    with lead.transaction():
        for cell in rng.choices(list(drawn), k=600):
            drawn[cell].append(allocation.draw(lead.desk, lead.study.design.arms, *cell, rng, practice=False))
            counts = Counter(drawn[cell])
            assert abs(counts["control"] - counts["elicitation"]) <= 2
    for arms in drawn.values():
        assert {len(list(run)) for _, run in groupby(arms)} >= {1, 2, 3}


def test_declining_consent_stores_only_a_count(lead):
    Engine(lead, lead.versions.current, Setup("A"), None).refuse()
    assert (lead.dataset().declined_consent, lead.sessions.summaries()) == (1, [])


def test_erasing_leaves_a_tombstone_with_arm_scenario_and_stage(lead):
    engine = begin(lead, scenario="B")
    session = play(engine, StepKind.ITEMS)
    engine.erase()
    [left] = lead.tombstones.all()
    assert (left.arm, left.scenario, left.stage) == (session.start.arm, "B", StepKind.ITEMS)
    assert lead.sessions.get(session.id) is None


def test_a_running_session_ends_on_the_version_that_it_began_with(lead):
    session = play(begin(lead), StepKind.ITEMS)
    vaults.amend(lead, edited({("items", 0, "text"): "Another post."}, lead.study))
    assert hosting.Station().resume(lead, session.id).here.item.text != "Another post."
    assert play(begin(lead), StepKind.ITEMS).start.study_version != session.start.study_version


def test_a_real_session_starts_only_on_the_studys_model(lead, no_models):
    vaults.amend(lead, vaults.with_model(lead.study, "qwen3-4b"))
    with pytest.raises(hosting.catalogue.ModelMissing, match="qwen3-4b"):
        hosting.Station().begin(lead, Setup("A"))
    assert hosting.Station().begin(lead, Setup("A", practice=True))


def compared(vault):
    engine = begin(vault)
    play(engine, StepKind.REFLEXIVITY, harm=1)
    return engine


def test_with_nobody_to_compare_with_no_peer_is_invented(lead):
    add_sessions(lead, range(4), scenario="A", practice=True)
    add_sessions(lead, range(4, 8), scenario="B")
    assert [card.others for card in compared(lead).comparisons()] == [()] * 3


def test_cards_go_to_the_widest_disagreement_and_show_only_what_was_shared(lead):
    peer = begin(lead)
    play(peer, StepKind.ITEMS)
    for harm in (1, 2, 1, 5, 1, 2, 4, 1, 5, 3):
        step(peer, harm=harm)
    play(peer, StepKind.DEBRIEF)
    items = [item.id for item in peer.here.items]
    peer.submit(ev.Debriefed(shared_items=items[:3] + items[4:]))
    reader = compared(lead)
    assert [card.item.id for card in reader.comparisons()] == [items[8], items[6], items[9]]
    exchange.withdraw(lead, peer.here.session.start.receipt)
    assert [card.others for card in reader.comparisons()] == [(None,)] * 3


def test_a_study_can_show_only_approved_cards_from_other_sites(lead):
    vaults.amend(lead, scripted_study(options={"approved_cards_only": True}))
    add_sessions(lead, range(3), scenario="A")
    [other] = add_sessions(lead, [3], scenario="A", site="Hill")
    assert not any(card.others for card in compared(lead).comparisons())
    approve_all(lead)
    shown = compared(lead).here.session.last(ev.CardsShown)
    assert {peer for card in shown.cards for peer in card.others} == {other.id}


def test_time_on_a_page_leaves_out_breaks_and_sleep():
    now = [0.0]
    watch = Stopwatch(5, clock=lambda: now[0])

    def passing(*seconds):
        for each in seconds:
            now[0] += each
            watch.read()

    watch.run(True)
    passing(1, 1, 3_600, 1)
    watch.run(False)
    passing(1, 1)
    watch.run(True)
    passing(2)
    assert watch.read() == 10
