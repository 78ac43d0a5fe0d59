"""What coding adds to the report and to `results.json`."""

import re
from collections.abc import Iterator
from dataclasses import replace

import pandas as pd

from axle_desktop.analysis.tables import Tables
from axle_desktop.coding import results
from axle_desktop.coding.codebook import Dimension
from axle_desktop.coding.results import OWN_ITEMS, Results
from axle_desktop.coding.sampling import cell_terms
from axle_desktop.coding.state import Coding
from axle_desktop.records.dataset import Dataset
from axle_desktop.report import coding as blocks
from axle_desktop.report import coding_figures as figures
from axle_desktop.report import formats as f
from axle_desktop.report.parts import Addition, Block, Chart, Heading, Paragraph, Section, Table
from axle_desktop.text import counted


def addition(dataset: Dataset, tables: Tables) -> Addition | None:
    """The coding section and its numbers, or `None` if nobody in `tables` is in a coded sample."""
    coded = results.analyse(Coding(dataset.ledgers, dataset.study, dataset.practice), tables)
    if not coded.people:
        return None
    title = "Qualitative coding" + " (partly coded)" * coded.partial
    return Addition([Section.of("coding", title, _blocks(coded))], coded.found)


def _blocks(coded: Results) -> Iterator[Block]:
    yield from _standing(coded)
    if coded.agreement:
        yield from blocks.agreement(coded.agreement)
    for dimension in coded.coding.codebook.dimensions:
        done, wanted = len(coded.of(dimension)), coded.wanted[dimension.id]
        if not done:
            continue
        yield Heading(dimension.label)
        caution = f" Partly coded: {done} of {wanted} units." * (done < wanted)
        for block in _dimension(coded, dimension):
            yield replace(block, caption=block.caption + caution)
    if coded.planned:
        yield Heading("Situated grounding")
        yield blocks.planned(coded.planned, partial=coded.partial, carryover=coded.carryover is not None)


def _standing(coded: Results) -> Iterator[Block]:
    coding, draw = coded.coding, coded.coding.draw
    sample = f"The coded sample has {counted(coded.people, 'participant')} in this analysis."
    if draw:
        short, terms = sum(cell.drawn < draw.per_cell for cell in draw.cells), cell_terms(coding.study.design)
        sample += f" It was drawn with seed {draw.seed}" + f", {draw.per_cell} per {terms}" * bool(terms)
        sample += f"; {short} of the {len(draw.cells)} cells had fewer." if short and terms else "."
    if not coding.reconcilers:
        yield Paragraph(sample)
        yield Paragraph("Coding is under way. Its results appear here once codes are reconciled.", "warning")
        return
    later = [each.label for each in coding.codebook.dimensions if each.unit in coded.later]
    unblind = f" A later pass, whose text can show the arm, coded {f.listed(later)}." if later else ""
    yield Paragraph(
        f"{sample} {f.listed(coding.reconcilers)} coded it independently, in shuffled order and without "
        f"being told any person's arm or group.{unblind} Agreement is that of their independent codes; all "
        "else uses the reconciled codes."
    )
    if coded.partial:
        yield Paragraph(
            f"Partly coded: {f.whole(len(coded.rows))} of {f.whole(coded.wanted.total())} decisions are "
            "reconciled. Codes that the coders agreed on count at once and disagreements only when settled, "
            "so these figures lean towards the easy cases. Don't publish them yet.",
            "warning",
        )


def _dimension(coded: Results, dimension: Dimension) -> Iterator[Table | Chart]:
    rows, label, arms = coded.of(dimension), dimension.label, coded.tables.arms
    stem, height = re.sub(r"\W", "_", dimension.id), 0.7 + 0.36 * len(dimension.codes)
    several, blind = " A unit may have several codes." * dimension.several, dimension.unit not in coded.later
    if dimension.situated:
        counts, totals = coded.counts(rows, dimension, rows.arm)
        draw = figures.by_arm(counts, totals, [code.situated for code in dimension.codes], arms)
        tall = 0.7 + 0.18 * max(len(totals), 2) * len(dimension.codes)
        caption = f"{label}, as a share of each arm's units."
        yield Chart(f"{stem}_by_arm", caption, blocks.described(counts / totals), draw, tall)
    if dimension.several and blind:
        counts, totals = coded.counts(rows, dimension, results.cells(rows))
        by = "by arm" + " and stratum" * bool(rows.stratum.notna().any())
        headings = [f"{cell.replace('.', ', ', 1)}\nn = {n}" for cell, n in totals.items()]
        draw = figures.grid((counts / totals).set_axis(headings, axis=1))
        caption = f"{label}: the share of units with each code, {by}."
        yield Chart(f"{stem}_by_cell", caption, blocks.described(counts / totals), draw, height)
        yield blocks.counts(f"coding_{stem}_by_cell", f"{label}, {by}.{several}", counts, totals)
    if dimension == coded.carryover:
        yield _carryover(coded, dimension, stem)
    apart = rows[rows.group == OWN_ITEMS]
    rows = rows[rows.group != OWN_ITEMS]
    compared = coded.by_code.get(dimension.id, {}) if not rows.empty else {}
    for pair, comparisons in compared.items():
        name = re.sub(r"\W", "_", coded.tables.keyed(f"coding_{stem}", pair))
        sides = [coded.tables.names.arms[arm] for arm in pair]
        yield blocks.exploratory(name, f"{label}, by arm.{several}", comparisons, sides)
    if not (compared or rows.empty):
        yield blocks.counts(
            f"coding_{stem}", f"{label}, by arm.{several}", *coded.counts(rows, dimension, rows.arm)
        )
    if not apart.empty:
        caption = f"{label}, counted apart: people who had nobody to compare with."
        yield blocks.counts(f"coding_{stem}_own_items", caption, *coded.counts(apart, dimension, apart.arm))


def _carryover(coded: Results, dimension: Dimension, name: str) -> Chart:
    rows = coded.of(dimension)
    counts = coded.counts(rows, dimension, rows.arm)[0].sum(axis=1)
    without = {results.arm_group(arm, dimension): arm for arm in coded.without_account}
    names = {code.id: code.label for code in dimension.codes} | without
    situated: pd.DataFrame = results.given_carryover(coded).groupby("group").value.agg(["sum", "count"])
    situated = situated.reindex(list(names)).dropna()
    places = [coded.tables.arms.index(without[each]) if each in without else None for each in situated.index]
    situated = situated.rename(index=names)
    described = blocks.described((counts / counts.sum()).to_frame("Carryover"))
    return Chart(
        name,
        "What came through from the person's own account, and how often the answer was then situated.",
        f"{described}. {blocks.described((situated['sum'] / situated['count']).to_frame('Situated'))}",
        figures.carryover(counts, situated, places),
        0.9 + 0.32 * len(names),
    )
