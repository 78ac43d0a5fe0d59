from itertools import permutations

import pytest
from hypothesis import given
from hypothesis import strategies as st

from axle_desktop import text
from axle_desktop.errors import BadInput
from axle_desktop.records import receipt
from axle_desktop.records.log import Outcome, reconcile

CODES = st.binary(min_size=12, max_size=12).map(receipt.from_bytes)
SYMBOLS = "0123456789ABCDEFGHJKMNPQRSTVWXYZ"


@given(CODES)
def test_a_receipt_code_forgives_case_spacing_and_lookalikes(code):
    typed = f" {code.lower().replace('-', '  ').replace('0', 'o').replace('1', 'l')}\n"
    assert receipt.parse_receipt(typed) == code


@given(CODES)
def test_a_receipt_code_catches_every_wrong_character_and_every_swap(code):
    plain = code.replace("-", "")
    typos = {plain[:at] + symbol + plain[at + 1 :] for at in range(13) for symbol in ["", *SYMBOLS]}
    typos |= {plain[:at] + plain[at + 1] + plain[at] + plain[at + 2 :] for at in range(12)}
    for typo in typos - {plain}:
        with pytest.raises(BadInput):
            receipt.parse_receipt(typo)


@given(st.lists(st.text("ab", min_size=1, max_size=4).map(tuple), min_size=1, max_size=4))
def test_copies_reconcile_to_the_same_whatever_their_order(copies):
    results = set()
    for order in permutations(copies):
        kept = []
        for copy in order * 2:
            outcome, kept = reconcile(kept, copy)
        assert outcome is Outcome.ALREADY_HAD
        results.add(tuple(kept))
    [kept] = results
    assert set(kept) == {a for a in copies if not any(b != a and b[: len(a)] == a for b in copies)}
    assert len(kept[0]) == max(map(len, copies))


@pytest.mark.parametrize(
    ("typed", "words"),
    [
        ("", 0),
        (" one\ttwo\n— three ", 4),
        ("我们搬家了。", 5),
        ("我在 New York 住", 5),
        ("كنت في المدرسة", 3),
    ],
)
def test_a_word_is_a_run_between_spaces_or_a_character_where_there_are_none(typed, words):
    assert text.count_words(typed) == words


@given(st.text("ab .?!\n。我؟", max_size=40))
def test_splitting_sentences_drops_only_white_space(typed):
    assert "".join("".join(text.sentences(typed)).split()) == "".join(typed.split())
