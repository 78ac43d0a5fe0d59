"""The release review's standing, its redactions, and the release itself."""

from collections.abc import Callable

from PySide6.QtWidgets import QCheckBox, QWidget

from axle_desktop.progress import Progress
from axle_desktop.release.verdicts import Scope, Verdict
from axle_desktop.vault.vault import Vault
from axle_desktop.workflows import coding, marking, releasing
from axle_ui import dialogs, tasks
from axle_ui.layouts import clear
from axle_ui.researcher.coding.screens import ScreensPage
from axle_ui.researcher.release.review import MARKS_MISS, ReviewScreen
from axle_ui.table import Table
from axle_ui.widgets import Panel, button, label, row

_UNBLINDS = (
    "The review shows each person’s text together, which gives away their arm. Anyone who has a blind pass "
    "to finish should leave it for now."
)


def _where(scope: Scope) -> str:
    return "One passage" if scope.passage else "One person" if scope.session else "Everyone"


class ReleasePage(ScreensPage):
    def __init__(self, vault: Vault) -> None:
        super().__init__(vault, "Release")
        self._practice = False

    def fill(self) -> list[QWidget]:
        self._panels = panels = Panel(role="plain")
        panels.body.setSpacing(14)
        offered = releasing.has_practice(self.vault)
        self._practice = practice = self._practice and offered
        tasks.run(
            panels,
            "Reading the free text",
            lambda progress: releasing.begin_review(self.vault, progress, practice=practice),
            self._show,
        )
        if not offered:
            return [panels]
        switch = QCheckBox("Try it on the practice sessions")
        switch.setChecked(practice)
        switch.toggled.connect(self._practise)
        return [row(switch), panels]

    def _practise(self, practice: bool) -> None:
        self._practice = practice
        self.refresh()

    def _show(self, reviewer: releasing.Reviewer) -> None:
        self._reviewer = reviewer
        clear(self._panels.body)
        about = (
            f"People who agreed to be quoted: {reviewer.people}. Others, who didn’t or are excluded, "
            f"and are never in a release: {reviewer.others}."
        )
        first = Panel(label("1. Review", "heading"), label(about))
        self._panels.body.addWidget(first)
        left, passed, withheld = map(
            reviewer.verdicts.count, (Verdict.OPEN, Verdict.RELEASE, Verdict.WITHHOLD)
        )
        if reviewer.candidates:
            start = button(
                "Review the text", lambda: self.open(ReviewScreen(reviewer)), "primary" if left else ""
            )
            counts = label(f"Passages: {passed} passed for release, {withheld} withheld, {left} to review.")
            for widget in (counts, label(MARKS_MISS, "warning"), start):
                first.body.addWidget(widget)
            if coding.is_blind_work_open(self.vault):
                first.body.insertWidget(first.body.indexOf(start), label(_UNBLINDS, "warning"))
            if not reviewer.has_models:
                self._panels.body.insertWidget(0, self._models())
            self._panels.body.addWidget(self._redactions())
            if dismissed := reviewer.dismissed():
                self._panels.body.addWidget(self._dismissed(dismissed))
        else:
            first.body.addWidget(label("There is no text to review.", "notice"))
        if not reviewer.people:
            return
        write = button("Write the release…", lambda: self._write(left), "" if left else "primary")
        write.setEnabled(reviewer.can_release)
        holds = (
            "A zip of tables and a data statement. It holds only passed text, with its authors’ choices, "
            "ratings and arm, under fresh ids and with no site or times. It isn’t encrypted, and a later "
            "withdrawal can’t reach it."
        )
        title = f"{3 if reviewer.candidates else 2}. Release"
        self._panels.body.addWidget(Panel(label(title, "heading"), label(holds, "quiet"), write))

    def _models(self) -> Panel:
        download = f"Download the marking models ({marking.size()})"
        actions = row(
            button(download, lambda: self._get_models(marking.download)),
            button("Add them from a folder…", self._add_models, "link"),
        )
        return Panel(label(marking.weaker(), "warning"), actions)

    def _add_models(self) -> None:
        if folder := dialogs.choose_folder(self, f"Choose the folder called {marking.NAME}"):
            self._get_models(lambda progress: marking.add(folder, progress))

    def _get_models(self, work: Callable[[Progress], None]) -> None:
        tasks.run(self, "Getting the marking models", work, lambda _: self.refresh())

    def _dismissed(self, phrases: list[str]) -> Panel:
        def mark_again() -> None:
            self._reviewer.mark_again(phrases[table.current or 0])
            self._show(self._reviewer)

        table, again = Table("Dismissed marks", ("Words",)), button("Mark again", mark_again)
        table.chosen.connect(lambda: again.setEnabled(table.current is not None))
        table.fill([(each,) for each in phrases])
        return Panel(label("Dismissed marks", "strong"), table, again)

    def _redactions(self) -> Panel:
        about = label(
            "The originals stay in the vault. Putting words back reopens the passages that hold them.",
            "quiet",
        )
        self._listed = self._reviewer.redactions()
        self._table = table = Table("Redactions", ("As", "Where", "Words"))
        actions = row(
            button("Put back", lambda: self._change(self._reviewer.put_back)),
            button(
                "Switch between any spelling and capitalised only",
                lambda: self._change(self._reviewer.switch_capitals),
                "link",
            ),
        )
        table.chosen.connect(lambda: actions.setEnabled(table.current is not None))
        table.fill(
            [
                (
                    f"[{each.category}]",
                    _where(scope) + ", if capitalised" * each.capitalised,
                    " ".join(each.phrase.split()),
                )
                for scope, each in self._listed
            ]
        )
        return Panel(label("2. Redactions", "heading"), about, table, actions)

    def _change(self, change: Callable[[Scope], None]) -> None:
        if (place := self._table.current) is not None:
            change(self._listed[place][0])
            self._show(self._reviewer)

    def _write(self, left: int) -> None:
        warning = (
            f"Passages that aren’t reviewed will be left out: {left}. A name that you would redact there may "
            "still stand in the text that you have passed."
        )
        unread = self._reviewer.passed_unread
        hasty = f"Passages that you passed before the models had read them, and that may get marks: {unread}."
        warning = "\n\n".join([warning] * bool(left) + [hasty] * bool(unread))
        if warning and not dialogs.confirm(
            self, "Release before the review is done?", warning, "Go on", danger=True
        ):
            return
        if (
            path := dialogs.save_file(self, "Save the release", "practice-" * self._practice + "release.zip")
        ) is None:
            return

        def write(progress: Progress) -> None:
            from axle_desktop.workflows.export import export  # It brings pandas, which reviewing never needs.

            export(releasing.dataset(self.vault, practice=self._practice), "release", path, progress)

        done = f"{path.name} is written. Complete the data statement inside it before you publish."
        tasks.run(self, "Writing the release", write, lambda _: dialogs.tell(self, "Release written", done))
