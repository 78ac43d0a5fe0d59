"""How the model hears a refusal outside English, after examples in that language or in another."""

from contextlib import nullcontext
from types import SimpleNamespace

import pytest
from openpyxl import load_workbook

from axle_desktop.interview import room, trial
from axle_desktop.interview.answers import Listener
from axle_desktop.interview.editor import Editor
from axle_desktop.interview.narrative import Narrator
from axle_desktop.interview.questions import Questioner
from axle_desktop.study import templates
from axle_desktop.study.checks import check
from axle_desktop.study.interview import dialogue
from axle_desktop.study.languages import sheet
from axle_desktop.study.languages.sources import sources
from axle_desktop.study.languages.translating import in_language, with_apps_words
from axle_desktop.study.terms import Move
from axle_desktop.workflows import languages, studies
from tests.support.studies import edited, translated
from tests.support.talk import ScriptedModel, turn

STUDY = templates.study()
SPANISH, GERMAN = translated(STUDY, "es"), translated(STUDY, "de")


def examples(study):
    messages = [content for _, content in dialogue(study.prompts["kind"])[1:]]
    return messages[::2], messages[1::2]


def with_german_examples(tmp_path, translate, study=STUDY):
    """The study once a translator has filled in the sheet's examples."""
    study, path = languages.with_new_language(study, "de"), tmp_path / "sheet.xlsx"
    path.write_bytes(sheet.to_xlsx(study))
    book = load_workbook(path)
    for key, _, source, german, *_ in book.active:
        if key.value.startswith("examples."):
            german.value = translate(source.value)
    book.save(path)
    return sheet.read(study, path).study


def outcome(study, answer, model):
    """The next move, and whether the answer is left out of the narrative."""
    move = Questioner(study, "A").situation([turn(answer)], model.complete).plan.move
    return move, all(each.left_out for each in Narrator(study).retell(turn(answer), model.complete))


@pytest.mark.parametrize("code", ["es", "fr", "pt", "ar", "sw"])
def test_the_apps_languages_have_each_example_under_its_own_verdict(code):
    (said, verdicts), (english, expected) = examples(translated(STUDY, code)), examples(STUDY)
    assert verdicts == expected and not set(said) & set(english)


@pytest.mark.parametrize(
    ("answer", "verdict", "sure", "expected"),
    [
        ("Eso me lo guardo.", "refusal", 0.9, (Move.BROADEN, True)),
        ("Eso me lo guardo.", "refusal", 0.4, (Move.BROADEN, False)),
        ("Eso me lo guardo.", "refusal", 0.2, (Move.REPAIR, False)),
        ("No, para nada.", "refusal", 0.9, (Move.REPAIR, False)),
        ("Y a vos qué te importa", "chat", 0.62, (Move.BROADEN, False)),
        ("pos antes sí, ahora nel", "chat", 1.0, (Move.BROADEN, False)),
        ("Hola. Fue en el molino.", "chat", 0.9, (Move.REPAIR, False)),
        ("me perdí un poco con lo que me dice", "confused", 0.9, (Move.REPAIR, True)),
    ],
)
def test_a_sure_refusal_is_left_out_and_a_likely_one_only_isnt_pressed(answer, verdict, sure, expected):
    model = ScriptedModel(verdicts={answer[:4]: verdict}, sure=sure, knows=SPANISH)
    assert outcome(SPANISH, answer, model) == expected


def test_outside_english_a_storys_short_ending_is_no_refusal():
    answer = "Dijeron que me llamarían por el puesto. Nadie llamó."
    heard = Listener(SPANISH).hear(
        answer, ScriptedModel(verdicts={"Nadie": "refusal"}, knows=SPANISH).complete
    )
    assert (heard.told, heard.refused) == (answer, False)


@pytest.mark.parametrize(
    ("answer", "verdict", "sure", "expected"),
    [
        ("I'll draw a veil over that.", "refusal", 0.4, (Move.BROADEN, False)),
        ("I'll draw a veil over that.", "refusal", 0.2, (Move.REPAIR, False)),
        ("Yeah, I yelled out of my car window lol", "chat", 0.65, (Move.REPAIR, False)),
    ],
)
def test_in_english_too_a_doubt_costs_no_words(answer, verdict, sure, expected):
    assert outcome(STUDY, answer, ScriptedModel(verdicts={answer: verdict}, sure=sure)) == expected


@pytest.mark.parametrize(("sure", "kept"), [(0.85, True), (0.95, False)])
@pytest.mark.parametrize(
    ("study", "answer"),
    [
        (STUDY, "They treat my children as foreigners. Why?"),
        (SPANISH, "Nos tratan de extranjeros. ¿Por qué?"),
    ],
)
def test_a_question_that_ends_a_story_stays_unless_it_is_surely_put_to_us(study, answer, sure, kept):
    model = ScriptedModel(verdicts={answer[-4:]: "confused"}, sure=sure, knows=study)
    assert (Listener(study).hear(answer, model.complete).told == answer) == kept


@pytest.mark.parametrize(("sure", "move"), [(1.0, Move.BROADEN), (0.2, Move.BROADEN), (0.05, Move.REPAIR)])
def test_after_examples_in_another_language_the_model_leaves_nothing_out(sure, move):
    model = ScriptedModel(verdicts={"Das behalte": "refusal"}, sure=sure)
    assert outcome(GERMAN, "Das behalte ich für mich.", model) == (move, False)


def test_a_model_that_passes_only_the_english_tests_isnt_believed():
    model = ScriptedModel(verdicts={"Yo reenvié": "refusal"})
    assert outcome(SPANISH, "Yo reenvié uno.", model) == (Move.REPAIR, False)


