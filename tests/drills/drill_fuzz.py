"""A mangled file of axle's own gets a clear refusal or a correct read, within caps on time and memory."""

import pytest

from axle_desktop.errors import AxleError
from axle_desktop.exchange import container, kits
from axle_desktop.published import importing
from axle_desktop.study.versions import StudyVersion
from axle_desktop.vault import keys
from axle_desktop.workflows import exchange, studies
from axle_desktop.workflows.overview import overview
from tests.drills.fuzzing import fuzz, mangled, undone
from tests.support.recordings import write_recording
from tests.support.vaults import add_sessions, approve_all, bundle_of, held
from tests.support.zips import members_of, zipped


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
        with undone(vault):
            [result] = exchange.merge(vault, [path]).files
            assert set(held(vault)) <= set(held(hill))
            assert vault.study == lead.study and overview(vault) and vault.dataset()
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
