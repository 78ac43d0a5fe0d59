"""Leaving a session out of the results, and putting it back. Nothing is erased either way."""

from dataclasses import dataclass
from typing import Any

import pandas as pd

from axle_desktop.analysis import quality
from axle_desktop.analysis.exclusions import TOPIC, Decision, decisions
from axle_desktop.analysis.tables import Tables
from axle_desktop.analysis.tabulate import tabulate
from axle_desktop.errors import BadInput
from axle_desktop.progress import Progress, silent
from axle_desktop.report import formats as f
from axle_desktop.vault.vault import Vault

LONGEST_REASON = 300


@dataclass(frozen=True)
class Candidate:
    """A session as it is shown for this decision: without its arm, or anything that only some arms have."""

    session: str
    name: str
    site: str
    counted: str
    repetition: str
    fast_items: str
    declined_items: str
    flags: str
    reason: str | None
    """The analyst's, if they excluded it."""


def candidates(vault: Vault, progress: Progress = silent) -> tuple[Tables, list[Candidate]]:
    """The real sessions, the flagged ones first."""
    tables = tabulate(vault.dataset(), progress)
    return tables, sorted(
        map(_candidate, tables.sessions.to_dict("records")), key=lambda each: (not each.flags, each.name)
    )


def _candidate(row: dict[str, Any]) -> Candidate:
    concerns = row["concerns"].split("; ") if pd.notna(row["concerns"]) else []
    flags = [each for each in concerns if each != quality.MOSTLY_SCRIPTED]
    if pd.notna(row["deviations"]) or len(flags) < len(concerns):
        flags.append("departs from the protocol")
    return Candidate(
        row["session"],
        row["name"],
        row["site"],
        "excluded" if row["excluded"] else "no, by the plan" if pd.notna(row["excluded_by_plan"]) else "yes",
        f.percent(row["repetition"]),
        f.whole(row["fast_items"]),
        f.whole(row["declined_items"]),
        "; ".join([*flags, *filter(pd.notna, [row["host_flags"]])]),
        f.words(row["exclusion_reason"]) if row["excluded"] else None,
    )


def exclude(vault: Vault, session: str, reason: str) -> None:
    reason = " ".join(reason.split())
    if not 0 < len(reason) <= LONGEST_REASON:
        raise BadInput(
            f"An exclusion needs a reason, for the report. Give one of up to {LONGEST_REASON} characters."
        )
    _decide(vault, session, True, reason)


def include(vault: Vault, session: str) -> None:
    _decide(vault, session, False, "")


def _decide(vault: Vault, session: str, excluded: bool, reason: str) -> None:
    earlier = decisions(vault.ledgers.all(TOPIC)).get(session)
    decision = Decision(excluded=excluded, reason=reason).following(earlier)
    vault.ledgers.append(TOPIC, vault.settings.public_key, session, decision.model_dump())
