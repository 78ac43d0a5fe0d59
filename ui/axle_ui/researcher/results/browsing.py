"""Reading what people wrote: an item's rationales, and a session's transcript beside its narrative."""

from collections.abc import Callable, Iterable, Iterator
from itertools import islice
from typing import Any

import pandas as pd
from PySide6.QtCore import Qt
from PySide6.QtWidgets import QHBoxLayout, QWidget

from axle_desktop.analysis.tables import Tables
from axle_desktop.report.formats import whole, words
from axle_ui.layouts import clear
from axle_ui.table import Table
from axle_ui.widgets import Card, button, label

_AT_ONCE = 20


class Stack(Card):
    """Cards one under another, made a few at a time since there may be thousands."""

    def __init__(self, cards: Iterable[QWidget], count: int) -> None:
        super().__init__(role="plain")
        self._cards, self._left = iter(cards), count
        self._more = button("Show more", self._grow)
        self.body.addWidget(self._more)
        self._grow()

    def _grow(self) -> None:
        for card in islice(self._cards, _AT_ONCE):
            self.body.insertWidget(self.body.count() - 1, card)
        self._left -= _AT_ONCE
        self._more.setVisible(self._left > 0)


def _rationale(heading: str, row: Any) -> Card:
    answers = f"harm {whole(row.harm)}, target {words(row.target)}, resonance {whole(row.resonance)}"
    text = label(row.rationale) if pd.notna(row.rationale) else label("No rationale was given.", "quiet")
    return Card(label(f"{heading}: {'declined' if row.declined else answers}", "strong"), text)


def rationales_of_session(tables: Tables, session: str) -> Stack:
    rows = tables.annotations[tables.annotations.session == session]
    return Stack((_rationale(row.item, row) for row in rows.itertuples()), len(rows))


class Browser(Card):
    """A table, and under it whatever belongs to the chosen row."""

    def __init__(
        self, name: str, headers: list[str], hint: str, detail: Callable[[int], Iterable[QWidget]]
    ) -> None:
        self.table = Table(name, headers, most_rows=6)
        self._detail = Card(role="plain")
        self._hint, self._detail_of = hint, detail
        super().__init__(self.table, self._detail, role="plain")
        self.table.chosen.connect(self._open)

    def _open(self) -> None:
        clear(self._detail.body)
        chosen = self.table.current
        for widget in [label(self._hint, "quiet")] if chosen is None else self._detail_of(chosen):
            self._detail.body.addWidget(widget)


class Items(Browser):
    def __init__(self, tables: Tables) -> None:
        super().__init__(
            "Items",
            ["Item", "Domain", "Labels", "Post"],
            "Choose an item to read its rationales.",
            self._widgets,
        )
        self._labels = tables.labels.join(tables.sessions.set_index("session").name, on="session")
        counts = self._labels["item"].value_counts()
        self._items = list(tables.items[tables.items["item"].isin(counts.index)].itertuples())
        self.table.fill(
            [(each.item, words(each.domain), counts[each.item], each.text) for each in self._items]
        )

    def _widgets(self, index: int) -> Iterator[QWidget]:
        item = self._items[index]
        rows = self._labels[self._labels["item"] == item.item].sort_values(["harm", "name"])
        yield label(item.text, "notice")
        cards = (
            _rationale(f"{row.name} ({row.arm}, {words(row.stratum)})", row) for row in rows.itertuples()
        )
        yield Stack(cards, len(rows))


class Sessions(Browser):
    def __init__(self, tables: Tables) -> None:
        headers = ["Session", "Arm", "Stratum", "Scenario", "Site", "Status"]
        super().__init__(
            "Sessions",
            headers,
            "Choose a session to read its transcript beside its narrative.",
            self._widgets,
        )
        self._tables = tables
        self._sessions = list(tables.sessions.sort_values("name").itertuples())
        self.table.fill(
            [
                (
                    each.name,
                    each.arm,
                    words(each.stratum),
                    each.scenario,
                    each.site,
                    each.status + ", excluded" * each.excluded,
                )
                for each in self._sessions
            ]
        )

    def _widgets(self, index: int) -> Iterator[QWidget]:
        session = self._sessions[index]
        turns = self._tables.turns[self._tables.turns.session == session.session]
        if len(turns):
            pair = QWidget()
            layout = QHBoxLayout(pair)
            layout.setContentsMargins(0, 0, 0, 0)
            for card in (Card(*_transcript(turns)), Card(*_narrative(session), role="tinted")):
                card.body.setAlignment(Qt.AlignmentFlag.AlignTop)
                layout.addWidget(card, 1)
            yield pair
        else:
            yield label("This session has no interview.", "quiet")
        for heading, text in (
            ("Connection to the topic", session.description),
            ("Reflection", session.reflection),
        ):
            if pd.notna(text):
                yield Card(label(heading, "heading"), label(text))
        yield label("Rationales", "heading")
        yield rationales_of_session(self._tables, session.session)


def _transcript(turns: pd.DataFrame) -> Iterator[QWidget]:
    yield label("Transcript", "heading")
    for turn in turns.itertuples():
        yield label(turn.question + " (scripted)" * (turn.source == "scripted"), "quiet")
        if pd.notna(turn.answer):
            yield label(turn.answer)
        elif turn.turn < len(turns):
            yield label("Declined.", "strong")


def _narrative(session: Any) -> Iterator[QWidget]:
    yield label("Narrative", "heading")
    yield label(session.narrative) if pd.notna(session.narrative) else label("There is none.", "quiet")
    if session.narrative_decision in ("edited", "rejected"):
        yield label(f"The draft, which the participant {session.narrative_decision}", "strong")
        yield label(words(session.narrative_draft), "quiet")
