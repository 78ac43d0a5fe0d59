"""Where a session stands, and so what its page shows and which actions it offers."""

from dataclasses import dataclass
from functools import cached_property

from axle_desktop.interview import live, policy
from axle_desktop.records import events as ev
from axle_desktop.records.events import Stage
from axle_desktop.records.session import Session, Status
from axle_desktop.records.stages import current_stage
from axle_desktop.study.design import Item, Scenario
from axle_desktop.study.schema import Study

_SUBMITS = {
    Stage.DISCLOSURE: ev.Disclosed,
    Stage.REFLEXIVITY: ev.Reflected,
    Stage.BACKGROUND: ev.Described,
    Stage.DEBRIEF: ev.Debriefed,
}


@dataclass(frozen=True)
class State:
    study: Study
    session: Session

    @cached_property
    def stage(self) -> Stage:
        return current_stage(self.session, self.study)

    @property
    def scenario(self) -> Scenario:
        return self.study.scenario(self.session.start.scenario)

    @cached_property
    def items(self) -> tuple[Item, ...]:
        return self.study.items_of(self.scenario.id)

    @property
    def item(self) -> Item:
        return self.items[len(self.session.labels)]

    @property
    def page(self) -> str:
        """Names the page, and so its draft."""
        number = {Stage.INTERVIEW: len(self.session.turns), Stage.ITEMS: len(self.session.labels)}
        return f"{self.stage} {number.get(self.stage, 0)}"

    @property
    def question(self) -> ev.Asked | None:
        """The question that is waiting for an answer."""
        asked = self.session.all(ev.Asked)
        return asked[-1] if self.stage is Stage.INTERVIEW and len(asked) > len(self.session.turns) else None

    @property
    def waiting(self) -> bool:
        """The interviewer owes a question or the narrative."""
        if self.session.status is not Status.OPEN:
            return False
        if self.stage is Stage.NARRATIVE:
            return self.session.last(ev.NarrativeDrafted) is None
        return self.stage is Stage.INTERVIEW and self.question is None

    @property
    def may_finish_interview(self) -> bool:
        return self.question is not None and policy.may_finish(self.study, self.session.turns)

    @property
    def may_leave_items(self) -> bool:
        return (
            self.stage is Stage.ITEMS
            and self.study.design.options.several_sittings
            and bool(self.session.labels)
        )

    @cached_property
    def highlight(self) -> str | None:
        """The narrative's sentence to bring forward beside this item."""
        narrative = self.session.narrative
        wanted = self.study.design.options.live_narrative and self.stage is Stage.ITEMS
        return live.best_sentence(self.study, narrative, self.item.text) if wanted and narrative else None

    def allows(self, event: ev.Event) -> bool:
        """Whether the participant can do this here."""
        if self.session.status is not Status.OPEN:
            return False
        match event:
            case ev.Stopped():
                return True
            case ev.Read():
                return event.stage is self.stage in (Stage.INTRODUCTION, Stage.VIGNETTE, Stage.REREAD)
            case ev.Answered():
                return self.question is not None
            case ev.InterviewEnded(reason="declined"):
                return self.stage in (Stage.VIGNETTE, Stage.INTERVIEW)
            case ev.InterviewEnded(reason="finished_early"):
                return self.may_finish_interview
            case ev.NarrativeReviewed():
                edited = event.decision == "edited"
                return (
                    self.stage is Stage.NARRATIVE and not self.waiting and edited == (event.text is not None)
                )
            case ev.Labelled():
                return self.stage is Stage.ITEMS and event.item == self.item.id
            case ev.SittingEnded() | ev.ItemsEnded():
                return self.may_leave_items
        return type(event) is _SUBMITS.get(self.stage)
