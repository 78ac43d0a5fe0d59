"""Whole sessions in the two small studies beside this file. All their text is model-written."""

import re
from pathlib import Path

import pytest

from axle_desktop.interview.narrative import Narrator
from axle_desktop.interview.questions import Questioner
from axle_desktop.records import events as ev
from axle_desktop.study import folder, templates
from axle_desktop.study.languages.translating import in_language
from axle_desktop.study.stages import StepKind
from axle_desktop.workflows.analyse import analyse
from tests.support.sitting import Sitting
from tests.support.talk import ScriptedModel, turn
from tests.support.vaults import make_lead

ANSWERS = {
    "arabic": (
        "نعم، كنت طفلاً حين تركنا القرية، وكنت أترجم لأمي في المستشفى.",
        "في الحافلة كان الناس يلاحظون لهجتي قبل أن أكمل جملتي الأولى.",
        "أفضّل ألا أجيب",
        "عملت أمي في تنظيف المكاتب ليلاً، وكان الإيجار همّها الدائم",
        "ربما لهذا أقرأ هذه الأمور ببطء، وأسأل من يتكلم ومن يُتكلم عنه.",
    ),
    "chinese": (
        "是的，我九岁那年离开了村子。我常在医院给妈妈翻译。",
        "在公交车上，别人总是先注意到我的方言和口音。",
        "我不想回答",
        "我妈妈晚上打扫办公室，她总是担心房租",
        "也许因为这样，我现在读这些话读得很慢。",
    ),
}
FILLER = {"arabic": "كلمة ", "chinese": "字"}


def study_in(language):
    return folder.load(Path(__file__).with_name(language))


@pytest.mark.parametrize("language", ANSWERS)
def test_both_arms_run_with_no_word_from_outside_the_study(person, language, tmp_path):
    answers, sessions = ANSWERS[language], {}

    def look(sitting):
        person.look(sitting.screen, f"{language}-{sitting.stage}")
        shown = re.sub(r"\w{4}-\w{4}-\w{4}-\w|A[−+]", "", person.reads(sitting.screen))
        assert not re.search("[A-Za-z]", shown), shown
        assert sitting.screen.page.column.isRightToLeft() == (language == "arabic")
        if sitting.stage is StepKind.ITEMS:
            assert sitting.screen.page.next.text() == sitting.words.items.submit

    with make_lead(tmp_path / "study.axle", study_in(language)) as vault:
        for harm, arm in enumerate(["control", "elicitation"], 1):
            options = {"answers": answers, "filler": FILLER[language], "label": lambda _, n=harm: (n, 1, 2)}
            sitting = Sitting.begin(person, vault, arm=arm, on_page=look, **options).until()
            sessions[arm] = vault.sessions.get(sitting.engine.here.session.id)
        assert analyse(vault.dataset(practice=True), tmp_path / "report").is_file()
    told = sessions["elicitation"]
    assert tuple(each.answer for each in told.turns) == answers
    assert {sentence.answer for sentence in told.last(ev.NarrativeDrafted).sentences} == {0, 1, 3, 4}
    # The app knows Arabic's word for yes, so the answer that begins with it is kept with its question.
    asked = f"[{told.turns[0].question.text}] " if language == "arabic" else ""
    assert told.narrative.startswith(asked + answers[0])
    assert told.labels[0].highlighted == answers[1]
    assert all(card.others for card in told.last(ev.CardsShown).cards)


@pytest.mark.parametrize(
    ("language", "question", "source"),
    [
        ("arabic", "ماذا تتذكر من ذلك اليوم في المستشفى؟", "model"),
        ("arabic", "ماذا تتذكر من ذلك اليوم في المستشفى", "scripted"),
        ("arabic", "متى حصلت على إقامتك هنا؟", "scripted"),
        ("arabic", "What do you remember of that day?", "scripted"),
        ("chinese", "你还记得在医院的那一天吗？", "model"),
        ("chinese", "什么时候开始的？后来呢？", "scripted"),
        ("chinese", "你什么时候拿到了签证？", "scripted"),
        ("chinese", "What do you remember of that day?", "scripted"),
    ],
)
def test_a_models_question_is_checked_in_the_studys_language(language, question, source):
    questioner, complete = Questioner(study_in(language), "A"), ScriptedModel(question).complete
    situation = questioner.situation([turn(ANSWERS[language][0])], complete)
    assert questioner.worded(situation, complete).source == source


@pytest.mark.parametrize(
    ("language", "said", "edit", "told"),
    [
        ("arabic", "ربما لم اكن خائفا", "ربما لم أكن خائفاً.", "ربما لم أكن خائفاً."),
        ("arabic", "ربما لم اكن خائفا", "Maybe I was not afraid.", "ربما لم اكن خائفا."),
        ("chinese", "我也许不想走", "我也许想走。", "我也许不想走。"),
    ],
)
def test_an_edit_is_checked_in_the_studys_language(language, said, edit, told):
    narrator, turns = Narrator(study_in(language)), [turn(said)]
    model = ScriptedModel(edit=lambda _: edit, verdicts={"Edited: 我也许想走": "changed"})
    drafted = narrator.assemble([narrator.retell(turns[0], model.complete)])
    assert [sentence.text for sentence in drafted.sentences] == [told]


@pytest.mark.parametrize("code", ["es", "en"])
@pytest.mark.parametrize(
    ("said", "edit", "told"),
    [
        ("Sí.", "Yes.", "Sí."),
        ("Me pongo nervous con eso.", "Me pongo nervioso con eso.", "Me pongo nervous con eso."),
        ("That is mi familia on there.", "That is my family on there.", "That is mi familia on there."),
        ("Mi tia y mi mom se asustan.", "Mi tía and mi mom se asustan.", "Mi tía y mi mom se asustan."),
        ("Mi tia y mi mom se asustan.", "Mi tía y mi mamá se asustan.", "Mi tía y mi mom se asustan."),
    ],
)
def test_no_word_is_translated_however_short_or_alike(code, said, edit, told):
    narrator = Narrator(in_language(templates.study("rumours"), code))
    retold = narrator.retell(turn(said), ScriptedModel(edit=lambda _: edit).complete)
    assert [each.text for each in narrator.assemble([retold]).sentences] == [told]


def test_no_part_of_a_run_on_sentence_is_reworded_if_another_part_is_in_another_language():
    walk = "and so we all went on down the long road past the old mill and the inn and the school and a pond"
    said = f"Mi familia {walk}, we was cold {walk}."
    model = ScriptedModel(edit=lambda part: part.replace("was", "were"))
    [retold] = Narrator(templates.study("rumours")).retell(turn(said), model.complete)
    assert retold.edit in ("", said)
