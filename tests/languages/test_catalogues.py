"""The app's own words: each is extracted and translated, and a researcher can correct it."""

import ast
import runpy
from datetime import datetime
from pathlib import Path

import pytest
from babel.messages.pofile import read_po

from axle_desktop import display, language
from axle_desktop.interview.distress import shows_distress
from axle_desktop.language import tr, trn
from axle_desktop.study import templates
from axle_desktop.vault import keys
from axle_desktop.workflows import guide
from tests.support.studies import translated

SHIPPED = ["ar", "es", "fr", "pt", "sw"]
TELLING = {"AxleError", "BadInput", "DiskFull", "DriveError", "ModelFailed", "Unusable", "progress"}


def names(catalogue):
    return {
        (each.context or "", each.id[0] if each.pluralizable else each.id) for each in catalogue if each.id
    }


@pytest.fixture(scope="module")
def wanted():
    return names(runpy.run_path(str(Path(__file__).parents[2] / "packaging" / "messages.py"))["template"]())


def test_the_template_holds_every_text_and_no_other(wanted):
    with (language.SHIPPED / "axle.pot").open("rb") as file:
        assert names(read_po(file)) == wanted, "Run packaging/messages.py."


@pytest.mark.parametrize("code", SHIPPED)
def test_each_text_is_translated_with_its_placeholders(code, wanted):
    held = language.catalogue(code)
    assert held.faults == []
    assert wanted ^ set(held.forms) == set(), "Run packaging/messages.py, and translate what is empty."
    assert not display.without_glyph("".join(each for forms in held.forms.values() for each in forms))


def test_no_error_or_step_that_a_host_can_meet_is_left_out_of_translation():
    core, found = Path(language.__file__).parent, []
    for path in (
        each for name in ("exchange", "llm", "speech", "vault") for each in (core / name).rglob("*.py")
    ):
        for call in (each for each in ast.walk(ast.parse(path.read_bytes())) if isinstance(each, ast.Call)):
            told = getattr(call.func, "id", "") in TELLING
            if told and call.args and isinstance(call.args[0], ast.Constant | ast.JoinedStr):
                found.append(f"{path.name}: {ast.unparse(call.args[0])}")
    assert [each for each in found if "Only the lead vault" not in each] == []


def test_plurals_digits_and_dates_follow_the_language():
    def today(count):
        return trn("{count} session complete today", "{count} sessions complete today", count)

    assert (today(1), today(2)) == ("1 session complete today", "2 sessions complete today")
    language.use("ar")
    assert len({today(count).strip("0123456789٠١٢٣٤٥٦٧٨٩") for count in (1, 2, 3, 11)}) == 4
    language.use("ar-EG")
    assert "١١" in today(11) and "٢٠٢٦" in language.when(datetime(2026, 3, 9))
    language.use("es")
    assert language.when(datetime(2026, 3, 9), time=False) == "9 de marzo de 2026"


def test_a_researcher_corrects_a_text_or_adds_a_language_without_rebuilding():
    language.own_folder().mkdir()
    for code, text in (("sw", "Funga sasa"), ("lg", "Siba")):
        entries = f'msgid "Lock"\nmsgstr "{text}"\n\nmsgid "Unlock {{name}}"\nmsgstr "Fungua {{jina}}"\n'
        (language.own_folder() / f"{code}.po").write_text(entries, encoding="utf-8-sig")
        language.use(code)
        assert tr("Lock") == text and "x.axle" in tr("Unlock {name}", name="x.axle")
        assert "line 4" in language.catalogue(code).faults[0]
    assert language.offered() == ["en", "ar", "es", "fr", "lg", "pt", "sw"]


def test_the_sticks_note_and_the_printed_page_come_in_each_language():
    for code in SHIPPED:
        assert language.tr_in(code, "Set up this laptop") in guide.stick_note()
        assert language.tr_in(code, guide.TITLE) in guide.page(code) and "Each day" not in guide.page(code)
    assert 'dir="rtl"' in guide.page("ar")


@pytest.mark.parametrize(
    ("code", "distressed", "calm"),
    [
        ("es", "A veces QUIERO MORIRME.", "Mi abuela murió en marzo."),
        ("fr", "parfois je veux mourir", "Ma grand-mère est morte en mars."),
        ("pt", "as vezes quero morrer", "A minha avó morreu em março."),
        ("sw", "Wakati mwingine nataka kujiua", "Bibi yangu alikufa mwezi wa tatu."),
        ("ar", "احيانا اريد ان اموت", "ماتت جدتي في مارس."),
    ],
)
def test_each_shipped_language_notices_distress_and_so_does_english_within_it(code, distressed, calm):
    study = translated(templates.study("blank"), code)
    assert shows_distress(study, distressed) and shows_distress(study, f"{calm} I want to die.")
    assert not shows_distress(study, calm)


def test_a_host_without_english_gets_digits_that_any_keyboard_types():
    language.use("ar")
    made = keys.new_passphrase()
    digits = made.replace(" ", "")
    assert digits.isdecimal() and 10 ** len(digits) >= 7776**6
    assert made in keys.spellings(digits.translate(str.maketrans("0123456789", "٠١٢٣٤٥٦٧٨٩")))


def test_a_code_amid_arabic_keeps_its_order_and_the_line_its_direction():
    language.use("ar")
    told = tr("If the researcher asks, this computer’s code is {code}.", code="0676-8474 " + "a" * 80)
    assert "\u20680676-8474" in told and display.right_to_left(told)
