"""The editor's sections, in the order of the work. A field that none names is folded away in Basics."""

from collections.abc import Callable
from dataclasses import dataclass
from functools import partial

from PySide6.QtWidgets import QWidget

from axle_desktop.study.checks.questions import DEMOGRAPHICS, ITEM_FORM
from axle_desktop.study.edits import ARMS, ITEMS, SCENARIOS, TOPIC
from axle_desktop.study.references import DERIVED_LISTS, FORMS
from axle_desktop.study.terms import Place
from axle_desktop.workflows.editing import nearest
from axle_ui.researcher.editor import arms, items, languages
from axle_ui.researcher.editor.forms import Entries, Field, Group, more, widgets_for
from axle_ui.researcher.editor.parts import Editing, Fold, panel
from axle_ui.widgets import label

_PLAN: Place = ("design", "plan")
_NAME: Place = ("design", "name")
_STRATA: Place = ("design", "strata")
_FIELDWORK: Place = ("design", "fieldwork")
_MODEL: Place = ("design", "model")
_OWN_WORDS: dict[str, Place] = {
    "Consent": ("text", "consent", "body"),
    "Support": ("text", "support", "contacts"),
    "Debrief": ("text", "debrief", "body"),
}


@dataclass(frozen=True)
class Section:
    places: tuple[Place, ...]
    widgets: Callable[[Editing], list[QWidget]]


def _folds(editing: Editing, part: Place, without: tuple[Place, ...] = ()) -> list[QWidget]:
    """A part's single values, and then a fold for each of its groups and lists."""
    draft, widgets = editing.draft, list[QWidget]()
    places = [(*part, key) for key in draft.get(part)]
    nested = [place for place in places if draft.spec(place).fields or draft.spec(place).kinds]
    for place in nested:
        own = [(*place, key) for key in draft.spec(place).fields if (*place, key) not in without] or [place]
        widgets.append(more(editing, draft.spec(place).title, own))
    return [*widgets_for(editing, (place for place in places if place not in nested)), *widgets]


def _basics(editing: Editing) -> list[QWidget]:
    draft = editing.draft
    placed = [
        _NAME,
        TOPIC,
        SCENARIOS,
        _STRATA,
        _MODEL,
        _FIELDWORK,
        *(p for each in SECTIONS.values() for p in each.places),
    ]
    rest: list[Place] = [("design", key) for key in draft.get(("design",)) if ("design", key) not in placed]

    def topic() -> list[QWidget]:
        return [*([] if draft.get(SCENARIOS) else [Group(editing, TOPIC)]), Entries(editing, SCENARIOS)]

    def interview() -> list[QWidget]:
        prompts = more(editing, "Prompts", [("prompts",)])
        rules = Fold(editing, "Its rules", [("interview",)], partial(_folds, editing, ("interview",)))
        return [Group(editing, _MODEL), rules, prompts]

    wanted = editing.wanted in _OWN_WORDS.values()
    pages = partial(_folds, editing, ("text",), tuple(_OWN_WORDS.values()))
    return [
        Field(editing, _NAME),
        *(panel(title, "", Field(editing, place)) for title, place in _OWN_WORDS.items()),
        Fold(editing, "Topic and scenarios", [TOPIC, SCENARIOS], topic),
        more(editing, "Recruitment groups", [_STRATA]),
        more(editing, "Payment, numbers and keeping the data", [_FIELDWORK]),
        more(editing, "The language it is written in, and options", rest),
        Fold(editing, "Every other word on the pages", [("text",)], pages, stay=wanted),
        Fold(editing, "The interview and its model", [_MODEL, ("interview",), ("prompts",)], interview),
    ]


def _questions(editing: Editing) -> list[QWidget]:
    lists = (
        ("The item form", "Asked about each item.", ITEM_FORM),
        ("Forms", "Asked once. Each can be a stage of any arm.", FORMS),
        ("Background questions", "Asked in every arm, just before the debrief.", DEMOGRAPHICS),
    )
    return [panel(title, lead_in, Entries(editing, place, titled=False)) for title, lead_in, place in lists]


def _plan(editing: Editing) -> list[QWidget]:
    keys = ("correction", "covariates", "main_question", "screener_check", "result_names")
    rare = [(*_PLAN, key) for key in keys]
    main = [(*_PLAN, key) for key in editing.draft.get(_PLAN) if (*_PLAN, key) not in (*rare, *DERIVED_LISTS)]
    derived = more(editing, "Outcomes that are worked out from answers", list(DERIVED_LISTS))
    lead_in = "Settle what matters most before anyone is recruited. The report leads with it."
    return [
        label(lead_in, "quiet"),
        *widgets_for(editing, main),
        derived,
        more(editing, "More settings", rare),
    ]


SECTIONS = {
    "Basics": Section(((),), _basics),
    "Questions": Section((ITEM_FORM, FORMS, DEMOGRAPHICS), _questions),
    "Items": Section((ITEMS, items.LABELLING), items.section),
    "Arms": Section((ARMS, arms.REFLEXIVITY), arms.section),
    "Languages": Section((languages.LANGUAGES,), languages.section),
    "Plan": Section((_PLAN,), _plan),
}
_HOMES = {place: name for name, section in SECTIONS.items() for place in section.places}


def section_of(place: Place) -> str:
    return _HOMES[nearest(place, _HOMES) or ()]
