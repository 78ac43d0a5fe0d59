"""Which page shows which state."""

from collections.abc import Callable, Sequence

from axle_desktop.session.comparisons import Comparison
from axle_desktop.session.state import State
from axle_desktop.study.stages import StepKind
from axle_ui.participant.base import SessionPage
from axle_ui.participant.closing import DebriefPage, ReflexivityPage
from axle_ui.participant.form import BackgroundPage, FormPage
from axle_ui.participant.interview import QuestionPage, VignettePage, WaitingPage
from axle_ui.participant.item import ItemPage
from axle_ui.participant.narrative import NarrativePage, RereadPage
from axle_ui.participant.opening import ReadingPage

_PAGES: dict[StepKind, Callable[[State], SessionPage]] = {
    StepKind.RECEIPT: ReadingPage,
    StepKind.PAGE: ReadingPage,
    StepKind.FORM: FormPage,
    StepKind.VIGNETTE: VignettePage,
    StepKind.INTERVIEW: QuestionPage,
    StepKind.NARRATIVE: NarrativePage,
    StepKind.REREAD: RereadPage,
    StepKind.ITEMS: ItemPage,
    StepKind.BACKGROUND: BackgroundPage,
    StepKind.DEBRIEF: DebriefPage,
}


def page_for(state: State, comparisons: Callable[[], Sequence[Comparison]]) -> SessionPage:
    if state.waiting:
        return WaitingPage(state)
    if state.at is StepKind.REFLEXIVITY:
        return ReflexivityPage(state, comparisons())
    return _PAGES[state.at](state)
