import pytest
from axle_desktop.interview.language import Language
from axle_desktop.interview.quotes import Quoter

from axle_desktop import text
from axle_desktop.interview import checks, guides
from axle_desktop.study import templates

LANGUAGE = Language(templates.study().interview)
SAID = "I worked at the mill, and the Muslim families near the church were blamed when it shut."
OPENING = "You mentioned “I worked at the mill”."
EARLIER = ("You wrote “the bus”. Where else in your life have you seen that?",)


def faults(ending, axis=None):
    setting = checks.Setting(SAID, EARLIER, axis, "I worked at the mill")
    return checks.faults(LANGUAGE, f"{OPENING} {ending}", setting, OPENING)


@pytest.mark.parametrize(
    "ending",
    [
        "What do you remember of the day it shut?",
        "How, if at all, has your work shaped the way you see this?",
        "Can you tell me about a time when you were blamed?",
    ],
)
def test_a_plain_question_in_the_persons_words_passes(ending):
    assert faults(ending) == []


@pytest.mark.parametrize(
    ("ending", "fault"),
    [
        ("Tell me more about the mill.", "not one question"),
        ("What was it like? Who was there?", "not one question"),
        ("What was it like, and how did it change you?", "two questions"),
        ("It shut. What was that like for you?", "too long"),
        ("That sounds hard, what was it like?", "praise"),
        ("How does your socioeconomic background come in?", "framework"),
        ("Who was your employer at the time?", "never ask"),
        ("Did your visa come into it?", "never ask"),
        ("Do you think the mill should have shut?", "opinion"),
        ("What was that like for a Muslim?", "identity"),
        ("What did your grandmother say about it?", "invents"),
        ("What did your uncle say at dinner?", "invents"),
        ("What did your church say about it?", "presumes"),
        ("What happened when you were blamed?", "presumes"),
        ("What has made you feel that people are different?", "presumes"),
        ("Why is the mill the most important thing?", "opinion"),
        ("What was it like for my family?", "speaks as the person"),
        ("What was <b>that</b> like for you?", "markup"),
        ("Where else in your life have you seen that?", "repeats"),
        ("What was it like and was it like that for you?", "stutters"),
        (f"Is it so that {SAID[:-1]}?", "parrots"),
    ],
)
def test_a_broken_rule_is_named(ending, fault):
    assert fault in faults(ending)


@pytest.mark.parametrize(
    ("said", "question"),
    [
        ("I have never experienced a boycott.", "How has your own experience of a boycott shaped this?"),
        ("I have no family in the town.", "How does your family see the town?"),
        ("I don't work, so the mill is far from me.", "How has your work shaped the way you see the mill?"),
    ],
)
def test_what_anyone_has_is_not_presumed_of_someone_who_denied_having_it(said, question):
    assert "presumes" in checks.faults(LANGUAGE, question, checks.Setting(said))
    assert "presumes" not in checks.faults(LANGUAGE, question, checks.Setting("The town had a boycott."))


@pytest.mark.parametrize(
    ("ending", "broken"),
    [
        ("How, if at all, has their job shaped their view of this?", ["speaks past the person"]),
        ("How has the work they do shaped this?", ["speaks past the person"]),
        ("How has your work shaped the way they see you?", []),
        ("How has work shaped this?", []),
    ],
)
def test_a_question_on_an_axis_is_put_to_the_person(ending, broken):
    work = next(axis for axis in LANGUAGE.interview.axes if axis.id == "work")
    assert faults(ending, work) == broken


def test_a_question_must_raise_the_axis_that_it_is_stored_under():
    language = LANGUAGE.interview.axes[1]
    assert faults("What was that like for you?", language) == ["off the axis"]
    assert faults("Has the way you speak played a part?", language) == []


def test_without_a_quotation_a_question_must_still_pick_something_up():
    setting = checks.Setting(SAID)
    assert checks.faults(LANGUAGE, "What comes to mind for you?", setting) == ["unanchored"]
    assert checks.faults(LANGUAGE, "What do you remember of the mill?", setting) == []


@pytest.mark.parametrize(
    ("written", "allowed"),
    [
        (b" was the mi", True),
        (b" were the mills like?", True),
        (b" was the mi ", False),
        (b" was the farm", False),
        (b" was it like and how", False),
        (b" was it.", False),
        (b"ever", False),
        (b" was \xe2\x80", False),
    ],
)
def test_the_guide_stops_a_fault_as_it_is_written(written, allowed):
    words = tuple(sorted(checks.lexicon(LANGUAGE, checks.Setting(SAID))))
    assert guides.Question("What", words, "english", ("and how",)).allows(written) == allowed


def quotes(answer, asked=()):
    return [quote.text for quote in Quoter(LANGUAGE).offer(text.sentences(answer), asked)]


def test_the_most_personal_and_charged_phrase_is_offered_first_and_only_once():
    answer = "The hall was full. I was ashamed of my accent, because the teacher laughed."
    assert quotes(answer)[0] == "I was ashamed of my accent"
    assert not any("accent" in each for each in quotes(answer, ["You wrote “I was ashamed of my accent”."]))


@pytest.mark.parametrize(
    ("answer", "never"),
    [
        ("I have never really been the kind of person who goes to a protest march.", "protest"),
        ("My brother said that I hate foreigners.", "I hate"),
        ("My brother said, I hate foreigners.", "I hate"),
        ("If I lived in a refugee camp it would be different.", "I lived"),
        ("If I am among strangers, I argue loudly about politics.", "I argue"),
        ("I might have been the tutor.", "been"),
        ("Maybe I resent my neighbours.", "I resent"),
        ("I overstayed my visa.", "visa"),
        ("Those vermin ruin every decent street.", "street"),
        ("So I am a bigot now?", "bigot"),
    ],
)
def test_a_quotation_never_changes_the_meaning_or_repeats_what_it_must_not(answer, never):
    assert not any(never in quote and quote != answer[:-1] for quote in quotes(answer))
