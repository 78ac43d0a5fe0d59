"""The participant's page, live, beside what is being edited."""

from dataclasses import replace
from functools import partial

from PySide6.QtCore import QTimer
from PySide6.QtWidgets import QSizePolicy, QWidget

from axle_desktop import language
from axle_desktop.errors import BadInput
from axle_desktop.study.schema import Study
from axle_desktop.study.terms import Place
from axle_desktop.workflows import following, previewing
from axle_ui.layouts import clear
from axle_ui.participant import preview
from axle_ui.participant.form import QuestionsPage
from axle_ui.researcher.editor.controls import Picker
from axle_ui.researcher.editor.forms import across
from axle_ui.widgets import Panel, label


class Preview(Panel):
    def __init__(self) -> None:
        super().__init__(role="plain")
        self.setAccessibleName("Preview")
        self._study: Study | None = None
        self._spot = following.Spot()
        self._drawn: object = None
        self._pickers = {
            key: Picker("", {}, partial(self._choose, key)) for key in ("arm", "scenario", "step", "language")
        }
        for picker, name in zip(self._pickers.values(), ("Arm", "Scenario", "Page", "Language"), strict=True):
            picker.setAccessibleName(name)
            picker.setToolTip(name)
        self._frame = Panel()
        self._frame.setProperty("role", "screen")
        self._frame.body.setContentsMargins(4, 4, 4, 4)
        self._frame.setSizePolicy(QSizePolicy.Policy.Ignored, QSizePolicy.Policy.Ignored)
        self.body.addWidget(label("What the participant sees. Nothing that you answer here is kept.", "hint"))
        self.body.addWidget(across(*self._pickers.values(), stretched=4))
        self.body.addWidget(self._frame, 1)

    def follow(self, study: Study | None, place: Place = ()) -> None:
        """Show the page that holds `place`, or else stay on this one. Without a study, the page stays."""
        self._study = study or self._study
        if self._study is None:
            return
        if not self._study.design.arms:
            self._fill(None, label("Add an arm to see its pages.", "notice"))
            return
        study, spot = following.follow(self._study, place, self._spot)
        code = self._offer(
            "language", spot.language, {each: language.english_name(each) for each in study.language_codes}
        )
        study, design = previewing.in_language(study, code), study.design
        arm = self._offer("arm", spot.arm, {each.id: each.caption for each in design.arms})
        themes = {each.id: each.theme or each.id for each in design.scenarios}
        scenario = self._offer("scenario", spot.scenario, themes)
        steps = {each.id: each for each in previewing.steps(study, arm)}
        titles = {name: (each.form and each.form.title) or name.capitalize() for name, each in steps.items()}
        step = self._offer("step", spot.step, titles)
        self._spot = replace(spot, arm=arm, scenario=scenario, step=step, language=code)
        if (drawn := (dict(study), self._spot)) == self._drawn:
            return
        try:
            page = preview.page(study, arm, scenario, steps[step], spot.item)
        except BadInput as unfinished:
            page = label(str(unfinished), "notice")
        self._fill(drawn, page)
        if isinstance(page, QuestionsPage) and (question := page.questions.get(spot.question)):
            QTimer.singleShot(30, page, lambda: page.column.verticalScrollBar().setValue(question.y() - 12))

    def _fill(self, drawn: object, page: QWidget) -> None:
        self._drawn = drawn
        clear(self._frame.body)
        self._frame.body.addWidget(page)
        page.show()

    def _offer(self, key: str, wanted: str, choices: dict[str, str]) -> str:
        chosen = wanted if wanted in choices else next(iter(choices), "")
        self._pickers[key].offer(chosen, choices)
        self._pickers[key].setVisible(len(choices) > 1)
        return chosen

    def _choose(self, key: str, value: str) -> None:
        self._spot = replace(self._spot, **{key: value, "item": "", "question": ""})
        self.follow(self._study)
