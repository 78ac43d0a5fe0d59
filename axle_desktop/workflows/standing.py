"""Where a study stands, and the one thing that its researcher should do next."""

from dataclasses import dataclass
from enum import Enum, auto

from axle_desktop.errors import AxleError
from axle_desktop.records.session import Status
from axle_desktop.vault.settings import Role
from axle_desktop.vault.vault import Vault
from axle_desktop.workflows import desk, hosting, overview, study_key


class Step(Enum):
    """In the order in which they are looked for."""

    WIPE = auto()
    DECIDE = auto()
    CONFIRM = auto()
    DESIGN = auto()
    MODEL = auto()
    COPY_KEY = auto()
    STICK = auto()
    UPDATE = auto()
    CARDS = auto()
    COLLECT = auto()
    ANALYSE = auto()


@dataclass(frozen=True)
class Standing:
    complete: int
    planned: int
    """The plan's number of participants; 0 if it names none."""
    unfinished: int
    withdrawn: int
    laptops: int
    next: Step
    warnings: list[str]


def _lacks_model(vault: Vault) -> bool:
    try:
        hosting.model_for(vault.study, practice=False)
    except AxleError:
        return True
    return False


def standing(vault: Vault) -> Standing:
    counts, held, design = overview.overview(vault), vault.settings, vault.study.design
    real = [each for each in counts.sessions if not each.practice]
    complete = sum(each.status is Status.COMPLETE for each in real)
    laptops = [each for each in vault.post.laptops() if each.role == Role.LAPTOP and not each.retired]
    lead, begun = held.role is Role.LEAD, bool(real or laptops)
    due = {
        Step.WIPE: desk.desk(vault).expired,
        Step.DECIDE: held.held_files,
        Step.CONFIRM: lead and any(each.awaits_confirmation for each in laptops),
        Step.DESIGN: lead and not (begun or held.amendment > 1 or counts.practice or held.practised),
        Step.MODEL: lead and not begun and _lacks_model(vault),
        Step.COPY_KEY: lead and study_key.state(vault).needs_copy,
        Step.STICK: lead and not begun,
        Step.UPDATE: lead and any(each.version not in ("", held.version) for each in laptops),
        Step.CARDS: lead and design.options.approved_cards_only and vault.cards.counts()[None],
        Step.COLLECT: complete < max(design.plan.participants, 1),
    }
    step = next((step for step, now in due.items() if now), Step.ANALYSE)
    return Standing(
        complete,
        design.plan.participants,
        len(real) - complete,
        counts.withdrawn,
        len(laptops),
        step,
        counts.warnings,
    )


def note_practice(vault: Vault) -> None:
    """The researcher has been through the study as a participant."""
    if not (vault.database.frozen or vault.settings.practised):
        vault.change(practised=True)
