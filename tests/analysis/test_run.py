import random
import statistics
from functools import cache

import pytest

from axle_desktop.analysis.exclusions import TOPIC, standing
from axle_desktop.analysis.tabulate import tabulate
from axle_desktop.records import events as ev
from axle_desktop.records.ledger import Ledger
from axle_desktop.records.log import canonical
from axle_desktop.records.session import Tombstone
from axle_desktop.study.versions import StudyVersion
from tests.support.labels import (
    BUILT_IN,
    C,
    E,
    analysed,
    asking,
    changed,
    crowd,
    cut_short,
    dataset,
    declining,
    in_two_sittings,
    labelled,
    own_study,
)
from tests.support.vaults import amended, scripted_study

FIRST, *OTHER_ITEMS = BUILT_IN.study.items
REWORDED = StudyVersion.of(
    BUILT_IN.study.model_copy(
        update={"items": (FIRST.model_copy(update={"text": "Reworded."}), *OTHER_ITEMS)}
    )
)
MIXED = [*crowd(8, scenario="A"), *crowd(8, REWORDED, 8, scenario="A", site="North")]


def decision(session, author, revision, excluded):
    return Ledger(
        TOPIC, author, session, (canonical({"revision": revision, "excluded": excluded, "reason": "why"}),)
    )


@cache
def mixed_in_order():
    return analysed(MIXED, BUILT_IN, REWORDED).found


def test_no_result_depends_on_the_order_of_sessions():
    shuffled = random.Random(0).sample(MIXED, len(MIXED))
    found, expected = analysed(shuffled, REWORDED, BUILT_IN).found, mixed_in_order()
    assert found.numbers() == expected.numbers()
    assert all(frame.equals(expected.frames[name]) for name, frame in found.frames.items())


def test_items_whose_text_differs_are_kept_apart():
    items = mixed_in_order().frames["items"]
    assert len(items) == 11
    assert items[items.item_id == FIRST.id].n_control.tolist() == [4, 4]
    assert items[items.item_id != FIRST.id].n_control.unique().tolist() == [8]


def test_ratings_on_a_scale_of_another_length_are_not_pooled():
    shorter = StudyVersion.of(scripted_study(labelling=asking(harm={"points": [{"label": "no"}, {}]})))
    sessions = [*(labelled(each, harm=5) for each in crowd(3, arm=C)), *crowd(1, shorter, 3, arm=C)]
    numbers = analysed(sessions, BUILT_IN, shorter).found.numbers()
    assert (numbers["arms.harm.item.control"], numbers["arms.harm.item.n.control"]) == (5, 30)
    assert numbers["arms.resonance.item.n.control"] == 40


def test_unfinished_people_count_as_allocated_and_losses_by_stage():
    whole, stopped, waiting = crowd(3, arm=E)
    sessions = [
        labelled(whole, harm=1),
        cut_short(declining(labelled(stopped, harm=5), [1]), 3, ev.Stopped()),
        cut_short(waiting, 0),
    ]
    gone = (Tombstone(session="a" * 32, arm=C, stage="reflexivity"), Tombstone(session="b" * 32))
    found = analysed(sessions, tombstones=gone, declined_consent=2).found
    expected = {
        "participants.elicitation": 2,
        "annotations.elicitation": 12,
        "arms.harm.participant.elicitation": 3,
        "arms.harm.item.elicitation": 20 / 12,
        "arms.session_minutes.participant.elicitation": whole.seconds / 60,
        "arms.annotation_seconds.participant.n.elicitation": 1,
        "flow.allocated.elicitation": 3,
        "flow.allocated.control": 1,
        "flow.withdrawn.unknown": 1,
        "flow.declined_consent": 2,
    }
    assert {key: found.numbers()[key] for key in expected} == pytest.approx(expected)
    assert found.frames["losses"].to_numpy().tolist() == [
        ["withdrawn", "reflexivity", 0, 1],
        ["stopped", "items", 1, 0],
        ["open", "items", 1, 0],
    ]


def test_an_exclusion_gives_the_main_results_both_ways():
    sessions = [labelled(each, harm=harm) for each, harm in zip(crowd(6), (5, 1, 2, 1, 2, 3), strict=True)]
    numbers = analysed(sessions, ledgers=(decision(sessions[0].id, "me", 1, True),)).found.numbers()
    assert (numbers["arms.harm.participant.elicitation"], numbers["participants.elicitation"]) == (2, 2)
    assert numbers["with_excluded.arms.harm.participant.elicitation"] == 3
    assert (numbers["flow.allocated.elicitation"], numbers["flow.excluded.elicitation"]) == (3, 1)


def test_the_later_decision_stands_and_a_tie_excludes():
    ledgers = [decision("s", "b", 1, True), decision("s", "a", 2, False), Ledger(TOPIC, "c", "s", ("{}",))]
    assert not standing(ledgers)["s"].excluded
    assert standing([*ledgers, decision("s", "d", 2, True)])["s"].excluded


