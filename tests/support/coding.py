"""Samples, and made-up codes for them."""

import random
from itertools import count, product

from axle_desktop.coding import reconciling
from axle_desktop.coding.entries import Coded
from axle_desktop.coding.state import Coding
from axle_desktop.records import events as ev
from axle_desktop.records.entries import after
from axle_desktop.records.session import Session
from axle_desktop.vault.journal import record
from axle_desktop.workflows.simulate import simulate
from tests.support.vaults import add_sessions, made_up_session, make_lead, scripted_template


def state(vault):
    return Coding(vault.ledgers.all(), vault.study)


def fill_cells(vault, per_cell, scenarios="ABC", **details):
    seeds, design = count(), vault.study.design
    return [
        session
        for arm, stratum, scenario, _ in product(design.arms, design.strata, scenarios, range(per_cell))
        for session in add_sessions(
            vault, [next(seeds)], arm=arm.id, stratum=stratum.id, scenario=scenario, **details
        )
    ]


def reworded(vault, seed, change, **details):
    """Add a made-up session whose events have passed through `change`, which returns fields or nothing."""
    events = made_up_session(vault.versions.current, seed, **details).events
    session = Session(tuple(event.model_copy(update=change(event) or {}) for event in events))
    vault.merge_session(session)
    return session


def not_quotable(event):
    return isinstance(event, ev.Debriefed) and {"quotable": False}


def opinion(coder, unit, dimension, own=0.25):
    """What a made-up coder thinks: mostly what every coder does, and for a share `own` something else."""
    rng = random.Random(f"{coder} {unit.id} {dimension.id}")
    rng = rng if rng.random() < own else random.Random(f"{unit.id} {dimension.id}")
    chosen = ()
    for code in rng.sample(dimension.codes, rng.randint(1, 2) if dimension.several else 1):
        chosen = dimension.pressing(code, chosen)
    return chosen


def code_all(vault, coder, think=opinion):
    """Store what `think(coder, unit, dimension)` gives, where it gives anything."""
    coding = state(vault)
    with vault.transaction():
        for unit, dimension in coding.decisions():
            if codes := think(coder, unit, dimension):
                revision = after(coding.given.get((coder, unit.id, dimension.id)))
                entry = Coded(
                    revision=revision, coder=coder, unit=unit.id, dimension=dimension.id, codes=codes
                )
                record(vault, entry, coding.session_of[unit.id])


def reconcile_all(vault, coders=("Ada", "Bo")):
    reconciling.begin(vault, coders)
    walk = reconciling.Settling(vault, state(vault))
    with vault.transaction():
        for _ in walk.decisions:
            walk.side_with(0)


def simulated(path, template, count, seed=1, **design):
    """An open lead vault of a template, with made-up practice sessions."""
    vault = make_lead(path, scripted_template(template, **design))
    list(simulate(vault, count, seed))
    return vault


def code_words(room, words, label, nth=0, memo=""):
    """Code some words in the `nth` passage that has them."""
    place = [at for at, each in enumerate(room.corpus.texts) if words in each.passage.text][nth]
    start = room.corpus.texts[place].passage.text.rindex(words)
    made = room.code_as(place, start, start + len(words), label)
    if memo:
        room.note(place, made, memo)
    return made


def coded(room):
    """The coder, code, words and memo of every excerpt."""
    return {
        (each.coder, room.label(each), text.passage.text[each.start : each.end], each.memo)
        for place, text in enumerate(room.corpus.texts)
        for each in room.excerpts(place)
    }
