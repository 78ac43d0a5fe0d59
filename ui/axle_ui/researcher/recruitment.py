"""The fieldwork desk: recruitment against targets, the laptops, early warnings, notes and payments."""

from functools import partial

from PySide6.QtWidgets import QSpinBox, QWidget

from axle_desktop.vault.settings import Role
from axle_desktop.vault.vault import Vault
from axle_desktop.workflows import recruitment, vaults
from axle_desktop.workflows.recruitment import Recruitment, Site
from axle_ui import dates, dialogs, tasks
from axle_ui.layouts import clear
from axle_ui.page import Page
from axle_ui.researcher.curve import Curve
from axle_ui.table import Table
from axle_ui.widgets import Panel, beside, button, label, meter, row

_MOST_NOTES = 100


class RecruitmentPage(Page):
    def __init__(self, vault: Vault) -> None:
        super().__init__(vault, "Recruitment")
        self._lead, self._content = vaults.about(vault).role is Role.LEAD, Panel(role="plain")
        self._content.body.setSpacing(16)
        self.add(self._content)
        self.body.addStretch()

    def refresh(self) -> None:
        tasks.run(self, "Counting", partial(recruitment.recruitment, self.vault), self._show)

    def _show(self, found: Recruitment) -> None:
        self._found = found
        empty = "Nothing has come in yet. You can set a site’s targets now; bring sessions in under Sites."
        widgets: list[QWidget] = [] if found.sites else [label(empty, "notice")]
        if found.warnings:
            widgets.append(
                Panel(label("Worth a look", "heading"), label("\n".join(found.warnings), "warning"))
            )
        widgets += map(self._site, found.sites)
        actions = list[QWidget]([button("Set targets for another site…", self._another)] * self._lead)
        if vaults.about(self.vault).study.design.fieldwork.payment:
            actions.append(button("Save the payments sheet…", self._payments, icon="banknote"))
        else:
            actions.append(label("For a payments sheet, set the payment under Design › Basics.", "quiet"))
        widgets.append(row(*actions))
        if found.laptops:
            table = Table("Laptops", ["Site", "Last heard from", "App", "Study version"])
            table.fill([(site, dates.shown(written), *rest) for site, written, *rest in found.laptops])
            widgets += [label("Laptops", "heading"), table]
        if notes := found.notes[:_MOST_NOTES]:
            lines = (
                label(f"{note.site}, {note.day}, {f'session {name}' if name else 'the day'}: {note.text}")
                for name, note in notes
            )
            widgets.append(Panel(label("The hosts’ latest notes", "heading"), *lines))
        clear(self._content.body)
        for widget in widgets:
            self._content.body.addWidget(widget)

    def _site(self, site: Site) -> QWidget:
        heading = f"{site.name}: {site.total}" + f" of {site.target}" * bool(site.target) + " complete"
        edit = [
            button("Set targets…", partial(self._set_targets, site.name, site.targets), "link")
        ] * self._lead
        panel = Panel(beside(label(heading, "heading"), *edit))
        if site.by_day:
            panel.body.addWidget(Curve(site.by_day, site.target, heading))
        for cell, name in self._found.cells.items():
            if len(self._found.cells) > 1 and (target := site.targets.get(cell)):
                panel.body.addWidget(label(words := f"{name}: {site.complete[cell]} of {target}"))
                panel.body.addWidget(meter(words, site.complete[cell], target))
        return panel

    def _another(self) -> None:
        text = "Give the name that its host types, or will type, when setting up the laptop."
        if typed := dialogs.ask_text(self, "Another site", text, "The site’s name", "Go on"):
            self._set_targets(vaults.site_name(typed), {})

    def _set_targets(self, site: str, held: dict[tuple[str, str], int]) -> None:
        boxes = {cell: QSpinBox(maximum=100_000, value=held.get(cell, 0)) for cell in self._found.cells}
        parts: list[QWidget] = [
            label("Complete sessions; 0 for no target. The laptops get these with your next update.")
        ]
        for cell, box in boxes.items():
            box.setAccessibleName(self._found.cells[cell])
            parts.append(beside(label(self._found.cells[cell]), box))
        if dialogs.fill_in(self, f"Targets for {site}", parts, "Save"):
            recruitment.set_targets(self.vault, site, {cell: box.value() for cell, box in boxes.items()})
            self.refresh()

    def _payments(self) -> None:
        if path := dialogs.save_file(self, "Save the payments sheet", "payments.csv"):
            recruitment.write_payments(self.vault, path)
            dialogs.tell(
                self, "The sheet is saved", f"{path} has each site’s totals, and nothing about any person."
            )
