"""`axle merge` of the same 1,000 made-up sessions, sealed and unsealed."""

import sys
import tempfile
from pathlib import Path

from axle_desktop.vault.vault import Vault
from axle_desktop.workflows import exchange, vaults
from tests.bench.measure import measure
from tests.support.vaults import PASSPHRASE, add_sessions, held, make_lead

SIZE, MOST_TIMES = 1_000, 1.5


def run(seal):
    with tempfile.TemporaryDirectory() as folder:
        with make_lead(Path(folder, "lead.axle")) as lead:
            exchange.write_kit(lead, kit := Path(folder, "study.axlekit"))
        with vaults.create_from_kit(Path(folder, "hill.axle"), kit, "Hill", PASSPHRASE, seal=seal) as hill:
            add_sessions(hill, range(SIZE))
            hill.back_up()
            assert len(hill.sealed.ids()) == SIZE * seal
            exchange.write_bundle(hill, bundle := Path(folder, "hill.axlebundle"))
        measured = measure(SIZE, "merge", lead.path, bundle)
        with Vault.open(lead.path, PASSPHRASE) as merged:
            assert len(held(merged)) == SIZE
    return measured[1]


if __name__ == "__main__":
    ratio = run(seal=True) / run(seal=False)
    print(f"Sealed over unsealed, by processor time: {ratio:.2f} (at most {MOST_TIMES})")
    sys.exit(ratio > MOST_TIMES)
