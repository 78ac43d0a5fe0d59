"""Whether a session's events make sense in its study version."""

from collections.abc import Iterator

from axle_desktop.records import events as ev
from axle_desktop.records.session import Session
from axle_desktop.records.stages import steps_of
from axle_desktop.study.forms import Questionnaire
from axle_desktop.study.schema import Study


def fault(session: Session, study: Study) -> str | None:
    """What is wrong with it, if anything. The answer never quotes the session."""
    return next(
        (f"it has {what} that its study doesn't" for what in _strangers(session, study) if what), None
    )


def _strangers(session: Session, study: Study) -> Iterator[str | None]:
    """For each part of the session in turn, its name if the study has no place for it."""
    start = session.start
    yield "a language" * bool({start.language, *start.reads} - {"", *study.language_codes})
    study = session.seen(study)
    design = study.design
    yield "an arm" * all(arm.id != start.arm for arm in design.arms)
    yield "a scenario" * (start.scenario not in study.scenario_ids)
    yield "a stratum" * (session.stratum not in {None, *(stratum.id for stratum in design.strata)})
    kept = any(how.recordings for event in session.events for how in event.spoken)
    yield "a recording" * (kept and not (start.may_record and design.speech.keep_recordings))
    forms = {step.id: step.form for step in steps_of(study, start.arm) if step.form}
    for filled in session.all(ev.Filled):
        form = forms.get(filled.form)
        yield Questionnaire(form.questions).misfit(filled.answers) if form else "a form"
    offered = {item.id for item in (*study.pool(start.scenario), *study.attention_checks(start.scenario))}
    yield "an item" * (len(offered.intersection(start.items)) != len(start.items))
    unlabelled = set(start.items) or {item.id for item in study.pool(start.scenario)}
    for label in session.labels:
        yield "an item, or a second label for one," * (label.item not in unlabelled)
        unlabelled.remove(label.item)
        yield Questionnaire(design.labelling.questions, {}, study.item(label.item).text).misfit(label.answers)
    # An imported session's demographics are those of its recruitment platform.
    for described in () if session.last(ev.Imported) else session.all(ev.Described):
        yield Questionnaire(design.demographics).misfit(described.demographics)
