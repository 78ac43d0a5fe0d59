"""The fieldwork desk: targets, participant numbers, payments, notes and the retention date."""

import csv
from contextlib import closing

import pytest

from axle_desktop.errors import BadInput
from axle_desktop.session.engine import Setup
from axle_desktop.workflows import desk, exchange, hosting, recruitment, standing, vaults
from axle_desktop.workflows.export import export
from axle_desktop.workflows.standing import Step
from tests.support.playing import play
from tests.support.vaults import (
    add_sessions,
    amended,
    bundle_of,
    make_lead,
    merged,
    scripted_study,
    update_for_all,
)


@pytest.fixture
def lead(tmp_path):
    study = scripted_study(fieldwork={"participant_numbers": True, "payment": 500, "currency": "KES"})
    with make_lead(tmp_path / "lead.axle", study) as vault:
        yield vault


def sit(vault, number="", stratum=None):
    with closing(hosting.Station().begin(vault, Setup("A", stratum, number=number))) as engine:
        engine.consent()
        session = play(engine)
        engine.finish()
        return session


def test_targets_reach_a_laptop_and_count_no_private_answer(lead, laptop):
    hill, group = laptop("Hill"), lead.study.design.strata[0]
    sit(hill, stratum=group.id)
    sit(hill)  # This one gave the same group, but in private at the end.
    merged(lead, bundle_of(hill))
    recruitment.set_targets(lead, " hill ", {("A", ""): 8, ("A", group.id): 3})
    merged(hill, update_for_all(lead))
    assert [(each.complete, each.target) for each in desk.desk(hill).needs] == [(2, 8), (1, 3)]
    assert desk.desk(hill).today == 2
    [site] = recruitment.recruitment(lead).sites
    assert (site.total, site.target, site.complete["A", group.id], site.by_day[-1][1]) == (2, 8, 2, 2)


def test_the_lead_sees_which_laptops_are_behind(lead, laptop):
    add_sessions(hill := laptop("Hill"), [1])
    merged(lead, bundle_of(hill))
    [(site, written, app, version)] = recruitment.recruitment(lead).laptops
    assert site == "Hill" and written and "(" not in app + version
    vaults.amend(lead, amended(lead.study, name="Renamed"))
    assert "needs an update" in recruitment.recruitment(lead).laptops[0][3]


@pytest.mark.parametrize("again", ["P-007", "p 7", "P٧", " Ｐ007 "])
def test_a_number_is_refused_a_second_time_however_it_is_typed(lead, again):
    sit(lead, "P-007")
    with pytest.raises(BadInput, match="Another session has the number"):
        sit(lead, again)
    assert desk.free_number(lead, "P-070") == "P-070"


def test_a_number_given_at_two_sites_is_named_at_the_merge_and_exported(lead, laptop, tmp_path):
    hill, harbour = laptop("Hill"), laptop("Harbour")
    sit(hill, "007")
    second = sit(harbour, "7")
    told = exchange.merge(lead, [bundle_of(hill), bundle_of(harbour)]).warnings
    assert any("more than one session" in each for each in told)
    desk.renumber(harbour, second.id, "8")
    assert not exchange.merge(lead, [bundle_of(harbour)]).warnings
    export(lead.dataset(), "csv", tmp_path / "out")
    with (tmp_path / "out" / "sessions.csv").open(encoding="utf-8-sig", newline="") as file:
        assert sorted(row["participant_number"] for row in csv.DictReader(file)) == ["007", "8"]


def test_a_payment_outlasts_a_withdrawal_which_erases_the_number_and_notes(lead, laptop):
    hill = laptop("Hill")
    stays, leaves = sit(hill, "1"), sit(hill, "2")
    for session in (stays, leaves, leaves):
        desk.pay(hill, session.id)
    desk.pay(hill, stays.id, paid=False)
    desk.add_note(hill, "Her baby woke.", leaves.id)
    desk.add_note(hill, "The power was off until noon.")
    merged(lead, bundle_of(hill))
    assert len(recruitment.recruitment(lead).notes) == 2
    exchange.withdraw(hill, leaves.start.receipt)
    merged(lead, bundle_of(hill))
    for vault in (hill, lead):
        held = desk.desk(vault)
        assert (list(held.notes), list(held.numbers.values()), held.paid) == ([""], ["1"], set())
    assert recruitment.payments(lead).to_dict("records") == [
        {"site": "Hill", "currency": "KES", "amount": 500, "payments": 1, "total": 500}
    ]


def test_the_desk_works_on_sealed_sessions(lead, laptop):
    lead.change(seal=True, key_copied=True)
    hill, group = laptop("Hill"), lead.study.design.strata[0]
    session = sit(hill, "12", group.id)
    assert hill.sessions.get(session.id) is None
    desk.pay(hill, session.id)
    held = desk.desk(hill)
    assert (held.today, held.paid, held.numbers) == (1, {session.id}, {session.id: "12"})


@pytest.mark.parametrize(("day", "come"), [("2001-01-01", True), ("2999-01-01", False)])
def test_the_retention_date_is_announced_and_deletes_nothing(lead, day, come):
    add_sessions(lead, [1])
    vaults.amend(lead, amended(lead.study, fieldwork={"keep_until": day}))
    assert bool(desk.desk(lead).expired) == come == (standing.standing(lead).next is Step.WIPE)
    assert len(lead.summaries()) == 1


def test_the_next_step_follows_the_work(lead, laptop):
    steps = [standing.standing(lead).next]
    standing.note_practice(lead)
    steps.append(standing.standing(lead).next)
    add_sessions(hill := laptop("Hill"), [1])
    merged(lead, bundle_of(hill))
    assert [*steps, standing.standing(lead).next] == [Step.DESIGN, Step.STICK, Step.CONFIRM]
