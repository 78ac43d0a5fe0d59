"""The sections that compare the arms: the primary results, their models and sensitivity, and the rest."""

from collections.abc import Iterator, Sequence
from dataclasses import replace

import pandas as pd

from axle_desktop.analysis import models, outcomes
from axle_desktop.analysis.findings import Estimate, Role
from axle_desktop.analysis.instrument import Origin
from axle_desktop.analysis.measures import Measure
from axle_desktop.analysis.run import WITH_EXCLUDED, Analysis
from axle_desktop.report import formats as f
from axle_desktop.report import phrases
from axle_desktop.report.parts import Block, Heading, Paragraph, Table
from axle_desktop.report.result_tables import Line, lines, result_table
from axle_desktop.study.kinds.base import Level

_SOUND = "The sound p is that of the regression above, uncorrected, and is the one to trust."


def _sound_lines(analysis: Analysis, role: Role) -> list[Line]:
    found, tables = analysis.found, analysis.tables
    every = (
        line
        for measure in outcomes.outcomes(tables)
        for line in lines(
            found,
            tables,
            f"{measure.key}.{'adjusted' if measure.numeric else 'permutation'}",
            outcomes.pairs_for(measure, tables),
            measure,
        )
    )
    return [line for line in every if line.result.role is role]


def _outliers(analysis: Analysis, rows: Sequence[Line]) -> str:
    tables, keys = analysis.tables, tuple(line.result.key for line in rows)
    shown = (each for each in tables.measures if any(key.startswith(f"{each.key}.") for key in keys))
    return f.joined(*(phrases.outlier(each, tables) for each in shown))


def _sound_tables(analysis: Analysis, role: Role, correction: str) -> Iterator[Table]:
    tables, rows = analysis.tables, _sound_lines(analysis, role)
    means = [line for line in rows if line.result.test == "Regression"]
    family = sum(each.role is role and each.tested for each in analysis.found.results.values())
    note = f"The report's {family} {role} tests are one family, {correction}." * (family > 1)
    intervals = "Intervals aren't corrected."
    yield result_table(
        role,
        f"{role.capitalize()} results: adjusted means of one value per participant.",
        means,
        tables,
        f.joined(note, intervals, _outliers(analysis, means)),
    )
    caption = f"{role.capitalize()} results for choices, by shuffling participants{phrases.within(tables)}."
    yield result_table(f"{role}_choices", caption, [line for line in rows if line not in means], tables, note)


def primary(analysis: Analysis) -> Iterator[Block]:
    tables = analysis.tables
    if not tables.contrasts or not (tables.primary or models.modelled(tables)):
        return
    if tables.primary:
        allowed = {each.title: phrases.allowing(each, tables) for each in tables.primary if each.numeric}
        same = len({*allowed.values()}) == 1
        yield Paragraph(
            f.joined(
                "One person's labels aren't independent of each other, so each test takes one value per"
                " participant." * any(each.per_item for each in tables.primary),
                *dict.fromkeys(
                    f"{'Means are' if same else f'{title} is'} adjusted for {names}, so that an unequal mix"
                    " doesn't pass for an effect."
                    for title, names in allowed.items()
                    if names
                ),
            )
            or "Each test takes one value per participant."
        )
        yield from _sound_tables(analysis, Role.PRIMARY, phrases.CORRECTIONS[tables.plan.correction])
        yield _omnibus(analysis)
        yield _sensitivity(analysis)
    yield from _models(analysis)


def _omnibus(analysis: Analysis) -> Table:
    results, rows = analysis.found.results, []
    for measure in analysis.tables.primary * (len(analysis.tables.arms) > 2):
        joint, ranks = (results.get(f"{measure.key}.{name}") for name in ("adjusted", "participant"))
        if joint and ranks:
            rows.append((measure.title, joint.statistics["F"], joint.p, ranks.statistics["H"], ranks.p))
    frame = pd.DataFrame(rows, columns=["measure", "F", "p", "H", "p_ranks"])
    columns: f.Columns = {
        "measure": ("Measure", str),
        "F": ("Regression|F", f.number),
        "p": ("Regression|p", f.p_value),
        "H": ("Kruskal–Wallis|H", f.number),
        "p_ranks": ("Kruskal–Wallis|p", f.p_value),
    }
    note = "These support the contrasts and aren't corrected. The rank test allows for nothing."
    return Table("all_arms", "Whether any arms differ.", f.shown(frame, columns), frame, note)


def _sensitivity(analysis: Analysis) -> Table:
    found, tables, rows, data = analysis.found, analysis.tables, [], []
    frame = found.frames["sensitivity"]
    for line in _sound_lines(analysis, Role.PRIMARY):
        assert line.pair
        subject = line.result.title + f", {phrases.against(line.pair, tables)}" * (len(tables.arms) > 2)
        others = [found.results[key] for key in frame.key[frame.primary == line.result.key]]
        for place, result in enumerate([replace(line.result, title="As reported"), *others]):
            effect = result.effects.get("difference", Estimate())
            effect, places = (f.in_points(effect), 1) if line.share else (effect, 2)
            people = sum(group.n for group in result.groups) or result.statistics.get("n", 0)
            rows.append(
                (
                    "" if place else subject,
                    result.title,
                    f.whole(people),
                    f.number(effect.value, places),
                    f.interval(effect, places),
                    f.p_value(result.p),
                )
            )
            data.append(result.row())
    return Table(
        "sensitivity",
        "Sensitivity: each primary result under other choices.",
        pd.DataFrame(rows, columns=["Result", "Analysis", "n", "Difference", "95% interval", "Raw p"]),
        pd.DataFrame(data),
        "The first two alternatives change the exclusions; the rest start from the people reported. A dash"
        " means that too few were left.",
        labels=2,
    )


