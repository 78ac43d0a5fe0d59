"""Reviewing the narrative, and reading it again on another day."""

from typing import Any

from axle_desktop.records import events as ev
from axle_desktop.session.state import State
from axle_desktop.study.terms import Move
from axle_ui.participant.base import StepPage
from axle_ui.participant.textbox import Answer, ChoosableSentences
from axle_ui.widgets import Panel, label


class NarrativePage(StepPage):
    def __init__(self, state: State) -> None:
        words, session = state.study.text.narrative, state.session
        draft, last_said = session.last(ev.NarrativeDrafted), session.last(ev.Asked)
        assert draft is not None
        super().__init__(state, words.title)
        self._draft, self._turns = draft, session.turns
        if last_said and last_said.move is Move.CLOSE:
            self.column.add(label(last_said.text))
        self.sentences = ChoosableSentences(
            words.title, draft.text, [sentence.text for sentence in draft.sentences]
        )
        self.sentences.setProperty("role", "large")
        self.sentences.setAccessibleDescription(words.source_hint)
        self.sentences.sentence_chosen.connect(self._show_source)
        self._source_title, self._source = label(words.source_hint, "quiet"), label()
        self._source.hide()
        self._reading = Panel(
            self.sentences, Panel(self._source_title, self._source, role="tinted"), role="plain"
        )
        self.column.add(label(words.body), self._reading)
        self._editor = self.ask("text", Answer(self.words.common, words.edit, lines=12))
        self._editor.hide()
        self._editor.restore([draft.text, False])
        rejection = ev.NarrativeReviewed(decision="rejected")
        self.finish(
            words.accept, (words.edit, self._edit), (words.reject, lambda: self.declined.emit(rejection))
        )

    def _show_source(self, number: int) -> None:
        answer = self._draft.sentences[number].answer
        self._source_title.setText(self.words.narrative.source)
        self._source.setText("" if answer is None else self._turns[answer].answer or "")
        self._source.show()
        self.sentences.setAccessibleDescription(f"{self._draft.sentences[number].text} {self._source.text()}")

    def _edit(self) -> None:
        self._reading.hide()
        self._editor.show()
        self._editor.setFocus()
        self.recaption(self.words.narrative.save)

    @property
    def has_typing(self) -> bool:
        return self._editor.typed != self._draft.text

    def answer(self) -> ev.Event:
        if self.has_typing:
            return ev.NarrativeReviewed(decision="edited", text=self._editor.typed)
        return ev.NarrativeReviewed(decision="accepted")

    def restore(self, draft: dict[str, Any]) -> None:
        super().restore(draft)
        if self.has_typing:
            self._edit()


class RereadPage(StepPage):
    def __init__(self, state: State) -> None:
        words = state.study.text.narrative
        super().__init__(state, words.reread_title)
        self.column.add(label(words.reread_body), Panel(label(state.session.account or "", "large")))
        self.finish(self.words.common.next)

    def answer(self) -> ev.Event:
        return ev.Read(stage=self.state.step.id)
