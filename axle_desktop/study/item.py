"""An item: one thing to be labelled."""

from typing import Annotated

from pydantic import Field

from axle_desktop.study.terms import Id, Line, Part, Prose, Reference

MOST_ITEMS = 20_000


class Item(Part):
    id: Id
    """Unique in the study. Participants don't see it."""
    scenario: Reference = ""
    """Empty in a study without scenarios, and for an attention check that serves all of them."""
    domain: Line = ""
    """A group of items that the report describes together."""
    text: Prose = ""
    """Exactly as participants will see it."""
    criteria: tuple[Annotated[str, Field(pattern="^C[1-9]$")], ...] = ()
    """Which of the study's criteria the researcher has confirmed."""
    context: Prose = ""
    """What came before it, such as the message that it answers. Participants see this too."""
    correction: Prose = ""
    """For a false item: what is true. Everyone who saw the item is shown this at the end."""
    attention_check: bool = False
    """It tells the participant what to answer, and never counts as a label."""
    expected: Line = ""
    """The right answer, as question=answer, with an option's id or a number. Separate several by semicolons."""

    @property
    def expected_answers(self) -> dict[str, str]:
        """By question id."""
        pairs = (each.partition("=") for each in self.expected.split(";") if each.strip())
        return {question.strip(): answer.strip() for question, _, answer in pairs}
