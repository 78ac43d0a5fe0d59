"""Commands for the files that travel between vaults."""

import sys
from pathlib import Path

import click

from axle_desktop.cli.common import PATH, open_vault, progress_bar, show_merged
from axle_desktop.errors import BadInput
from axle_desktop.workflows import exchange

_vault = click.argument("vault_path", metavar="VAULT", type=PATH)
_out = click.option("--out", required=True, type=PATH, help="The file to write.")


@click.command()
@_vault
@_out
def kit(vault_path: Path, out: Path) -> None:
    """Write the kit from which a laptop makes its vault."""
    with open_vault(vault_path) as vault:
        exchange.write_kit(vault, out)
    click.echo(f"Wrote {out}.")


@click.command()
@_vault
@_out
def bundle(vault_path: Path, out: Path) -> None:
    """Write all of a vault's sessions, codes and withdrawals, for the researcher."""
    with open_vault(vault_path) as vault, progress_bar() as progress:
        count = exchange.write_bundle(vault, out, progress)
    click.echo(f"Wrote {out} and read it back. Sessions: {count}.")


@click.command()
@_vault
@_out
@click.option(
    "--confirm", "codes", multiple=True, metavar="CODE|all", help="Confirm a new laptop by its code."
)
def update(vault_path: Path, out: Path, codes: tuple[str, ...]) -> None:
    """Write the study's version, approved cards and withdrawals, for the confirmed laptops."""
    with open_vault(vault_path) as vault:
        vault.require_lead("write an update")
        laptops = vault.post.laptops()
        for code in set(codes) - {"all", *(laptop.code for laptop in laptops)}:
            raise BadInput(
                f"No laptop has the code {code}. `axle status` lists those whose bundles were merged."
            )
        for laptop in laptops:
            if laptop.awaits_confirmation:
                name = f"laptop {laptop.code} at {laptop.site}"
                if {"all", laptop.code} & set(codes) or (
                    sys.stdin.isatty() and click.confirm(f"Confirm {name}?", err=True)
                ):
                    vault.post.confirm(laptop)
                else:
                    click.echo(f"Left out, since it isn't confirmed: {name}.", err=True)
        number = exchange.write_update(vault, out)
    click.echo(f"Wrote update {number} to {out}.")


@click.command()
@_vault
@click.argument("paths", nargs=-1, required=True, type=PATH)
def merge(vault_path: Path, paths: tuple[Path, ...]) -> None:
    """Take in bundles, updates, kits, backups, folders of them, or the published data."""
    with open_vault(vault_path) as vault, progress_bar() as progress:
        merged = exchange.merge(vault, paths, progress)
    show_merged(merged)
    if not merged.clean:
        sys.exit(1)
