"""Sitting through any study on the real widgets, with a made-up person's answers."""

import random

from PySide6.QtCore import Qt

from axle_desktop import language
from axle_desktop.records import events as ev
from axle_desktop.session.made_up import MadeUpPerson
from axle_desktop.study.kinds import Span
from axle_desktop.study.kinds.span import marked_words
from axle_desktop.study.stages import StepKind
from tests.support.sitting import type_into


def _press(person, widget):
    assert widget.isVisible() and widget.isEnabled()
    person.qtbot.mouseClick(widget, Qt.MouseButton.LeftButton)


def _enter(person, field, question, answers, item_text):
    value = answers[question.id]
    if isinstance(question, Span):
        marked = marked_words(question.text_to_mark(item_text), value)
        for number in range(max(marked) + 1):
            person.qtbot.keyClicks(field.text, " " * (number in marked))
            person.qtbot.keyClick(field.text, Qt.Key.Key_Down)
    elif question.categories:
        for each in value if isinstance(value, tuple) else [value or "0"]:
            _press(person, field.buttons[each])
        if other := answers.get(f"{question.id}_other"):
            type_into(person.qtbot, field.other, other)
    else:
        type_into(person.qtbot, field, str(value))


def fill_in(person, screen, made_up=None, on_page=None):
    """Fill in the page and go on. Returns the event that should be stored."""
    page, state, event = screen.page, screen.engine.state, None
    if state is None:
        for tick in page.fields.values():
            _press(person, tick)
    else:
        event = state.stored((made_up or MadeUpPerson(random.Random(state.page))).action(state))
        answers = getattr(event, "answers", None) or getattr(event, "demographics", {})
        for question in state.questionnaire.questions:
            if question.id in answers:
                _enter(person, page.questions[question.id], question, answers, state.questionnaire.item_text)
        if isinstance(event, ev.Answered | ev.Reflected):
            type_into(person.qtbot, page.fields["text"], event.text)
        elif isinstance(event, ev.Described) and event.stratum:
            _press(person, page.fields["stratum"].buttons[event.stratum])
        elif isinstance(event, ev.Debriefed):
            if event.shared_items:
                person.click(screen, state.study.text.debrief.share_all)
            _press(person, page.fields["quotable"].buttons["yes"])
        if on_page:
            on_page(state)
    _press(person, page.next)
    person.settle()
    assert screen.engine.state is not state, person.reads(screen)
    return event


def sit(person, screen, until=StepKind.DONE, seed=1, on_page=None):
    """Returns the answers that were entered on each form and item."""
    made_up, events = MadeUpPerson(random.Random(seed)), []
    if len(screen.engine.languages) > 1:
        person.click(screen, language.name(screen.engine.languages[0]))
    while screen.engine.state is None or screen.engine.here.at is not until:
        events.append(fill_in(person, screen, made_up, on_page))
    return [event.answers for event in events if isinstance(event, ev.Answering)]
