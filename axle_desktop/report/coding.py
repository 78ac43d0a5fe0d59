"""The section on qualitative coding."""

from collections.abc import Iterator, Sequence
from dataclasses import replace

import numpy as np
import pandas as pd

from axle_desktop.analysis.findings import Estimate
from axle_desktop.analysis.tables import ARMS, CONTROL
from axle_desktop.coding import results as analysis
from axle_desktop.coding.codebook import Dimension
from axle_desktop.coding.results import AXIS, CARRYOVER, GROUNDING, OWN_ITEMS, Coded, Comparison
from axle_desktop.report import coding_figures as figures
from axle_desktop.report import formats as f
from axle_desktop.report.parts import Block, Chart, Heading, Paragraph, Section, Table

_TESTS = (
    "Fisher's exact test takes units as independent, which one person's aren't, so trust the test by "
    "participant beside it: Mann–Whitney on each person's share"
)


def section(coded: Coded) -> Section:
    title = "Qualitative coding" + " (partly coded)" * coded.partial
    return Section.of("coding", title, _blocks(coded))


def _blocks(coded: Coded) -> Iterator[Block]:
    yield from _standing(coded)
    if coded.agreement:
        yield from _agreement(coded)
    for dimension in coded.coding.codebook.dimensions:
        done, wanted = len(coded.of(dimension)), coded.wanted[dimension.id]
        if not done:
            continue
        yield Heading(dimension.label)
        caution = f" Partly coded: {done} of {wanted} units." * (done < wanted)
        for block in _dimension(coded, dimension):
            yield replace(block, caption=block.caption + caution)
    if not coded.rows.empty:
        yield from _situated(coded)


def _standing(coded: Coded) -> Iterator[Block]:
    coding, draw = coded.coding, coded.coding.draw
    sample = f"The coded sample has {f.counted(coded.people, 'participant')} in this analysis."
    if draw:
        short = sum(cell.drawn < draw.per_cell for cell in draw.cells)
        sample += f" It was drawn with seed {draw.seed}, {draw.per_cell} per arm × stratum × scenario"
        sample += f"; {short} of the {len(draw.cells)} cells had fewer." if short else "."
    if not coding.reconcilers:
        yield Paragraph(sample)
        yield Paragraph("Coding is under way. Its results appear here once codes are reconciled.", "warning")
        return
    yield Paragraph(
        f"{sample} {f.listed(coding.reconcilers)} coded it independently, in shuffled order and without "
        "being shown arm or stratum; interviews, narratives and carryover were a later pass. Agreement is "
        "that of their independent codes; all else uses the reconciled codes."
    )
    if coded.partial:
        yield Paragraph(
            f"Partly coded: {f.whole(len(coded.rows))} of {f.whole(coded.wanted.total())} decisions are "
            "reconciled. Codes that the coders agreed on count at once and disagreements only when settled, "
            "so these figures lean towards the easy cases. Don't publish them yet.",
            "warning",
        )


def _agreement(coded: Coded) -> Iterator[Block]:
    yield Heading("Agreement between the coders")
    main = [result for result in coded.agreement if ".code." not in result.key]
    yield Chart(
        "coder_agreement",
        "Agreement on each construct, before reconciling.",
        ". ".join(f"{each.title}: κ {f.with_interval(each.effects['kappa'])}" for each in main),
        figures.agreement(main),
        0.7 + 0.27 * len(main),
    )
    shown = [
        {
            "Construct": each.title,
            "Units": f.whole(each.statistics["n"]),
            "Alike": f.percent(each.statistics["observed"]),
            "κ": f.number(each.effects["kappa"].value),
            "95% interval": f.interval(each.effects["kappa"]),
        }
        for each in coded.agreement
    ]
    reasons = dict.fromkeys(each.reason for each in coded.agreement if each.reason)
    yield Table(
        "coder_agreement",
        "Cohen's κ, on the independent codes as they stood when reconciling began.",
        pd.DataFrame(shown),
        pd.DataFrame(each.row() | dict(each.statistics) for each in coded.agreement),
        " ".join(["Intervals resample participants.", *reasons]),
    )


def _labelled(rows: pd.DataFrame, dimension: Dimension, by: pd.Series) -> tuple[pd.DataFrame, pd.Series]:
    counts, totals = analysis.counts(rows, dimension, by)
    order = sorted(counts.columns, key=lambda name: name.startswith(CONTROL))
    return counts[order].set_axis([code.label for code in dimension.codes]), totals[order]


def _described(shares: pd.DataFrame) -> str:
    return ". ".join(
        f"{group}: " + ", ".join(f"{label} {f.percent(share)}" for label, share in column.items())
        for group, column in shares.items()
    )


