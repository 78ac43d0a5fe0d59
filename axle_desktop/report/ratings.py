"""The sections on the items: how far people differ on them, their domains, and each one by itself."""

from collections.abc import Iterator
from dataclasses import replace

import pandas as pd

from axle_desktop.analysis import agreement
from axle_desktop.analysis.plurality import spread_out
from axle_desktop.analysis.run import WITH_EXCLUDED, Analysis
from axle_desktop.analysis.tables import Tables
from axle_desktop.report import figures, phrases
from axle_desktop.report import formats as f
from axle_desktop.report.parts import Block, Chart, Heading, Paragraph, Table
from axle_desktop.report.result_tables import lines, result_table
from axle_desktop.text import counted

_MOST_DOMAINS_DRAWN, _MOST_PANELS, _MOST_ITEMS = 24, 3, 300


def plurality(analysis: Analysis) -> Iterator[Block]:
    if not analysis.tables.item_answers:
        return
    if spread_out(analysis.tables):
        yield from _entropy(analysis)
        yield Heading("Agreement")
    yield from _agreement(analysis)


def _entropy(analysis: Analysis) -> Iterator[Block]:
    found, tables, measure = analysis.found, analysis.tables, spread_out(analysis.tables)
    assert measure
    yield Paragraph(
        f"Entropy says how widely an item's answers to “{measure.title}” spread: 0 bits when everybody gives"
        " the same one."
    )
    if not tables.contrasts:
        yield Paragraph(
            " ".join(
                f"It averaged {f.number(each.value)} bits over {counted(each.n, 'item')}."
                for each in found.results["entropy"].groups
                if each.n
            )
            or "No item has two labels yet."
        )
        return
    pair, items = tables.contrasts[0], found.frames["items"]
    columns = [f"entropy_{arm}" for arm in pair]
    if {*columns} <= {*items} and len(items := items.dropna(subset=columns)):
        first, second = (tables.names.arms[arm] for arm in pair)
        higher = f.whole(found.results[tables.keyed("entropy", pair)].statistics["items_higher"])
        yield Chart(
            "item_entropy",
            f"Each item's entropy in {first} against {second}. Items above the line drew more varied labels"
            f" in {first}; those furthest from it are named.",
            f"{higher} of {counted(len(items), 'item')} lie above the line of equal entropy.",
            figures.entropy(items, pair, tables.names.arms, len(measure.categories)),
            3.9,
            3.9,
        )
    rows = [
        line
        for prefix, ending in (("", ""), (WITH_EXCLUDED, ", with the excluded"))
        for key, title in (("entropy.permutation", "Participants shuffled"), ("entropy", "Paired over items"))
        for line in lines(found, tables, prefix + key, tables.contrasts, title=title + ending)
    ]
    note = (
        f"Trust the secondary test that shuffles participants{phrases.within(tables)}; its null mean is the"
        " gap that the arms' sizes alone give. The paired Wilcoxon test treats the raters as fixed, and"
        " ignores that a larger arm has more entropy. The interval resamples participants, and is too wide"
        " where items have few labels."
    )
    yield result_table(
        "entropy",
        "Mean entropy in bits; n counts the items with two labels in both arms.",
        rows,
        tables,
        note,
    )


def _agreement(analysis: Analysis) -> Iterator[Block]:
    found, tables, rows, data, differences = analysis.found, analysis.tables, [], [], []
    keys = [(agreement.pooled_key(each, tables), each) for each in tables.item_answers]
    keys += [(agreement.scenario_key(name), tables.main) for name in tables.names.scenarios if tables.main]
    for key, measure in keys:
        result = found.results[key]
        row = {"Question": result.title, "Distance": agreement.DISTANCES[measure.level]}
        for group in result.groups:
            arm = tables.names.arms[group.name]
            row |= {f"{arm}|n": f.whole(group.n), f"{arm}|α": f.number(group.value)}
        rows.append(row)
        data.append(result.row() | {f"alpha_{group.name}": group.value for group in result.groups})
        differences += [
            replace(line, result=replace(line.result, groups=()))
            for line in lines(found, tables, key, tables.contrasts)
            if line.result.effects
        ]
    note = "A low α is no fault of the annotators where items can be read in several ways."
    note += " The rows that pool scenarios reflect each arm's mix of them; those by scenario don't." * bool(
        tables.names.scenarios
    )
    yield Table(
        "agreement",
        "Krippendorff's α in each arm; n counts participants.",
        pd.DataFrame(rows).fillna(f.NONE),
        pd.DataFrame(data),
        note,
        labels=2,
    )
    yield result_table(
        "agreement_differences",
        "Differences in α between arms, described and not tested.",
        differences,
        tables,
        "Intervals resample participants.",
    )


