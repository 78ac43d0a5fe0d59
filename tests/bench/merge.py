"""`axle merge` of 1,000 and 10,000 made-up sessions, 100 to a bundle: time and peak memory."""

import tempfile
from pathlib import Path

from axle_desktop.vault.vault import Vault
from axle_desktop.workflows import exchange, vaults
from tests.bench.measure import SIZES, judge, measure
from tests.support.vaults import PASSPHRASE, add_sessions, held, make_lead


def run(size):
    with tempfile.TemporaryDirectory() as folder:
        (stick := Path(folder, "stick")).mkdir()
        with make_lead(Path(folder, "lead.axle")) as lead:
            exchange.write_kit(lead, kit := Path(folder, "study.axlekit"))
        for first in range(0, size, 100):
            with vaults.create_from_kit(
                Path(folder, f"{first}.axle"), kit, f"Site {first}", PASSPHRASE
            ) as site:
                add_sessions(site, range(first, first + 100))
                exchange.write_bundle(site, stick / f"{first}.axlebundle")
        measured = measure(size, "merge", lead.path, stick)
        with Vault.open(lead.path, PASSPHRASE) as merged:
            assert len(held(merged)) == size
    return measured


if __name__ == "__main__":
    judge(*map(run, SIZES), most_megabytes=1_000)
