"""Coding, from the sample to the reconciled codes. In a coder's vault it has only their two passes."""

from functools import partial

from PySide6.QtCore import QTimer
from PySide6.QtWidgets import QWidget

from axle_desktop.progress import Progress
from axle_desktop.vault.settings import Role
from axle_desktop.vault.vault import Vault
from axle_desktop.workflows import coding
from axle_ui import dialogs, tasks
from axle_ui.researcher.coding.agreement import AgreementPanel
from axle_ui.researcher.coding.codebook import CodebookScreen
from axle_ui.researcher.coding.coder import CoderScreen
from axle_ui.researcher.coding.sample import SamplePanel
from axle_ui.researcher.coding.screens import ScreensPage
from axle_ui.researcher.reading.panel import ReadingPanel
from axle_ui.widgets import Panel, button, label, message, row, say


class CodingPage(ScreensPage):
    def __init__(self, vault: Vault) -> None:
        super().__init__(vault, "Coding")
        self._coder = ""

    def fill(self) -> list[QWidget]:
        self._now = now = coding.overview(self.vault)
        self._role, self._coder = now.role, now.own_coder or self._coder
        if not (now.codebook.kinds or now.units):
            return [label("This study asks for no text, so there is nothing to code.", "notice")]
        if self._role is Role.LEAD:
            first = [SamplePanel(self.vault, now, self.refresh), self._codebook_panel()]
            return [
                *first,
                *([self._code_panel(), self._second_panel(), self._agreement()] if now.units else []),
                self._reading(),
            ]
        if not now.units:
            return [label("There is nothing to code here. The sample is drawn in the lead vault.", "notice")]
        return [
            self._code_panel(),
            *([] if self._role is Role.CODER else [self._agreement()]),
            self._reading(),
        ]

    def _reading(self) -> Panel:
        return ReadingPanel(self.vault, self._now, lambda: self._coder or self._name_coder(), self.open)

    def _agreement(self) -> Panel:
        return AgreementPanel(self.vault, self._now, self.refresh, self.open)

    def _codebook_panel(self) -> Panel:
        book, problem = self._now.codebook, message()
        say(problem, book.problem)
        names = ", ".join(each.label for each in book.codebook.dimensions)
        about = label(f"Revision {book.revision}: {names}." if book.revision else f"{names}.")
        edit = button("Read or revise the codebook", lambda: self.open(CodebookScreen(self.vault, book)))
        return Panel(label("2. Codebook", "heading"), about, problem, edit)

    def _code_panel(self) -> Panel:
        self._coding = panel = Panel(
            label("3. Code" if self._role is Role.LEAD else "Your coding", "heading")
        )
        about = (
            "Units come in a different order for each coder, without arm, stratum or anyone else’s codes. "
            "Any text that would give away the arm waits for a later pass. Every key press is saved."
        )
        if self._role is Role.CODER:
            about += " When you are done, write a bundle and send it to the researcher."
        panel.body.addWidget(label(about, "quiet"))
        if self._coder:
            panel.body.addWidget(label(f"Coding as {self._coder}", "strong"))
            for summary in coding.passes_of(self.vault, self._coder):
                if summary.total:
                    panel.body.addWidget(self._pass(summary))
        if self._role is not Role.CODER:
            known = [each for each in self._now.at_home if each != self._coder]
            names = [button(f"Go on as {each}", partial(self._become, each)) for each in known]
            fresh = not (known or self._coder)
            new = button(
                "Start coding…" if fresh else "Another coder…", self._ask_name, "primary" if fresh else "link"
            )
            panel.body.addWidget(row(*names, new))
        return panel

    def _pass(self, summary: coding.PassSummary) -> QWidget:
        due = summary.done < summary.total and not summary.locked
        name = "Later pass" if summary.later else "Blind pass"
        start = button(name, partial(self._start, summary), "primary" if due else "")
        start.setEnabled(not summary.locked)
        done = f"{summary.done} of {summary.total} units coded"
        return row(start, label("Opens when the blind pass is done" if summary.locked else done, wrap=False))

    def _name_coder(self) -> str:
        about = "Your codes are kept under this name, and the report gives it. Initials will do."
        if (typed := dialogs.ask_text(self, "Who is coding?", about, "Coder’s name", "Go on")) is None:
            return ""
        self._coder = coding.admit_coder(self.vault, typed)
        return self._coder

    def _ask_name(self) -> None:
        if coder := self._name_coder():
            self._become(coder)

    def _become(self, typed: str) -> None:
        self._coder = coding.admit_coder(self.vault, typed)
        self.refresh()
        QTimer.singleShot(30, self._coding, partial(self.ensureWidgetVisible, self._coding))

    def _start(self, summary: coding.PassSummary) -> None:
        warning = "It can show a person’s arm, so once it has begun your blind codes can’t be changed."
        if not summary.fixes_blind_codes or dialogs.confirm(self, "Begin the later pass?", warning, "Begin"):
            self.open(CoderScreen(coding.start_pass(self.vault, self._coder, later=summary.later)))

    def _second_panel(self) -> Panel:
        about = (
            "Write a small vault that holds only the sample’s text and the codebook: no arms, strata or "
            "study key. Their codes come back as a bundle, which you merge. After a revision or a "
            "withdrawal, merge their bundle and write them a new vault: it keeps their work."
        )
        self._written, self._passphrase = message("notice"), message("code")
        write = button("Write a coder’s vault…", self._write_vault)
        title = label("4. A second coder on another computer", "heading")
        return Panel(title, label(about, "quiet"), write, self._written, self._passphrase)

    def _write_vault(self) -> None:
        about = "Their codes are kept under this name."
        if (name := dialogs.ask_text(self, "Who will code?", about, "Coder’s name", "Go on")) is None:
            return
        if (
            path := dialogs.save_file(self, "Save the coder’s vault", coding.coders_vault_name(name))
        ) is None:
            return

        def written(passphrase: str) -> None:
            if coding.codes_elsewhere(self.vault, self._coder):
                self._coder = ""
            self.refresh()
            say(
                self._written,
                f"{path.name} is written. Give them this passphrase by another route than the file. "
                "It isn’t shown again.",
            )
            say(self._passphrase, passphrase)
            QTimer.singleShot(0, self, lambda: self.ensureWidgetVisible(self._passphrase))

        def write(_: Progress) -> str:
            return coding.write_coders_vault(self.vault, path, name)

        tasks.run(self, "Writing the coder’s vault", write, written, cancellable=False)
