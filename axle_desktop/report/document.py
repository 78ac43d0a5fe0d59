"""A report's sections in order, and the page that shows them."""

import base64
from collections.abc import Mapping, Sequence
from itertools import groupby

import jinja2

from axle_desktop import __version__, assets
from axle_desktop.analysis.findings import Findings
from axle_desktop.analysis.run import Analysis
from axle_desktop.analysis.tables import ARMS
from axle_desktop.report import effort, methods, participants, quality, ratings, summary
from axle_desktop.report import formats as f
from axle_desktop.report.parts import Addition, Chart, Report, Section, Table


def compose(analysis: Analysis, additions: Sequence[Addition] = ()) -> Report:
    findings = Findings()
    for each in (analysis.found, *(addition.findings for addition in additions)):
        findings.include(each)
    sections = [
        Section.of("findings", "Findings", summary.blocks(analysis)),
        Section.of("participants", "Participants", participants.blocks(analysis)),
        Section.of("arms", "Arms compared", ratings.arms(analysis)),
        Section.of("strata", "Strata", ratings.strata(analysis)),
        Section.of("plurality", "Plurality of readings", ratings.plurality(analysis)),
        Section.of("domains", "Domains", ratings.domains(analysis)),
        Section.of("cost", "Cost", effort.cost(analysis)),
        Section.of("narratives", "Interviews and narratives", effort.narratives(analysis)),
        *(section for addition in additions for section in addition.sections),
        Section.of("quality", "Data quality", quality.blocks(analysis)),
        Section.of("demographics", "Demographics", participants.demographics(analysis)),
        Section.of("items", "Item by item", ratings.items(analysis)),
        Section.of("methods", "Methods", methods.blocks(analysis)),
        Section.of("missing", "What couldn't be computed", methods.missing(findings)),
    ]
    labels = analysis.tables.labels
    counts = {
        "participant": sum(findings.value(f"participants.{arm}") for arm in ARMS),
        "label": len(labels),
        "item": labels["item"].nunique(),
        "scenario": labels.scenario.nunique(),
        "site": analysis.tables.sessions.site.nunique(),
    }
    facts = [(f.whole(count), thing if count == 1 else f"{thing}s") for thing, count in counts.items()]
    return Report(analysis.tables.names.study, facts, [each for each in sections if each.blocks], findings)


def page(report: Report, drawings: Mapping[str, bytes]) -> str:
    """One file of HTML that needs no other. `drawings` holds each chart's SVG, by name."""
    environment = jinja2.Environment(
        loader=jinja2.FileSystemLoader(assets.RESOURCES / "report"),
        autoescape=True,
        undefined=jinja2.StrictUndefined,
        trim_blocks=True,
        lstrip_blocks=True,
    )
    return environment.get_template("report.html").render(
        report=report,
        version=__version__,
        images={name: base64.b64encode(svg).decode() for name, svg in drawings.items()},
        numbers={id(block): n for kind in (Table, Chart) for n, block in enumerate(report.blocks(kind), 1)},
        id=id,
        kind=lambda block: type(block).__name__,
        headings=_headings,
    )


def _headings(table: Table) -> list[tuple[str, list[str]]]:
    """Runs of columns under one heading. A column without a group has the heading `""`."""
    columns = [str(column).rpartition("|") for column in table.shown]
    return [(group, [name for *_, name in run]) for group, run in groupby(columns, lambda column: column[0])]
