"""Datasets with chosen labels, for tests of the analysis, the report and the exports."""

import random
import tempfile
from dataclasses import replace
from functools import cache
from pathlib import Path

from axle_desktop.analysis import run
from axle_desktop.analysis.tabulate import tabulate
from axle_desktop.records import events as ev
from axle_desktop.records.dataset import Dataset
from axle_desktop.records.session import Session
from axle_desktop.study.item import Item
from axle_desktop.study.versions import StudyVersion
from axle_desktop.workflows.simulate import simulate
from tests.support.vaults import made_up_session, make_lead, scripted_study, scripted_template

E, C = "elicitation", "control"
BUILT_IN = StudyVersion.of(scripted_study())


def dataset(sessions, *versions, **details):
    versions = versions or (BUILT_IN,)
    by_hash = {version.hash: version.study for version in versions}
    return Dataset(versions[-1].study, by_hash, lambda: list(sessions), **details)


def analysed(sessions, *versions, **details):
    return run.analyse(tabulate(dataset(sessions, *versions, **details)))


def crowd(count, version=BUILT_IN, first=0, **details):
    """Sessions in both arms by turns."""
    return [
        made_up_session(version, seed, **{"arm": (E, C)[seed % 2], **details})
        for seed in range(first, first + count)
    ]


def changed(session, kind, **values):
    """Set fields of every event of a kind. A list gives each event its own value."""
    events = list(session.events)
    places = [place for place, event in enumerate(events) if isinstance(event, kind)]
    for number, place in enumerate(places):
        update = {name: value[number] if isinstance(value, list) else value for name, value in values.items()}
        events[place] = events[place].model_copy(update=update)
    return replace(session, events=tuple(events))


def labelled(session, **values):
    return changed(session, ev.Labelled, **values)


def declining(session, places):
    """With the items at those places, from 0, declined."""
    labels = [place for place, event in enumerate(session.events) if isinstance(event, ev.Labelled)]
    declined = {labels[place] for place in places}
    events = (each.with_answers({}) if n in declined else each for n, each in enumerate(session.events))
    return Session(tuple(events))


def cut_short(session, labels, *ending):
    """The session as it stood after that many items."""
    places = [place for place, event in enumerate(session.events) if isinstance(event, ev.Labelled)]
    return Session((*session.events[: places[labels]], *ending))


def asking(**changes):
    """The `axle` template's item form, with some fields of the named questions replaced."""
    questions = BUILT_IN.study.design.labelling.questions
    return {"questions": [each.model_dump() | changes.get(each.id, {}) for each in questions]}


def played(study, count, seed=0):
    """A study's version, and made-up people who went through it on the engine, as real sessions."""
    with tempfile.TemporaryDirectory() as folder, make_lead(Path(folder, "lead.axle"), study) as vault:
        sessions = [changed(each, ev.Started, practice=False) for each in simulate(vault, count, seed)]
        return vault.versions.current, sessions


@cache
def rumours():
    return played(scripted_template("rumours"), 24)


def own_study(language="ar", harm=("غير ضار", "ملتبس", "ضار"), domains=("سكن", "住房")):
    """Two scenarios of 25 items, a three-point scale, three strata, and both optional settings."""
    base, targets = BUILT_IN.study.design, {"no_one": "没有人", "tenants": "Tenants", "owners": "Owners"}
    study = scripted_study(
        name="Our <b>own</b> study",
        language=language,
        labelling=asking(
            harm={"points": [{"label": label} for label in harm]},
            resonance={"points": [{"label": label} for label in ("$low$", "有点", "high", "very high")]},
            target={"options": [{"id": name, "label": label} for name, label in targets.items()]},
        ),
        strata=[{"id": name, "label": name, "answer": name} for name in ("U", "rural", "abroad")],
        scenarios=[base.scenarios[0].model_dump() | {"id": name} for name in ("rent", "work")],
        options={"several_sittings": True, "live_narrative": True},
    )
    items = [
        Item(id=f"{name}{n:03}", scenario=name, domain=domains[n % 2], text=f"منشور رقم {n} عن السكن.")
        for name in ("rent", "work")
        for n in range(25)
    ]
    return StudyVersion.of(study.model_copy(update={"items": tuple(items)}))


def in_two_sittings(session, first_sitting=10):
    """With a break after some items, and the narrative's first sentence highlighted beside every fifth."""
    rng, events, seen = random.Random(session.id), [], 0
    draft = session.last(ev.NarrativeDrafted)
    for event in session.events:
        if isinstance(event, ev.Labelled):
            if seen == first_sitting:
                events += [ev.SittingEnded(), ev.SittingBegan()]
                events += [ev.Read(stage="reread", seconds=60)] if draft else []
            if draft:
                shown = draft.sentences[0].text if seen % 5 == 0 else None
                event = event.model_copy(update={"highlighted": shown, "panel_seconds": rng.uniform(0, 30)})
            seen += 1
        events.append(event)
    return Session(tuple(events))
