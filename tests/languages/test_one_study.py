"""One study in several languages, from the host's page to the report."""

import csv
import re

import pytest
from PySide6.QtCore import Qt
from PySide6.QtWidgets import QLabel, QRadioButton

from axle_desktop import language
from axle_desktop.interview.policy import Plan
from axle_desktop.interview.questions import Questioner
from axle_desktop.interview.script import Situation
from axle_desktop.language import tr
from axle_desktop.records import events as ev
from axle_desktop.session.engine import Engine, Setup
from axle_desktop.study import templates
from axle_desktop.study.languages import translating
from axle_desktop.study.languages.language import Translated
from axle_desktop.study.languages.sources import Sort
from axle_desktop.study.languages.translating import State, in_language, translation
from axle_desktop.study.terms import Move
from axle_desktop.workflows import exchange, languages, simulate, vaults
from axle_desktop.workflows.analyse import analyse
from axle_desktop.workflows.export import export
from axle_ui import languages as host_language
from axle_ui import theme
from axle_ui.participant.screen import SessionScreen
from tests.support import answering
from tests.support.fitting import assert_fits
from tests.support.talk import ScriptedModel, turn
from tests.support.vaults import PASSPHRASE, make_lead, scripted_template

pytestmark = pytest.mark.usefixtures("no_models")


def rumours():
    """With three items each, and in Arabic too, where one word stands for each of the study's own texts."""
    study = languages.with_new_language(scripted_template("rumours", labelling={"per_person": 3}), "ar")
    texts = [
        Translated(
            id=each.source.key,
            source=each.source.text,
            text=" ".join(["نص", *re.findall(r"\{\w+\}", each.source.text)]),
        )
        for each in translation(study, "ar").lacking
    ]
    return study.with_language(study.language("ar").model_copy(update={"texts": tuple(texts)}))


@pytest.fixture
def lead(tmp_path):
    with make_lead(tmp_path / "lead.axle", rumours()) as vault:
        yield vault


@pytest.fixture(params=[100, 200])
def text_size(request, person):
    theme.apply(text_scale=request.param / 100)
    return request.param


def test_rumours_is_complete_in_three_languages_with_their_own_pictures_and_sounds():
    study = templates.study("rumours")
    assert translating.offered(study) == ["en", "es", "sw"]
    for code in ("es", "sw"):
        media = [each for each in translation(study, code).entries if each.source.sort is Sort.MEDIUM]
        assert media and all(each.state is State.DONE and each.text != each.source.text for each in media)


@pytest.mark.parametrize("code", ["es", "sw", "ar"])
def test_a_participant_chooses_a_language_and_meets_no_english(person, lead, code, text_size):
    screen = person.show(
        SessionScreen(Engine(lead, lead.versions.current, Setup(practice=True, arm="interview"), None))
    )
    person.settle()
    person.look(screen, "choose-a-language")
    assert set(person.reads(screen).split()) == {"English", "Español", "Kiswahili", "العربية"}
    person.click(screen, language.name(code))
    assert_fits(person, screen, f"{code}-{text_size}-consent")
    entries = translation(lead.study, code).entries
    english = {each.source.text for each in entries if each.source.sort is Sort.TEXT}
    english -= {each.text for each in entries}

    def look(state):
        assert_fits(person, screen, f"{code}-{text_size}-{state.step.id}")
        assert not english & set(person.reads(screen).splitlines())
        assert screen.page.isRightToLeft() == (code == "ar")
        for option in screen.page.findChildren(QRadioButton):
            assert bool(option.findChild(QLabel).alignment() & Qt.AlignmentFlag.AlignRight) == (code == "ar")

    answering.sit(person, screen, on_page=look)
    assert screen.engine.here.session.start.language == code


@pytest.mark.parametrize("code", ["es", "fr", "sw", "ar"])
def test_a_host_sets_up_and_sees_every_page_in_their_own_language(
    person, computer, lead, tmp_path, code, text_size
):
    exchange.write_kit(lead, kit := tmp_path / "study.axlekit")
    host_language.use(code)
    laptop, shown = computer("hill"), []

    def look(name):
        assert_fits(person, laptop.window, f"{code}-{text_size}-host-{name}")
        shown.extend(laptop.reads.splitlines())

    look("welcome")
    laptop.drop(kit)
    look("set-up")
    vault = vaults.create_from_kit(tmp_path / "hill.axle", kit, "Hill", PASSPHRASE)
    list(simulate.simulate(vault, 1, seed=1))
    laptop.window.enter(vault)
    for title in laptop.window.workspace.titles:
        laptop.go_to(title)
        look(title)
    laptop.go_to("Past sessions")
    assert tr("Add a note…") in laptop.reads
    laptop.click(tr("Lock"))
    look("unlock")
    laptop.unlock("1")
    look("wrong")
    forms = language.catalogue(code).forms
    assert not set(shown) & ({text for _, text in forms} - {each[0] for each in forms.values()})
    if code == "ar":
        assert laptop.window.layoutDirection() == Qt.LayoutDirection.RightToLeft
        words = "\n".join(shown).replace(lead.study.design.name, "")
        assert re.findall(r"(?<!\S)[A-Za-z]+ [a-z]+ [a-z]+\b.*", words) == []


def test_languages_pool_can_be_split_and_share_cards_only_with_their_readers(lead, tmp_path):
    vaults.amend(lead, languages.scripted_in(lead.study, "sw", True))
    sessions = list(simulate.simulate(lead, 24, seed=2))
    written = {each.id: each.start.language for each in sessions}
    cards = [
        (each.start.language, written[other])
        for each in sessions
        for shown in each.all(ev.CardsShown)
        for card in shown.cards
        for other in card.others
    ]
    assert cards and all(reader == writer for reader, writer in cards)
    export(lead.dataset(practice=True), "csv", tmp_path / "out")
    with (tmp_path / "out" / "sessions.csv").open(encoding="utf-8-sig", newline="") as file:
        assert {row["language"] for row in csv.DictReader(file)} == {"en", "es", "sw", "ar"}
    report = analyse(lead.dataset(practice=True), tmp_path / "report").read_text(encoding="utf-8")
    assert re.search(r"Swahili[^.]*scripted", report)


@pytest.mark.parametrize(("code", "last_words"), [("en", "own life.)"), ("es", "(Ask it in Spanish.)")])
def test_the_model_is_told_the_language_last(code, last_words):
    study = in_language(templates.study("rumours"), code)
    questioner = Questioner(study, study.scenario_ids[0])
    situation = Situation((turn("Algo."),), Plan(Move.ANCHOR), "Algo.")
    questioner.worded(situation, (model := ScriptedModel("No question")).complete)
    assert model.requests[-1].message.endswith(last_words)
