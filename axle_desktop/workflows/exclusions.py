"""Leaving a session out of the results, and putting it back. Nothing is erased either way."""

from axle_desktop.analysis.exclusions import TOPIC, Decision, decisions
from axle_desktop.errors import BadInput
from axle_desktop.vault.vault import Vault

LONGEST_REASON = 300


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
