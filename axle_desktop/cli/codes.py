"""`axle codes`: qualitative codes, in and out."""

from pathlib import Path

import click

from axle_desktop.cli.common import PATH, open_vault, progress_bar
from axle_desktop.coding.reading.room import SPLITS
from axle_desktop.workflows import coding, reading

_VAULT = click.argument("path", metavar="VAULT", type=PATH)
_PRACTICE = click.option(
    "--practice", is_flag=True, help="Take the practice sessions instead of the real ones."
)


@click.group()
def codes() -> None:
    """Import, count and quote qualitative codes."""


@codes.command("import")
@_VAULT
@click.argument("file", type=PATH)
@_PRACTICE
def import_codes(path: Path, file: Path, practice: bool) -> None:
    """Read a REFI-QDA codebook (.qdc), or the codes of an export that was coded elsewhere (.qdpx)."""
    with open_vault(path) as vault, progress_bar() as progress:
        done = reading.import_codes(vault, file, progress, practice=practice)
    click.echo("\n".join([done.summary, *done.problems]))


@codes.command()
@_VAULT
@click.option("--by", type=click.Choice(SPLITS), default=SPLITS[0], show_default=True)
@_PRACTICE
def table(path: Path, by: str, practice: bool) -> None:
    """Print how many people, and in brackets passages, have each code."""
    with open_vault(path) as vault, progress_bar() as progress:
        made = reading.open_room(vault, "", progress, practice=practice).crosstab(by)
    _print(
        ("Code", *(f"{name} (n = {count})" for name, count in made.people.items())),
        [
            ("  " * branch.depth + branch.label, *(f"{each.people} ({len(each.places)})" for each in cells))
            for branch, cells in made.rows
        ],
    )


@codes.command()
@_VAULT
@_PRACTICE
def rounds(path: Path, practice: bool) -> None:
    """Print the coders' agreement in each round."""
    with open_vault(path) as vault:
        rows = coding.agreement_by_round(vault, practice=practice)
    _print(("Round", "Codebook", "Construct", "Units", "Alike", "α", "κ", "95% interval"), rows)


@codes.command()
@_VAULT
@click.option("--code", metavar="NAME", help="Only what is under this code.")
@click.option("--search", metavar="WORDS", default="", help="Only passages with all of these words.")
@click.option("--out", type=PATH, required=True, help="The .txt file to write.")
@_PRACTICE
def quotes(path: Path, code: str | None, search: str, out: Path, practice: bool) -> None:
    """Write quotations for a paper: passed for release, redacted, and under pseudonyms."""
    with open_vault(path) as vault, progress_bar() as progress:
        room = reading.open_room(vault, "", progress, practice=practice)
        branch = reading.branch_named(room, code) if code else ""
        made = reading.quotations(room, room.find(search, branch), branch, progress)
    reading.write_quotations(made, out)
    click.echo(f"Wrote {out}. {made.summary}")


def _print(headings: tuple[str, ...], rows: list[tuple[str, ...]]) -> None:
    widths = [max(map(len, column)) for column in zip(headings, *rows, strict=True)]
    for row in (headings, *rows):
        click.echo("  ".join(map(str.ljust, row, widths)).rstrip())
