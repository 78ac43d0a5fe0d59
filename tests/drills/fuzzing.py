"""Mangling a file, and the caps on time and memory under which it is then read."""

import json
import random
import re
import resource
import signal
from contextlib import contextmanager

import psutil
import pytest

from axle_desktop.errors import AxleError
from tests.drills.rig import report, rounds

SECONDS, GIGABYTES = 20, 2
ROUNDS = rounds(1_000, 40)
_VALUE = re.compile(rb'"(?:[^"\\]|\\.)*"|-?\d+(?:\.\d+)?|true|false|null|\[\]')
_ODD = [
    *b'null true -1 0 1e999 NaN 99999999999999999999999 "" " " [] {} [[]] "\\ud800" "\\u0000" "{x}"'.split(
        b" "
    ),
    *(b"[" * 50_000, b"9" * 9_000, json.dumps("x" * 300_000).encode(), b'"../../x"', b'"=1+1"', b"\xff\xfe"),
]


def mangled(data, rng):
    at = rng.randrange(len(data) + 1)
    values, lines = list(_VALUE.finditer(data)), data.splitlines(keepends=True) or [b""]
    match rng.randrange(8):
        case 0:
            return data[:at]
        case 1:
            return data[:at] + rng.randbytes(1) + data[at + 1 :]
        case 2:
            return data[:at] + data[at + rng.randrange(200) :]
        case 3:
            line = rng.randrange(len(lines))
            return b"".join(lines[:line] + lines[line : line + 1] * rng.choice((0, 2)) + lines[line + 1 :])
    if not values:
        return data[:at] + rng.choice(_ODD) + data[at:]
    value = rng.choice(values)
    return data[: value.start()] + rng.choice([*_ODD, *[rng.choice(values)[0]] * 6]) + data[value.end() :]


@contextmanager
def capped():
    before = resource.getrlimit(resource.RLIMIT_AS)
    resource.setrlimit(
        resource.RLIMIT_AS, (psutil.Process().memory_info().vms + GIGABYTES * 2**30, before[1])
    )
    signal.signal(signal.SIGALRM, lambda *_: pytest.fail("over the cap on time"))
    signal.alarm(SECONDS)
    try:
        yield
    finally:
        signal.alarm(0)
        resource.setrlimit(resource.RLIMIT_AS, before)


class _Undo(Exception):
    pass


@contextmanager
def undone(vault):
    """So that every round finds the vault as the first did."""
    with pytest.raises(_Undo), vault.transaction():
        yield
        raise _Undo


def fuzz(name, attempt):
    refused = 0
    for seed in range(ROUNDS):
        try:
            with capped():
                attempt(random.Random(seed))
        except AxleError as error:
            assert "\n" not in str(error) and len(str(error)) < 1_000, f"seed {seed}"
            refused += 1
    assert refused
    report(f"fuzzed {name}: {refused} refused, {ROUNDS - refused} read")
