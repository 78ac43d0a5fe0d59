"""The sections on the labels: arms, strata, plurality, targets, domains and items."""

from collections.abc import Iterator
from dataclasses import replace

import pandas as pd

from axle_desktop.analysis.findings import Findings, Result, Role
from axle_desktop.analysis.groups import BY_ITEM, OTHER_STRATA, PRIMARY, RATINGS, TITLES
from axle_desktop.analysis.run import WITH_EXCLUDED, Analysis
from axle_desktop.analysis.tables import ARMS, SCALES
from axle_desktop.report import figures
from axle_desktop.report import formats as f
from axle_desktop.report.parts import Block, Chart, Heading, Paragraph, Table
from axle_desktop.report.result_tables import result_table

_MEASURES = {"harm": "Harm", "resonance": "Resonance", "entropy": "Entropy (bits)"}
_MOST_DOMAINS_DRAWN = 24


def _beginning(found: Findings, prefix: str, ending: str = "") -> list[Result]:
    return [
        result for key, result in found.results.items() if key.startswith(prefix) and key.endswith(ending)
    ]


def _described(counts: pd.DataFrame) -> str:
    return ". ".join(
        f"{arm}: "
        + ", ".join(f"{label} {f.percent(n / counts[arm].sum())}" for label, n in counts[arm].items())
        for arm in ARMS
        if counts[arm].sum()
    )


def arms(analysis: Analysis) -> Iterator[Block]:
    found, names = analysis.found, analysis.tables.names
    yield Paragraph(
        "One person's labels aren't independent of each other, so the primary tests take one value per "
        "participant. For session minutes, a group's median stands in the place of its mean."
    )
    primary = [found.results[f"arms.{measure}.participant"] for measure in PRIMARY]
    note = "Two-sided Mann–Whitney tests. The permuted p deals arms afresh within scenario × stratum."
    yield result_table("arms_by_participant", "Primary: the arms, by participant.", primary, note)
    if analysis.everyone.sessions.excluded.any():
        again = [found.results[WITH_EXCLUDED + result.key] for result in primary]
        yield result_table("arms_with_excluded", "The same, with the excluded sessions put back.", again)
    panels = {
        TITLES[scale]: found.frames[scale].set_axis(
            [label if label == str(n) else f"{n}  {label}" for n, label in enumerate(names.scales[scale], 1)]
        )
        for scale in SCALES
        if found.frames[scale].to_numpy().any()
    }
    if panels:
        yield Chart(
            "distributions",
            "How each arm's ratings were spread over the scales, as a share of its labels.",
            " ".join(f"{title}. {_described(counts)}." for title, counts in panels.items()),
            figures.shares(panels, 22),
            0.6 + 0.44 * max(map(len, panels.values())),
        )
    yield result_table(
        "arms_by_item",
        "Secondary: the arms, by label.",
        [found.results[f"arms.{measure}.item"] for measure in BY_ITEM],
        "These tests treat every label as independent, so their p values are too small. The intervals "
        "resample participants and don't share that fault.",
    )


def strata(analysis: Analysis) -> Iterator[Block]:
    found, names = analysis.found, analysis.tables.names.strata
    if not names:
        return
    between = [found.results[f"strata.{scale}.participant"] for scale in RATINGS]
    note = ""
    if len(names) > 2:
        means = "; ".join(
            f"{scale}, " + ", ".join(f"{group.name} {f.number(group.value)}" for group in result.groups[2:])
            for scale, result in zip(RATINGS, between, strict=True)
        )
        note = f"“{OTHER_STRATA.capitalize()}” pools {f.listed(names[1:])}. Their means: {means}."
    yield result_table("strata", "The strata, by participant.", between, note)
    yield result_table(
        "interaction",
        "Arm × stratum: does elicitation move one stratum more than the other?",
        _beginning(found, "interaction."),
        "An effect is the stratum's mean after elicitation less its mean in control. A test that is "
        "significant in one stratum and not in the other doesn't answer this question; this contrast does.",
        "effect",
    )
    for level, unit in (("participant", "participant"), ("item", "label")):
        results = _beginning(found, "cells.", f".{level}")
        yield result_table(f"cells_by_{level}", f"The arms within each stratum, by {unit}.", results)


