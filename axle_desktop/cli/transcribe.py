"""`axle transcribe`."""

from pathlib import Path

import click

from axle_desktop.cli.common import PATH, progress_bar
from axle_desktop.workflows import transcribing


@click.command()
@click.argument("file", type=PATH)
@click.option("--language", metavar="CODE", help="The language that is spoken. By default it is detected.")
@click.option("--model", metavar="NAME", help="The speech model. By default, the best on this computer.")
def transcribe(file: Path, language: str | None, model: str | None) -> None:
    """Print what dictation would hear in a WAV, MP3, Ogg or FLAC recording."""
    with progress_bar() as progress:
        words = transcribing.transcribe(file, language, model, progress)
    click.echo(words or "No speech was heard.", err=not words)
