"""Whether laptops seal their sessions, and the second copy of the study key that sealing calls for."""

from axle_desktop.errors import AxleError
from axle_desktop.vault.vault import Vault
from axle_desktop.workflows import study_key
from axle_ui import dialogs
from axle_ui.widgets import Panel, button, label, message, row, say

ABOUT = (
    "A laptop encrypts each finished session to the study key, so that neither its host nor whoever takes it "
    "can read the answers. Once on, this stays on."
)


class SealingPanel(Panel):
    def __init__(self, vault: Vault) -> None:
        self._vault, self._state = vault, label()
        self._outcome, self._problem = message("notice"), message()
        self._turn_on = row(button("Turn sealing on…", self._start))
        self._copying = row(
            button("Copy the key to another drive…", self._to_drive),
            button("Copy it on paper…", self._to_paper),
        )
        parts = (self._state, self._turn_on, self._copying, self._outcome, self._problem)
        super().__init__(label("Sealing", "heading"), *parts)

    def refresh(self) -> None:
        state = study_key.state(self._vault)
        words = f"It is {'on' if state.sealing else 'off'}. {ABOUT}"
        self._state.setText(study_key.WARNING if state.needs_copy else words)
        self._turn_on.setVisible(not state.sealing)
        self._copying.setVisible(state.needs_copy)

    def _start(self) -> None:
        text = f"{ABOUT} With your next update, laptops also seal the sessions that they have finished."
        if dialogs.confirm(self, "Turn sealing on?", text, "Turn it on"):
            study_key.start_sealing(self._vault)
            self.refresh()

    def _report(self, outcome: str = "", problem: str = "") -> None:
        say(self._outcome, outcome)
        say(self._problem, problem)
        self.refresh()

    def _to_drive(self) -> None:
        if folder := dialogs.choose_folder(self, "Choose a drive that no host will be given"):
            try:
                path = study_key.copy_to_drive(self._vault, folder)
                self._report(f"The key is in {path}. Lock that drive away, and never give it to a host.")
            except AxleError as error:
                self._report(problem=str(error))

    def _to_paper(self) -> None:
        if not dialogs.confirm(
            self, "Write this down", study_key.for_paper(self._vault), "I have written it"
        ):
            return
        text = "Capitals and spaces don’t matter."
        if typed := dialogs.ask_text(self, "Type it from your paper", text, "The study key", "Check it"):
            try:
                study_key.copy_from_paper(self._vault, typed)
                self._report("Your paper is right. Lock it away, apart from this computer.")
            except AxleError as error:
                self._report(problem=str(error))