def plurality(analysis: Analysis) -> Iterator[Block]:
    found = analysis.found
    yield Paragraph(
        "The items are ambiguous by design, and the method aims to bring out different readings. Entropy "
        "says how widely an item's harm labels spread: 0 bits when everybody gives the same one."
    )
    items = found.frames["items"].dropna(subset=[f"entropy_{arm}" for arm in ARMS])
    if len(items):
        higher = f.whole(found.results["entropy"].statistics["items_higher"])
        yield Chart(
            "item_entropy",
            "Each item's entropy in one arm against the other, by domain. Items above the line drew more "
            "varied labels after elicitation; those furthest from it are named.",
            f"{higher} of {f.counted(len(items), 'item')} lie above the line of equal entropy.",
            figures.entropy(items, len(analysis.tables.names.scales["harm"])),
            3.9,
        )
    yield _entropy_table(found)
    yield Heading("Agreement")
    yield result_table(
        "agreement",
        "Ordinal Krippendorff's α of the harm labels; n counts participants.",
        _beginning(found, "alpha."),
        "Only the contrast between arms means anything. A low α is no fault of the annotators.",
        "α",
    )
    yield Heading("Targets")
    yield from _targets(analysis)


def _entropy_table(found: Findings) -> Table:
    results = []
    for result in _beginning(found, "entropy") + _beginning(found, f"{WITH_EXCLUDED}entropy"):
        title = "Participants shuffled" if result.key.endswith("permutation") else "Paired over items"
        results.append(
            replace(result, title=title + ", with the excluded" * (result.role is Role.SENSITIVITY))
        )
    table = result_table(
        "entropy",
        "Mean entropy in bits; n counts items.",
        results,
        "The paired Wilcoxon test treats the raters as fixed, and ignores that a larger arm has more "
        "entropy by its size alone. Shuffling participants within scenario allows for both.",
    )
    order = sorted(table.shown, key=lambda column: column.startswith("p|"))
    return replace(table, shown=table.shown[order])


def _targets(analysis: Analysis) -> Iterator[Block]:
    found = analysis.found
    counts = found.frames["targets"].set_axis(list(analysis.tables.names.targets.values()))
    if counts.to_numpy().any():
        yield Chart(
            "targets",
            "Whom the posts were read as being about, as a share of each arm's labels.",
            _described(counts),
            figures.shares({"": counts}, 32),
            0.3 + 0.4 * len(counts),
        )
    test = found.results["targets"]
    note = "V is Cramér's. The test treats every label as independent, so its p is too small."
    if test.statistics["smallest_expected"] < 5:
        note += " Some expected counts are under 5, so it is also rough."
    title = f"{f.whole(test.statistics['n'])} labels; degrees of freedom: {f.whole(test.statistics['dof'])}"
    yield result_table("targets", "Targets by arm.", [replace(test, title=title)], note)
    yield result_table(
        "no_one", "Reading a post as about no one, by participant.", _beginning(found, "targets.no_one")
    )


def domains(analysis: Analysis) -> Iterator[Block]:
    frame = analysis.found.frames["domains"]
    frame = frame[frame.groupby("domain").n.transform("sum") > 0]
    if frame.empty:
        return
    if frame.domain.nunique() <= _MOST_DOMAINS_DRAWN:
        yield Chart(
            "domains",
            "Means by domain and arm, with one standard error either side. They are descriptive: nothing "
            "is tested.",
            "Mean harm, resonance and entropy by domain and arm. The next table has the values.",
            figures.domains(frame, _MEASURES),
            0.9 + 0.42 * frame.domain.nunique(),
        )
    rows: dict[str, dict[str, str]] = {}
    for row in (row for measure in _MEASURES for row in frame[frame.measure == measure].itertuples()):
        cell = f"{f.number(row.mean)} ({f.number(row.se)})" if row.n else f.NONE
        rows.setdefault(row.domain, {"Domain": row.domain})[f"{_MEASURES[row.measure]}|{row.arm}"] = cell
    yield Table(
        "domains",
        "Means by domain and arm, with standard errors.",
        pd.DataFrame(rows.values()),
        frame,
        note="Errors of harm and resonance are clustered by participant; that of entropy is over items.",
    )


def items(analysis: Analysis) -> Iterator[Block]:
    frame = analysis.found.frames["items"]
    frame = frame[frame.scenario.isin(analysis.tables.sessions.scenario)]
    declined = frame.declined.sum()
    columns = {"item": ("Item", f.words), "domain": ("Domain", f.words), "text": ("Post", f.words)}
    figures_by_arm = {
        f"{measure}_{arm}": (f"{heading}|{arm[0].upper()}", f.whole if measure == "n" else f.number)
        for measure, heading in {"n": "Labels", **_MEASURES, "entropy": "Entropy"}.items()
        for arm in ARMS
    }
    yield Table(
        "items",
        "Each item's mean ratings and entropy, after elicitation (E) and in control (C). Posts may be "
        "offensive.",
        f.shown(frame, {**columns, **figures_by_arm}),
        frame,
        note=f"Items were declined {f.counted(declined, 'time')} in all." if declined else "",
        labels=3,
    )
