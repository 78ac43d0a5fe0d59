"""A report's sections in order, and the page that shows them."""

import base64
from collections.abc import Mapping, Sequence

import jinja2

from axle_desktop import __version__, assets
from axle_desktop.analysis.findings import Findings
from axle_desktop.analysis.run import Analysis
from axle_desktop.analysis.tables import Tables
from axle_desktop.report import (
    answers,
    arms,
    effort,
    methods,
    modes,
    paper,
    participants,
    phrases,
    plan,
    quality,
    ratings,
    subgroups,
    summary,
)
from axle_desktop.report import formats as f
from axle_desktop.report.parts import Addition, Chart, Paragraph, Report, Section, Table
from axle_desktop.study.stages import InterviewStage, ItemsStage
from axle_desktop.study.versions import StudyVersion


def compose(analysis: Analysis, additions: Sequence[Addition] = ()) -> Report:
    findings, tables = Findings(), analysis.tables
    for each in (analysis.found, *(addition.findings for addition in additions)):
        findings.include(each)
    sections = [
        Section.of("findings", "Findings", summary.blocks(analysis)),
        Section.of("participants", "Participants", participants.blocks(analysis)),
        Section.of("arms", "Primary results" if tables.primary else "Models", arms.primary(analysis)),
        Section.of("secondary", "Secondary results", arms.secondary(analysis)),
        Section.of("answers", "Answers", answers.blocks(analysis)),
        Section.of("strata", "Strata", subgroups.strata(analysis)),
        *(
            Section.of(
                phrases.file_name("by", column),
                f"By {phrases.column_title(column, tables)}",
                subgroups.by(analysis, column),
            )
            for column in analysis.by
        ),
        Section.of("plurality", "Spread and agreement", ratings.plurality(analysis)),
        Section.of("domains", "Domains", ratings.domains(analysis)),
        Section.of("cost", "Time", effort.cost(analysis)),
        Section.of(
            "narratives",
            "Interviews and narratives" if tables.has(InterviewStage) else "People's own accounts",
            effort.narratives(analysis),
        ),
        Section.of("modes", "Typed and spoken answers", modes.blocks(analysis)),
        *(section for addition in additions for section in addition.sections),
        Section.of("quality", "Data quality", quality.blocks(analysis)),
        Section.of("demographics", "Demographics", participants.demographics(analysis)),
        Section.of("items", "Item by item", ratings.items(analysis)),
        Section.of("plan", "The plan, and departures", plan.blocks(analysis)),
        Section.of("methods", "Methods", methods.blocks(analysis)),
        Section.of("missing", "What couldn't be computed", methods.missing(findings)),
    ]
    counts = {"participant": len(tables.participants)}
    if tables.has(ItemsStage):
        counts |= {"label": len(tables.labels), "item": tables.labels["item"].nunique()}
    if tables.names.scenarios:
        counts["scenario"] = tables.participants.scenario.nunique()
    counts["site"] = tables.participants.site.nunique()
    facts = [(f.whole(count), thing if count == 1 else f"{thing}s") for thing, count in counts.items()]
    return Report(tables.names.study, facts, [each for each in sections if each.blocks], findings)


def preregistration(tables: Tables, version: StudyVersion) -> Report:
    """The plan by itself. `tables` are the study's, with no sessions."""
    frozen = (
        f"This plan is part of study version {version.hash}. Every session records its version, and the"
        " report lists any departure."
    )
    design = f.joined(*methods.design(version.study), *methods.questions(tables))
    wording = [Paragraph(each, "paste") for each in (design, f.joined(*methods.statistics(tables))) if each]
    sections = [
        Section.of("plan", "The plan", [Paragraph(frozen), plan.statement(tables)]),
        Section.of("methods", "Design and analysis", [Paragraph("As the report will word them."), *wording]),
    ]
    return Report(tables.names.study, [], sections, Findings(), "Analysis plan")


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
        headings=paper.headings,
    )
