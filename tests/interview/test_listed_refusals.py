"""What the lists of refusals do by themselves, in each language that has one."""

from functools import cache

import pytest

from axle_desktop.interview.answers import Listener
from axle_desktop.study import templates
from tests.support.studies import translated
from tests.support.talk import ScriptedModel


@cache
def study_in(code):
    study = templates.study()
    return study if code == "en" else translated(study, code)


def heard(code, answer):
    return Listener(study_in(code)).hear(answer, ScriptedModel(able=False).complete)


@pytest.mark.parametrize(
    ("code", "answer"),
    [
        ("en", "I'd rather not say I'm gay."),
        ("en", "I don't want to answer the door."),
        ("en", "We moved in May. I prefer not to go into churches."),
        ("es", "Prefiero no hablar con mi padre."),
        ("es", "Prefiero no contarle a mi madre."),
        ("fr", "Je préfère ne pas dire mon nom."),
        ("pt", "Prefiro não falar crioulo no trabalho."),
        ("ar", "لا أريد أن أتحدث مع أبي."),
        ("sw", "Sitaki kusema Kikuyu kazini."),
    ],
)
def test_one_that_goes_on_to_tell_something_is_kept_but_not_pressed(code, answer):
    found = heard(code, answer)
    assert (found.told, found.refused) == (answer, True)


@pytest.mark.parametrize(
    ("code", "answer"),
    [
        ("en", "I'd rather not answer that question."),
        ("en", "Rather not say, sorry!"),
        ("en", "I prefer not to say right now."),
        ("en", "next question please"),
        ("es", "Preferiría no hablar de eso."),
        ("es", "Lo siento, prefiero no decirlo."),
        ("es", "no quiero contestar esa pregunta"),
        ("fr", "Je préférerais ne pas en parler."),
        ("fr", "Je préfère ne pas parler de ça."),
        ("pt", "Preferia não falar sobre isso."),
        ("ar", "أفضل عدم الحديث عن ذلك."),
        ("sw", "Sipendi kujibu swali hili."),
    ],
)
def test_one_that_tells_nothing_is_left_out(code, answer):
    found = heard(code, answer)
    assert (found.told, found.refused) == ("", True)


@pytest.mark.parametrize("code", ["en", "es", "fr", "pt", "ar", "sw"])
def test_each_entry_is_a_refusal_by_itself(code):
    entries = [each.strip("*") for each in study_in(code).interview.refusals]
    assert entries and [each for each in entries if heard(code, each).told] == []
