"""Planted faults of each kind that the paper's coders found. The sentences are model-written.

Each case is one sentence, with `[said>edited]` where the edit differs.
"""

import re
from pathlib import Path

import pytest
from axle_desktop.interview.language import Language
from hypothesis import given
from hypothesis import strategies as st

from axle_desktop.interview.fidelity import Fidelity
from axle_desktop.study import templates

FIDELITY = Fidelity(Language(templates.study().interview))
_SECTIONS = Path(__file__).with_name("edits.txt").read_text(encoding="utf-8").split("# ")[1:]
CASES = {name: lines for name, *lines in (section.strip().splitlines() for section in _SECTIONS)}


def is_refused(case):
    said, edit = (re.sub(r"\[(.*?)>(.*?)\]", side, case) for side in (r"\1", r"\2"))
    return bool(FIDELITY.faults(said, edit))


@pytest.mark.parametrize("kind", [name for name in CASES if name != "faithful"])
def test_nine_in_ten_faults_of_every_kind_are_caught(kind):
    missed = [case for case in CASES[kind] if not is_refused(case)]
    print(f"{kind}: caught {20 - len(missed)} of 20", missed)
    assert len(CASES[kind]) == 20 and len(missed) <= 2


def test_nine_in_ten_faithful_edits_pass():
    refused = list(filter(is_refused, CASES["faithful"]))
    print(f"faithful: refused {len(refused)} of {len(CASES['faithful'])}", refused)
    assert len(refused) <= len(CASES["faithful"]) / 10


@given(st.text())
def test_an_unchanged_sentence_is_faithful(sentence):
    assert FIDELITY.faults(sentence, sentence) == []


@given(st.lists(st.sampled_from(["i", "was", "at", "school", "not", "there", "teh"])), st.integers(0, 9))
def test_a_new_feeling_is_caught_wherever_it_is_put(words, place):
    assert FIDELITY.faults(" ".join(words), " ".join([*words[:place], "afraid", *words[place:]]))