def _titles(tables: Tables) -> dict[str, str]:
    return {each.name: each.title for each in tables.ratings} | (
        {"entropy": "Entropy (bits)"} if spread_out(tables) else {}
    )


def domains(analysis: Analysis) -> Iterator[Block]:
    frame, tables, titles = analysis.found.frames.get("domains"), analysis.tables, _titles(analysis.tables)
    if frame is None or (frame := frame[frame.groupby("domain").n.transform("sum") > 0]).empty:
        return
    if frame.domain.nunique() <= _MOST_DOMAINS_DRAWN:
        drawn, height = (
            dict(list(titles.items())[:_MOST_PANELS]),
            0.9 + (0.16 + 0.13 * len(tables.arms)) * frame.domain.nunique(),
        )
        yield Chart(
            "domains",
            "Means by domain and arm, with one standard error either side. They are descriptive: nothing is"
            " tested or allowed for.",
            f"{f.listed(drawn.values())} by domain and arm. The next table has the values.",
            figures.domains(frame, drawn, tables.names.arms),
            height,
            (height - 0.3) * len(drawn),
        )
    rows: dict[tuple[str, str], dict[str, str]] = {}
    for name, title in titles.items():
        share = (measure := tables.measure(name)) and phrases.is_share(measure)
        shown = f.percent if share else f.number
        for place, row in enumerate(frame[frame.measure == name].itertuples()):
            own = rows.setdefault(
                (name, row.domain), {"Measure": "" if place else title, "Domain": row.domain}
            )
            own[tables.names.arms[row.arm]] = f"{shown(row.mean)} ({shown(row.se)})" if row.n else f.NONE
    note = "Errors of means are clustered by participant." + " That of entropy is over items." * (
        "entropy" in titles
    )
    yield Table(
        "domains",
        "Means by domain and arm, with standard errors.",
        pd.DataFrame(rows.values()).fillna(f.NONE),
        frame,
        note,
        labels=2,
    )


def items(analysis: Analysis) -> Iterator[Block]:
    found, tables = analysis.found, analysis.tables
    if "items" not in found.frames:
        return
    columns: f.Columns = {
        "arm": ("Arm", lambda arm: tables.names.arms.get(arm, "All arms")),
        "items": ("Items|in the pool", f.whole),
        "labelled": ("Items|with a label", f.whole),
        "pairable": ("Items|with two or more", f.whole),
        **{name: (f"Labels an item|{name}", f.brief) for name in ("fewest", "median", "most")},
    }
    coverage = found.frames["coverage"].iloc[int(len(tables.arms) == 1) :]
    yield Table(
        "coverage",
        "Coverage of the pool.",
        f.shown(coverage, columns),
        coverage,
        "Agreement and entropy rest on the items with two or more labels.",
    )
    frame = found.frames["items"]
    declined, titles = frame.declined.sum(), _titles(tables)
    if len(tables.arms) > 2:
        titles = {name: title for name, title in titles.items() if tables.main and name == tables.main.name}
    words = {
        "item": ("Item", f.words),
        **({"domain": ("Domain", f.words)} if tables.names.domains else {}),
        "text": ("Text", f.words),
    }
    initials = [name[0] for name in tables.names.arms.values()]
    short = dict(
        zip(
            tables.arms,
            initials if len({*initials}) == len(initials) else map(str, range(1, len(initials) + 1)),
            strict=True,
        )
    )
    by_arm = {
        f"{name}_{arm}": (
            f"{title}|{short[arm]}" if len(short) > 1 else title,
            f.whole if name == "n" else f.number,
        )
        for name, title in {"n": "Labels", **dict(list(titles.items())[:_MOST_PANELS])}.items()
        for arm in tables.arms
        if f"{name}_{arm}" in frame
    }
    key = f", in {f.listed(f'{name} ({short[arm]})' for arm, name in tables.names.arms.items())}" * (
        len(short) > 1
    )
    yield Table(
        "items",
        f"Each item's labels and means{key}. The items are shown as they were, and may be offensive or"
        " false.",
        f.shown(frame.head(_MOST_ITEMS), {**words, **by_arm}),
        frame,
        f.joined(
            f"Items were declined {counted(declined, 'time')} in all." * bool(declined),
            f"These are the first {_MOST_ITEMS}; the saved table has all." * (len(frame) > _MOST_ITEMS),
        ),
        labels=len(words),
    )
