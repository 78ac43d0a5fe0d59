"""An item: one thing to be labelled."""

from typing import Annotated

from pydantic import Field

from axle_desktop.study.terms import NORMAL, Id, Line, Part, Prose, Reference

MOST_ITEMS = 20_000
FileName = Annotated[str, Field(max_length=1_000), NORMAL]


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
    image: FileName = ""
    """A picture, by its name in the study's media folder."""
    sound: FileName = ""
    """A sound, by its name in the study's media folder."""
    alt_text: Prose = ""
    """What the picture shows or the sound says, for someone who can't see or hear it."""
    content_warning: Line = ""
    """If there is one, the item stays hidden behind it until the participant asks to see it."""
    correction: Prose = ""
    """For a false item: what is true. Everyone who saw the item is shown this at the end."""
    attention_check: bool = False
    """It tells the participant what to answer, and never counts as a label."""
    expected: Line = ""
    """The right answer, as question=answer, with an option's id or a number. Put ; between several."""
    columns: dict[Line, Annotated[str, Field(max_length=100_000), NORMAL]] = Field(default_factory=dict)
    """The item file's other columns. They are kept and exported, and never shown to a participant."""

    @property
    def media(self) -> dict[str, str]:
        """By field, the name of its picture and of its sound, where it has them."""
        return {role: name for role, name in (("image", self.image), ("sound", self.sound)) if name}

    @property
    def caption(self) -> str:
        """The item in words, where its picture or sound can't be shown."""
        return self.text or self.alt_text or self.image or self.sound

    @property
    def reminder(self) -> str:
        """What calls the item to mind afterwards, without showing what its content warning hides."""
        return self.content_warning or self.caption

    @property
    def expected_answers(self) -> dict[str, str]:
        """By question id."""
        pairs = (each.partition("=") for each in self.expected.split(";") if each.strip())
        return {question.strip(): answer.strip() for question, _, answer in pairs}
