"""What the commands share: paths, the passphrase and progress."""

import os
import sys
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from pathlib import Path

import click
from tqdm import tqdm

from axle_desktop.exchange.results import Merged
from axle_desktop.progress import Progress
from axle_desktop.vault.vault import Vault
from axle_desktop.workflows import vaults

PATH = click.Path(path_type=Path)


def given_passphrase() -> str | None:
    return os.environ.get("AXLE_PASSPHRASE") or None


def ask_passphrase() -> str:
    piped = sys.platform == "win32" and not sys.stdin.isatty()  # There, hidden input never comes from a pipe.
    return given_passphrase() or str(click.prompt("Passphrase", hide_input=not piped, err=True))


def open_vault(path: Path) -> Vault:
    """Unlock a vault; use the result in a `with` block."""
    Vault.require_file(path)
    vault = vaults.unlock(path, ask_passphrase())
    warn(vaults.take_notices(vault))
    return vault


def warn(warnings: Iterable[str]) -> None:
    for warning in warnings:
        click.echo(warning, err=True)


@contextmanager
def progress_bar() -> Iterator[Progress]:
    """A progress callback that draws on stderr, once the work has taken a second."""
    with tqdm(
        delay=1, leave=False, mininterval=0.5, bar_format="{desc} {percentage:3.0f}%|{bar}| {elapsed}"
    ) as bar:

        def report(step: str, done: int, total: int) -> None:
            bar.set_description_str(step, refresh=False)
            bar.total = total or None
            bar.update(done - bar.n)

        yield report


def show_merged(merged: Merged) -> None:
    for result in merged.files:
        click.echo(f"{result.path}: {result.summary}", err=bool(result.refusal))
    warn(merged.warnings)
