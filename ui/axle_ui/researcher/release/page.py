"""The release review's standing, its redactions, and the release itself."""

from PySide6.QtWidgets import QWidget

from axle_desktop.progress import Progress
from axle_desktop.release.reviewing import Reviewer
from axle_desktop.release.verdicts import Verdict
from axle_desktop.vault.vault import Vault
from axle_ui import dialogs, tasks
from axle_ui.layouts import clear
from axle_ui.researcher.coding.screens import ScreensPage
from axle_ui.researcher.release.review import MARKS_MISS, ReviewScreen
from axle_ui.table import Table
from axle_ui.widgets import Card, button, label, row


class ReleasePage(ScreensPage):
    def __init__(self, vault: Vault) -> None:
        super().__init__(vault, "Release")

    def fill(self) -> list[QWidget]:
        self._cards = cards = Card(role="plain")
        cards.body.setSpacing(14)
        tasks.run(cards, "Reading the free text", lambda progress: Reviewer(self.vault, progress), self._show)
        return [cards]

    def _show(self, reviewer: Reviewer) -> None:
        self._reviewer = reviewer
        clear(self._cards.body)
        about = (
            f"People who agreed to be quoted: {reviewer.people}. Others, who didn’t or are excluded, "
            f"and are never in a release: {reviewer.others}."
        )
        first = Card(label("1. Review", "heading"), label(about))
        self._cards.body.addWidget(first)
        if not reviewer.steps:
            first.body.addWidget(label("There is no text that may be released.", "notice"))
            return
        left, passed, withheld = map(
            reviewer.verdicts.count, (Verdict.OPEN, Verdict.RELEASE, Verdict.WITHHOLD)
        )
        start = button(
            "Review the text", lambda: self.open(ReviewScreen(reviewer)), "primary" if left else ""
        )
        counts = label(f"Passages: {passed} passed for release, {withheld} withheld, {left} to review.")
        for widget in (counts, label(MARKS_MISS, "warning"), start):
            first.body.addWidget(widget)
        write = button("Write the release…", lambda: self._write(left), "" if left else "primary")
        write.setEnabled(bool(passed))
        holds = (
            "A zip of tables and a data statement. It holds only passed text, with its authors’ ratings, "
            "arm and stratum, under fresh ids and with no site or times. It isn’t encrypted, and a later "
            "withdrawal can’t reach it."
        )
        self._cards.body.addWidget(self._redactions())
        self._cards.body.addWidget(Card(label("3. Release", "heading"), label(holds, "quiet"), write))

    def _redactions(self) -> Card:
        about = label(
            "The originals stay in the vault. Putting words back reopens the passages that hold them.",
            "quiet",
        )
        active = (each for each in self._reviewer.review.redactions.items() if each[1].active)
        self._listed = sorted(active, key=lambda each: each[1].phrase.casefold())
        self._table = table = Table("Redactions", ("As", "Where", "Words"))
        actions = row(
            button("Put back", lambda: self._change("active")),
            button(
                "Switch between any spelling and capitalised only",
                lambda: self._change("capitalised"),
                "link",
            ),
        )
        table.chosen.connect(lambda: actions.setEnabled(table.current is not None))
        table.fill(
            [
                (
                    f"[{each.category}]",
                    ("One person" if owner else "Everyone") + ", if capitalised" * each.capitalised,
                    " ".join(each.phrase.split()),
                )
                for (owner, _), each in self._listed
            ]
        )
        return Card(label("2. Redactions", "heading"), about, table, actions)

    def _change(self, switch: str) -> None:
        if (place := self._table.current) is not None:
            scope, redaction = self._listed[place]
            self._reviewer.change(
                {scope: redaction.model_copy(update={switch: not getattr(redaction, switch)})}
            )
            self._show(self._reviewer)

    def _write(self, left: int) -> None:
        warning = (
            f"Passages that aren’t reviewed will be left out: {left}. A name that you would redact there may "
            "still stand in the text that you have passed."
        )
        if left and not dialogs.confirm(
            self, "Release before the review is done?", warning, "Go on", danger=True
        ):
            return
        if (path := dialogs.save_file(self, "Save the release", "release.zip")) is None:
            return

        def write(progress: Progress) -> None:
            from axle_desktop.workflows.export import export  # It brings pandas, which reviewing never needs.

            export(self.vault.dataset(), "release", path, progress)

        done = f"{path.name} is written. Complete the data statement inside it before you publish."
        tasks.run(self, "Writing the release", write, lambda _: dialogs.tell(self, "Release written", done))
