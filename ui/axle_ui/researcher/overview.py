"""A researcher's first page: where the study stands, and the one thing to do next."""

from collections.abc import Mapping
from functools import partial

from axle_desktop.vault.vault import Vault
from axle_desktop.workflows import standing, vaults
from axle_desktop.workflows.standing import Step
from axle_ui.layouts import clear
from axle_ui.page import Page
from axle_ui.widgets import Panel, button, label, meter, row

_NEXT = {
    Step.WIPE: (
        "The last day for keeping the data has passed, if this computer’s clock is right.",
        "See how to erase it",
        "Backups",
    ),
    Step.DECIDE: ("A file is held for your decision.", "Look at it", "Sites"),
    Step.CONFIRM: (
        "A new laptop has sent sessions. Confirm that it is yours, so that it gets updates.",
        "Confirm it",
        "Sites",
    ),
    Step.DESIGN: (
        "Make the study your own, or first go through it as a participant would.",
        "Edit the study",
        "Study",
    ),
    Step.MODEL: (
        "The interview needs its model. Download it while you have a network.",
        "Get the model",
        "Models",
    ),
    Step.COPY_KEY: (
        "Only the study key opens sealed sessions. Make a second copy of it.",
        "Copy the key",
        "Prepare a stick",
    ),
    Step.STICK: (
        "Put the study on a stick, which sets up any number of laptops.",
        "Prepare a stick",
        "Prepare a stick",
    ),
    Step.UPDATE: (
        "Some laptops were last seen with an older version of the study.",
        "Write an update",
        "Sites",
    ),
    Step.CARDS: ("Answers are waiting for your approval before others may see them.", "Review them", "Cards"),
    Step.COLLECT: ("When a host’s stick comes back, bring its sessions in.", "Bring sessions in", "Sites"),
    Step.ANALYSE: ("There are sessions to analyse.", "See the results", "Results"),
}


class OverviewPage(Page):
    def __init__(self, vault: Vault) -> None:
        super().__init__(vault, "Overview", width=860)
        self._content = Panel(role="plain")
        self._content.body.setSpacing(16)
        self.add(self._content)
        self.body.addStretch()

    def refresh(self) -> None:
        now, about = standing.standing(self.vault), vaults.about(self.vault)
        words, caption, page = _NEXT[now.next]
        design, practise = about.study.design, partial(self.practice_requested.emit, about.study)
        actions = row(
            button(caption, partial(self.page_requested.emit, page), "primary"),
            button("Try a practice session", practise, "link", "play"),
        )
        count = f"{now.complete:,}" + f" of {now.planned:,}" * bool(now.planned) + " sessions complete"
        facts = {"Unfinished": now.unfinished, "Withdrawn": now.withdrawn, "Laptops heard from": now.laptops}
        made = {
            "Arms": len(design.arms),
            "Items": len(about.study.items),
            "Languages": len(about.study.language_codes),
        }
        fieldwork = Panel(label(count, "heading"), label(_listed(facts), "quiet"))
        if now.planned:
            fieldwork.body.insertWidget(1, meter(count, now.complete, now.planned))
        clear(self._content.body)
        for widget in (
            Panel(label("Next", "heading"), label(words, "large"), actions, role="tinted"),
            *(label(each, "warning") for each in now.warnings),
            fieldwork,
            Panel(label(design.name, "heading"), label(_listed(made | {"Version": about.version}), "quiet")),
        ):
            self._content.body.addWidget(widget)


def _listed(facts: Mapping[str, object]) -> str:
    return "   ·   ".join(f"{name}: {value}" for name, value in facts.items())
