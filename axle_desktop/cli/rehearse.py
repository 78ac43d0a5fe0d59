"""`axle rehearse`."""

import json
from pathlib import Path

import click

from axle_desktop.cli.common import PATH, open_vault, progress_bar
from axle_desktop.published import reader
from axle_desktop.study.folder import built_in
from axle_desktop.workflows import rehearse as work
from axle_desktop.workflows.hosting import throwaway_vault


@click.command()
@click.argument("paths", nargs=-1, required=True, type=PATH)
@click.option(
    "--vault", "vault_path", type=PATH, help="Use this vault's study, and keep the sessions as practice."
)
@click.option("--model", metavar="NAME|FILE|none", help="The default is the study's.")
@click.option("--json", "as_json", is_flag=True, help="Print each session's interview as a line of JSON.")
def rehearse(paths: tuple[Path, ...], vault_path: Path | None, model: str | None, as_json: bool) -> None:
    """Play session files in the published format through the real engine."""
    recordings = reader.read(paths)
    with (
        open_vault(vault_path) if vault_path else throwaway_vault(built_in()) as vault,
        progress_bar() as progress,
    ):
        chosen = work.choose_model(vault.study, model, progress)
        for recording, session in work.rehearse(vault, recordings, chosen, progress):
            if as_json:
                click.echo(json.dumps(work.transcript(recording, session)))
            else:
                done = f"{len(session.turns)} answers, {len(session.labels)} items"
                click.echo(
                    f"{recording.participant}: {session.start.arm}, {done}, receipt {session.start.receipt}"
                )
        for warning in vault.try_back_up() if vault_path else ():
            click.echo(warning, err=True)
