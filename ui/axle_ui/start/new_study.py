"""Making the lead vault and the study key."""

from collections.abc import Callable

from PySide6.QtWidgets import QComboBox

from axle_desktop.errors import AxleError
from axle_desktop.progress import Progress
from axle_desktop.study.stages import InterviewStage
from axle_desktop.study.templates import DEFAULT, NAMES
from axle_desktop.vault.vault import Vault
from axle_desktop.workflows import studies
from axle_ui import dialogs, tasks
from axle_ui.choices import Choice, Tick
from axle_ui.researcher import sealing
from axle_ui.start.base import StartPage
from axle_ui.start.passphrase import NewPassphrase
from axle_ui.widgets import Panel, button, field, label, line, message, row, say

_OWN = "own"


class NewStudyPage(StartPage):
    def __init__(self) -> None:
        super().__init__("Start a study", "Everything about the study can be edited afterwards.")
        self._own: studies.Start | None = None
        self._name, self._model, self._problem = line("The study’s name"), QComboBox(), message()
        self._passphrase = NewPassphrase()
        self._seal = Tick("Seal finished sessions on the laptops", checked=True, meaning=sealing.ABOUT)
        self._model.setSizeAdjustPolicy(QComboBox.SizeAdjustPolicy.AdjustToMinimumContentsLengthWithIcon)
        self._model_field = field("The model that interviews at every site", self._model)
        offered = [(name, f"{name} (model-written)", f"{about}.") for name, about in NAMES.items()]
        self._template = Choice("Start from", [*offered, (_OWN, "The study that you chose")])
        self._template.buttons[_OWN].hide()
        self._origin = label("", "quiet")
        sources = row(
            button("Use a study folder…", self._from_folder, "link"),
            button("Use the published study’s items…", self._from_published, "link"),
        )
        key = (
            "Next you save the study key. It opens every bundle and recovers passphrases: store it "
            "away from this computer."
        )
        self.add(
            field("The study’s name", self._name),
            Panel(self._template, self._origin, sources, role="plain"),
            self._model_field,
            self._seal,
            self._passphrase,
            label(key),
            self._problem,
            row(
                button("Save the key and begin…", self._make, "primary"),
                button("Back to the start", self.cancelled.emit, "link"),
            ),
        )
        self.body.addStretch()
        self.setFocusProxy(self._name)
        self._own_origin = ""
        self._template.changed.connect(self._offer)
        self._template.choose(DEFAULT)

    def _start(self) -> studies.Start:
        chosen = self._template.value
        return self._own if self._own and chosen == _OWN else studies.from_template(chosen)

    def _offer(self) -> None:
        start, untried = self._start(), "No template has been validated with participants."
        self._origin.setText(self._own_origin if start is self._own else untried)
        self._model.clear()
        for name, caption in start.models.items():
            self._model.addItem(caption, name)
        self._model_field.setVisible(start.study.design.has(InterviewStage))

    def _from_folder(self) -> None:
        if path := dialogs.choose_folder(self, "Choose the study’s folder"):
            self._read(lambda _: studies.from_folder(path), f"It starts from {path}.")

    def _from_published(self) -> None:
        if path := dialogs.choose_folder(self, "Choose the published data’s folder"):
            origin = "It starts as the paper’s study, with the published items and option wording."
            self._read(lambda progress: studies.from_published(path, progress), origin)

    def _read(self, work: Callable[[Progress], studies.Start], origin: str) -> None:
        def done(start: studies.Start) -> None:
            self._own, self._own_origin = start, origin
            self._name.setText(self._name.text() or start.study.design.name)
            self._template.buttons[_OWN].show()
            self._template.choose(_OWN)
            self._offer()
            say(self._problem, "")

        tasks.run(self, "Reading the study", work, done, self._failed)

    def _make(self) -> None:
        try:
            start = studies.settled(self._start(), self._name.text(), self._model.currentData())
            passphrase, seal = self._passphrase.confirmed(), self._seal.isChecked()
        except AxleError as error:
            self._failed(error)
            return
        if key := dialogs.save_file(self, "Save the study key", studies.key_name(start)):

            def work(_: Progress) -> Vault:
                return studies.begin(start, key, passphrase, seal=seal)

            tasks.run(self, "Making the vault", work, self.opened.emit, self._failed, cancellable=False)

    def _failed(self, error: Exception) -> None:
        say(self._problem, dialogs.describe(error))
