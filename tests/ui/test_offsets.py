from hypothesis import example, given
from hypothesis import strategies as st

from axle_ui.researcher.coding.marked import MarkedText

AWKWARD = st.text("a é🏠ب\n\r\ufeff\u0301\u2028", max_size=8)


@given(before=AWKWARD, after=AWKWARD)
@example(before="\ufeffI met ", after=" there")
@example(before="One\r\ntwo 🏠\r\n", after="")
def test_a_name_is_shaded_and_selected_where_it_stands_whatever_comes_before_it(qapp, before, after):
    shown, name = MarkedText("Passage"), (len(before), len(before) + len("Amina"))
    shown.show_text(f"{before}Amina{after}", struck=[name])
    assert [each.cursor.selectedText() for each in shown.extraSelections()] == ["Amina"]
    shown.setTextCursor(shown.document().find("Amina"))
    assert shown.selected == name
