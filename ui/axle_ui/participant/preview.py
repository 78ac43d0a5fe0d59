"""Any page of a study as a participant would see it, with dots where their own words would be."""

from axle_desktop.session.cards import Comparison
from PySide6.QtWidgets import QWidget

from axle_desktop.records import events as ev
from axle_desktop.records.cards import Card
from axle_desktop.records.events import Stage
from axle_desktop.records.receipt import from_bytes
from axle_desktop.records.session import Session
from axle_desktop.records.stages import ORDER
from axle_desktop.session.state import State
from axle_desktop.study.schema import Study
from axle_desktop.study.terms import Arm, Move
from axle_ui.participant.opening import ConsentPage
from axle_ui.participant.pages import page_for

_DOTS = "… … …"


def stages(study: Study, arm: Arm) -> list[Stage]:
    absent = {
        Stage.REREAD: not study.design.options.several_sittings,
        Stage.BACKGROUND: not (study.design.strata or study.design.demographics),
    }
    return [Stage.CONSENT, *(stage for stage in ORDER[arm] if not absent.get(stage))]


def page(study: Study, arm: Arm, scenario_id: str, stage: Stage) -> QWidget:
    """The scenario must have an item, and `stage` must be one of `stages`."""
    if stage is Stage.CONSENT:
        return ConsentPage(study)
    items = study.items_of(scenario_id)
    labels = [ev.Labelled(item=item.id, harm=1, rationale=_DOTS) for item in items]
    opening = ev.Asked(text=study.scenario(scenario_id).opening_question, move=Move.OPEN, source="fixed")
    narrative = ev.NarrativeDrafted(sentences=(ev.Sentence(text=_DOTS, answer=0, source="verbatim"),))
    passing: dict[Stage, list[ev.Event]] = {
        Stage.INTRODUCTION: [ev.Read(stage=Stage.INTRODUCTION)],
        Stage.DISCLOSURE: [ev.Disclosed()],
        Stage.VIGNETTE: [ev.Read(stage=Stage.VIGNETTE), opening],
        Stage.INTERVIEW: [ev.Answered(text=_DOTS), ev.InterviewEnded(reason="closed"), narrative],
        Stage.NARRATIVE: [ev.NarrativeReviewed(decision="accepted"), ev.SittingEnded(), ev.SittingBegan()],
        Stage.REREAD: [ev.Read(stage=Stage.REREAD)],
        Stage.ITEMS: [*labels],
        Stage.REFLEXIVITY: [ev.Reflected()],
        Stage.BACKGROUND: [ev.Described()],
    }
    start = ev.Started(
        receipt=from_bytes(bytes(12)),
        study_version="",
        app_version="",
        site="",
        scenario=scenario_id,
        arm=arm,
    )
    before = ORDER[arm][: ORDER[arm].index(stage)]
    session = Session((start, *(event for earlier in before for event in passing[earlier])))
    other = Card(session="", item="", post="", site="", harm=len(study.design.harm), rationale=_DOTS)
    return page_for(State(study, session), lambda: [Comparison(items[0], labels[0], (other,))])
