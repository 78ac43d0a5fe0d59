"""Datasets with chosen labels, for tests of the analysis, the report and the exports."""

import random
from dataclasses import replace

from axle_desktop.analysis import run
from axle_desktop.analysis.tabulate import tabulate
from axle_desktop.records import events as ev
from axle_desktop.records.dataset import Dataset
from axle_desktop.records.session import Session
from axle_desktop.study.design import Item
from axle_desktop.study.terms import Arm
from axle_desktop.study.versions import StudyVersion
from tests.support.vaults import made_up_session, scripted_study

E, C = Arm.ELICITATION, Arm.CONTROL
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


def cut_short(session, labels, *ending):
    """The session as it stood after that many items."""
    places = [place for place, event in enumerate(session.events) if isinstance(event, ev.Labelled)]
    return Session((*session.events[: places[labels]], *ending))


def own_study(language="ar", harm=("غير ضار", "ملتبس", "ضار"), domains=("سكن", "住房")):
    """Two scenarios of 25 items, a three-point scale, three strata, and both optional settings."""
    base = BUILT_IN.study.design
    study = scripted_study(
        name="Our <b>own</b> study",
        language=language,
        harm=[{"label": label} for label in harm],
        resonance=[{"label": label} for label in ("$low$", "有点", "high", "very high")],
        targets=[{"id": "nobody", "label": "没有人"}, {"id": "tenants", "label": "Tenants"}],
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
                events += [ev.Read(stage=ev.Stage.REREAD, seconds=60)] if draft else []
            if draft:
                shown = draft.sentences[0].text if seen % 5 == 0 else None
                event = event.model_copy(update={"highlighted": shown, "panel_seconds": rng.uniform(0, 30)})
            seen += 1
        events.append(event)
    return Session(tuple(events))
