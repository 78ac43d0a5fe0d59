"""Updates: what the lead vault sends back to the laptops that the researcher has confirmed."""

from collections.abc import Iterator
from pathlib import Path
from typing import TypeVar

from axle_desktop import files
from axle_desktop.errors import BadInput
from axle_desktop.exchange import kits, withdrawals
from axle_desktop.exchange.archive import Archive, Count, Kind, pack
from axle_desktop.exchange.results import FileResult
from axle_desktop.records.cards import Card
from axle_desktop.records.events import Record
from axle_desktop.signatures import Signature
from axle_desktop.vault import keys
from axle_desktop.vault.settings import Role
from axle_desktop.vault.vault import Vault

R = TypeVar("R", bound=Record)


class UpdateManifest(kits.KitManifest):
    number: Count


class _Rejected(Record):
    session: str
    item: str


class _Arrived(Record):
    hash: str


def write(vault: Vault, path: Path) -> int:
    """Returns the update's number."""
    vault.require_lead("write an update")
    with vault.transaction():
        laptops = [each.public_key for each in vault.post.laptops() if each.confirmed]
        if not laptops:
            raise BadInput(
                "No laptop is confirmed, so nobody could open an update. Merge a bundle from each, "
                "then confirm them on the Sites page or with `axle update --confirm`."
            )
        vault.change(update_number=vault.settings.update_number + 1)
        held = vault.settings
        manifest = UpdateManifest(
            kind=Kind.UPDATE,
            study_public_key=held.study_public_key,
            version=held.version,
            amendment=held.amendment,
            number=held.update_number,
        )
        lists: dict[str, list[object]] = {
            "cards": [card.model_dump() for card in vault.cards.decided(True)],
            "rejected": [{"session": card.session, "item": card.item} for card in vault.cards.decided(False)],
            "withdrawals": withdrawals.listed(vault),
            "arrived": [{"hash": copy.digest} for copy in vault.sessions.summaries(every_copy=True)],
        }
        content = pack(manifest, [vault.versions.current], lists)
    files.write_bytes(path, keys.seal(content, [*laptops, held.study_public_key]), over=Signature.SEALED)
    return held.update_number


def take_in(vault: Vault, archive: Archive, result: FileResult) -> None:
    manifest, held = archive.manifest(UpdateManifest), vault.settings
    result.source = f"Update {manifest.number}."

    def sound(name: str, model: type[R]) -> Iterator[R]:
        for number, record in enumerate(archive.records(name, model), 1):
            if record is None:
                result.reject(f"Line {number} of its {name}", "it is malformed")
            else:
                yield record

    withdrawn = withdrawals.take_in(vault, archive, result)
    vault.post.note_delivered(
        [*withdrawn, *(each.hash for each in sound("arrived", _Arrived))], confirmed=True
    )
    kits.adopt_version(vault, archive, manifest, result)
    if held.role is not Role.LEAD and manifest.number > held.update_number:
        cards = list(sound("cards", Card))
        vault.cards.replace_decisions(
            cards, [(each.session, each.item) for each in sound("rejected", _Rejected)]
        )
        vault.change(update_number=manifest.number)
        result.notes.append(f"Approved cards: {len(cards)}.")
    else:
        result.notes.append("This vault already has it, or a later one.")
