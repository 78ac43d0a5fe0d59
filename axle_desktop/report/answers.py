"""The section that describes the answers to every question, each in the way that suits its level."""

from collections.abc import Iterator
from dataclasses import replace

import pandas as pd

from axle_desktop.analysis import choices, outcomes
from axle_desktop.analysis.instrument import Origin
from axle_desktop.analysis.measures import Measure
from axle_desktop.analysis.run import Analysis
from axle_desktop.report import figures, phrases
from axle_desktop.report import formats as f
from axle_desktop.report.parts import Block, Chart, Heading, Table
from axle_desktop.report.result_tables import lines, result_table
from axle_desktop.study.kinds.base import Level
from axle_desktop.study.plan import Change
from axle_desktop.text import counted

_MOST_PANELS = 4
_FEWEST_TO_STANDARDISE = 10
_MOST_OPTIONS_DRAWN = 15
_MOST_WORDS = 15


def blocks(analysis: Analysis) -> Iterator[Block]:
    tables = analysis.tables
    yield _summaries(analysis)
    for per_item, heading, name in (
        (True, "About each item", "distributions"),
        (False, "On the forms", "form_distributions"),
    ):
        own = [each for each in tables.measures if each.per_item == per_item]
        if drawn := list(_questions(analysis, own, name)):
            yield Heading(heading)
            yield from drawn
    yield _changes(analysis)
    yield _reliability(analysis)


def _summaries(analysis: Analysis) -> Table:
    frame, tables, rows = analysis.found.frames["summaries"], analysis.tables, []
    for measure in (each for each in tables.measures if each.numeric and each.origin is not Origin.OPTION):
        row = {"Measure": measure.title}
        for each in frame[frame.measure == measure.name].itertuples():
            arm, spread = (
                tables.names.arms[each.arm],
                "" if phrases.is_share(measure) else f" ({f.sized(each.sd)})",
            )
            row |= {
                f"{arm}|n": f.whole(each.n),
                f"{arm}|mean (SD)": phrases.amount(each.mean, measure) + spread if each.n else f.NONE,
            }
        rows.append(row)
    note = "n counts participants. The saved table also has intervals and quartiles."
    return Table(
        "summaries",
        "Every measure as it stands, from one value per participant.",
        pd.DataFrame(rows).fillna(f.NONE),
        frame,
        note,
    )


def _shares(analysis: Analysis, measure: Measure) -> pd.DataFrame:
    """By answer and arm, for the arms that gave any."""
    counts = analysis.found.frames[f"answers.{measure.name}"]
    totals = {arm: total for arm in counts if (total := analysis.found.value(f"{measure.key}.answers.{arm}"))}
    numbered = measure.level is Level.ORDINAL
    labels = [
        f"{each.value}  {each.label}" if numbered and each.label != str(each.value) else each.label
        for each in measure.categories
    ]
    return (counts[list(totals)] / pd.Series(totals)).set_axis(labels)


def _unadjusted(analysis: Analysis) -> str:
    several = analysis.tables.participants.scenario.nunique() > 1 and bool(analysis.tables.contrasts)
    return "The arms' mixes of scenarios aren't allowed for here, as they are in the tests." * several


def _standardised(analysis: Analysis, measure: Measure, shares: pd.DataFrame) -> pd.DataFrame | None:
    """The shares that each option's test compares. None where an arm is too small to allow for anything."""
    found, tables = analysis.found, analysis.tables
    pairs = outcomes.pairs_for(measure, tables)
    rows = [
        {
            group.name: group.value
            for line in lines(found, tables, choices.option_key(measure, each.value), pairs)
            for group in line.result.groups
            if group.n >= _FEWEST_TO_STANDARDISE
        }
        for each in measure.categories
    ]
    frame = pd.DataFrame(rows, shares.index, shares.columns, dtype=float)
    return None if frame.isna().any(axis=None) else frame.clip(0, 1)


def _chart(analysis: Analysis, name: str, caption: str, panels: dict[str, pd.DataFrame]) -> Chart:
    arms = analysis.tables.names.arms
    described = " ".join(
        f"{title}, {arms[arm]}:"
        f" {', '.join(f'{label} {f.percent(share)}' for label, share in shares[arm].items())}."
        for title, shares in panels.items()
        for arm in shares
    )
    heights = [0.35 + (0.12 + 0.15 * shares.shape[1]) * len(shares) for shares in panels.values()]
    wide = sum(max(heights[place : place + 2]) for place in range(0, len(heights), 2))
    return Chart(name, caption, described, figures.shares(panels, arms), wide + 0.1, sum(heights) + 0.1)


