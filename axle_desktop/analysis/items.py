"""Ratings described item by item and domain by domain. Nothing here is tested."""

import numpy as np
import pandas as pd

from axle_desktop.analysis.findings import MISSING, Findings
from axle_desktop.analysis.tables import ARMS, SCALES, Tables


def add(found: Findings, tables: Tables) -> None:
    """Needs the entropy of each item to have been found."""
    labels, items = tables.labels, tables.items.set_index("item")
    for arm in ARMS:
        by_item = labels[labels.arm == arm].groupby("item")
        items[f"n_{arm}"] = by_item.size().reindex(items.index, fill_value=0)
        for scale in SCALES:
            items[f"{scale}_{arm}"] = by_item[scale].mean()
        items[f"entropy_{arm}"] = found.frames["entropy"][arm]
    items["declined"] = tables.annotations.groupby("item").declined.sum().reindex(items.index, fill_value=0)
    found.frames["items"] = items.reset_index()
    for scale in SCALES:
        points = range(1, len(tables.names.scales[scale]) + 1)
        counts = {
            arm: labels[scale][labels.arm == arm].value_counts().reindex(points, fill_value=0) for arm in ARMS
        }
        found.frames[scale] = pd.DataFrame(counts)
    _add_domains(found, tables, items)


def _add_domains(found: Findings, tables: Tables, items: pd.DataFrame) -> None:
    rows = []
    for domain in tables.names.domains:
        labels = tables.labels[tables.labels.domain == domain]
        for arm in ARMS:
            entropy = items[f"entropy_{arm}"][items.domain == domain].dropna()
            summaries = {scale: _clustered_mean(labels[labels.arm == arm], scale) for scale in SCALES}
            summaries["entropy"] = (len(entropy), entropy.mean(), entropy.sem())
            for measure, (n, mean, error) in summaries.items():
                reason = f"The domain has too few labels in the {arm} arm."
                found.note(f"domains.{domain}.{measure}.{arm}", mean, reason)
                found.note(f"domains.{domain}.{measure}.se.{arm}", error, reason)
                rows.append((domain, measure, arm, n, mean, error))
    found.frames["domains"] = pd.DataFrame(rows, columns=["domain", "measure", "arm", "n", "mean", "se"])


def _clustered_mean(labels: pd.DataFrame, scale: str) -> tuple[int, float, float]:
    """The count and mean of the labels, and a standard error that allows for each person giving several."""
    values = labels[scale].dropna()
    residuals = (values - values.mean()).groupby(labels.session).sum()
    people = len(residuals)
    error = np.sqrt((residuals**2).sum() * people / (people - 1)) / len(values) if people > 1 else MISSING
    return len(values), values.mean(), error
