"""The exploratory sections: the strata, and the groups of any column."""

from collections.abc import Iterator
from dataclasses import replace

import pandas as pd

from axle_desktop.analysis.run import Analysis
from axle_desktop.analysis.subgroups import OTHER_STRATA, compared
from axle_desktop.report import formats as f
from axle_desktop.report import phrases
from axle_desktop.report.parts import Block, Paragraph, Table
from axle_desktop.report.result_tables import Line, lines, result_table

_SOUND = "The sound p is that of the adjusted comparison, uncorrected."
_NOT_A_CONTRAST = (
    "A difference that is clear in one group and not in another doesn't show that the groups differ."
)


def strata(analysis: Analysis) -> Iterator[Block]:
    found, tables = analysis.found, analysis.tables
    names, measures, results, pairs = tables.names.strata, compared(tables), found.results, tables.contrasts
    if not (names and measures):
        return
    yield Paragraph(
        "These comparisons are exploratory, and are corrected by Holm's method with all others that are."
        " People aren't allocated to strata, so a difference between strata isn't causal."
    )
    adjusted = [
        Line(results[f"strata.{each.name}.adjusted"], share=phrases.is_share(each)) for each in measures
    ]
    note = "Means allow for arm and for the primary tests' other covariates."
    yield result_table("strata_adjusted", "The strata, by participant.", adjusted, tables, note)
    ranks = [
        replace(line, result=results[f"strata.{each.name}.participant"], sound=line.result)
        for each, line in zip(measures, adjusted, strict=True)
    ]
    note = _SOUND
    if len(names) > 2:
        means = "; ".join(
            f"{line.result.title}, "
            + ", ".join(f"{group.name} {f.number(group.value)}" for group in line.result.groups[2:])
            for line in ranks
        )
        note += f" “{OTHER_STRATA.capitalize()}” pools {f.listed(names[1:])}. Their means: {means}."
    yield result_table(
        "strata", "The same by Mann–Whitney tests, which allow for nothing.", ranks, tables, note
    )
    keys = {each: f"interaction.{each.name}" for each in measures}
    rows = [
        line
        for each, key in keys.items()
        for line in lines(found, tables, f"{key}.adjusted", pairs, each, title=each.title)
    ]
    note = f"The arms' adjusted difference in {names[0]}, less that in the rest. {_NOT_A_CONTRAST}"
    yield result_table(
        "interaction_adjusted", "Arm × stratum: do the arms differ more in one stratum?", rows, tables, note
    )
    rows = [
        line
        for each, key in keys.items()
        for line in lines(found, tables, key, pairs, each, sound=f"{key}.adjusted", title=each.title)
    ]
    caption = "The same by a Welch contrast, which allows for nothing."
    yield result_table("interaction", caption, rows, tables, value="difference")
    cells = [(each, f"cells.{name}.{each.name}") for name in names for each in measures]
    rows = [line for each, key in cells for line in lines(found, tables, f"{key}.adjusted", pairs, each)]
    yield result_table("cells_adjusted", "The arms within each stratum: adjusted means.", rows, tables)
    for level, unit in (("participant", "participant"), ("item", "label, each taken as independent")):
        rows = [
            line
            for each, key in cells
            for line in lines(found, tables, f"{key}.{level}", pairs, each, f"{key}.adjusted")
        ]
        yield result_table(
            f"cells_by_{level}", f"The same by Mann–Whitney tests, by {unit}.", rows, tables, _SOUND
        )


def by(analysis: Analysis, column: str) -> Iterator[Block]:
    found, tables, title = analysis.found, analysis.tables, phrases.column_title(column, analysis.tables)
    measures = {
        each: result for each in compared(tables) if (result := found.results.get(f"by.{column}.{each.name}"))
    }
    names = list(found.frames[f"by.{column}"].group)
    yield Paragraph(
        "These comparisons are exploratory, and are corrected by Holm's method with all others that are."
        f" {'' if measures else 'No outcome has a mean to compare.'}".strip()
    )
    shown, data = {"Group": [*names, "Groups differ: raw p", "Holm's p"]}, []
    for measure, result in measures.items():
        shown[f"{measure.title}|n"] = [*(f.whole(group.n) for group in result.groups), "", ""]
        shown[f"{measure.title}|mean"] = [
            *(phrases.amount(group.value, measure) for group in result.groups),
            f.p_value(result.p),
            f.p_value(result.p_holm),
        ]
        data += [
            (measure.name, group.name, group.n, group.value, result.p, result.p_holm)
            for group in result.groups
        ]
    tested = any(result.test for result in measures.values())
    yield Table(
        phrases.file_name("by", column),
        f"Participants' means by {title}, as they stand.",
        pd.DataFrame(shown).head(len(names) + 2 * tested) if measures else pd.DataFrame(),
        pd.DataFrame(data, columns=["measure", "group", "n", "mean", "p", "p_holm"]),
        (
            "The test allows for arm and the usual covariates, and leaves out a group of one."
            if tested
            else "The groups aren't tested against each other."
        ),
    )
    within = [
        line
        for each in measures
        for name in names
        for line in lines(found, tables, f"by.{column}.{each.name}.within.{name}", tables.contrasts, each)
    ]
    yield result_table(
        phrases.file_name("by", column, "within"),
        f"The arms within each group by {title}: adjusted means.",
        within,
        tables,
        _NOT_A_CONTRAST,
    )
    varying = [
        line
        for each in measures
        for line in lines(
            found, tables, f"by.{column}.{each.name}.interaction", tables.contrasts, title=each.title
        )
    ]
    note = "Over the groups with at least two people in each arm."
    yield result_table(
        phrases.file_name("by", column, "interaction"),
        f"Does the arms' difference vary with {title}?",
        varying,
        tables,
        note,
    )
