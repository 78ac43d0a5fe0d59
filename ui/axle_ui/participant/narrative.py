"""Reviewing the narrative, and reading it again on another day."""

from functools import partial
from typing import Any

from PySide6.QtCore import QTimer
from PySide6.QtWidgets import QHBoxLayout

from axle_desktop.records import events as ev
from axle_desktop.session.state import State
from axle_desktop.study.terms import Move
from axle_ui.layouts import Column
from axle_ui.participant.base import WIDTH, StepPage
from axle_ui.participant.textbox import Answer, ChoosableSentences
from axle_ui.widgets import Panel, button, label


class NarrativePage(StepPage):
    def __init__(self, state: State) -> None:
        words, session = state.study.text.narrative, state.session
        draft, last_said = session.last(ev.NarrativeDrafted), session.last(ev.Asked)
        assert draft is not None
        super().__init__(state, words.title)
        self._drafted = self._shown = draft
        self._turns = session.turns
        self._put_back: list[int] = []
        """Of the sentences that were left out, those that the person has put back."""
        if last_said and last_said.move is Move.CLOSE:
            self.column.add(label(last_said.text))
        changed = any(each.changes for each in draft.sentences)
        self._hint = words.changed_hint if changed else words.source_hint
        self._source_title, self._source = label(self._hint, "quiet"), label()
        self._undo = button(words.undo, self._press_undo)
        self._source.hide()
        self._undo.hide()
        self.sentences = self._choosable()
        self._reading = Panel(self.sentences, role="plain")
        self._below = Column(WIDTH, margin=8)
        """It stays in view, since most narratives are longer than the screen."""
        self._below.setAccessibleName(words.source)
        head, source = QHBoxLayout(), Panel(self._source, role="tinted")
        head.addWidget(self._source_title, 1)
        head.addWidget(self._undo)
        source.body.insertLayout(0, head)
        self._below.add(source)
        self.main.addWidget(self._below)
        self.column.add(label(words.body), self._reading)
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

    def _choosable(self) -> ChoosableSentences:
        words, shown = self.words.narrative, self._shown
        sentences = ChoosableSentences(words.title, shown.text, [each.shown for each in shown.sentences])
        sentences.setProperty("role", "large")
        sentences.setAccessibleDescription(self._hint)
        for number, sentence in enumerate(shown.sentences):
            for span in sentence.changes:
                sentences.underline(number, *span)
        sentences.sentence_chosen.connect(self._show_source)
        return sentences

    def _offer(self, number: int, sentence: str) -> Panel:
        press = button(self.words.narrative.put_back, partial(self._press_put_back, number))
        press.setAccessibleDescription(sentence)
        return Panel(label(sentence), press, role="plain")

    def _press_put_back(self, number: int) -> None:
        """In a version that the person has rewritten its place is unknown, so it goes at the end."""
        rewritten = self._editor.typed if self.has_typing else None
        self._show_with(number)
        added = f"{rewritten}\n\n{self._drafted.left_out[number].text}".lstrip()
        self._editor.restore([self._shown.text if rewritten is None else added, False])
        (self._editor if self._reading.isHidden() else self.sentences).setFocus()

    def _press_undo(self) -> None:
        number = self.sentences.chosen
        self._show(self._shown.undo_edit(number), number)
        self._editor.restore([self._shown.text, False])
        self.sentences.setFocus()

    def _show_with(self, number: int) -> None:
        """Show the narrative with one more of the left-out sentences, and mark that one."""
        among_the_rest = number - sum(each < number for each in self._put_back)
        place = self._shown.left_out[among_the_rest].before
        self._show(self._shown.put_back(among_the_rest), place)
        self._put_back.append(number)
        self._offers[number].hide()
        self._left_out.setVisible(bool(self._shown.left_out))

    def _show(self, narrative: ev.NarrativeDrafted, chosen: int) -> None:
        self._shown = narrative
        before, self.sentences = self.sentences, self._choosable()
        self._reading.body.replaceWidget(before, self.sentences)
        self.setTabOrder(before, self.sentences)
        self.sentences.show()
        before.hide()
        before.deleteLater()
        self.sentences.choose(chosen)

    def _show_source(self, number: int) -> None:
        sentence = self._shown.sentences[number]
        self._source_title.setText(self.words.narrative.source)
        self._source.setText("" if sentence.answer is None else self._turns[sentence.answer].answer or "")
        self._source.show()
        self._undo.setVisible(sentence.is_edited)
        self._undo.setAccessibleDescription(sentence.unedited)
        self.sentences.setAccessibleDescription(f"{sentence.text} {self._source.text()}")
        self._below.verticalScrollBar().setValue(0)
        self.arrange()
        QTimer.singleShot(0, self, self._scroll_to_chosen)

    def _scroll_to_chosen(self) -> None:
        for line in reversed(self.sentences.chosen_ends()):
            at = self.sentences.mapTo(self.column.content, line.center())
            self.column.ensureVisible(at.x(), at.y(), 0, line.height())

    def arrange(self) -> None:
        super().arrange()
        self._below.fit(self.width(), self.height() // 3)

    def _edit(self) -> None:
        self._reading.hide()
        self._below.hide()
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