def _questions(analysis: Analysis, measures: list[Measure], name: str) -> Iterator[Block]:
    found, tables = analysis.found, analysis.tables
    answered = [
        each
        for each in measures
        if f"answers.{each.name}" in found.frames and not _shares(analysis, each).empty
    ]
    ordered = [each for each in answered if each.numeric]
    for start in range(0, len(ordered), _MOST_PANELS):
        panels = {
            each.question.caption + each.suffix: _shares(analysis, each)
            for each in ordered[start : start + _MOST_PANELS]
            if each.question
        }
        yield _chart(
            analysis,
            name + f"_{start // _MOST_PANELS + 1}" * bool(start),
            f.joined("Each answer's share of all the arm's answers.", _unadjusted(analysis)),
            panels,
        )
    for measure in (each for each in answered if not each.numeric):
        yield from _choice(analysis, measure)
    numbers = [
        each
        for each in measures
        if each.level is Level.INTERVAL and each.origin is not Origin.TIME and not each.counts_words
    ]
    numbers = [each for each in numbers if tables.participants[each.name].notna().any()]
    for start in range(0, len(numbers), _MOST_PANELS):
        panels = {
            each.title: tables.participants.set_index("arm")[each.name].dropna()
            for each in numbers[start : start + _MOST_PANELS]
        }
        height = 0.7 + 0.28 * len(tables.arms)
        yield Chart(
            f"{name}_of_numbers" + f"_{start // _MOST_PANELS + 1}" * bool(start),
            "One value per participant. A box spans the middle half, with the median; its whiskers span the"
            " middle 90%.",
            f"Box plots of {f.listed(panels)}. The first table of this section has the means.",
            figures.boxes(panels, tables.names.arms),
            height * ((len(panels) + 1) // 2),
            height * len(panels),
        )
    for measure in (each for each in measures if f"words.{each.name}" in found.frames):
        frame = found.frames[f"words.{measure.name}"].rename_axis("word").reset_index(names="marked word")
        top = frame.loc[frame.iloc[:, 1:].mean(axis=1).nlargest(_MOST_WORDS).index.sort_values()]
        columns: f.Columns = {"marked word": ("Word", str)} | {
            arm: (tables.names.arms[arm], f.percent) for arm in frame.columns[1:]
        }
        yield Table(
            phrases.file_name("words", measure.name),
            f"{measure.title}: the words that were marked most.",
            f.shown(top, columns),
            frame,
        )


def _choice(analysis: Analysis, measure: Measure) -> Iterator[Block]:
    found, tables, shares = analysis.found, analysis.tables, _shares(analysis, measure)
    name, several = (
        phrases.file_name(measure.renamed + measure.suffix if measure.renamed else f"answers_{measure.name}"),
        measure.level is Level.SET,
    )
    allowed = phrases.allowing(measure, tables)
    caption = f.joined(
        f"{measure.title}: each option's share of all the arm's answers, as they stand.",
        _unadjusted(analysis),
    )
    if allowed and (standardised := _standardised(analysis, measure, shares)) is not None:
        shares, caption = standardised, f"{measure.title}: each option's share, standardised for {allowed}."
    drawn = shares.iloc[
        sorted(shares.sum(axis=1).to_numpy().argsort(kind="stable")[::-1][:_MOST_OPTIONS_DRAWN])
    ]
    caption += " Several could be chosen." * several + " Only the commonest are drawn." * (
        len(drawn) < len(shares)
    )
    if not measure.per_item and (answered := len(tables.rows(measure))) < len(tables.participants):
        caption += (
            f" Only {f.whole(answered)} of {counted(len(tables.participants), 'participant')} answered."
        )
    yield _chart(analysis, name, caption, {measure.title: drawn})
    pairs = outcomes.pairs_for(measure, tables)
    options = [
        replace(line, share=True)
        for each in measure.categories
        for line in lines(found, tables, choices.option_key(measure, each.value), pairs, title=each.label)
    ]
    note = f"Shares are standardised to the whole sample's mix of {allowed}." * bool(allowed)
    yield result_table(
        f"{name}_by_option",
        f"{measure.title}, option by option (exploratory).",
        options,
        tables,
        note,
        "share",
    )
    if usual := lines(found, tables, measure.key, pairs, sound=f"{measure.key}.permutation"):
        note = f.joined(
            "V is Cramér's.",
            "The raw p takes every label as independent, so it is too small." * measure.per_item,
            "Some expected counts are under 5."
            * any(line.result.statistics["smallest_expected"] < 5 for line in usual),
            f"The sound p shuffles whole participants{phrases.within(tables)}, and is the one to trust.",
        )
        yield result_table(
            name, f"{measure.title}: the usual χ² test, beside the sound one.", usual, tables, note
        )


def _changes(analysis: Analysis) -> Table:
    tables, people, rows = analysis.tables, analysis.tables.participants, []
    frame = analysis.found.frames["summaries"]
    for measure in tables.measures:
        if isinstance(change := measure.derived, Change) and not measure.suffix:
            for each in frame[frame.measure == measure.name].itertuples():
                both = people[(people.arm == each.arm) & people[measure.name].notna()]
                rows.append(
                    (
                        measure.title,
                        tables.names.arms[each.arm],
                        each.n,
                        both[change.before].mean(),
                        both[change.after].mean(),
                        each.mean,
                        each.low,
                        each.high,
                    )
                )
    data = pd.DataFrame(rows, columns=["measure", "arm", "n", "before", "after", "change", "low", "high"])
    columns: f.Columns = {"measure": ("Measure", str), "arm": ("Arm", str), "n": ("n", f.whole)}
    columns = {**columns, **{name: (name.capitalize(), f.number) for name in ("before", "after", "change")}}
    shown = f.shown(
        data, {**columns, "low": ("95% interval|from", f.number), "high": ("95% interval|to", f.number)}
    )
    note = (
        "A change within an arm isn't the arm's effect. The tests between arms allow for the answer before."
    )
    return Table(
        "before_and_after",
        "Before and after, for those who answered both times.",
        shown,
        data,
        note,
        labels=2,
    )


def _reliability(analysis: Analysis) -> Table:
    results = [each for key, each in analysis.found.results.items() if key.startswith("reliability.")]
    rows = [
        {
            "Score": each.title,
            "Questions": f.whole(each.statistics["questions"]),
            "n": f.whole(each.statistics["n"]),
            "Cronbach's α": f.number(each.effects["alpha"].value),
            "95% interval": f.interval(each.effects["alpha"]),
            "Lowest item–rest r": f.number(each.statistics["lowest_item_rest"]),
        }
        for each in results
    ]
    note = (
        "Over participants, after reversing. A negative correlation suggests a question that should be"
        " reversed."
    )
    return Table(
        "reliability",
        "The reliability of each score.",
        pd.DataFrame(rows),
        pd.DataFrame(each.row() for each in results),
        note,
    )
