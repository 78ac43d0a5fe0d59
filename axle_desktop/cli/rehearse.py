"""`axle rehearse`."""

import json
from collections.abc import Iterable
from pathlib import Path

import click

from axle_desktop.cli.common import PATH, open_vault, progress_bar
from axle_desktop.published import reader
from axle_desktop.records.session import Session
from axle_desktop.study import templates
from axle_desktop.workflows import rehearse as work
from axle_desktop.workflows import simulate
from axle_desktop.workflows.hosting import throwaway_vault


@click.command()
@click.argument("paths", nargs=-1, type=PATH)
@click.option("--simulate", "count", type=int, metavar="N", help="Play N made-up participants, not files.")
@click.option("--seed", type=int, help="With --simulate: the same seed gives the same people.")
@click.option(
    "--vault", "vault_path", type=PATH, help="Use this vault's study, and keep the sessions as practice."
)
@click.option("--model", metavar="NAME|FILE|none", help="The default is the study's; with --simulate, none.")
@click.option(
    "--language", metavar="CODE", help="One of the study's. With --simulate, they otherwise take turns."
)
@click.option(
    "--pause",
    type=click.FloatRange(0, 600),
    default=work.PAUSE_BEFORE_SEND,
    metavar="SECONDS",
    help="The pause between the last key and Send.",
    show_default=True,
)
@click.option("--json", "as_json", is_flag=True, help="Print each session's interview as a line of JSON.")
def rehearse(
    paths: tuple[Path, ...],
    count: int | None,
    seed: int | None,
    vault_path: Path | None,
    model: str | None,
    language: str | None,
    pause: float,
    as_json: bool,
) -> None:
    """Play session files in the published format, or made-up participants, through the real engine."""
    if bool(paths) == (count is not None):
        raise click.UsageError("Give either session files or --simulate N.")
    recordings = reader.read(paths)
    with (
        open_vault(vault_path) if vault_path else throwaway_vault(templates.study()) as vault,
        progress_bar() as progress,
    ):
        chosen = work.choose_model(vault.study, model, progress) if paths or model else None
        if count is None:
            played = work.rehearse(vault, recordings, chosen, progress, pause, language)
            _show(((recording.participant, session) for recording, session in played), as_json)
        else:
            sessions = enumerate(simulate.simulate(vault, count, seed, chosen, progress, language), 1)
            _show(((f"Simulated {number}", session) for number, session in sessions), as_json)
        for warning in vault.try_back_up() if vault_path else ():
            click.echo(warning, err=True)


def _show(sessions: Iterable[tuple[str, Session]], as_json: bool) -> None:
    for source, session in sessions:
        if as_json:
            click.echo(json.dumps(work.transcript(source, session)))
        else:
            done = f"{len(session.turns)} answers, {len(session.labels)} items"
            click.echo(f"{source}: {session.start.arm}, {done}, receipt {session.start.receipt}")
