"""The order of stages in each arm, and where in it a session stands."""

from axle_desktop.records import events as ev
from axle_desktop.records.events import Stage
from axle_desktop.records.session import Session, Tombstone
from axle_desktop.study.schema import Study
from axle_desktop.study.terms import Arm

_ENDING = (Stage.REFLEXIVITY, Stage.BACKGROUND, Stage.DEBRIEF)
ORDER = {
    Arm.ELICITATION: (
        Stage.INTRODUCTION,
        Stage.DISCLOSURE,
        Stage.VIGNETTE,
        Stage.INTERVIEW,
        Stage.NARRATIVE,
        Stage.REREAD,
        Stage.ITEMS,
        *_ENDING,
    ),
    Arm.CONTROL: (Stage.INTRODUCTION, Stage.ITEMS, Stage.DISCLOSURE, *_ENDING),
}


def current_stage(session: Session, study: Study) -> Stage:
    """The first stage that isn't behind the participant. For a stopped session, where they stopped."""
    if session.last(ev.Debriefed):
        return Stage.DONE
    return next(stage for stage in ORDER[session.start.arm] if not _behind(stage, session, study))


def _behind(stage: Stage, session: Session, study: Study) -> bool:
    read = [event.stage for event in session.all(ev.Read)]
    interview = session.last(ev.InterviewEnded)
    match stage:
        case Stage.INTRODUCTION:
            return stage in read
        case Stage.DISCLOSURE:
            return bool(session.last(ev.Disclosed))
        case Stage.VIGNETTE:
            return stage in read or interview is not None
        case Stage.INTERVIEW:
            return interview is not None
        case Stage.NARRATIVE:
            draft = session.last(ev.NarrativeDrafted)
            nothing_to_tell = not any(turn.answer for turn in session.turns) or (
                draft and not draft.sentences
            )
            return bool(nothing_to_tell or session.last(ev.NarrativeReviewed))
        case Stage.REREAD:
            return session.narrative is None or read.count(stage) >= len(session.all(ev.SittingBegan))
        case Stage.ITEMS:
            items = study.items_of(session.start.scenario)
            return len(session.labels) >= len(items) or bool(session.last(ev.ItemsEnded))
        case Stage.REFLEXIVITY:
            return bool(session.last(ev.Reflected))
        case Stage.BACKGROUND:
            nothing_to_ask = not needs_screener(session, study) and not study.design.demographics
            return nothing_to_ask or bool(session.last(ev.Described))
    return False


def needs_screener(session: Session, study: Study) -> bool:
    return session.start.stratum is None and bool(study.design.strata)


def tombstone_of(session: Session, study: Study) -> Tombstone:
    start = session.start
    return Tombstone(
        session=session.id,
        arm=start.arm,
        scenario=start.scenario,
        stage=current_stage(session, study),
        practice=start.practice,
    )


def fuller(*tombstones: Tombstone) -> Tombstone:
    """Of several for one session, the one that knows most. The order in which they come doesn't matter."""

    def knowledge(tombstone: Tombstone) -> tuple[int, str]:
        order = [*ORDER[tombstone.arm], Stage.DONE] if tombstone.arm else []
        return order.index(tombstone.stage) if tombstone.stage in order else -1, tombstone.model_dump_json()

    return max(tombstones, key=knowledge)
