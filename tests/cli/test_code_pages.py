"""Output that is piped on Windows is in a code page, which lacks most characters."""

import pytest
from click.testing import CliRunner

from axle_desktop.cli import axle
from axle_desktop.vault.vault import Vault


@pytest.mark.parametrize("page", ["cp437", "cp1252"])
def test_create_shows_its_passphrase_whatever_the_names(page, study_folder, tmp_path):
    def run(*words, **env):
        result = CliRunner(charset=page).invoke(axle, list(map(str, words)), env=env)
        assert result.exit_code == 0, result.output
        return result.stdout

    vault = tmp_path / "Łucja 李.axle"
    made = run(
        "create", vault, "--study", study_folder, "--key-out", tmp_path / "ключ.txt", "--model", "none"
    )
    passphrase = max(made.splitlines(), key=lambda line: "passphrase" in line.lower()).split(":")[-1].strip()
    Vault.open(vault, passphrase).close()
    run("bundle", vault, "--out", bundle := tmp_path / "丘.axlebundle", AXLE_PASSPHRASE=passphrase)
    assert r"\u4e18.axlebundle" in run("merge", vault, bundle, AXLE_PASSPHRASE=passphrase)
    assert run("status", vault, AXLE_PASSPHRASE=passphrase)
