"""Commands that make, count, erase from and recover a vault."""

import os
from pathlib import Path

import click

from axle_desktop.cli.common import (
    PATH,
    ask_passphrase,
    given_passphrase,
    open_vault,
    progress_bar,
    show_merged,
    warn,
)
from axle_desktop.llm import catalogue
from axle_desktop.study import folder
from axle_desktop.vault.settings import Role
from axle_desktop.workflows import backups, exchange, study_key, vaults
from axle_desktop.workflows.overview import overview

_vault = click.argument("path", metavar="VAULT", type=PATH)


@click.command()
@_vault
@click.option("--study", type=PATH, help="A study folder: makes the lead vault.")
@click.option("--key-out", type=PATH, help="With --study: where to write the study key.")
@click.option(
    "--model", metavar="NAME|FILE|none", help="With --study: name this model instead of the folder's."
)
@click.option("--kit", type=PATH, help="A kit: makes a laptop's vault.")
@click.option("--site", help="Where this vault is used. Needed with --kit.")
@click.option("--key", type=PATH, help="With --kit: the study key, which makes an analyst's vault.")
@click.option("--seal", is_flag=True, help="Have laptops seal finished sessions to the study key.")
def create(
    path: Path,
    study: Path | None,
    key_out: Path | None,
    model: str | None,
    kit: Path | None,
    site: str | None,
    key: Path | None,
    seal: bool,
) -> None:
    """Make a vault, from a study folder or from a kit."""
    passphrase = given_passphrase() or vaults.new_passphrase()
    if study and key_out and not (kit or key):
        loaded = folder.load(study)
        if model:
            loaded = vaults.with_model(
                loaded, catalogue.add(Path(model)).name if Path(model).is_file() else model
            )
        vault = vaults.create_lead(
            path, loaded, key_out, passphrase, site=site or "Lead", folder=study, seal=seal
        )
    elif kit and site is not None and not (study or key_out or model):
        vault = vaults.create_from_kit(path, kit, site, passphrase, key, seal=seal)
    else:
        raise click.ClickException("Give either --study and --key-out, or --kit and --site.")
    with vault:
        made = vaults.about(vault)
        click.echo(f"Made the {made.role} vault {path}, on study version {made.version}.")
        warn(vaults.take_notices(vault))
    if key_out:
        click.echo(f"The study key is in {key_out}. Store it away from every vault.")
        warn([study_key.WARNING] * seal)
    if not given_passphrase():
        click.echo(f"Write this passphrase down; it isn't shown again: {passphrase}")


@click.command()
@_vault
def status(path: Path) -> None:
    """Count a vault's sessions."""
    with open_vault(path) as vault:
        held, counts, laptops = vaults.about(vault), overview(vault), exchange.laptops(vault)
        backed_up = backups.state(vault).last
        waiting = exchange.held_files(vault)
    click.echo(f"Study: {held.study.design.name}, version {held.version}")
    click.echo(f"Vault: {held.role}, at {held.site}, code {held.code}")
    click.echo(f"Sessions: {len(counts.sessions) - counts.practice}")
    for tally in counts.scenarios:
        target = f" of {tally.target}" if tally.target else ""
        name = f"{tally.scenario or 'None'} ({tally.theme}): " if counts.has_scenarios else ""
        click.echo(f"  {name}{tally.complete}{target} complete, {tally.unfinished} unfinished")
    click.echo(f"Practice sessions: {counts.practice}")
    click.echo(f"Withdrawn: {counts.withdrawn}")
    click.echo(f"Declined consent: {counts.declined_consent}")
    click.echo(f"Diverging: {counts.diverging}")
    if held.role is Role.LAPTOP:
        click.echo(f"Not handed over: {len(counts.to_hand_over)}")
    if sealed := sum(each.sealed for each in counts.sessions):
        click.echo(f"Sealed: {sealed}")
    click.echo(f"Last backup: {backed_up or 'none'}")
    for laptop in laptops:
        state = ", not confirmed" * laptop.awaits_confirmation + ", retired" * laptop.retired
        state += "\n  Its bundles are unsigned." * (not laptop.signer)
        click.echo(
            f"Laptop {laptop.code} at {laptop.site}: bundle {laptop.bundle_number}, "
            f"{laptop.sessions} sessions{state}"
        )
    for file, why in waiting.items():
        click.echo(f"Held for a decision: {file}. {why}")
    warn(counts.warnings)


@click.command()
@_vault
@click.argument("code", nargs=-1, required=True)
def withdraw(path: Path, code: tuple[str, ...]) -> None:
    """Erase the session with this receipt code."""
    with open_vault(path) as vault:
        click.echo("\n".join(exchange.withdraw(vault, " ".join(code))))


@click.command()
@click.argument("file", type=PATH)
@click.option("--key", required=True, type=PATH, help="The study key.")
def recover(file: Path, key: Path) -> None:
    """Print the passphrase in a recovery file."""
    click.echo(vaults.recover(file, key))


@click.command()
@_vault
@click.option("--from", "drive", type=PATH, help="Another drive or folder that holds its backups.")
def restore(path: Path, drive: Path | None) -> None:
    """Merge a vault's backups into it, or into a fresh one if it is damaged or gone."""
    with progress_bar() as progress:
        vault, merged = backups.restore(path, ask_passphrase(), drive, progress)
    vault.close()
    show_merged(merged)


@click.command()
@_vault
def passphrase(path: Path) -> None:
    """Give a vault, its backups and its recovery file six new words, or AXLE_NEW_PASSPHRASE."""
    with open_vault(path) as vault:
        if not (new := os.environ.get("AXLE_NEW_PASSPHRASE")):
            # It is shown first, so that no crash can leave a vault whose passphrase nobody has seen.
            click.echo(
                f"Write the new passphrase down; it isn't shown again: {(new := vaults.new_passphrase())}"
            )
        warn(vaults.change_passphrase(vault, vault.passphrase, new))
    click.echo("The passphrase is changed.")
