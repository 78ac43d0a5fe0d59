"""Sitting through a session on the real widgets."""

from PySide6.QtCore import Qt
from PySide6.QtGui import QInputMethodEvent
from PySide6.QtWidgets import QApplication

from axle_desktop.records import events as ev
from axle_desktop.session.engine import Engine, Setup
from axle_desktop.study.stages import StepKind
from axle_ui.participant.screen import SessionScreen
from tests.support.recordings import ANSWERS


def type_into(qtbot, answer, text):
    """Plain ASCII by its keys, and anything else as an input method commits it."""
    answer.box.setFocus()
    if text.isascii() and text.isprintable() and len(text) < 120:
        qtbot.keyClicks(answer.box, text)
    else:
        event = QInputMethodEvent()
        event.setCommitString(text)
        QApplication.sendEvent(answer.box, event)


class Sitting:
    """Fills in each page of the `axle` template. `entered` has the events that should be stored."""

    def __init__(self, person, screen, *, answers=ANSWERS, filler="word ", label=None, on_page=None):
        """`label(number)` gives an item's (harm, target's position, resonance)."""
        self.person, self.screen, self.engine = person, screen, screen.engine
        self.words, self.design = self.engine.study.text, self.engine.study.design
        self.answers, self.filler, self.on_page = answers, filler, on_page
        asked = self.design.item_questions()
        self.label = label or (
            lambda n: (n % len(asked["harm"].points) + 1, n % len(asked["target"].options), 1 + n % 2)
        )
        self.entered = []

    @classmethod
    def begin(cls, person, vault, scenario="A", *, model=None, stratum=None, arm=None, **options):
        """A real session or, with an arm, a practice one."""
        setup = Setup(scenario, stratum, practice=arm is not None, arm=arm)
        screen = SessionScreen(Engine(vault, vault.versions.current, setup, model))
        return cls(person, person.show(screen), **options)

    @property
    def stage(self):
        return self.engine.state.at if self.engine.state else StepKind.CONSENT

    def until(self, stage=StepKind.DONE, labels=None):
        while self.stage is not stage or (labels and len(self.engine.here.session.labels) < labels):
            self.step()
        return self

    def step(self):
        self.fill()
        if self.on_page:
            self.on_page(self)
        before = self.engine.state
        self._click(self.screen.page.next)
        self.person.settle()
        assert self.engine.state is not before, self.person.reads(self.screen)

    def _click(self, widget):
        assert widget.isVisible()
        self.person.qtbot.mouseClick(widget, Qt.MouseButton.LeftButton)

    def _choose(self, name, position):
        value, radio = list(self.screen.page.fields[name].buttons.items())[position]
        self._click(radio)
        return value

    def _write(self, name, text):
        type_into(self.person.qtbot, self.screen.page.fields[name], text)
        return text

    def fill(self):
        fields, asked = self.screen.page.fields, self.design.form_questions() | self.design.item_questions()
        session = self.engine.state and self.engine.state.session
        match self.stage:
            case StepKind.CONSENT:
                for tick in fields.values():
                    self._click(tick)
            case StepKind.FORM:
                self.entered.append(
                    ev.Filled(
                        connection=self._choose("connection", 0),
                        duration=self._write("duration", "12"),
                        description=self._write(
                            "description", self.filler * (asked["description"].fewest_words + 1)
                        ),
                    )
                )
            case StepKind.INTERVIEW:
                self.entered.append(ev.Answered(text=self._write("text", self.answers[len(session.turns)])))
            case StepKind.ITEMS:
                number = len(session.labels)
                harm, target, resonance = self.label(number)
                self.entered.append(
                    ev.Labelled(
                        item=self.engine.state.item.id,
                        harm=self._choose("harm", harm - 1),
                        target=self._choose("target", target),
                        rationale=self._write(
                            "rationale", f"{number} {self.filler * asked['rationale'].fewest_words}"
                        ),
                        resonance=self._choose("resonance", resonance - 1),
                    )
                )
            case StepKind.REFLEXIVITY:
                self.entered.append(
                    ev.Reflected(text=self._write("text", self.filler * self.design.reflexivity.fewest_words))
                )
            case StepKind.BACKGROUND:
                chosen = {
                    name: self._choose(name, 0) for name, field in fields.items() if hasattr(field, "buttons")
                }
                stratum = chosen.pop("stratum", None)
                demographics = {name.split(" ", 1)[1]: value for name, value in chosen.items()}
                self.entered.append(ev.Described(stratum=stratum, demographics=demographics))
            case StepKind.DEBRIEF:
                self.person.click(self.screen, self.words.debrief.share_all)
                self._choose("quotable", 0)
                shared = [label.item for label in session.labels if label.rationale]
                self.entered.append(ev.Debriefed(shared_items=shared, quotable=True))
