"""Sitting through a session of the `axle` template on the engine, with no window."""

from axle_desktop.records import events as ev
from axle_desktop.session.engine import Engine, Setup
from axle_desktop.study.stages import StepKind
from tests.support.recordings import ANSWERS


def begin(vault, arm=None, scenario="A", stratum=None, model=None):
    """A real session or, with an arm, a practice one, just after consent."""
    setup = Setup(scenario, stratum, practice=arm is not None, arm=arm)
    engine = Engine(vault, vault.versions.current, setup, model)
    engine.consent()
    return engine


def action(engine, mark="", harm=3):
    """What fills in the page. `mark` is put in all free text."""
    state, design = engine.here, engine.study.design
    words = f"{'I thought about it. ' * 21}{mark}"
    match state.at:
        case StepKind.FORM:
            return ev.Filled(connection="direct", duration="years", description=words)
        case StepKind.INTERVIEW:
            return ev.Answered(text=f"{ANSWERS[len(state.session.turns)]} {mark}".strip())
        case StepKind.NARRATIVE:
            return ev.NarrativeReviewed(decision="accepted")
        case StepKind.ITEMS:
            return ev.Labelled(item=state.item.id, harm=harm, target="no_one", rationale=words, resonance=2)
        case StepKind.REFLEXIVITY:
            return ev.Reflected(text=words)
        case StepKind.BACKGROUND:
            return ev.Described(stratum=None if state.session.start.stratum else design.strata[0].id)
        case StepKind.DEBRIEF:
            return ev.Debriefed(shared_items=[label.item for label in state.session.labels], quotable=True)
    return ev.Read(stage=state.step.id)


def step(engine, mark="", harm=3):
    if engine.here.waiting:
        engine.deliver(engine.next_job()())
    else:
        engine.submit(action(engine, mark, harm))


def play(engine, until=StepKind.DONE, mark="", harm=3):
    while engine.here.at is not until:
        step(engine, mark, harm)
    return engine.here.session
