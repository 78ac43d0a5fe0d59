"""Reviewing the narrative, and reading it again on another day."""

from collections.abc import Callable
from functools import partial
from typing import Any

from PySide6.QtCore import Qt, QTimer
from PySide6.QtWidgets import QHBoxLayout

from axle_desktop.records import events as ev
from axle_desktop.session.state import State
from axle_desktop.study.terms import Move
from axle_desktop.study.wording import Narrative
from axle_ui.layouts import Column
from axle_ui.participant.base import WIDTH, StepPage
from axle_ui.participant.textbox import Answer, ChoosableSentences
from axle_ui.widgets import Panel, button, label


class _Source(Column):
    """The answer that a sentence comes from. It stays in view, since a narrative seldom fits the screen."""

    def __init__(self, words: Narrative, undo: Callable[[], None]) -> None:
        super().__init__(WIDTH, margin=8)
        self.setAccessibleName(words.source)
        self._own, self.undo, self._answer = label(role="strong"), button(words.undo, undo), label()
        head, panel = QHBoxLayout(), Panel(label(words.source, "quiet"), self._answer, role="tinted")
        head.addWidget(self._own, 1)
        head.addWidget(self.undo, 0, Qt.AlignmentFlag.AlignTop)
        panel.body.insertLayout(0, head)
        self.add(panel)

    def show_for(self, sentence: ev.Sentence, answer: str) -> None:
        self._own.setText(sentence.unedited)
        self._own.setVisible(sentence.is_edited)
        self.undo.setAccessibleDescription(sentence.unedited)
        self.undo.setVisible(sentence.is_edited)
        self._answer.setText(answer)
        self.verticalScrollBar().setValue(0)
        self.show()


class NarrativePage(StepPage):
    def __init__(self, state: State) -> None:
        words, session = state.study.text.narrative, state.session
        draft, last_said = session.last(ev.NarrativeDrafted), session.last(ev.Asked)
        assert draft is not None
        super().__init__(state, words.title)
        self._drafted = draft
        self._turns = session.turns
        self._put_back: list[int] = []
        """Of the sentences that were left out, those that the person has put back."""
        if last_said and last_said.move is Move.CLOSE:
            self.column.add(label(last_said.text))
        hint = words.changed_hint if any(each.changes for each in draft.sentences) else words.source_hint
        self.sentences = ChoosableSentences(words.title, "", [])
        self.sentences.setProperty("role", "large")
        self.sentences.setAccessibleDescription(hint)
        self.sentences.sentence_chosen.connect(self._show_source)
        self._show(draft)
        self._reading = Panel(label(hint, "quiet"), self.sentences, role="plain")
        self.column.add(label(words.body), self._reading)
        self._source = _Source(words, self._press_undo)
        self.main.addWidget(self._source)
        self._source.hide()
        self._editor = self.ask("text", Answer(self.words.common, words.edit, lines=12, needs_words=True))
        self._editor.hide()
        self._editor.restore([draft.text, False])
        self._offers = [self._offer(number, each.text) for number, each in enumerate(draft.left_out)]
        self._left_out = Panel(label(words.left_out, "strong"), *self._offers)
        self.column.add(self._left_out)
        self._left_out.setVisible(bool(self._offers))
        rejection = ev.NarrativeReviewed(decision="rejected")
        self.finish(
            words.accept, (words.edit, self._edit), (words.reject, lambda: self.declined.emit(rejection))
        )

    def _show(self, narrative: ev.NarrativeDrafted, chosen: int = -1) -> None:
        self._shown = narrative
        self.sentences.renew(narrative.text, [each.shown for each in narrative.sentences])
        for number, sentence in enumerate(narrative.sentences):
            for span in sentence.changes:
                self.sentences.underline(number, *span)
        self.sentences.choose(chosen)

    def _offer(self, number: int, sentence: str) -> Panel:
        press = button(self.words.narrative.put_back, partial(self._press_put_back, number))
        press.setAccessibleDescription(sentence)
        return Panel(label(sentence), press, role="plain")

    def _press_put_back(self, number: int) -> None:
        """In a version that the person has rewritten its place is unknown, so it goes at the end."""
        rewritten = self._editor.typed if self.has_typing else None
        self._show_with(number)
        added = f"{rewritten}\n\n{self._drafted.left_out[number].text}".lstrip()
        self._adopt(self._shown.text if rewritten is None else added)

    def _press_undo(self) -> None:
        number = self.sentences.chosen
        self._show(self._shown.undo_edit(number), number)
        self._adopt(self._shown.text)

    def _adopt(self, version: str) -> None:
        """Make it the page's answer, and take the focus from the button, which has gone."""
        self._editor.restore([version, False])
        (self._editor if self._reading.isHidden() else self.sentences).setFocus()
        self.renewed.emit()

    def _show_with(self, number: int) -> None:
        """Show the narrative with one more of the left-out sentences, and mark that one."""
        among_the_rest = number - sum(each < number for each in self._put_back)
        place = self._shown.left_out[among_the_rest].before
        self._show(self._shown.put_back(among_the_rest), place)
        self._put_back.append(number)
        self._offers[number].hide()
        self._left_out.setVisible(bool(self._shown.left_out))

    def _show_source(self, number: int) -> None:
        if self._reading.isHidden():
            return
        sentence = self._shown.sentences[number]
        answer = "" if sentence.answer is None else self._turns[sentence.answer].answer or ""
        self._source.show_for(sentence, answer)
        self.sentences.setAccessibleDescription(f"{sentence.text} {answer}")
        self.arrange()
        self.setTabOrder(self.sentences, self._source.undo)
        self.setTabOrder(self._source.undo, self._source)
        QTimer.singleShot(0, self, self._scroll_to_chosen)

    def _scroll_to_chosen(self) -> None:
        for line in reversed(self.sentences.chosen_ends()):
            at = self.sentences.mapTo(self.column.content, line.center())
            self.column.ensureVisible(at.x(), at.y(), 0, line.height())

    def arrange(self) -> None:
        super().arrange()
        self._source.fit(self.width(), self.height() // 3)

    def _edit(self) -> None:
        self._reading.hide()
        self._source.hide()
        self._editor.show()
        self._editor.setFocus()
        self.recaption(self.words.narrative.save)

    @property
    def has_typing(self) -> bool:
        return self._editor.typed != self._shown.text or self.speaking

    def answer(self) -> ev.Event:
        if self._editor.typed != self._drafted.text:
            return ev.NarrativeReviewed(decision="edited", text=self._editor.typed)
        return ev.NarrativeReviewed(decision="accepted")

    def draft(self) -> dict[str, Any]:
        undone = [n for n, each in enumerate(self._shown.sentences) if each.text == each.unedited]
        return super().draft() | {"put_back": list(self._put_back), "undone": undone}

    def restore(self, draft: dict[str, Any]) -> None:
        for number in draft.get("put_back", ()):
            self._show_with(number)
        for number in draft.get("undone", ()):
            self._show(self._shown.undo_edit(number), number)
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
