"""The arms, each as a row of stages."""

from functools import partial

from PySide6.QtWidgets import QWidget

from axle_desktop.study.edits import ARMS
from axle_desktop.study.terms import Place
from axle_ui.researcher.editor import forms
from axle_ui.researcher.editor.forms import Field, Group
from axle_ui.researcher.editor.parts import Editing, Fold, Part, action
from axle_ui.widgets import Panel, label, row

REFLEXIVITY: Place = ("design", "reflexivity")
_ELSEWHERE: dict[str, dict[str, Place]] = {
    "items": {"Edit the item form": ("design", "labelling", "questions"), "Edit the items": ("items",)},
    "interview": {"Edit its topic": ("design", "topic"), "Choose its model": ("design", "model")},
}
"""By kind of stage, links to the settings that it shares with other arms."""
_CHIP_LENGTH = 28


def section(editing: Editing) -> list[QWidget]:
    arms = Part(editing, ARMS)
    arms.body.setSpacing(14)
    [arms.stop] = forms.adders(editing, ARMS)
    rows = [_Arm(editing, (*ARMS, index)) for index in range(len(editing.draft.get(ARMS)))]
    arms.add(*rows, arms.problems, arms.stop)
    lead_in = (
        "Each person is put in one arm at random, and goes through its stages. Choose a stage to edit it."
    )
    if any(arm.shows_reflexivity for arm in rows):
        return [label(lead_in, "quiet"), arms]
    cards_fold = Fold(editing, "Reflexivity’s cards", [REFLEXIVITY], lambda: [Group(editing, REFLEXIVITY)])
    return [label(lead_in, "quiet"), arms, cards_fold]


class _Arm(Part):
    def __init__(self, editing: Editing, place: Place) -> None:
        super().__init__(editing, place, boxed=True)
        self._stages = stages = (*place, "stages")
        count, name = len(self.draft.get(stages)), self.draft.design.arms[int(place[-1]) :][:1]
        caption = name[0].caption if name else self.draft.get(place)["id"]
        title, weight = (Field(editing, (*place, key), bare=True) for key in ("label", "weight"))
        title.stop.setProperty("placeholderText", caption)
        self.stop, self._share = title.stop, label("", "hint", wrap=False)
        tools = forms.entry_actions(editing, place, caption)
        self.add(forms.across(title, *tools))

        chosen = editing.open_entry(stages)
        adding = editing.opened.get(stages) == count and (*stages, count) != editing.wanted[: len(stages) + 1]
        self._chips = [self._chip(index, index == chosen) for index in range(count)]
        add = self._chip(count, adding)
        add.setProperty("role", "small")
        add.setProperty("text", "+ Add a stage")
        add.setAccessibleName(f"Add a stage to “{caption}”")
        ends = [label(text, "hint", wrap=False) for text in ("Consent ›", "› Debrief")]
        self.add(row(ends[0], *self._chips, add, ends[1]), self.problems)
        self.shows_reflexivity = (
            chosen is not None and self.draft.get(stages)[chosen]["kind"] == "reflexivity"
        )
        if adding:
            self.add(Panel(row(*forms.adders(editing, stages)), role="tinted"))
        elif chosen is not None:
            self.add(self._detail((*stages, chosen)))
        self.add(row(label("Weight", "hint"), weight, self._share, forms.duplicator(editing, place, caption)))
        rest = [(*place, key) for key in self.draft.get(place) if key not in ("label", "weight", "stages")]
        self.add(forms.more(editing, "More settings", rest))
        self.sync()

    def _chip(self, index: int, chosen: bool) -> QWidget:
        stage = (*self._stages, index)
        chip = action("", (stage, "open"), partial(self._choose, stage), "chip")
        chip.setCheckable(True)
        chip.setChecked(chosen)
        return chip

    def _choose(self, stage: Place) -> None:
        """Only one arm has a stage open, so that the rows stay in view together."""
        opened = self.editing.opened
        for place in [each for each in opened if each[-1] == "stages" and each != self._stages]:
            del opened[place]
        self.editing.toggle(stage)

    def _name(self, stage: Place) -> str:
        held = self.draft.get(stage)
        own = (
            (self.draft.choices((*stage, "form")) or {})[held["form"]]
            if "form" in held
            else held.get("title")
        )
        name = own or self.draft.spec(stage).title.partition(",")[0]
        return name[:_CHIP_LENGTH] + "…" * (len(name) > _CHIP_LENGTH)

    def _detail(self, stage: Place) -> Part:
        editing, held = self.editing, self.draft.get(stage)
        detail = Part(editing, stage, boxed=True)
        detail.setProperty("role", "open")
        detail.stop = self._chips[int(stage[-1])]
        tools = forms.entry_actions(editing, stage, self._name(stage), "←→")
        detail.add(forms.across(label(self.draft.spec(stage).title, "strong"), *tools), detail.problems)
        if len(held) > 1:
            detail.add(Group(editing, stage))
        if self.shows_reflexivity:
            detail.add(Group(editing, REFLEXIVITY))
        links = [
            action(caption, (stage, caption), partial(editing.redraw.emit, place), "link")
            for caption, place in _ELSEWHERE.get(held["kind"], {}).items()
        ]
        if "form" in held:
            links.append(
                action("Edit its questions", (stage, "form"), partial(self._edit_form, stage), "link")
            )
        if links:
            detail.add(row(*links))
        return detail

    def _edit_form(self, stage: Place) -> None:
        place, name = ("design", "forms"), self.draft.get(stage)["form"]
        own = [(*place, at) for at, form in enumerate(self.draft.get(place)) if form["id"] == name]
        self.editing.redraw.emit(next(iter(own), place))

    def sync(self) -> None:
        total = sum(arm["weight"] for arm in self.draft.get(ARMS))
        self._share.setText(f"{self.draft.get(self.places[0])['weight'] / total:.0%} of people")
        for index, chip in enumerate(self._chips):
            name = self._name((*self._stages, index))
            chip.setProperty("text", f"{index + 1}. {name}".replace("&", "&&"))
