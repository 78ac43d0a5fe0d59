"""`axle analyse`, `axle export`, `axle power` and `axle plan`."""

from pathlib import Path

import click

from axle_desktop.cli.common import PATH, open_vault, progress_bar
from axle_desktop.workflows import export as exports
from axle_desktop.workflows import sources

_KEY = click.option("--key", type=PATH, help="The study key, for a laptop that seals its sessions.")
_PRACTICE = click.option(
    "--practice", is_flag=True, help="Take the practice sessions instead of the real ones."
)


@click.command()
@click.argument("source", type=PATH)
@click.option("--out", type=PATH, required=True, help="The folder to write to.")
@click.option(
    "--where",
    metavar="COLUMN=VALUE",
    multiple=True,
    help="Analyse only these sessions or items. Repeat it for more columns or values.",
)
@click.option("--by", metavar="COLUMN", help="Also compare the groups of this session or item column.")
@_PRACTICE
@_KEY
def analyse(
    source: Path, out: Path, where: tuple[str, ...], by: str | None, practice: bool, key: Path | None
) -> None:
    """Write a report, figures, tables and results.json.

    SOURCE is a vault, or the published data: its root, its dataset folder or its combined file.
    """
    from axle_desktop.workflows.analyse import analyse as write_report
    from axle_desktop.workflows.analyse import conditions

    wanted = conditions(where)
    with (
        progress_bar() as progress,
        sources.opened(source, open_vault, progress, practice=practice, key=key) as dataset,
    ):
        report = write_report(dataset, out, progress, where=wanted, by=by)
    click.echo(f"Wrote {report}")


@click.command()
@click.argument("source", type=PATH)
@click.option("--format", type=click.Choice(list(exports.FORMATS), case_sensitive=False), required=True)
@click.option(
    "--out", type=PATH, required=True, help="The file to write; for csv, spss and stata, the folder."
)
@click.option(
    "--raw", is_flag=True, help="CSV for R or pandas: text as typed, unsafe to open in a spreadsheet."
)
@_PRACTICE
@_KEY
def export(source: Path, format: str, out: Path, raw: bool, practice: bool, key: Path | None) -> None:
    """Write the data for other tools, unencrypted.

    SOURCE is a vault, or the published data.
    """
    with (
        progress_bar() as progress,
        sources.opened(source, open_vault, progress, practice=practice, key=key) as dataset,
    ):
        exports.export(dataset, format, out, progress, raw=raw)
    click.echo(f"Wrote {out}")
    click.echo(exports.WARNING, err=True)


@click.command()
@click.argument("folder", metavar="DIR", type=PATH)
@click.option(
    "--effect",
    type=float,
    metavar="D",
    help="In standard deviations between people. By default the published study's, 0.43.",
)
@click.option("--participants", type=int, metavar="N", help="In all arms together. By default the plan's.")
@click.option("--person-sd", type=float, help="How much people vary, in log odds. By default 1.62.")
@click.option("--item-sd", type=float, help="How much items vary, in log odds. By default 0.76.")
def power(folder: Path, participants: int | None, **given: float | None) -> None:
    """Find the power of a study's primary tests, by simulation."""
    from axle_desktop.workflows import planning

    assumed = planning.Assumptions(**{name: value for name, value in given.items() if value is not None})
    with progress_bar() as progress:
        found = planning.find_power(planning.load(folder), assumed, participants, progress)
    for number, answer in enumerate(found.answers, 1):
        click.echo(f"Test {number}. {answer}")
    click.echo("\nParticipants" + "".join(f"{f'Test {n}':>9}" for n, _ in enumerate(found.answers, 1)))
    for size, *shares in found.curves.itertuples():
        click.echo(f"{size:>12}" + "".join(f"{share:>9.0%}" for share in shares))
    click.echo(f"\n{found.assumptions}")


@click.command()
@click.argument("folder", metavar="DIR", type=PATH)
@click.option("--out", type=PATH, required=True, help="The HTML file to write.")
def plan(folder: Path, out: Path) -> None:
    """Print a study's analysis plan, for preregistration."""
    from axle_desktop.workflows import planning

    planning.write_plan(planning.load(folder), out)
    click.echo(f"Wrote {out}")
