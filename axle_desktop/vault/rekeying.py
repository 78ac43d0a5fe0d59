"""Changing a vault's passphrase, and then that of each of its backups that comes within reach."""

from contextlib import closing
from pathlib import Path

from axle_desktop import files
from axle_desktop.signatures import Signature
from axle_desktop.vault import keys, opening, places
from axle_desktop.vault.database import Database, Key
from axle_desktop.vault.store import Store


def change(store: Store, passphrase: str) -> None:
    """The vault remembers the old passphrase first, so that it can finish with its backups after a crash."""
    store.change(former_passphrases=sorted({*store.settings.former_passphrases, store.passphrase}))
    store.database.rekey(Key(passphrase))


def outdated(store: Store, folder: Path) -> list[tuple[Path, Key]]:
    """The backups there that a former passphrase opens, each with that key."""
    key = store.database.key
    former = [key.former(each) for each in store.settings.former_passphrases if each != key.passphrase]
    found = (each for each in places.backups_in(folder) if former and not opening.opens_with(each, [key]))
    return [(path, old) for path in found for old in former if opening.opens_with(path, [old])]


def bring_up_to_date(store: Store, backup: Path, old: Key) -> None:
    before, key = files.stamp(backup), store.database.key
    with files.replacing(backup, over=Signature.VAULT) as temporary, closing(Database(backup, old)) as source:
        source.check()
        source.export(temporary, key.literal(store.path))
        store.database.read_back(temporary)
    store.post.restamp(before, files.stamp(backup))
    keys.write_recovery(backup, key.passphrase, store.settings.study_public_key)
