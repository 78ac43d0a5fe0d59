"""The lead's view of fieldwork: recruitment against targets, the laptops, early warnings, and payments."""

from collections import Counter
from collections.abc import Mapping
from dataclasses import dataclass
from datetime import date
from itertools import accumulate
from pathlib import Path

import pandas as pd

from axle_desktop import __version__, files
from axle_desktop.analysis.tabulate import tabulate
from axle_desktop.export.spreadsheets import to_csv
from axle_desktop.progress import Progress, silent
from axle_desktop.records import entries, fieldwork
from axle_desktop.records.fieldwork import Enrolled, Note, Target, Targets
from axle_desktop.records.session import Status
from axle_desktop.study.versions import short
from axle_desktop.vault.settings import Role
from axle_desktop.vault.vault import Vault
from axle_desktop.workflows import desk

Cell = tuple[str, str]
"""A scenario and a stratum. An empty stratum stands for everyone in the scenario."""


@dataclass(frozen=True)
class Site:
    name: str
    complete: Counter[Cell]
    targets: dict[Cell, int]
    by_day: list[tuple[date, int]]
    """How many were complete by the end of each day on which any was. Doubtful dates are left out."""

    @property
    def total(self) -> int:
        return sum(count for (_, stratum), count in self.complete.items() if not stratum)

    @property
    def target(self) -> int:
        """A scenario's own target covers those of its strata."""
        return sum(
            count
            for (name, stratum), count in self.targets.items()
            if not (stratum and (name, "") in self.targets)
        )


@dataclass(frozen=True)
class Recruitment:
    cells: dict[Cell, str]
    """Each that can have a target, with its name."""
    sites: list[Site]
    laptops: list[tuple[str, str, str, str]]
    """Each one's site, when its last bundle was written, its app and its study version."""
    warnings: list[str]
    notes: list[tuple[str, Note]]
    """The latest first, each with its session's name or nothing."""


def _cells(vault: Vault) -> dict[Cell, str]:
    study = vault.study
    groups = {"": ""} | {each.id: each.label for each in study.design.strata}
    return {
        (name, stratum): " · ".join(filter(None, (name and f"Scenario {name}", label))) or "Everyone"
        for name in study.scenario_ids
        for stratum, label in groups.items()
    }


def recruitment(vault: Vault, progress: Progress = silent) -> Recruitment:
    people = tabulate(vault.dataset(), progress).sessions
    laptops = [each for each in vault.post.laptops() if each.role == Role.LAPTOP and not each.retired]
    planned = fieldwork.targets(vault.ledgers.all(Targets.topic)) or Targets()
    named = [*(each.site for each in planned.cells), *(each.site for each in laptops), *people.site.unique()]
    sites, warnings = [], fieldwork.repeat_warnings(vault.ledgers.all(Enrolled.topic))
    for key, name in sorted({desk.same_site(each): each for each in named}.items()):
        own = people[people.site.map(desk.same_site) == key]
        sites.append(_site(vault, name, own[own.status == Status.COMPLETE]))
        concerns = Counter(each for told in own.concerns.dropna() for each in told.split("; "))
        concerns.update(f"host: {each}" for told in own.host_flags.dropna() for each in told.split("; "))
        concerns["stopped early"] = int((own.status == Status.STOPPED).sum())
        warnings += [
            f"{name}, {count} of {len(own)} sessions: {what}."
            for what, count in concerns.most_common()
            if count
        ]
    current, names = vault.settings.version, dict(zip(people.session, people["name"], strict=True))
    notes = dict.fromkeys(entries.read(vault.ledgers.all(Note.topic), Note))
    return Recruitment(
        _cells(vault),
        sites,
        [
            (
                each.site,
                each.written,
                (each.app_version or "Release 1")
                + " (not yours)" * (each.app_version != __version__ or each.format < 2),
                short(each.version) + " (needs an update)" * (each.version != current)
                if each.version
                else "Not known",
            )
            for each in laptops
        ],
        warnings,
        sorted(
            ((names.get(session, ""), note) for session, note in notes),
            key=lambda each: each[1].day,
            reverse=True,
        ),
    )


def _site(vault: Vault, name: str, done: pd.DataFrame) -> Site:
    cells = list(zip(done.scenario.fillna(""), done.stratum.fillna(""), strict=True))
    counts = Counter((scenario, "") for scenario, _ in cells) + Counter(cell for cell in cells if cell[1])
    days = done.date[~done.date_doubtful.astype(bool)].dropna().value_counts().sort_index()
    return Site(
        name,
        counts,
        {(each.scenario, each.stratum): each.complete for each in desk.targets_of(vault, name)},
        list(zip(map(date.fromisoformat, days.index), accumulate(map(int, days)), strict=True)),
    )


def set_targets(vault: Vault, site: str, wanted: Mapping[Cell, int]) -> None:
    """Replace a site's targets. Laptops get them with the next update."""
    vault.require_lead("set targets")
    held = fieldwork.targets(vault.ledgers.all(Targets.topic))
    kept = [
        each for each in (held.cells if held else ()) if desk.same_site(each.site) != desk.same_site(site)
    ]
    kept += [
        Target(site=site, scenario=name, stratum=stratum, complete=count)
        for (name, stratum), count in wanted.items()
    ]
    desk.record(vault, "", Targets(cells=tuple(kept), revision=entries.after(held)))


def payments(vault: Vault) -> pd.DataFrame:
    """Totals alone, with no person, session or day by which they could be joined to answers."""
    counts = Counter[tuple[str, str, float]]()
    for each in desk.payments(vault):
        counts[each.site, each.currency, each.amount] += each.count
    rows = [(*kind, count, round(kind[2] * count, 2)) for kind, count in sorted(counts.items()) if count]
    return pd.DataFrame(rows, columns=["site", "currency", "amount", "payments", "total"])


def write_payments(vault: Vault, path: Path) -> None:
    files.write_bytes(path, to_csv(payments(vault)))
