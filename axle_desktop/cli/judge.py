"""`axle judge`."""

from pathlib import Path

import click

from axle_desktop.cli.common import PATH, progress_bar
from axle_desktop.published import reader
from axle_desktop.workflows import judging, studies


@click.group()
def judge() -> None:
    """Choose a model by a blind reading of its questions and narratives."""


@judge.command()
@click.argument("paths", nargs=-1, required=True, type=PATH)
@click.option("--model", "models", multiple=True, required=True, metavar="NAME|FILE|none", help="Repeatable.")
@click.option("--study", "folder", type=PATH, help="A study's folder. The default is the axle template.")
@click.option("--out", type=PATH, required=True, help="A new folder, for the reader.")
@click.option("--key", type=PATH, required=True, help="A new file, to keep from the reader.")
def sheets(
    paths: tuple[Path, ...], models: tuple[str, ...], folder: Path | None, out: Path, key: Path
) -> None:
    """Replay session files in the published format on each model, and write shuffled sheets."""
    start = studies.from_folder(folder) if folder else studies.from_template("axle")
    with progress_bar() as progress:
        count = judging.write_sheets(start.study, reader.read(paths), models, out, key, progress)
    click.echo(f"Wrote sheets for {count} interviews to {out}. The reader fills in marks.csv there.")


@judge.command()
@click.argument("marks", type=PATH)
@click.option("--key", type=PATH, required=True, help="The key that was written with the sheets.")
def tally(marks: Path, key: Path) -> None:
    """Count a reader's ranks and marks for each model."""
    for score in judging.tally(marks, key):
        click.echo(score)
