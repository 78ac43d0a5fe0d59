"""Coding, from the sample to the reconciled codes. In a coder's vault it has only their two passes."""

import re
from functools import partial

from PySide6.QtCore import QTimer
from PySide6.QtWidgets import QWidget

from axle_desktop.coding import coders, passes, revising
from axle_desktop.coding.state import Coding
from axle_desktop.errors import BadInput
from axle_desktop.progress import Progress
from axle_desktop.vault.settings import Role
from axle_desktop.vault.vault import Vault
from axle_ui import dialogs, tasks
from axle_ui.researcher.coding.agreement import AgreementCard
from axle_ui.researcher.coding.codebook import CodebookScreen
from axle_ui.researcher.coding.coder import CoderScreen
from axle_ui.researcher.coding.sample import SampleCard
from axle_ui.researcher.coding.screens import ScreensPage
from axle_ui.widgets import Card, button, label, message, row, say


class CodingPage(ScreensPage):
    def __init__(self, vault: Vault) -> None:
        super().__init__(vault, "Coding")
        settings = vault.settings
        self._role = settings.role
        self._coder = settings.site if settings.role is Role.CODER else ""

    def fill(self) -> list[QWidget]:
        self._coding = coding = Coding(self.vault.ledgers.all())
        if self._role is Role.LEAD:
            first = [SampleCard(self.vault, coding, self.refresh), self._codebook_card()]
            return [
                *first,
                *([self._code_card(), self._second_card(), self._agreement()] if coding.units else []),
            ]
        if not coding.units:
            return [label("There is nothing to code here. The sample is drawn in the lead vault.", "notice")]
        return [self._code_card(), *([] if self._role is Role.CODER else [self._agreement()])]

    def _agreement(self) -> Card:
        return AgreementCard(self.vault, self._coding, self.refresh, self.open)

    def _codebook_card(self) -> Card:
        stored, problem = self._coding.revised, message()
        try:
            book = revising.current(self.vault)
        except BadInput as error:
            book = self._coding.codebook
            say(problem, f"The study folder’s codebook can’t be read. {error}")
        names = ", ".join(each.label for each in book.dimensions)
        about = label(f"Revision {stored.revision}: {names}." if stored else f"{names}.")
        edit = button("Read or revise the codebook", lambda: self.open(CodebookScreen(self.vault, book)))
        return Card(label("2. Codebook", "heading"), about, problem, edit)

    def _code_card(self) -> Card:
        card = Card(label("3. Code" if self._role is Role.LEAD else "Your coding", "heading"))
        about = (
            "Units come shuffled, without arm, stratum or anyone else’s codes. Interviews, narratives and "
            "carryover reveal the arm, so they are a later pass. Every key press is saved."
        )
        if self._role is Role.CODER:
            about += " When you are done, write a bundle and send it to the researcher."
        card.body.addWidget(label(about, "quiet"))
        if self._coder:
            card.body.addWidget(label(f"Coding as {self._coder}", "strong"))
            for later in (False, True):
                card.body.addWidget(self._pass(later))
        if self._role is not Role.CODER:
            known = [each for each in coders.at_home(self._coding) if each != self._coder]
            names = [button(f"Go on as {each}", partial(self._become, each)) for each in known]
            fresh = not (known or self._coder)
            new = button(
                "Start coding…" if fresh else "Another coder…", self._ask_name, "primary" if fresh else "link"
            )
            card.body.addWidget(row(*names, new))
        return card

    def _pass(self, later: bool) -> QWidget:
        done, total = passes.progress(self._coding, self._coder, later=later)
        locked = later and passes.later_is_locked(self._coding, self._coder)
        due = done < total and not locked
        start = button(
            "Later pass" if later else "Blind pass", partial(self._start, later), "primary" if due else ""
        )
        start.setEnabled(bool(total) and not locked)
        about = "Opens when the blind pass is done" if locked else f"{done} of {total} units coded"
        return row(start, label(about, wrap=False))

    def _ask_name(self) -> None:
        about = "Your codes are kept under this name, and the report gives it. Initials will do."
        if (typed := dialogs.ask_text(self, "Who is coding?", about, "Coder’s name", "Go on")) is not None:
            self._become(typed)

    def _become(self, typed: str) -> None:
        self._coder = coders.admit(self._coding, typed)
        self.refresh()

    def _start(self, later: bool) -> None:
        warning = "It shows who was interviewed, so once it has begun your blind codes can’t be changed."
        first_time = later and not passes.unblinded(self._coding, self._coder)
        if not first_time or dialogs.confirm(self, "Begin the later pass?", warning, "Begin"):
            self.open(CoderScreen(passes.Pass(self.vault, self._coding, self._coder, later=later)))

    def _second_card(self) -> Card:
        about = (
            "Write a small vault that holds only the sample’s text and the codebook: no arms, strata or "
            "study key. Their codes come back as a bundle, which you merge. After a revision or a "
            "withdrawal, merge their bundle and write them a new vault: it keeps their work."
        )
        self._written, self._passphrase = message("notice"), message("code")
        write = button("Write a coder’s vault…", self._write_vault)
        title = label("4. A second coder on another computer", "heading")
        return Card(title, label(about, "quiet"), write, self._written, self._passphrase)

    def _write_vault(self) -> None:
        about = "Their codes are kept under this name."
        if (name := dialogs.ask_text(self, "Who will code?", about, "Coder’s name", "Go on")) is None:
            return
        stem = "-".join(["coding", *re.findall(r"\w+", name)])
        if (path := dialogs.save_file(self, "Save the coder’s vault", f"{stem}.axle")) is None:
            return

        def written(passphrase: str) -> None:
            if self._coder.casefold() == name.strip().casefold():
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
            return coders.write_vault(self.vault, path, name)

        tasks.run(self, "Writing the coder’s vault", write, written, cancellable=False)
