"""Ratings described by item and by domain, and how evenly the items were covered. Nothing is tested."""

import numpy as np
import pandas as pd

from axle_desktop.analysis.findings import MISSING, Findings
from axle_desktop.analysis.tables import Tables


def add(found: Findings, tables: Tables) -> None:
    """Needs the entropy of each item to have been found."""
    if not any(each.per_item for each in tables.measures):
        return
    labels, entropy = tables.labels, found.frames.get("entropy", pd.DataFrame())
    items = tables.items.assign(text=tables.captions)[~tables.items.attention_check].set_index("item")[
        ["item_id", "domain", "scenario", "text"]
    ]
    columns = {}
    for arm in tables.arms:
        by_item = labels[labels.arm == arm].groupby("item")
        columns[f"n_{arm}"] = by_item.size().reindex(items.index, fill_value=0)
        columns |= {f"{each.name}_{arm}": by_item[each.name].mean() for each in tables.ratings}
        columns |= {f"entropy_{arm}": entropy[arm]} if arm in entropy else {}
    columns["declined"] = tables.annotations.groupby("item").declined.sum().reindex(items.index, fill_value=0)
    items = items.assign(**columns)
    found.frames["items"] = items.reset_index()
    _add_coverage(found, items[[f"n_{arm}" for arm in tables.arms]].set_axis(tables.arms, axis=1))
    _add_domains(found, tables, items, list(entropy))


def _add_coverage(found: Findings, counts: pd.DataFrame) -> None:
    """`counts` holds the labels by item and arm."""
    rows = []
    for arm, labels in (("", counts.sum(axis=1)), *counts.items()):
        row = {
            "items": len(labels),
            "labelled": (labels > 0).sum(),
            "pairable": (labels > 1).sum(),
            "fewest": labels.min(),
            "median": labels.median(),
            "most": labels.max(),
        }
        for name, value in row.items():
            found.note(f"coverage.{name}.{arm}".rstrip("."), value, "No item has been dealt.")
        rows.append({"arm": arm} | row)
    found.frames["coverage"] = pd.DataFrame(rows)


def _add_domains(found: Findings, tables: Tables, items: pd.DataFrame, with_entropy: list[str]) -> None:
    rows = []
    for domain in tables.names.domains:
        labels = tables.labels[tables.labels.domain == domain]
        for arm in tables.arms:
            own = labels[labels.arm == arm]
            summaries = {each.name: _clustered_mean(own, each.name) for each in tables.ratings}
            if arm in with_entropy:
                entropy = items[f"entropy_{arm}"][items.domain == domain].dropna()
                summaries["entropy"] = (len(entropy), entropy.mean(), entropy.sem())
            for measure, (n, mean, error) in summaries.items():
                reason = f"The domain has too few labels in the {arm} arm."
                found.note(f"domains.{domain}.{measure}.{arm}", mean, reason)
                found.note(f"domains.{domain}.{measure}.se.{arm}", error, reason)
                rows.append((domain, measure, arm, n, mean, error))
    found.frames["domains"] = pd.DataFrame(rows, columns=["domain", "measure", "arm", "n", "mean", "se"])


def _clustered_mean(labels: pd.DataFrame, name: str) -> tuple[int, float, float]:
    """The count and mean of the labels, and a standard error that allows for each person giving several."""
    values = labels[name].dropna()
    residuals = (values - values.mean()).groupby(labels.session).sum()
    people = len(residuals)
    error = np.sqrt((residuals**2).sum() * people / (people - 1)) / len(values) if people > 1 else MISSING
    return len(values), values.mean(), error
