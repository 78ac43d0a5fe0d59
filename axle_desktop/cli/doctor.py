"""`axle doctor` and `axle diagnose`."""

from contextlib import nullcontext
from pathlib import Path

import click

from axle_desktop.cli.common import PATH, ask_passphrase, open_vault, progress_bar
from axle_desktop.study import templates
from axle_desktop.workflows import diagnosis, vaults
from axle_desktop.workflows.doctor import Verdict, examine


@click.command()
@click.argument("path", metavar="[VAULT]", type=PATH, required=False)
@click.option("--model", metavar="NAME", help="Check this model instead of the study's.")
def doctor(path: Path | None, model: str | None) -> None:
    """Say whether this laptop is ready for a vault's study, or for the built-in one."""
    with open_vault(path) if path else nullcontext() as vault, progress_bar() as progress:
        study = vault.study if vault else vaults.pinned(templates.study())
        checks = examine(vaults.pinned(vaults.with_model(study, model)) if model else study, vault, progress)
    for check in checks:
        click.echo(f"{check.verdict:8} {check.name}: {check.detail}")
    if failed := [check.name.lower() for check in checks if check.verdict is Verdict.FAILED]:
        raise click.ClickException(f"This laptop isn't ready. See {' and '.join(failed)}, above.")


@click.command()
@click.argument("path", metavar="[VAULT]", type=PATH, required=False)
@click.option("--out", required=True, type=PATH, help="The file to write.")
def diagnose(path: Path | None, out: Path) -> None:
    """Write a file to send to the researcher for help. It holds no participant's text."""
    diagnosis.write_for_file(out, path, ask_passphrase)
    click.echo(f"Wrote {out}. It holds no participant's text, passphrase or key.")
