"""`axle study`: start a study folder, give it items, check it and print it."""

from functools import reduce
from pathlib import Path
from typing import Any

import click

from axle_desktop import files
from axle_desktop.cli.common import PATH, progress_bar
from axle_desktop.errors import BadInput
from axle_desktop.study import templates
from axle_desktop.study.itemfiles.reading import Choices
from axle_desktop.study.problems import errors, tally
from axle_desktop.study.versions import StudyVersion
from axle_desktop.workflows import importing, languages, studies
from axle_desktop.workflows import instrument as document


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


_COLUMN = "A heading, a number from 1, or '' for none."


@study.command()
@click.argument("folder", metavar="DIR", type=PATH)
@click.argument("file", type=PATH)
@click.option("--text", metavar="COLUMN", help=f"The items' text. {_COLUMN}")
@click.option("--id", metavar="COLUMN", help="Their ids. With none, ids are made from their content.")
@click.option("--context", metavar="COLUMN", help="The message before each.")
@click.option("--image", metavar="COLUMN", help="The name of each one's picture, beside FILE.")
@click.option("--sound", metavar="COLUMN", help="The name of each one's sound, beside FILE.")
@click.option("--scenario-column", metavar="COLUMN", help="Their scenarios.")
@click.option("--scenario", metavar="ID", default="", help="Put every item in this scenario.")
@click.option("--header/--no-header", default=None, help="Whether the file has headings, if that is unclear.")
@click.option("--sheet", metavar="NAME", default="", help="The workbook's sheet.")
@click.option("--sample", type=click.IntRange(1), metavar="N", help="Draw this many at random.")
@click.option("--seed", type=int, default=1, show_default=True, help="The same seed draws the same sample.")
@click.option("--balance", metavar="COLUMN", default="", help="Draw equally many of each of its values.")
@click.option("--decode-entities", is_flag=True, help="Turn HTML entities, such as &amp;, into characters.")
@click.option("--skip-bad-rows", is_flag=True, help="Leave out, and list, the rows that can't be read.")
@click.option("--add", is_flag=True, help="Keep the items that the study has.")
def items(folder: Path, file: Path, add: bool, sample: int | None, **options: Any) -> None:
    """Replace the study's items with those of a CSV, TSV, XLSX, JSON or JSONL file."""
    if options["balance"] and not sample:
        raise BadInput("--balance is for a sample. Say how large with --sample.")
    given = {role: options.pop("scenario_column" if role == "scenario" else role) for role in importing.ROLES}
    columns = {role: name for role, name in given.items() if name is not None}
    with progress_bar() as progress:
        choices = Choices(columns, sample=sample or 0, **options)
        done = importing.into_folder(folder, file, choices, add=add, progress=progress)
    found, layout = done.found, done.found.layout
    for problem in found.problems:
        click.echo(problem)
    if done.review is None or layout is None:
        raise BadInput(f"{file.name} has {tally(errors(found.problems))}, so the study is as it was.")
    used = ", ".join(f"{role} from “{layout.names[number]}”" for role, number in layout.columns.items())
    click.echo(f"Took {len(found.items):,} of {found.read:,} items into {folder / 'items.csv'}: {used}.")
    for problem in done.review.problems:
        click.echo(problem)
    click.echo(f"The study's check: {done.review.tally.lower()}.")


@study.command()
@click.argument("folder", metavar="DIR", type=PATH)
@click.option("--out", type=PATH, help="Write the sheet for translators to this .xlsx file.")
@click.option("--from", "source", type=PATH, help="Take the translations in this sheet.")
@click.option(
    "--add", multiple=True, metavar="LANGUAGE", help="Add a language, by its name or code. Repeatable."
)
def translations(folder: Path, out: Path | None, source: Path | None, add: tuple[str, ...]) -> None:
    """Write a sheet with a column for each language, or read one back."""
    if not (out or source or add):
        raise click.UsageError("Give --out FILE.xlsx, --from FILE.xlsx or --add LANGUAGE.")
    held = reduce(languages.with_new_language, add, languages.in_folder(folder))
    if source:
        taken = languages.read_sheet(held, source)
        held = taken.study
        click.echo("\n".join(languages.told(taken)))
    if source or add:
        review = languages.save(held, folder)
        click.echo("\n".join([*map(str, review.problems), f"The study's check: {review.tally.lower()}."]))
    if out:
        languages.write_sheet(held, out)
        click.echo(f"Wrote {out}, for {', '.join(held.language_codes)}.")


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
@click.option("--language", metavar="CODE", default="", help="One of the study's. The default is its own.")
def instrument(folder: Path, out: Path, language: str) -> None:
    """Write every arm's pages, the items, prompts and scripted questions, for an ethics board."""
    if out.suffix.lower() not in (".html", ".htm"):
        raise BadInput(
            f"The instrument is written as HTML. Name it {out.stem}.html, or make a PDF in the app."
        )
    version = _checked(folder)
    files.write_text(out, document.html(version, language))
    click.echo(f"Wrote version {version.hash} to {out}.")
