"""`axle models`: the models on this computer."""

from collections.abc import Callable
from functools import partial
from pathlib import Path

import click

from axle_desktop.cli.common import PATH, progress_bar
from axle_desktop.llm import catalogue, devices
from axle_desktop.progress import Progress
from axle_desktop.workflows import marking, speech_models
from axle_desktop.workflows import models as here

_AUTOMATIC = "auto"


@click.group()
def models() -> None:
    """List, download and add language and speech models."""


@models.command("list")
def list_models() -> None:
    """Show the models on offer, and which are on this computer."""
    entries = [*catalogue.listing(), *speech_models.listing()]
    width = max(len(entry.name) for entry in entries)
    for entry in entries:
        size = catalogue.size_in_words(entry.size)
        click.echo(f"{entry.name:{width}}  {size:>7}  {entry.state:17}  {entry.note}")
    state = "installed" if marking.installed() else "not installed"
    click.echo(f"{marking.NAME:{width}}  {marking.size():>7}  {state:17}  {marking.note()}")


@models.command()
@click.argument("name")
def get(name: str) -> None:
    """Download a model. A download that was interrupted goes on where it stopped."""
    if name == marking.NAME:
        return _get_marking(marking.download)
    with progress_bar() as progress:
        model = here.download(name, progress)
    _announce(model)


@models.command()
@click.argument("file", type=PATH)
def add(file: Path) -> None:
    """Copy in a GGUF, speech or marking model from a file, or from the folder or stick that holds it."""
    if marking.are_in(file):
        return _get_marking(partial(marking.add, file))
    with progress_bar() as progress:
        model = here.add(file, progress)
    _announce(model)


@models.command()
@click.argument("name", required=False)
def device(name: str | None) -> None:
    """Show where models can run, or choose: auto, CPU or a GPU's name."""
    choices = {each or _AUTOMATIC: meaning for each, meaning in devices.choices(devices.gpus()).items()}
    if name:
        chosen = click.Choice(list(choices), case_sensitive=False).convert(name, None, None)
        devices.set_override(None if chosen == _AUTOMATIC else chosen)
    current = devices.preference().override or _AUTOMATIC
    for each, meaning in choices.items():
        click.echo(f"{'*' if each == current else ' '} {each:8} {meaning}")


def _announce(model: catalogue.ModelFile) -> None:
    click.echo(f"{model.name} is ready: {model.path} (identity {model.sha256})")


def _get_marking(work: Callable[[Progress], None]) -> None:
    with progress_bar() as progress:
        work(progress)
    click.echo(f"{marking.NAME} is ready: {marking.home()}")
