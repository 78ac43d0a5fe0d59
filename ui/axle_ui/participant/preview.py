"""Any page of a study as a participant would see it."""

from PySide6.QtWidgets import QWidget

from axle_desktop.study.schema import Study
from axle_desktop.study.stages import Step, StepKind
from axle_desktop.workflows import previewing
from axle_ui.participant.opening import ConsentPage
from axle_ui.participant.pages import page_for


def page(study: Study, arm_id: str, scenario_id: str, step: Step, item_id: str = "") -> QWidget:
    """`step` is one of `previewing.steps`. Raises BadInput if the study is too unfinished to show it."""
    if step.kind is StepKind.CONSENT:
        return ConsentPage(study)
    state = previewing.state_at(study, arm_id, scenario_id, step, item_id)
    return page_for(state, lambda: previewing.comparisons(state))