def _models(analysis: Analysis) -> Iterator[Block]:
    found, tables, rows, data, notes = analysis.found, analysis.tables, [], [], dict[str, None]()
    measures = models.modelled(tables)
    for measure in measures:
        key = f"model.{measure.name}"
        deviations = {
            f"SD|{factor}": f.number(found.value(f"{key}.sd.{factor}"))
            for factor in models.FACTORS * measure.per_item
        }
        for line in lines(found, tables, f"{key}.arm", outcomes.pairs_for(measure, tables)):
            assert line.pair
            result, (name, effect) = line.result, next(iter(line.result.effects.items()))
            row = {
                "Measure": measure.title,
                "Model": result.test,
                "Contrast": phrases.against(line.pair, tables),
            }
            row |= {"Odds ratio" if name == "odds_ratio" else "Difference": f.number(effect.value)}
            rows.append(row | {"95% interval": f.interval(effect), "Raw p": f.p_value(result.p)} | deviations)
            data.append(result.row())
            notes[f"{measure.title}: {result.reason}" * bool(result.reason)] = None
        for factor in models.FACTORS * measure.per_item:
            if found.value(f"{key}.boundary.{factor}") == 1:
                notes[
                    f"{measure.title}: the {factor} variance is at its boundary of zero, so the fit is that"
                    " without it."
                ] = None
    if not rows:
        return
    yield Heading("Models of the single answers")
    crossed = (
        " Models of labels have crossed random intercepts for participant and item. They have no slopes, so"
        " they take an arm's effect to be the same on every item."
    ) * any(each.per_item for each in measures)
    yield Paragraph(
        f"These support the tests above, and allow for the same things.{crossed} An odds ratio above 1 means"
        " higher answers, or more often yes, in the first arm, between people who are otherwise alike."
    )
    shown = pd.DataFrame(rows).fillna(f.NONE)
    shown = shown[
        sorted(
            shown,
            key=lambda name: 0 if name in ("Measure", "Model", "Contrast", "Odds ratio", "Difference") else 1,
        )
    ]
    note = f.joined(
        "Intervals and p are Wald's, uncorrected. The standard deviations (SD) of a logit model are in log"
        " odds.",
        *notes,
    )
    yield Table("models", "Each model's contrast between arms.", shown, pd.DataFrame(data), note, labels=3)
    yield _predicted(analysis, measures)


def _predicted(analysis: Analysis, measures: Sequence[Measure]) -> Table:
    frame, arms, rows = analysis.found.frames["predicted"], analysis.tables.names.arms, []
    for measure in measures:
        own = frame[
            (frame.measure == measure.name) & ((frame.value == 1) | (measure.level is not Level.BINARY))
        ]
        for place, (label, shares) in enumerate(own.groupby("label", sort=False)):
            cells = {
                arms[row.arm]: f"{f.percent(row.share)} ({row.low:.0%} to {row.high:.0%})"
                for row in shares.itertuples()
            }
            rows.append({"Measure": "" if place else measure.title, "Answer": label} | cells)
    note = (
        "Averaged over people, and over whatever else the model holds. Intervals are 95%, by the delta"
        " method."
    )
    return Table(
        "predicted_shares",
        "The share of each answer that the models predict.",
        pd.DataFrame(rows).fillna(f.NONE),
        frame,
        note,
        labels=2,
    )


def secondary(analysis: Analysis) -> Iterator[Block]:
    found, tables = analysis.found, analysis.tables
    if not tables.contrasts:
        return
    yield Paragraph(
        "The plan doesn't make these primary. They are tested in the same way, and corrected as one family."
    )
    yield from _sound_tables(analysis, Role.SECONDARY, "corrected by Holm's method")
    yield Heading("The usual unadjusted tests")
    measures = [
        each
        for each in outcomes.outcomes(tables)
        if each.numeric and (each.origin is not Origin.OPTION or each in tables.primary)
    ]

    def unadjusted(level: str, prefix: str = "") -> list[Line]:
        return [
            line
            for each in measures
            for line in lines(
                found,
                tables,
                f"{prefix}{each.key}.{level}",
                outcomes.pairs_for(each, tables),
                each,
                f"{each.key}.adjusted" * (not prefix),
            )
        ]

    people = unadjusted("participant")
    permuted = f"The permuted p deals the arms afresh{phrases.within(tables, strata=True)}."
    fisher = " A yes or no on a form has Fisher's exact test." * any(
        line.result.test == "Fisher" for line in people
    )
    note = (
        f"Two-sided Mann–Whitney tests, with rank-biserial r.{fisher} They allow for nothing. {permuted}"
        f" {_SOUND}"
    )
    note = f.joined(note, _outliers(analysis, people))
    yield result_table("arms_by_participant", "Rank tests, by participant.", people, tables, note)
    yield result_table(
        "arms_with_excluded",
        "The same, with the excluded sessions put back.",
        unadjusted("participant", WITH_EXCLUDED),
        tables,
        permuted,
    )
    note = (
        "These tests take every label as independent, so their raw p tends to be too small. Their intervals"
        f" resample participants. {_SOUND}"
    )
    yield result_table("arms_by_item", "Rank tests, by label.", unadjusted("item"), tables, note)
