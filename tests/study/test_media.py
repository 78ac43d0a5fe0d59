"""Pictures and sounds: from the researcher's files, through the check, to each laptop."""

import io

import numpy as np
import pytest
import soundfile
from PIL import Image

from axle_desktop import display
from axle_desktop.errors import BadInput
from axle_desktop.study import folder, templates
from axle_desktop.study.checks import check
from axle_desktop.study.media import sounds
from axle_desktop.study.media.importing import Library
from axle_desktop.vault import keys
from axle_desktop.workflows import exchange, hosting, simulate, vaults
from tests.support.commands import axle
from tests.support.studies import edited
from tests.support.vaults import PASSPHRASE, bundle_of, make_lead, merged, scripted_template, update_for_all
from tests.support.zips import members_of, zipped


def photo(path, colour="red"):
    exif = Image.Exif()
    exif[0x8825] = {1: "S", 2: (1.0, 17.0, 31.0)}
    exif[0x0112] = 6  # Taken with the phone on its side.
    Image.new("RGB", (60, 40), colour).save(path, exif=exif)
    return path


def test_importing_strips_the_place_and_keeps_the_picture_upright(tmp_path):
    folder.create(study := tmp_path / "study", templates.study("blank"), "blank")
    photo(tmp_path / "Stall.JPG")
    with soundfile.SoundFile(tmp_path / "note.flac", "w", 16_000, 1) as sound:
        sound.comment = "location=-1.29,36.82"
        sound.write(np.sin(np.arange(16_000) / 9) / 2)
    (tmp_path / "posts.csv").write_text("id,image,sound,alt_text\na,stall.jpg,,A stall\nb,,note.flac,A hum\n")
    axle("study", "items", study, tmp_path / "posts.csv")
    loaded = folder.load(study)
    picture = Image.open(io.BytesIO(loaded.medium(loaded.item("a").image)))
    assert picture.size == (40, 60) and not picture.getexif()
    assert b"36.82" not in loaded.medium(loaded.item("b").sound)


@pytest.mark.parametrize(
    ("spoil", "cause"),
    [
        (lambda path: path.unlink(), "is missing"),
        (lambda path: path.write_bytes(path.read_bytes()[:500]), "is damaged"),
        (lambda path: path.write_bytes(path.read_bytes() + bytes(11 * 2**20)), "over the limit"),
        (photo, "where it was made"),
    ],
)
def test_a_bad_file_is_an_error_at_the_check(tmp_path, spoil, cause):
    folder.create(study := tmp_path / "study", templates.study("rumours"), "rumours")
    axle("study", "check", study)
    spoil(study / "media" / "M06.png")
    told = axle("study", "check", study, fails=True).output
    assert "M06" in told and cause in told


def media_in(path, key):
    return {name.removeprefix("media/") for name in members_of(path, key) if name.startswith("media/")}


@pytest.fixture
def lead(tmp_path):
    with make_lead(tmp_path / "lead.axle", scripted_template("rumours")) as vault:
        yield vault


def with_new_picture(study, path):
    library, at = Library.of(study), next(n for n, item in enumerate(study.items) if item.image)
    return library.given_to(edited({("items", at, "image"): library.take("image", photo(path))}, study))


def test_media_travel_in_kits_and_in_the_updates_that_change_them_but_never_in_bundles(
    lead, laptop, tmp_path
):
    hill, key, before = laptop("Hill"), lead.settings.study_key, lead.study
    assert before.media and all(hill.study.medium(name) == before.medium(name) for name in before.media)
    list(simulate.simulate(hill, 1, seed=1))
    bundle = bundle_of(hill)
    assert not media_in(bundle, key) and not merged(lead, bundle).refusal
    assert not media_in(update_for_all(lead), key)

    vaults.amend(lead, with_new_picture(before, tmp_path / "new.jpg"))
    [new] = set(lead.study.media.values()) - set(before.media.values())
    update = update_for_all(lead)
    assert media_in(update, key) == {new}
    merged(hill, update)
    assert hill.settings.version == lead.settings.version and all(map(hill.study.medium, hill.study.media))


def test_an_old_copy_put_back_regains_the_new_versions_media_from_its_backups(lead, tmp_path):
    old = lead.path.read_bytes()
    vaults.amend(lead, with_new_picture(lead.study, tmp_path / "new.jpg"))
    wanted = lead.study.media
    lead.close()
    lead.path.write_bytes(old)
    with vaults.unlock(lead.path, PASSPHRASE) as again:
        assert again.study.media == wanted and all(map(again.study.medium, wanted))


def test_no_session_starts_on_a_version_whose_media_are_missing(lead, laptop, tmp_path):
    hill = laptop("Hill")
    merged(lead, bundle_of(hill))
    vaults.amend(lead, with_new_picture(lead.study, tmp_path / "new.jpg"))
    members = members_of(update := update_for_all(lead), lead.settings.study_key)
    kept = {name: data for name, data in members.items() if not name.startswith(("media/", "signature"))}
    update.write_bytes(keys.seal(zipped(kept, lead.settings.identity), [hill.settings.public_key]))
    assert "Ask the researcher for a new kit" in exchange.merge(hill, [update]).warnings[0]
    assert hill.settings.version != lead.settings.version
    exchange.write_kit(lead, kit := tmp_path / "new.axlekit")
    merged(hill, kit)
    assert hill.settings.version == lead.settings.version
    with hill.transaction() as connection:
        connection.exec_driver_sql("DELETE FROM media")
    with pytest.raises(BadInput, match="missing from this laptop"):
        hosting.Station().begin(hill, hosting.Setup())


def test_the_apps_fonts_draw_emoji_and_living_scripts_and_the_check_warns_of_the_rest():
    assert not display.without_glyph("😂🙄🇰🇪👍🏾 مرحبا שלום 你好 こんにちは 안녕 नमस्ते ሰላም สวัสดี வணக்கம் ɓɗƙ")
    [warning] = check(edited({("items", 0, "text"): "Written in 𒀀"}, templates.study("blank")))
    assert "U+12000" in str(warning)


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("@user_one هذا ليس بلدكم", True),
        ("RT @a: https://example.org/x شكرا", True),
        ("سلام is a word", False),
    ],
)
def test_a_post_takes_its_direction_from_its_own_words(text, expected):
    assert display.right_to_left(text) is expected


def test_an_mp3_is_decoded_without_glitches_or_complaints(capfd):
    study = templates.study("rumours")
    notes = [study.medium(item.sound) for item in study.items if item.sound]
    assert notes
    for note in notes:
        in_one_go, _ = soundfile.read(io.BytesIO(note))
        assert abs(sounds.samples(note)[0] / 32_767 - in_one_go.clip(-1, 1)).max() < 1e-3
    assert not capfd.readouterr().err
