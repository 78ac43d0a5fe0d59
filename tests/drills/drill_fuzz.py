"""A mangled file gets a clear refusal or a correct read, within caps on time and memory."""

import json
import random
import re
import resource
import signal
from contextlib import contextmanager

import psutil
import pytest

from axle_desktop.errors import AxleError
from axle_desktop.exchange import container, kits
from axle_desktop.published import importing
from axle_desktop.study.versions import StudyVersion
from axle_desktop.vault import keys
from axle_desktop.workflows import exchange, studies
from axle_desktop.workflows.overview import overview
from tests.drills.rig import report, rounds
from tests.support.recordings import write_recording
from tests.support.vaults import add_sessions, approve_all, bundle_of, held
from tests.support.zips import members_of, zipped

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


def mangle_archive(path, members, writer, recipients, rng):
    """Mostly under the writer's signature, so that the parsers are reached."""
    unsigned = {name: data for name, data in members.items() if name != container.SIGNATURE}
    layer, name = rng.randrange(9), rng.choice(sorted(unsigned))
    if layer > 2:
        data = zipped(unsigned | {name: mangled(members[name], rng)}, writer.settings.identity)
    else:
        name = rng.choice((name, container.SIGNATURE))
        data = zipped(members | {name: mangled(members[name], rng)} if layer == 2 else members)
    data = mangled(data, rng) if layer == 1 else data
    data = keys.seal(data, recipients) if recipients else data
    path.write_bytes(mangled(data, rng) if layer == 0 else data)


class _Undo(Exception):
    pass


@pytest.mark.parametrize("kind", ["bundle", "update"])
def drill_merged_files(lead, laptop, kind, tmp_path, monkeypatch):
    hill, harbour = laptop("Hill"), laptop("Harbour")
    exchange.withdraw(hill, add_sessions(hill, range(3))[0].start.receipt)
    path, writer, vault = bundle_of(hill), hill, lead
    if kind == "update":
        exchange.merge(lead, [path, bundle_of(harbour)])
        approve_all(lead)
        for each in lead.post.laptops():
            lead.post.confirm(each)
        exchange.write_update(lead, path := tmp_path / "1.axleupdate")
        writer, vault = lead, harbour
    members = members_of(path, lead.settings.study_key)
    monkeypatch.setattr(vault, "try_back_up", list)

    def attempt(rng):
        mangle_archive(
            path, members, writer, [lead.settings.study_public_key, vault.settings.public_key], rng
        )
        with pytest.raises(_Undo), vault.transaction():
            [result] = exchange.merge(vault, [path]).files
            assert set(held(vault)) <= set(held(hill))
            assert vault.study == lead.study and overview(vault) and vault.dataset()
            raise _Undo
        if result.refusal or result.set_aside:
            raise AxleError(result.refusal or result.notes[0])

    fuzz(f"{kind}s", attempt)


def drill_kits(lead, tmp_path):
    exchange.write_kit(lead, path := tmp_path / "study.axlekit")
    members, version = members_of(path, None), lead.versions.current

    def attempt(rng):
        mangle_archive(path, members, lead, [], rng)
        assert kits.load(path).version.hash == version.hash

    fuzz("kits", attempt)


def drill_study_folders(study_folder):
    clean = {path: path.read_bytes() for path in sorted(study_folder.iterdir()) if path.is_file()}

    def attempt(rng):
        chosen = rng.choice(list(clean))
        for path, data in clean.items():
            path.write_bytes(mangled(data, rng) if path == chosen else data)
        review = studies.review(study_folder)
        if review.version is None:
            raise AxleError(str(review.problems[0]))
        assert StudyVersion.parse(review.version.document).study == review.version.study

    fuzz("study folders", attempt)


def drill_published_files(tmp_path):
    clean = (path := write_recording(tmp_path, 1)).read_bytes()

    assert list(importing.dataset(path).sessions())

    def attempt(rng):
        path.write_bytes(mangled(clean, rng))
        [session] = importing.dataset(path).sessions()
        assert session.from_lines(session.lines) == session

    fuzz("published files", attempt)
