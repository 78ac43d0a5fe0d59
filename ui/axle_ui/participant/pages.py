"""Which page shows which state."""

from collections.abc import Callable, Sequence

from axle_desktop.session.cards import Comparison

from axle_desktop.records.events import Stage
from axle_desktop.session.state import State
from axle_ui.participant.base import SessionPage
from axle_ui.participant.closing import BackgroundPage, DebriefPage, ReflexivityPage
from axle_ui.participant.interview import QuestionPage, VignettePage, WaitingPage
from axle_ui.participant.item import ItemPage
from axle_ui.participant.narrative import NarrativePage, RereadPage
from axle_ui.participant.opening import DisclosurePage, IntroductionPage

_PAGES: dict[Stage, Callable[[State], SessionPage]] = {
    Stage.INTRODUCTION: IntroductionPage,
    Stage.DISCLOSURE: DisclosurePage,
    Stage.VIGNETTE: VignettePage,
    Stage.INTERVIEW: QuestionPage,
    Stage.NARRATIVE: NarrativePage,
    Stage.REREAD: RereadPage,
    Stage.ITEMS: ItemPage,
    Stage.BACKGROUND: BackgroundPage,
    Stage.DEBRIEF: DebriefPage,
}


def page_for(state: State, comparisons: Callable[[], Sequence[Comparison]]) -> SessionPage:
    if state.waiting:
        return WaitingPage(state)
    if state.stage is Stage.REFLEXIVITY:
        return ReflexivityPage(state, comparisons())
    return _PAGES[state.stage](state)
