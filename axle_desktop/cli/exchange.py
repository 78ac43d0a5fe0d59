"""Commands for the files that travel between vaults."""

import sys
from pathlib import Path

import click

from axle_desktop.cli.common import PATH, open_vault, progress_bar, show_merged, warn
from axle_desktop.vault.post import Laptop
from axle_desktop.workflows import exchange, study_key

_vault = click.argument("vault_path", metavar="VAULT", type=PATH)
_out = click.option("--out", required=True, type=PATH, help="The file to write.")


@click.command()
@_vault
@_out
def kit(vault_path: Path, out: Path) -> None:
    """Write the kit from which a laptop makes its vault."""
    with open_vault(vault_path) as vault:
        warn(exchange.write_kit(vault, out).warnings)
    click.echo(f"Wrote {out}.")


@click.command()
@_vault
@_out
def bundle(vault_path: Path, out: Path) -> None:
    """Write all of a vault's sessions, codes and withdrawals, for the researcher."""
    with open_vault(vault_path) as vault, progress_bar() as progress:
        written = exchange.write_bundle(vault, out, progress)
    click.echo(f"Wrote {out} and read it back. Sessions: {written.sessions}.")
    warn(written.warnings)


@click.command()
@_vault
@_out
@click.option(
    "--confirm", "codes", multiple=True, metavar="CODE|all", help="Confirm a new laptop by its code."
)
@click.option("--seal", is_flag=True, help="From now on, have laptops seal finished sessions.")
def update(vault_path: Path, out: Path, codes: tuple[str, ...], seal: bool) -> None:
    """Write the study's version, approved cards and withdrawals, for the confirmed laptops."""
    with open_vault(vault_path) as vault:
        left_out = exchange.confirm_codes(vault, codes, _ask)
        warn(f"Left out, since it isn't confirmed: {_name(laptop)}." for laptop in left_out)
        if seal:
            study_key.start_sealing(vault)
            warn([study_key.WARNING])
        written = exchange.write_update(vault, out)
    click.echo(f"Wrote update {written.number} to {out}.")
    warn(written.warnings)


def _name(laptop: Laptop) -> str:
    return f"laptop {laptop.code} at {laptop.site}"


def _ask(laptop: Laptop) -> bool:
    return sys.stdin.isatty() and click.confirm(f"Confirm {_name(laptop)}?", err=True)


@click.command()
@_vault
@click.argument("paths", nargs=-1, required=True, type=PATH)
@click.option("--accept", is_flag=True, help="Also take in those that an earlier merge held for a decision.")
def merge(vault_path: Path, paths: tuple[Path, ...], accept: bool) -> None:
    """Take in bundles, updates, kits, backups, folders of them, or the published data."""
    with open_vault(vault_path) as vault, progress_bar() as progress:
        merged = exchange.merge(vault, paths, progress, accept=accept)
    show_merged(merged)
    if any(each.held for each in merged.files):
        warn(["To take in a file that is held, merge it again with --accept."])
    if not merged.clean:
        sys.exit(1)


@click.command()
@_vault
@click.argument("code", nargs=-1, required=True)
@click.option("--undo", is_flag=True, help="It is found again. It must then be confirmed afresh.")
def retire(vault_path: Path, code: tuple[str, ...], undo: bool) -> None:
    """Send a lost laptop no more updates, and hold its new bundles for a decision."""
    with open_vault(vault_path) as vault:
        laptop = exchange.laptop_with(vault, " ".join(code))
        warn(exchange.retire(vault, laptop, not undo))
    click.echo(f"{'No longer retired' if undo else 'Retired'}: {_name(laptop)}.")
