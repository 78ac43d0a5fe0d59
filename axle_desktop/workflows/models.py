"""The models on this computer: listing, getting and trying them, and choosing where they run."""

from dataclasses import dataclass
from pathlib import Path

from axle_desktop.interview import trial
from axle_desktop.language import tr
from axle_desktop.llm import catalogue, devices
from axle_desktop.llm.catalogue import Entry, ModelFile, size_in_words
from axle_desktop.llm.gpu import Device
from axle_desktop.progress import Progress
from axle_desktop.study import templates
from axle_desktop.study.schema import Study
from axle_desktop.vault.vault import Vault
from axle_desktop.workflows import speech_models


@dataclass(frozen=True)
class Offer:
    entry: Entry
    facts: str
    is_the_studys: bool
    hears: bool = False
    """Whether it is a speech model."""


@dataclass(frozen=True)
class Placement:
    """Where the model may run."""

    choices: dict[str | None, str]
    chosen: str | None
    in_use: str


def _study(vault: Vault | None) -> Study:
    return vault.study if vault else templates.study()


def any_installed() -> bool:
    return any(entry.installed for entry in catalogue.listing())


def offers(vault: Vault | None) -> list[Offer]:
    """Every model that is here or can be downloaded, with the one that the vault's study names first."""
    study = _study(vault)
    wanted, speech = study.design.model.sha256, study.design.speech.model * speech_models.needed_by(study)
    found = [
        Offer(
            entry,
            " · ".join([entry.state.capitalize(), size_in_words(entry.size), entry.note]),
            bool(vault) and (entry.sha256 == wanted or entry.name == speech),
            speech_models.is_pinned(entry.name),
        )
        for entry in (*catalogue.listing(), *speech_models.listing())
    ]
    return sorted(found, key=lambda each: not each.is_the_studys)


def unobtainable(vault: Vault | None) -> str:
    """A warning if the vault's study names a model that is neither here nor for download."""
    wanted = _study(vault).design.model
    if vault and wanted.sha256 and not any(each.is_the_studys and not each.hears for each in offers(vault)):
        return tr(
            "This study’s model, {name}, can’t be downloaded. Add it from the researcher’s stick.",
            name=wanted.name,
        )
    return ""


def download(name: str, progress: Progress) -> ModelFile:
    return (speech_models.get if speech_models.is_pinned(name) else catalogue.get)(name, progress)


def add(path: Path, progress: Progress) -> ModelFile:
    return (speech_models.add if speech_models.holds_one(path) else catalogue.add)(path, progress)


def try_here(vault: Vault | None, model: ModelFile, progress: Progress) -> str:
    """Have the model word one question, and say how long it took."""
    return str(trial.run(_study(vault), model, progress))


def graphics_cards() -> list[Device]:
    return devices.gpus()


def placement(vault: Vault | None, gpus: list[Device]) -> Placement:
    choices, override = devices.choices(gpus), devices.preference().override
    in_use = devices.summary(gpus, _study(vault).design.model.sha256)
    return Placement(choices, override if override in choices else None, in_use)


def place_on(device: str | None) -> None:
    devices.set_override(device)
