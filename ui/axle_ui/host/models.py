"""The models on this laptop: getting one, and where it runs."""

from collections.abc import Callable
from functools import partial

from PySide6.QtWidgets import QComboBox

from axle_desktop.errors import Cancelled
from axle_desktop.language import tr
from axle_desktop.llm.catalogue import Entry, ModelFile
from axle_desktop.llm.gpu import Device
from axle_desktop.llm.transfer import DownloadFailed
from axle_desktop.progress import Progress
from axle_desktop.vault.vault import Vault
from axle_desktop.workflows import models
from axle_ui import dialogs, tasks
from axle_ui.building import Building
from axle_ui.layouts import clear
from axle_ui.page import Page
from axle_ui.widgets import Panel, button, field, label, message, row, say


class ModelsPage(Page):
    def __init__(self, vault: Vault | None) -> None:
        lead_in = tr(
            "The model is the program that words the interview’s questions, on this computer. Only a "
            "download uses the network."
        )
        super().__init__(vault, tr("Models"), lead_in, width=820)  # type: ignore[arg-type]
        self._gpus: list[Device] | None = None
        self._outcome = message("notice")
        self._problem = message("warning")
        self._list = Panel(role="plain")
        self._device = QComboBox()
        self._device.setSizeAdjustPolicy(QComboBox.SizeAdjustPolicy.AdjustToMinimumContentsLengthWithIcon)
        self._device.activated.connect(self._choose_device)
        self._in_use = label(tr("Looking for a graphics card…"), "quiet")
        self.add(
            Building(),
            self._outcome,
            self._problem,
            row(button(tr("Add from a file or stick…"), self._add)),
            self._list,
            field(tr("Where the model runs"), self._device),
            self._in_use,
        )
        self.body.addStretch()
        tasks.Task(self, lambda progress: models.graphics_cards(), self._found_gpus)

    def refresh(self) -> None:
        clear(self._list.body)
        if missing := models.unobtainable(self.vault):
            self._list.body.addWidget(label(missing, "warning"))
        for offer in models.offers(self.vault):
            self._list.body.addWidget(self._panel(offer))
        self._show_devices()

    def _panel(self, offer: models.Offer) -> Panel:
        entry = offer.entry
        title = entry.pin.title if entry.pin else entry.name
        heading = tr("{title} (this study’s model)", title=title) if offer.is_the_studys else title
        about = [label(heading, "strong"), label(offer.facts, "quiet")]
        if entry.installed and offer.hears:
            return Panel(*about)
        if entry.installed:
            action = button(tr("Try it on this laptop"), partial(self._try, entry.installed))
        else:
            caption = tr("Resume download") if entry.downloaded else tr("Download")
            action = button(caption, partial(self._get, entry), "primary" if offer.is_the_studys else "")
        action.setAccessibleName(f"{action.text()}: {title}")
        return Panel(*about, row(action))

    def _run(self, title: str, work: Callable[[Progress], str]) -> None:
        tasks.run(self, title, work, self._report, self._failed)

    def _get(self, entry: Entry) -> None:
        self._run(
            tr("Getting {name}", name=entry.name),
            lambda progress: tr("{name} is ready.", name=models.download(entry.name, progress).name),
        )

    def _add(self) -> None:
        if path := dialogs.open_file(self, tr("Choose a model"), f"{tr('Models')} (*.gguf model.bin)"):
            self._run(
                tr("Adding the model"),
                lambda progress: tr("{name} is ready.", name=models.add(path, progress).name),
            )

    def _try(self, model: ModelFile) -> None:
        self._run(
            tr("Trying {name}", name=model.name),
            lambda progress: models.try_here(self.vault, model, progress),
        )

    def _report(self, outcome: str = "", problem: str = "") -> None:
        say(self._outcome, outcome)
        say(self._problem, problem)
        self.refresh()
        self.verticalScrollBar().setValue(0)

    def _failed(self, error: Exception) -> None:
        problem = "" if isinstance(error, Cancelled) else dialogs.describe(error)
        if isinstance(error, DownloadFailed):
            problem += " " + tr("The other models below may still download.")
            problem += (
                (" " + tr("Any will do for practice; real sessions need the study’s.")) if self.vault else ""
            )
        self._report(problem=problem)

    def _found_gpus(self, gpus: list[Device]) -> None:
        self._gpus = gpus
        self._show_devices()

    def _choose_device(self) -> None:
        models.place_on(self._device.currentData())
        self._show_devices()

    def _show_devices(self) -> None:
        placement = models.placement(self.vault, self._gpus or [])
        self._device.clear()
        for name, meaning in placement.choices.items():
            self._device.addItem(meaning, name)
        self._device.setCurrentIndex(list(placement.choices).index(placement.chosen))
        if self._gpus is not None:
            self._in_use.setText(placement.in_use)
