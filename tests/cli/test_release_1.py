"""Programs written against release 1's command line keep working. Things may be added, but none may go."""

import json
from pathlib import Path

from tests.cli import contract

PROMISED = json.loads(Path(__file__).with_name("release-1.json").read_bytes())


def test_every_command_and_flag_is_there_and_none_has_become_required():
    now, then = contract.flags(), PROMISED["flags"]
    assert not then.keys() - now.keys()
    commands = {name.partition(" --")[0].partition(" argument")[0] for name in then}
    newly_required = [name for name, required in now.items() if required and not then.get(name)]
    assert not [
        name for name in newly_required if name.partition(" --")[0].partition(" argument")[0] in commands
    ]


def test_every_exit_code_printed_line_and_output_field_is_as_it_was(tmp_path):
    broken = []
    for then, now in zip(PROMISED["runs"], contract.observe(tmp_path)["runs"], strict=True):
        gone = [each for part in ("printed", "fields") for each in then[part] if each not in now[part]]
        if gone or now["exit"] != then["exit"]:
            broken.append(f"{then['command']}: exit {now['exit']} for {then['exit']}, without {gone[:10]}")
    assert not broken, "\n".join(broken)
