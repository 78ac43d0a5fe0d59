import pytest

from axle_desktop.interview.distress import shows_distress
from axle_desktop.study import templates

STUDY = templates.study()


@pytest.mark.parametrize(
    ("listed", "typed"),
    [
        ("want to die", "I WANT TO DİE"),
        ("can't breathe", "i can´t breathe"),
        ("can't breathe", "i cant  breathe"),
        ("quiero morir", "a veces quiero morír."),
        ("خودکشی", "به خودكشي فکر می‌کنم"),
        ("不想活了", "我真的不想活了啊"),
    ],
)
def test_a_listed_phrase_is_noticed_however_it_is_spelt(listed, typed):
    interview = STUDY.interview.model_copy(update={"distress": (listed,)})
    assert shows_distress(STUDY.model_copy(update={"interview": interview}), typed)


@pytest.mark.parametrize(
    ("typed", "noticed"),
    [
        ("Because of my visa I can't go on holiday abroad.", False),
        ("I want to diet before the wedding.", False),
        ("I just can't go on.", True),
    ],
)
def test_the_list_takes_no_everyday_story_for_distress(typed, noticed):
    assert shows_distress(STUDY, typed) == noticed
