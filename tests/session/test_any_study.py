import random
from collections import Counter

import pytest
from hypothesis import given
from hypothesis import strategies as st

from axle_desktop.records import events as ev
from axle_desktop.records.session import Session, Status
from axle_desktop.records.validity import fault
from axle_desktop.session import allocation, dealing
from axle_desktop.session.engine import Engine, Setup
from axle_desktop.session.made_up import MadeUpPerson
from axle_desktop.study import templates
from axle_desktop.study.checks import check
from axle_desktop.study.design import Arm
from axle_desktop.study.stages import StepKind
from axle_desktop.workflows import exchange, hosting
from axle_desktop.workflows.simulate import simulate
from tests.support.commands import axle
from tests.support.studies import edited
from tests.support.vaults import amended, make_lead, scripted_template

RUMOURS = scripted_template("rumours")


@pytest.fixture
def rumours(tmp_path):
    with make_lead(tmp_path / "rumours.axle", RUMOURS) as vault:
        yield vault


def begin(vault, arm=None):
    engine = Engine(vault, vault.versions.current, Setup(practice=bool(arm), arm=arm), None)
    engine.consent()
    return engine


def go(engine, until, labels=0):
    """The ids of the steps on the way."""
    person, steps = MadeUpPerson(random.Random(1)), {}
    while (state := engine.here).at is not until or len(state.session.labels) < labels:
        steps[state.step.id] = None
        engine.deliver(engine.next_job()()) if state.waiting else engine.submit(person.action(state))
    return " ".join(steps)


@pytest.mark.parametrize(
    ("arm", "middle"), [("interview", "vignette interview narrative "), ("story", "story "), ("control", "")]
)
def test_each_arm_takes_its_own_stages_between_consent_and_the_debrief(rumours, arm, middle):
    engine = begin(rumours, arm)
    assert (
        go(engine, StepKind.DONE) == f"introduction before {middle}items reflexivity after background debrief"
    )
    assert bool(engine.here.session.account) == bool(middle)
    assert (engine.here.session.narrative is None) == (arm != "interview")


def test_a_study_may_be_one_form_and_then_the_receipt_gets_a_page_of_its_own(tmp_path):
    arms = [{"id": "all", "stages": [{"kind": "form", "form": "after"}]}]
    forms = RUMOURS.design.model_dump()["forms"][1:]
    survey = edited({("items",): []}, amended(templates.study("blank"), arms=arms, forms=forms))
    assert check(survey) == []
    with make_lead(tmp_path / "survey.axle", survey) as vault:
        assert (engine := begin(vault)).here.shows_receipt
        assert go(engine, StepKind.DONE) == "receipt after debrief"


@pytest.mark.parametrize("name", templates.NAMES)
def test_made_up_people_finish_any_study_as_valid_practice_and_a_seed_repeats_them(name, tmp_path):
    def played(vault):
        return [
            [each.model_dump(exclude={"at", "wait_s"}) for each in one.events]
            for one in simulate(vault, 4, 7)
        ]

    with (
        make_lead(tmp_path / "a.axle", scripted_template(name)) as one,
        make_lead(tmp_path / "b.axle", one.study) as other,
    ):
        first = played(one)
        assert first == played(other) != played(one)
        sessions = list(one.sessions.stream(practice=True))
        assert len(sessions) == 8 and not list(one.sessions.stream())
        assert {(each.status, fault(Session.from_lines(each.lines), one.study)) for each in sessions} == {
            (Status.COMPLETE, None)
        }


def test_simulating_from_the_command_line_allocates_as_real_sessions_are(tmp_path):
    make_lead(path := tmp_path / "rumours.axle", RUMOURS).close()
    lines = axle("rehearse", "--simulate", 18, "--seed", 1, "--vault", path).stdout.splitlines()
    arms = Counter(line.split(": ")[1].split(",")[0] for line in lines)
    assert len(arms) == 3 and max(arms.values()) - min(arms.values()) <= 2 and arms.total() == 18