def test_a_study_with_its_own_names_and_sizes_gets_its_own_keys():
    version = own_study()
    sessions = [in_two_sittings(each) for each in crowd(12, version)]
    numbers = analysed(sessions, version).found.numbers()

    def mean_harm(people):
        return statistics.mean(label.harm for each in people for label in each.labels)

    elicited = [each for each in sessions if each.start.arm == E]
    expected = {
        "annotations.control": 150,
        "strata.harm.participant.group.U": mean_harm(each for each in sessions if each.stratum == "U"),
        "strata.harm.participant.rural": mean_harm(each for each in sessions if each.stratum == "rural"),
        "strata.harm.participant.other strata": mean_harm(each for each in sessions if each.stratum != "U"),
        "cost.measured.seconds_per_item.elicitation": statistics.median(
            each.seconds / 25 for each in elicited
        ),
        "cost.measured.sittings.control": 2,
        "live_narrative.items": 150,
        "live_narrative.share": 0.2,
        "live_narrative.sentences": 1,
        "targets.dof": 2,
    }
    assert {key: numbers[key] for key in expected} == pytest.approx(expected)
    assert {"alpha.rent.control", "domains.住房.entropy.control", "cells.abroad.harm.item.p"} <= set(numbers)
    assert not any("LE" in key or "IMM" in key for key in numbers)


@pytest.mark.parametrize(("seconds", "expected"), [(90, 54.5), (100, None)])
def test_elicitation_breaks_even_only_if_its_items_are_quicker(seconds, expected):
    """The made-up interview takes 545 seconds."""
    sessions = [labelled(each, seconds=seconds if each.start.arm == E else 100) for each in crowd(4)]
    found = analysed(sessions).found
    assert found.numbers()["cost.break_even_items"] == pytest.approx(expected)
    assert ("never breaks even" in found.reasons().get("cost.break_even_items", "")) == (expected is None)


def rows(*sessions, version=BUILT_IN, **details):
    table = (
        tabulate(dataset(sessions, version, **details))
        .sessions.set_index("session")
        .fillna({"concerns": "", "deviations": ""})
    )
    return [table.loc[each.id] for each in sessions]


@pytest.mark.parametrize(
    "sentence", ["This is what I always say about it.", "我每次都是这样说的。", "هذا ما أقوله دائما عن ذلك."]
)
def test_repeating_a_rationale_is_flagged_in_any_script(sentence):
    careful, other = crowd(2)
    careful, repeating = rows(careful, labelled(other, rationale=sentence))
    assert (repeating.repetition, repeating.concerns) == (1, "repeats rationales")
    assert careful.repetition < 0.01 and not careful.concerns


def test_haste_and_declining_are_flagged_but_disagreeing_is_not():
    hasty, refusing, dissenting = crowd(3)
    hasty, refusing, dissenting = rows(
        labelled(hasty, seconds=[5] * 3 + [100] * 7),
        declining(refusing, range(6)),
        labelled(dissenting, harm=5),
    )
    assert (hasty.fast_items, hasty.concerns) == (3, "very fast items")
    assert (refusing.declined_items, refusing.concerns) == (6, "declined most items")
    assert not dissenting.concerns


def test_narrative_overlap_counts_content_words_only():
    [session] = crowd(1, arm=E)
    session = changed(
        session, ev.NarrativeReviewed, decision="edited", text="I was on the ferry with my aunt."
    )
    [row] = rows(labelled(session, rationale="I was with the FERRY."))
    assert (row.narrative_overlap, row.narrative_words) == (0.5, 8)


def test_departures_from_the_protocol_are_named():
    version = StudyVersion.of(amended(model={"name": "m", "sha256": "a" * 64}))
    sound, other, rejecting, crossed = (
        changed(each, ev.Started, model_name="m", model_hash="a" * 64) for each in crowd(4, version, arm=E)
    )
    found = rows(
        sound,
        changed(other, ev.Started, model_hash="b" * 64),
        changed(rejecting, ev.NarrativeReviewed, decision="rejected"),
        changed(crossed, ev.Started, arm=C),
        version=version,
        diverging=frozenset([other.id]),
    )
    assert [row.deviations for row in found] == [
        "",
        "interviewed by another model; copies of the session diverge",
        "labelled without a narrative",
        "control session with an interview or narrative",
    ]


@pytest.mark.parametrize(("chosen", "concerns"), [(False, "mostly scripted questions"), (True, "")])
def test_scripted_questions_are_a_concern_only_if_the_study_wanted_the_models(chosen, concerns):
    version = StudyVersion.of(amended(model={"name": "m", "sha256": "a" * 64, "scripted_questions": chosen}))
    [session] = crowd(1, version, arm=E)
    [row] = rows(changed(session, ev.Started, model_name="m", model_hash="a" * 64), version=version)
    assert row.concerns == concerns
