"""Making the lead vault and the study key."""

from collections.abc import Callable
from pathlib import Path

from PySide6.QtWidgets import QComboBox

from axle_desktop.errors import AxleError, BadInput
from axle_desktop.llm import catalogue
from axle_desktop.progress import Progress
from axle_desktop.published import reader
from axle_desktop.published.study import study_of
from axle_desktop.study import folder, templates
from axle_desktop.study.design import NO_MODEL
from axle_desktop.study.schema import Study
from axle_desktop.vault.vault import Vault
from axle_desktop.workflows import vaults
from axle_desktop.workflows.exchange import file_stem
from axle_ui import dialogs, tasks
from axle_ui.start.base import StartPage
from axle_ui.start.passphrase import NewPassphrase
from axle_ui.widgets import Card, button, field, label, line, message, row, say


class NewStudyPage(StartPage):
    def __init__(self) -> None:
        super().__init__("Start a study", "Everything about the study can be edited afterwards.")
        self._study = templates.study()
        self._folder: Path | None = None
        self._name, self._model = line("The study’s name"), QComboBox()
        self._origin, self._problem = label(), message()
        self._passphrase = NewPassphrase()
        self._model.setSizeAdjustPolicy(QComboBox.SizeAdjustPolicy.AdjustToMinimumContentsLengthWithIcon)
        self._offer(
            "It starts as the built-in study, which is model-written and not validated with participants."
        )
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
            Card(self._origin, sources, role="plain"),
            field("The model that interviews at every site", self._model),
            self._passphrase,
            label(key),
            self._problem,
            row(
                button("Save the key and make the vault…", self._make, "primary"),
                button("Back to the start", self.cancelled.emit, "link"),
            ),
        )
        self.body.addStretch()
        self.setFocusProxy(self._name)

    def _offer(self, origin: str) -> None:
        self._origin.setText(origin)
        own = self._study.design.model.name
        options = {own: own} | {entry.name: f"{entry.name} ({entry.state})" for entry in catalogue.listing()}
        self._model.clear()
        for name, caption in (options | {NO_MODEL: "None: scripted questions"}).items():
            self._model.addItem(caption, name)

    def _from_folder(self) -> None:
        if path := dialogs.choose_folder(self, "Choose the study’s folder"):
            self._read(lambda _: folder.load(path), f"It starts from {path}.", path)

    def _from_published(self) -> None:
        if path := dialogs.choose_folder(self, "Choose the published data’s folder"):
            origin = "It starts as the built-in study, with the published items and option wording."
            self._read(lambda progress: study_of(reader.read(path, progress)), origin, None)

    def _read(self, work: Callable[[Progress], Study], origin: str, path: Path | None) -> None:
        def done(study: Study) -> None:
            self._study, self._folder = study, path
            self._name.setText(self._name.text() or study.design.name)
            self._offer(origin)
            say(self._problem, "")

        tasks.run(self, "Reading the study", work, done, self._failed)

    def _make(self) -> None:
        name = self._name.text().strip()
        try:
            if not 0 < len(name) <= 200:
                raise BadInput("Give the study a name, of at most 200 characters.")
            passphrase = self._passphrase.confirmed()
        except AxleError as error:
            self._failed(error)
            return
        study = self._study.model_copy(
            update={"design": self._study.design.model_copy(update={"name": name})}
        )
        if self._model.currentData() != study.design.model.name:
            study = vaults.with_model(study, self._model.currentData())
        # A folder that the choices here differ from is left alone: the vault writes out its own.
        source = self._folder if study == self._study else None
        if key := dialogs.save_file(self, "Save the study key", f"{file_stem(name)}-study-key.txt"):

            def work(_: Progress) -> Vault:
                return vaults.create_lead(vaults.free_path(name), study, key, passphrase, folder=source)

            tasks.run(self, "Making the vault", work, self.opened.emit, self._failed, cancellable=False)

    def _failed(self, error: Exception) -> None:
        say(self._problem, dialogs.describe(error))
