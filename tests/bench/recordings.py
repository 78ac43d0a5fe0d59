"""Backing up, bundling and merging 10 and 100 hours of recordings: time and peak memory.

The files are random bytes of a real recording's size, since none of these commands decodes one.
"""

import hashlib
import os
import secrets
import sys
import tempfile
from pathlib import Path

from axle_desktop.records import events as ev
from axle_desktop.records.receipt import from_bytes
from axle_desktop.records.session import Session
from axle_desktop.signatures import RECORDING_HEADER
from axle_desktop.study.speech import Speech
from axle_desktop.vault.vault import Vault
from axle_desktop.workflows import exchange, vaults
from tests.bench.measure import measure
from tests.support.vaults import PASSPHRASE, made_up_session, make_lead, scripted_study

HOURS, MOST_GROWTH = (10, 100), 1.5
_BYTES_A_MINUTE, _TAKES_A_SESSION = 180_000, 30


def add_session(vault, seed):
    start, *rest = made_up_session(vault.versions.current, seed, site=vault.settings.site).events
    session, kept = Session((start,)).id, []
    (vault.shelf.folder / session).mkdir(parents=True)
    for _ in range(_TAKES_A_SESSION):
        name, content = secrets.token_hex(16), RECORDING_HEADER + os.urandom(_BYTES_A_MINUTE)
        vault.shelf.path(session, name).write_bytes(content)
        kept.append(ev.Recording(name=name, key="0" * 64, sha256=hashlib.sha256(content).hexdigest()))
    how = ev.Spoken(answer="text", mode=ev.Mode.SPOKEN, seconds=60 * len(kept), recordings=tuple(kept))
    rest = [each.model_copy(update={"spoken": (how,)}) if each.kind == "reflected" else each for each in rest]
    vault.merge_session(Session((start.model_copy(update={"may_record": True}), *rest)), local=True)


def run(hours):
    print(f"{hours} hours: two withdrawals, each of which backs up; then bundle and merge")
    with tempfile.TemporaryDirectory() as folder:
        study = scripted_study(speech=Speech(dictation=("en",), keep_recordings=True))
        kit, bundle = Path(folder, "study.axlekit"), Path(folder, "site.axlebundle")
        with make_lead(Path(folder, "lead.axle"), study) as lead:
            exchange.write_kit(lead, kit)
        with vaults.create_from_kit(Path(folder, "site.axle"), kit, "Site", PASSPHRASE) as site:
            for seed in range(hours * 60 // _TAKES_A_SESSION):
                add_session(site, seed)
        commands = [("withdraw", site.path, from_bytes(os.urandom(12))) for _ in range(2)]
        commands += [("bundle", site.path, "--out", bundle), ("merge", lead.path, bundle)]
        peak = max(measure(hours, *each)[2] for each in commands)
        with Vault.open(lead.path, PASSPHRASE) as merged:
            assert len(merged.shelf.sizes()) == hours * 60
    return peak


if __name__ == "__main__":
    small, large = map(run, HOURS)
    print(f"Peak memory grew {large / small:.2f} times (at most {MOST_GROWTH})")
    sys.exit(large / small > MOST_GROWTH)
