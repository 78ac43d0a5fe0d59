"""Exporting the data for other tools."""

from pathlib import Path

from axle_desktop.vault.vault import Vault
from axle_desktop.workflows import sources
from axle_desktop.workflows.export import FORMATS, WARNING, export
from axle_ui import dialogs, tasks
from axle_ui.choices import Choice, Tick
from axle_ui.page import Page
from axle_ui.researcher.results.source import SourceBox
from axle_ui.widgets import button, field, label, message, row, say

_RAW = "Every text exactly as typed. Don’t open these in a spreadsheet, which may run one as a formula."


class ExportPage(Page):
    def __init__(self, vault: Vault) -> None:
        super().__init__(vault, "Export", width=760)
        self._source = SourceBox()
        self._format = Choice("Format", [(name, each.label) for name, each in FORMATS.items()])
        self._raw = Tick("For R or pandas", meaning=_RAW)
        self._done = message("notice")
        self.add(
            label(f"{WARNING} Save them only on an encrypted drive.", "warning"),
            row(field("Data", self._source)),
            self._format,
            self._raw,
            button("Export…", self._export, "primary"),
            self._done,
        )
        self.body.addStretch()
        self._format.changed.connect(self._offer_raw)
        self._format.choose(next(iter(FORMATS)))

    def _offer_raw(self) -> None:
        self._raw.setVisible(FORMATS[self._format.value].write_raw is not None)

    def _destination(self, raw: bool) -> Path | None:
        name, stem = self._format.value, sources.file_stem(self.vault, self._source.source)
        if suffix := FORMATS[name].suffix:
            return dialogs.save_file(self, "Save the export", stem + suffix)
        folder = dialogs.choose_folder(self, "Choose where to put the export’s folder")
        return folder / f"{stem}-{'raw-' * raw}{name}" if folder else None

    def _export(self) -> None:
        name, vault, source = self._format.value, self.vault, self._source.source
        raw = self._raw.isChecked() and not self._raw.isHidden()
        say(self._done, "")
        if out := self._destination(raw):
            tasks.run(
                self,
                "Exporting",
                lambda progress: export(
                    sources.dataset(vault, source, progress), name, out, progress, raw=raw
                ),
                lambda _: say(self._done, f"Saved {out}. It isn’t encrypted."),
            )
