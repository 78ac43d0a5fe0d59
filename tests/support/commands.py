"""The command line, run in this process."""

from click.testing import CliRunner

from axle_desktop.cli import axle as commands
from tests.support.vaults import PASSPHRASE


def axle(*arguments, passphrase=PASSPHRASE, fails=False):
    result = CliRunner().invoke(
        commands, list(map(str, arguments)), env={"AXLE_PASSPHRASE": passphrase}, catch_exceptions=False
    )
    assert bool(result.exit_code) == fails, result.output
    return result