def _dimension(coded: Coded, dimension: Dimension) -> Iterator[Table | Chart]:
    rows, name = coded.of(dimension), f"coding_{dimension.id}"
    height = 0.7 + 0.36 * len(dimension.codes)
    several = " A unit may have several codes." * dimension.several
    if dimension.id == GROUNDING:
        counts, totals = _labelled(rows, dimension, rows.arm)
        draw = figures.grounding(counts, totals, [code.situated for code in dimension.codes])
        caption = "What the rationales rest on, as a share of each arm's."
        yield Chart("grounding_by_arm", caption, _described(counts / totals), draw, height)
    if dimension.id == AXIS:
        counts, totals = _labelled(rows, dimension, analysis.cells(rows))
        caption = "The share of rationales that bring in each axis, by arm and stratum."
        headings = [f"{cell.replace('.', ', ', 1)}\nn = {n}" for cell, n in totals.items()]
        draw = figures.grid((counts / totals).set_axis(headings, axis=1))
        yield Chart("axis_by_cell", caption, _described(counts / totals), draw, height)
        yield _counts(
            "coding_axis_by_cell", f"{dimension.label}, by arm and stratum.{several}", counts, totals
        )
    if dimension.id == CARRYOVER and not dimension.several:
        yield _carryover(coded, dimension)
    if dimension.unit.later:
        caption = f"{dimension.label}, in the elicitation arm.{several}"
        yield _counts(name, caption, *_labelled(rows, dimension, rows.arm))
        return
    if rows.group.isin(ARMS).any():
        note = f"{_TESTS}. These tests are exploratory, and Holm-adjusted over all dimensions' codes."
        yield _comparisons(name, f"{dimension.label}, by arm.{several}", coded.by_code[dimension.id], note)
    if not (apart := rows[rows.group == OWN_ITEMS]).empty:
        caption = f"{dimension.label}, counted apart: people who had nobody to compare with."
        yield _counts(f"{name}_own_items", caption, *_labelled(apart, dimension, apart.arm))


def _carryover(coded: Coded, dimension: Dimension) -> Chart:
    rows = coded.of(dimension)
    counts = _labelled(rows, dimension, rows.arm)[0].sum(axis=1)
    names = {code.id: code.label for code in dimension.codes} | {CONTROL: CONTROL}
    situated = analysis.given_carryover(coded).groupby("group").value.agg(["sum", "count"])
    situated = situated.reindex(list(names)).dropna().rename(index=names)
    described = _described((counts / counts.sum()).to_frame("Carryover"))
    return Chart(
        "carryover",
        "What came through from the narrative, and how often the rationale was then situated.",
        f"{described}. {_described((situated['sum'] / situated['count']).to_frame('Situated'))}",
        figures.carryover(counts, situated),
        0.9 + 0.32 * len(names),
    )


def _situated(coded: Coded) -> Iterator[Block]:
    yield Heading("Situated grounding")
    note = (
        f"{_TESTS} or, for thematic carryover against none, Wilcoxon within the people who have both. "
        "Holm's adjustment is over these three. Carryover wasn't allocated: it shows association only."
    )
    caption = "Rationales with situated grounding." + " Partly coded." * coded.partial
    yield _comparisons("coding_situated", caption, coded.planned, note, ("First", "Second"))


def _share(count: float, total: float) -> str:
    return f"{f.whole(count)}/{f.whole(total)} ({f.percent(count / total)})" if total else f.NONE


def _counts(name: str, caption: str, counts: pd.DataFrame, totals: pd.Series) -> Table:
    shown = {
        (cell.replace(".", "|", 1)): [_share(count, totals[cell]) for count in counts[cell]]
        for cell in counts
    }
    data = counts.rename_axis(index="code", columns="group").stack().rename("count").reset_index()
    data["n"] = data.group.map(totals)
    return Table(name, caption, pd.DataFrame({"Code": counts.index, **shown}), data)


def _points(difference: Estimate) -> str:
    """In percentage points."""
    scaled = Estimate(100 * difference.value, 100 * difference.low, 100 * difference.high)
    return f.whole(scaled.value) + ("" if np.isnan(scaled.low) else f" ({f.interval(scaled, 0)})")


def _comparisons(
    name: str,
    caption: str,
    comparisons: Sequence[Comparison],
    note: str,
    sides: Sequence[str] = ("Elicitation", "Control"),
) -> Table:
    shown = []
    for each in comparisons:
        row = {"Measure": each.units.title}
        for side, group in zip(sides, each.units.groups, strict=True):
            row[side] = _share(each.units.statistics[f"count.{group.name}"], group.n)
        row["Points (95%)"] = _points(each.units.effects["difference"])
        for level, result in (("Fisher's p", each.units), ("p by participant", each.people)):
            row |= {f"{level}|raw": f.p_value(result.p), f"{level}|Holm": f.p_value(result.p_holm)}
        shown.append(row)
    results = [result for each in comparisons for result in (each.units, each.people)]
    reasons = dict.fromkeys(result.reason for result in results if result.reason)
    data = pd.DataFrame(result.row() for result in results)
    return Table(name, caption, pd.DataFrame(shown), data, " ".join([note, *reasons]))
