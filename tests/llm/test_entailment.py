import pytest

from axle_desktop.errors import BadInput, DriveError
from axle_desktop.interview import meaning
from axle_desktop.llm import checking_model
from axle_desktop.llm.engine import quiet
from axle_desktop.llm.entailment import Entailment
from axle_desktop.llm.worker import Worker
from axle_desktop.workflows import models
from tests.support.meaning import is_taken


@pytest.fixture(scope="module")
def entailment(meaning_check):
    return Entailment(meaning_check.path.parent)


@pytest.mark.parametrize(
    ("said", "edit", "taken"),
    [
        ("we was realy tired buy we kept going", "We were really tired, but we kept going.", True),
        ("I got off at the next bust stop", "I got off at the next bus stop.", True),
        ("They teach me to say they for one person.", "They teach me to say for one person.", False),
        ("I was scared for years.", "I was scarred for years.", False),
        ("I was with them for years.", "I was sad with them for years.", False),
        ("I worked with them.", "I worked for them.", False),
        ("some left other stayed", "Some left because others stayed.", False),
        ("I feel like people judge me.", "People judge me.", False),
        ("The guard followed the boy.", "The boy followed the guard.", False),
        ("She thinks that's the kind position.", "She thinks that's the kind of position.", False),
        ("We were chapel.", "We were at chapel.", False),
        ("i wasnt that scared", "I wasn't scared.", False),
        ("we had a few friends", "We had few friends.", False),
    ],
)
def test_an_edit_stands_only_if_it_means_the_same(entailment, said, edit, taken):
    assert is_taken(said, edit, entailment) == taken


def test_a_typed_marker_stays_text(entailment):
    assert min(entailment.tokens("[CLS] yes [SEP] [PAD]")) > 3


def test_a_passage_is_read_to_its_end_or_not_at_all(entailment):
    filler = "We walked along the road and talked of this and that. "
    assert entailment.chance(f"My bag is red. {filler * 14}", "My bag is red.", quiet) > 0.9
    assert entailment.chance(f"My bag is blue. {filler * 14}", "My bag is red.", quiet) < 0.1
    assert entailment.chance(filler * 50, "We walked.", quiet) is None


def test_the_models_process_checks_meaning_only_if_the_check_is_installed(
    meaning_check, tiny_gguf, no_models, monkeypatch
):
    with Worker(tiny_gguf) as worker:
        assert not meaning.is_checked(worker.complete)
    monkeypatch.setenv("AXLE_MODELS", str(meaning_check.path.parents[1]))
    with Worker(tiny_gguf) as worker:
        assert meaning.is_checked(worker.complete)


def test_the_check_is_added_from_a_stick_only_if_it_is_whole(little_check, no_models):
    with pytest.raises(BadInput, match="whole"):
        checking_model.add(little_check.parent)
    (little_check / "config.json").write_text("CONFIG.JSON")
    with pytest.raises(DriveError):
        checking_model.add(little_check)
    assert not checking_model.find()
    (little_check / "config.json").write_text("config.json")
    assert models.add(little_check / "model.safetensors", lambda *_: None) == checking_model.find()
