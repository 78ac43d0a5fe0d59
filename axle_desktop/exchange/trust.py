"""Whose word a vault takes: which files go straight in, which wait for a decision, and which are refused."""

from axle_desktop.errors import BadInput
from axle_desktop.language import tr
from axle_desktop.vault.contents import Contents, Origin
from axle_desktop.vault.deciding import Plan
from axle_desktop.vault.settings import Role, Settings
from axle_desktop.vault.store import Store

_FROM_THE_LEAD = (Origin.KIT, Origin.UPDATE)


def require_genuine(contents: Contents, held: Settings) -> None:
    """Refuse what only a forger would send. A vault from an unsigned kit knows no lead's key at first."""
    name = contents.path.name
    if contents.origin is Origin.BUNDLE and not held.study_key:
        raise BadInput(
            tr(
                "{name} is a bundle, which only the researcher takes in. Give it to the researcher.",
                name=name,
            )
        )
    if contents.origin in _FROM_THE_LEAD and held.lead_signer not in ("", contents.signer):
        raise BadInput(
            tr(
                "{name} isn't signed by this study's lead vault, so it is forged or very old. Don't use "
                "it: tell the researcher, and ask for a new one.",
                name=name,
            )
        )


def doubt(store: Store, contents: Contents) -> str:
    """Why a researcher must decide before this file changes anything. Empty if it can go straight in."""
    held, sender = store.settings, contents.sender
    if contents.origin in _FROM_THE_LEAD and held.role is Role.LEAD and contents.signer != held.signer:
        return tr("This vault didn't sign it.")
    if sender is None:
        return ""
    laptops = store.post.laptops()
    known = next((each for each in laptops if each.public_key == sender.public_key), None)
    expected = held.signer if sender.public_key == held.public_key else known.signer if known else ""
    if known and known.retired:
        return tr("Laptop {code} at {site} is retired.", code=known.code, site=known.site)
    if expected and not contents.signer:
        return tr("It is unsigned, though laptop {code} signs its bundles.", code=sender.code)
    if expected not in ("", contents.signer):
        return tr(
            "It isn't signed with the key of laptop {code}, from which it claims to come.", code=sender.code
        )
    # Whoever has a lost laptop can make a new vault, and knows the ids of some sessions.
    stranger = not (known and known.confirmed) and sender.public_key != held.public_key
    erases = any(store.sessions.copies(each.session) for each in contents.tombstones)
    if stranger and erases and any(each.retired for each in laptops):
        return tr("Laptop {code} isn't confirmed, and another has been retired.", code=sender.code)
    return ""


def at_stake(store: Store, plan: Plan) -> str:
    """What taking in a doubted file would do. Empty if it holds nothing new."""
    withdrawals = len(plan.withdrawn - store.tombstones.ids())
    aside = set(plan.contents.unreadable) - set(store.sessions.unreadable())
    counts = {
        tr("sessions added or changed"): len({*plan.sessions, *(each.session for each in aside)}),
        tr("researchers' records added or changed"): len(plan.ledgers),
        tr("sessions erased"): plan.erased,
        tr("other withdrawals"): withdrawals - plan.erased,
    }
    return ", ".join(f"{what}: {count}" for what, count in counts.items() if count)
