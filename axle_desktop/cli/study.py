"""`axle study`: start a study folder, check it and print it."""

from pathlib import Path

import click

from axle_desktop import files
from axle_desktop.cli.common import PATH, progress_bar
from axle_desktop.errors import BadInput
from axle_desktop.study import templates
from axle_desktop.study.problems import errors, tally
from axle_desktop.study.versions import StudyVersion
from axle_desktop.workflows import instrument as document
from axle_desktop.workflows import studies


@click.group()
def study() -> None:
    """Start, check and print a study folder."""


@study.command()
@click.argument("folder", metavar="DIR", type=PATH)
@click.option("--from-published", type=PATH, help="Take items, options and opening questions from this data.")
@click.option(
    "--template",
    type=click.Choice(list(templates.NAMES), case_sensitive=False),
    default=templates.DEFAULT,
    show_default=True,
    help="The study to start from.",
)
def init(folder: Path, from_published: Path | None, template: str) -> None:
    """Write a new study folder, starting from a template."""
    with progress_bar() as progress:
        studies.init(folder, from_published, progress, template)
    click.echo(f"Wrote the study to {folder}. Edit it in the app or by hand, then run `axle study check`.")


def _checked(folder: Path) -> StudyVersion:
    review = studies.review(folder)
    for problem in review.problems:
        click.echo(problem)
    if review.version is None:
        raise BadInput(
            f"The study has {tally(errors(review.problems))}. Mend what is listed, then check again."
        )
    click.echo(f"{tally(review.problems)}.")
    return review.version


@study.command()
@click.argument("folder", metavar="DIR", type=PATH)
def check(folder: Path) -> None:
    """List every problem, with file and row. If there is no error, end with the version's hash."""
    click.echo(f"Version {_checked(folder).hash}")


@study.command()
@click.argument("folder", metavar="DIR", type=PATH)
@click.option("--out", type=PATH, required=True, help="The HTML file to write. The app also makes a PDF.")
def instrument(folder: Path, out: Path) -> None:
    """Write every arm's pages, the items, prompts and scripted questions, for an ethics board."""
    if out.suffix.lower() not in (".html", ".htm"):
        raise BadInput(
            f"The instrument is written as HTML. Name it {out.stem}.html, or make a PDF in the app."
        )
    version = _checked(folder)
    files.write_text(out, document.html(version))
    click.echo(f"Wrote version {version.hash} to {out}.")
