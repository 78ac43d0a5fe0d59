"""Outside English the editor is shown the session's own language, since it otherwise translates."""

import pytest

from axle_desktop import text
from axle_desktop.interview.editor import Editor
from axle_desktop.interview.examples import editors_prompt
from axle_desktop.llm.model import Lane
from axle_desktop.study import templates
from axle_desktop.study.interview import dialogue
from axle_desktop.study.languages.translating import in_language
from tests.support.talk import ScriptedModel

OWN = "Corrige el texto.\n[user]\nno se\n[assistant]\nNo sé."


def with_own_prompt(study):
    return study.model_copy(update={"prompts": study.prompts | {"narrative": OWN}})


@pytest.mark.parametrize("code", ["es", "fr", "pt", "ar", "sw"])
def test_the_examples_are_statements_in_the_sessions_language_whose_words_stay(code):
    english = templates.study("rumours")
    instruction, *examples = editors_prompt(in_language(english, code))
    assert instruction == editors_prompt(english)[0]
    assert len(examples) >= 6
    assert set(examples).isdisjoint(editors_prompt(english))
    for (_, typed), (_, mended) in zip(examples[::2], examples[1::2], strict=True):
        assert typed != mended
        assert "".join(text.folded(typed)) == "".join(text.folded(mended))
        assert not text.asks(mended)


def test_the_model_reads_them_before_a_sentence():
    model = ScriptedModel()
    Editor(in_language(templates.study("rumours"), "es")).mended("llegue sola", model.complete)
    [request] = [each for each in model.requests if each.lane is Lane.EDIT]
    assert request.fixed[-2:] == (
        ("user", "perdon no me explique bien asi que dejemoslo"),
        ("assistant", "Perdón, no me expliqué bien, así que dejémoslo."),
    )


def test_a_researchers_own_examples_serve_the_language_that_the_study_is_written_in():
    study = with_own_prompt(templates.study("rumours"))
    spanish = study.model_copy(update={"design": study.design.model_copy(update={"language": "es"})})
    assert editors_prompt(spanish) == tuple(dialogue(OWN))
    instruction, *examples = editors_prompt(in_language(study, "sw"))
    assert instruction == ("system", "Corrige el texto.")
    assert ("assistant", "No sé.") not in examples
