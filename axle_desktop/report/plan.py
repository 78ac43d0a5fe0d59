"""The analysis plan in words, for preregistration, and where the data in hand depart from it."""

from collections.abc import Iterator

import pandas as pd

from axle_desktop.analysis import outcomes
from axle_desktop.analysis.findings import Role
from axle_desktop.analysis.run import Analysis
from axle_desktop.analysis.tables import Tables
from axle_desktop.report import formats as f
from axle_desktop.report import phrases
from axle_desktop.report.parts import Block, Heading, Paragraph, Table
from axle_desktop.study.plan import Change, Contrast, Derived, Indicator, Plan, Score
from axle_desktop.study.versions import short
from axle_desktop.text import counted


def _rows(tables: Tables) -> Iterator[tuple[str, str]]:
    plan, primary = tables.plan, tables.primary
    yield "Primary outcomes", "; ".join(f"{each.title} ({each.name})" for each in primary) or "Not named"
    if tables.contrasts:
        yield "Primary contrasts", "; ".join(phrases.against(pair, tables) for pair in tables.contrasts)
        count = sum(pair in tables.contrasts for each in primary for pair in outcomes.pairs_for(each, tables))
        yield "Primary tests", f"{count}, two-sided at .05, {phrases.CORRECTIONS[plan.correction]}"
        for each in primary:
            allowed = phrases.allowing(each, tables)
            unit = "each participant's mean" if each.per_item else "each participant's value"
            test = f"Regression of {unit} on arm" + f", allowing for {allowed}" * bool(allowed)
            yield (
                f"Test of {each.name}",
                test if each.numeric else f"χ², by shuffling participants{phrases.within(tables)}",
            )
    yield (
        "Exclusions",
        f"Anyone who {' or '.join(phrases.RULES[rule] for rule in plan.exclude)}"
        if plan.exclude
        else "Nobody",
    )
    yield "Sample size", counted(plan.participants, "participant") if plan.participants else "Not set"
    for derived in plan.derived:
        match derived:
            case Indicator():
                yield derived.caption, f"Whether {derived.question} is {' or '.join(derived.answers)}"
            case Score():
                turned = f", reversing {f.listed(derived.reversed)}" * bool(derived.reversed)
                yield (
                    derived.caption,
                    f"The mean of {f.listed(derived.questions)}{turned}, if at least half are answered",
                )
            case Change():
                yield derived.caption, f"{derived.after} less {derived.before}"


def statement(tables: Tables) -> Table:
    return Table(
        "plan", "The analysis plan.", pd.DataFrame(_rows(tables), columns=["Part", "Plan"]), labels=2
    )


def blocks(analysis: Analysis) -> Iterator[Block]:
    yield Paragraph(
        "The plan is part of the study's version, and can't change without a new one. This is the latest"
        " version's."
    )
    yield statement(analysis.everyone)
    yield Heading("Departures from the plan")
    yield from map(Paragraph, list(departures(analysis)) or ["There were none."])


def _spelt(value: object) -> str:
    if isinstance(value, tuple):
        return ", ".join(map(_spelt, value)) or "none"
    if isinstance(value, Contrast):
        return f"{value.first} against {value.second}"
    if isinstance(value, Derived):
        made_from = value.model_dump(exclude={"id", "title"}, exclude_defaults=True)
        return f"{value.id} [{'; '.join(f'{name} {_spelt(each)}' for name, each in made_from.items())}]"
    return str(value or "none")


def departures(analysis: Analysis) -> Iterator[str]:
    everyone, tables, plan = analysis.everyone, analysis.tables, analysis.tables.plan
    sessions = everyone.sessions
    if imported := sessions.imported.sum():
        yield (
            f"{counted(imported, 'session')} came from another tool's files, so this plan wasn't settled"
            " before they were run."
        )
    for version, study in everyone.versions.items():
        own = study.design.plan
        changed = [
            f"{name.replace('_', ' ')} ({_spelt(getattr(own, name))} then; {_spelt(getattr(plan, name))} now)"
            for name in Plan.model_fields
            if name != "result_names" and getattr(own, name) != getattr(plan, name)
        ]
        if changed:
            count = counted((sessions.study_version == version).sum(), "session")
            yield (
                f"The plan was changed after version {short(version)}, which has {count}. It differed in"
                f" {'; '.join(changed)}."
            )
    if plan.participants and (analysed := len(tables.participants)) != plan.participants:
        short_of = " If recruitment goes on, this is an interim look, which the p values don't allow for." * (
            analysed < plan.participants
        )
        yield (
            f"The plan is for {counted(plan.participants, 'participant')}; the analysis has"
            f" {f.whole(analysed)}.{short_of}"
        )
    if excluded := (sessions.excluded & sessions.excluded_by_plan.isna()).sum():
        yield f"The analyst excluded {counted(excluded, 'session')} that the plan's rules don't."
    if tables.part:
        yield f"Only a part of the data is analysed: {'; '.join(tables.part)}."
    for name in (*plan.outcomes, *plan.covariates):
        if name not in tables.people:
            yield f"The plan names {name}, which no session was asked."
        elif any(each.column == name and each.suffix for each in tables.measures):
            yield (
                f"An amendment changed {name}, so the planned analysis has it only from the most used"
                " versions."
            )
    yield from dict.fromkeys(
        f"A primary test of {result.title} couldn't be made. {result.reason}"
        for result in analysis.found.results.values()
        if result.role is Role.PRIMARY and not result.tested
    )
