"""Whether a session's events make sense in its study version."""

from collections.abc import Iterator

from axle_desktop.records import events as ev
from axle_desktop.records.session import Session
from axle_desktop.study.schema import Study


def fault(session: Session, study: Study) -> str | None:
    """What is wrong with it, if anything. The answer never quotes the session."""
    return next(
        (f"it has {what} that its study doesn't" for what, known in _checks(session, study) if not known),
        None,
    )


def _checks(session: Session, study: Study) -> Iterator[tuple[str, bool]]:
    design, start = study.design, session.start
    items = {item.id for item in study.items_of(start.scenario)}
    targets = {None, *(target.id for target in design.targets)}
    yield "a scenario", any(scenario.id == start.scenario for scenario in design.scenarios)
    yield "a stratum", session.stratum in {None, *(stratum.id for stratum in design.strata)}
    for disclosed in session.all(ev.Disclosed):
        yield "a connection", disclosed.connection in {None, *(option.id for option in design.connections)}
    for label in session.labels:
        yield "an item, or a second label for one,", label.item in items
        yield "a harm label", label.harm is None or 1 <= label.harm <= len(design.harm)
        yield "a resonance", label.resonance is None or 1 <= label.resonance <= len(design.resonance)
        yield "a target", label.target in targets
        items.discard(label.item)
