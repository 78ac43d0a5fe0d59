"""Every page fits a small screen, at any text size."""

import pytest

from axle_desktop.coding import sampling
from axle_ui import theme
from axle_ui.window import Window
from tests.support.coding import code_all, fill_cells
from tests.support.fitting import assert_fits
from tests.support.sitting import Sitting
from tests.support.vaults import add_sessions


@pytest.fixture(params=["light", "dark", "large"])
def fits(request, person, no_models):
    theme.apply(dark=request.param == "dark", text_scale=2.0 if request.param == "large" else 1.0)
    return lambda root, name: assert_fits(person, root, f"{request.param}-{name}")


def test_a_participants_pages(person, lead, fits):
    add_sessions(lead, range(3), scenario="A", practice=True)
    Sitting.begin(person, lead, arm="elicitation", on_page=lambda at: fits(at.screen, at.stage)).until()


def test_a_researchers_pages(person, lead, fits):
    fill_cells(lead, 3, "A")
    sampling.draw(lead, per_cell=1)
    for coder in ("Ada", "Bo"):
        code_all(lead, coder)
    window = person.show(Window())
    fits(window, "welcome")
    window.enter(lead)
    for title in window.workspace.titles:
        window.workspace.go_to(title)
        fits(window, title)
    for page, *captions in (
        ("Study", "Questions"),
        ("Study", "Arms"),
        ("Study", "Plan"),
        ("Study", "Items"),
        ("Study", "Languages"),
        ("Study", "Try it"),
        ("Coding", "Another coder…", "Blind pass"),
        ("Release", "Review the text"),
    ):
        window.workspace.go_to(page)
        person.settle()
        person.replies = ["Cy"]
        for caption in captions:
            person.click(window, caption if caption in person.reads(window) else "Start coding…")
        fits(window, f"{page}-{captions[-1]}")
        if page == "Study":  # Or else Save would be out of sight.
            assert not window.workspace.pages[page].verticalScrollBar().maximum()