@given(st.lists(st.integers(1, 4), min_size=1, max_size=6), st.integers())
def test_allocation_follows_the_weights_and_practice_leaves_real_blocks_alone(weights, seed):
    class Blocks(dict):
        block, save_block = lambda self, cell: self.get(cell, []), dict.__setitem__

    arms, rng, blocks = (
        [Arm(id=str(n), weight=each) for n, each in enumerate(weights)],
        random.Random(seed),
        Blocks(),
    )
    counts = Counter()
    for drawn in range(1, 80):
        counts[allocation.draw(blocks, arms, "", None, rng, practice=False)] += 1
        allocation.draw(blocks, arms, "", None, rng, practice=True)
        assert all(abs(counts[arm.id] - drawn * arm.weight / sum(weights)) <= 2 * arm.weight for arm in arms)


@given(st.integers(1, 60), st.integers(), st.lists(st.integers(0, 70), min_size=20, max_size=30))
def test_the_pool_is_covered_evenly_even_when_people_stop_early(per_person, seed, stops):
    study, rng, hands = amended(RUMOURS, labelling={"per_person": per_person}), random.Random(seed), []
    pool = [item.id for item in study.pool("")]
    for number, stop in enumerate(stops):
        dealt = dealing.deal(study, "", arm := study.design.arms[number % 3].id, hands, rng)
        assert len(set(dealt)) == per_person + 2 and len(set(dealt) - set(pool)) == 2
        hands.append(dealing.Hand(arm, dealt[:stop] if stop < 3 and per_person <= 20 else dealt))
        counts = Counter(name for hand in hands for name in hand.items)
        assert max(counts[name] for name in pool) - min(counts[name] for name in pool) <= 2


def test_order_and_the_places_of_attention_checks_vary_and_checks_are_never_cards(rumours):
    sessions = list(simulate(rumours, 9, 1))
    orders = [[label.item for label in each.labels] for each in sessions]
    assert Counter(name for order in orders for name in order if name.startswith("M")) == {
        item.id: 3 for item in RUMOURS.pool("")
    }
    assert len({tuple(n for n, name in enumerate(order) if name.startswith("check")) for order in orders}) > 5
    assert not any(order == sorted(order) for order in orders)
    shown = [card.item for each in sessions for card in each.last(ev.CardsShown).cards]
    assert not any(name.startswith("check") for each in sessions for name in (*each.shared_items, *shown))
    assert any(card.others for card in sessions[-1].last(ev.CardsShown).cards)


def test_the_items_of_someone_who_stopped_or_withdrew_go_back_in_the_pool(rumours):
    def pool_items(engine):
        return {item.id for item in engine.here.items if not item.attention_check}

    first, second, third = (begin(rumours) for _ in range(3))
    stopped, withdrawn = pool_items(second), pool_items(third)
    assert len(pool_items(first) | stopped | withdrawn) == 60
    second.submit(ev.Stopped())
    assert pool_items(begin(rumours)) == stopped
    exchange.withdraw(rumours, third.here.session.start.receipt)
    assert pool_items(begin(rumours)) == withdrawn


def test_a_resumed_session_keeps_its_items(rumours):
    go(engine := begin(rumours), StepKind.ITEMS, labels=3)
    assert hosting.Station().resume(rumours, engine.here.session.id).here.items == engine.here.items


@pytest.mark.parametrize("compare", ["forward", "reasons", "claim"])
def test_cards_can_compare_any_kind_of_answer_with_or_without_reasons(tmp_path, compare):
    study = amended(RUMOURS, reflexivity={"compare": compare, "reasons": ""})
    with make_lead(tmp_path / "lead.axle", study) as vault:
        list(simulate(vault, 6, 1))
        go(engine := begin(vault, "control"), StepKind.REFLEXIVITY)
        views = [(card.own, other) for card in engine.comparisons() for other in card.others]
    assert views and all(own.label != other.label and not other.reason for own, other in views)


def test_only_the_false_items_that_a_person_was_shown_are_corrected(rumours):
    engine = begin(rumours, "control")
    assert engine.here.corrections == []
    go(engine, StepKind.ITEMS, labels=8)
    engine.submit(ev.Stopped())
    assert engine.here.corrections == [item for item in engine.here.items[:9] if item.correction] != []


def test_a_story_that_signals_distress_brings_the_break_and_is_kept_whole(rumours):
    go(engine := begin(rumours, "story"), StepKind.FORM)
    engine.submit(ev.Filled(form="before"))
    story = "Since then I want to kill myself. " * 6
    engine.submit(ev.Filled(form="story", story=story))
    assert engine.distressed and engine.here.session.account == story