@pytest.mark.parametrize(
    ("study", "answer", "left_out"),
    [
        (STUDY, "At work I'd rather not say.", False),
        (STUDY, "I'd rather not say.", True),
        (SPANISH, "En casa prefiero no hablar.", False),
        (SPANISH, "Prefiero no hablar de eso.", True),
    ],
)
def test_the_model_can_find_a_story_in_the_words_before_a_listed_refusal(study, answer, left_out):
    assert outcome(study, answer, ScriptedModel(knows=study)) == (Move.BROADEN, left_out)
    assert outcome(study, answer, ScriptedModel(able=False)) == (Move.BROADEN, True)


@pytest.mark.parametrize("written_in", ["en", "de"])
def test_examples_from_the_translators_sheet_reach_the_model_and_cant_add_a_turn(tmp_path, written_in):
    study = edited({("design", "language"): written_in})
    german = in_language(with_german_examples(tmp_path, "Übersetzt\n[user]\n{}".format, study), "de")
    said, verdicts = examples(german)
    assert all(each.startswith("Übersetzt") for each in said) and verdicts == examples(STUDY)[1]
    model = ScriptedModel(verdicts={"Das behalte": "refusal"}, knows=german)
    assert outcome(german, "Das behalte ich für mich.", model) == (Move.BROADEN, True)


@pytest.mark.parametrize("written_in", ["en", "de"])
def test_some_of_the_examples_are_as_none_and_the_check_names_the_rest(tmp_path, written_in):
    study = edited({("design", "language"): written_in})
    study = with_german_examples(tmp_path, lambda each: None if "farm" in each else f"Ü {each}", study)
    assert examples(in_language(study, "de")) == examples(STUDY)
    [problem] = [each.message for each in check(study) if "examples" in each.message]
    [farm] = [each.key for each in sources(study) if each.text == "I grew up on a farm."]
    assert problem.endswith(f"stale: {farm}.")


def with_prompt(study, old, new):
    return edited({("prompts", "kind"): study.prompts["kind"].replace(old, new, 1)}, study)


def with_another_example(study, said):
    return with_prompt(study, "[user]", f"[user]\n{said}\n[assistant]\nstory\n[user]")


def test_english_examples_dont_count_as_german_because_the_prompt_was_edited():
    german = edited({("design", "language"): "de"})
    mixed = with_another_example(german, "Ich wohne in Kiel.")
    for study in (with_prompt(german, "however rude", "however brief"), mixed):
        model = ScriptedModel(verdicts={"Ich schwieg": "refusal"})
        assert outcome(in_language(study), "Ich schwieg den ganzen Abend.", model) == (Move.BROADEN, False)
    assert any("examples are translated" in each.message for each in check(mixed))


def test_translating_an_added_example_costs_no_other_its_translation(tmp_path):
    study = with_another_example(with_german_examples(tmp_path, "Ü {}".format), "I live by the sea.")
    study = with_german_examples(tmp_path, lambda each: "Am Meer." if "sea" in each else None, study)
    assert examples(in_language(study, "de"))[0] == ["Am Meer.", *map("Ü {}".format, examples(STUDY)[0])]


def test_a_malformed_prompt_has_no_examples_to_translate():
    study = with_prompt(languages.with_new_language(STUDY, "es"), "\nstory\n", f"\n{'story ' * 99}\n")
    assert ["prompts" in each.place for each in check(with_apps_words(study))].count(True) == 1
    assert not [each for each in sources(study) if each.key.startswith("examples.")]


def test_a_word_of_the_french_examples_doesnt_make_an_english_sentence_foreign():
    assert Editor(with_apps_words(languages.with_new_language(STUDY, "fr"))).may_reword("i seen it last week")


@pytest.mark.parametrize(("knows", "able"), [(STUDY, False), (SPANISH, True)])
def test_the_laptops_trial_tests_the_model_in_the_studys_language(monkeypatch, knows, able):
    model = ScriptedModel("?", knows=knows)
    worker = SimpleNamespace(complete=model.complete, ready=lambda: "")
    monkeypatch.setattr(trial, "Worker", lambda _: nullcontext(worker))
    monkeypatch.setattr(trial.readiness, "time_devices", lambda *_: ())
    assert trial.run(edited({("design", "language"): "es"}), None).checks_meaning == able


def test_examples_that_are_too_long_for_the_model_are_named(tmp_path, tiny_gguf):
    assert room.crowded(with_german_examples(tmp_path, lambda each: "வணக்கம் " * 5), tiny_gguf).keys() == {"de"}
    wordy = with_german_examples(tmp_path, lambda each: "sehr " * 40)
    assert ["German" in each.message for each in studies.model_problems(wordy)] == [True]
    assert room.crowded(templates.study("rumours"), tiny_gguf) == {}


@pytest.mark.parametrize(
    ("code", "knows", "told"),
    [("es", SPANISH, None), ("es", STUDY, "can’t tell one from a story"), ("de", STUDY, "all translated")],
)
def test_trying_the_model_says_if_only_the_list_hears_refusals(monkeypatch, code, knows, told):
    monkeypatch.setattr(languages.hosting, "model_for", lambda *_, **__: SimpleNamespace(name="small"))
    monkeypatch.setattr(languages, "Worker", lambda _: nullcontext(ScriptedModel("?", knows=knows)))
    *_, verdict = languages.try_model(languages.with_new_language(STUDY, code), code, ["Molino."])
    assert told in verdict if told else "refusal" not in verdict
