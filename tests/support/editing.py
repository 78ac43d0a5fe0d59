"""A researcher at the editor's real widgets, and a model-written study that they build from `blank`."""

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QAbstractButton, QComboBox

from axle_ui.researcher.editor.forms import Field
from axle_ui.researcher.editor.parts import parts_of

NAME = ("design", "name")
ARMS = ("design", "arms")
FORMS = ("design", "forms")
ITEM_FORM = ("design", "labelling", "questions")
NOTICES = (
    "Residents are advised that refuse collection will be suspended pending further notice.",
    "The water will be off on Tuesday from nine until noon. Fill a bucket the night before.",
    "Applications received after the stipulated date shall not be entertained.",
    "The clinic has moved to the old school. Bring your card.",
    "Stallholders must remit the applicable levy prior to commencement of trading.",
    "The bridge is closed to carts until the rains end. Walkers may still cross.",
)


class Researcher:
    def __init__(self, person, editor):
        self.person, self.editor = person, editor

    def at(self, place):
        """The widget for a place, which is opened if it isn't on show."""
        part = parts_of(self.editor).get(place)
        return part.stop if isinstance(part, Field) else self.editor.reveal(place)

    def type(self, place, text):
        box = self.at(place)
        box.setFocus()
        box.selectAll()
        self.person.qtbot.keyClick(box, Qt.Key.Key_Delete)
        self.person.qtbot.keyClicks(box, str(text))

    def tick(self, place, *captions):
        widget = self.at(place)
        self.person.settle()
        for caption in captions:
            self.person.click(widget, caption)
        if not captions:
            self.person.qtbot.mouseClick(widget, Qt.MouseButton.LeftButton)

    def pick(self, where, words):
        """`where` is a place, or the name of a list that is on show."""
        box = self.person.find(self.editor, where, QComboBox) if isinstance(where, str) else self.at(where)
        assert box.findText(words) >= 0, [box.itemText(n) for n in range(box.count())]
        box.setCurrentIndex(box.findText(words))

    def press(self, place, start, *replies):
        """Press the button of the list or entry at `place` whose name begins with `start`."""
        self.editor.reveal(place)
        self.person.settle()
        buttons = (each for each in self.editor.findChildren(QAbstractButton) if each.isVisible())
        own = (each for each in buttons if each.objectName().startswith(f"({place!r}"))
        [found] = (each for each in own if each.accessibleName().startswith(start))
        self.person.replies += replies
        self.person.qtbot.mouseClick(found, Qt.MouseButton.LeftButton)
        self.person.settle()

    def click(self, caption, *replies):
        self.person.replies += replies
        self.person.settle()
        self.person.click(self.editor, caption)
        assert not self.person.replies

    def reads(self):
        return self.person.reads(self.editor)

    def ask(self, place, index, kind, title, prompt, *options):
        """Add a question, and return its place."""
        self.press(place, f"Add: {kind}")
        question = (*place, index)
        self.type((*question, "prompt"), prompt)
        self.type((*question, "title"), title)
        key = "points" if kind == "Scale" else "options"
        for number, label in enumerate(options):
            if number:
                self.person.qtbot.keyClick(self.at((*question, key, number - 1, "label")), Qt.Key.Key_Return)
            self.type((*question, key, number, "label"), label)
        return question

    def add_stage(self, arm, kind):
        self.click("Arms")
        self.click(f"Add a stage to “{arm}”")
        self.click(f"Add: {kind}")


def build_notices(user):
    """Turn `blank` into a study of how people read public notices, and save it. It has no interview.

    Its arms are `straight` and `story_first`, of weights 1 and 2. Each person gets four of six items and
    one attention check. The form `about_you` asks notices_read (number) and where_seen (several, with an
    other). The item form asks clarity (scale), next_step (one), hard_words (span, after a low clarity) and
    own_words (text, optional).
    """
    user.type(NAME, "Reading public notices")

    clarity = (*ITEM_FORM, 0)
    user.type((*clarity, "prompt"), "How clear is this notice?")
    user.type((*clarity, "title"), "Clarity")
    user.type((*clarity, "id"), "clarity")
    user.ask(
        ITEM_FORM, 1, "One choice", "Next step", "What would you do?", "Act on it", "Ask someone", "Nothing"
    )
    span = user.ask(ITEM_FORM, 2, "Marked span", "Hard words", "Mark the words that are hard.")
    user.pick((*span, "shown_if", "question"), "Clarity")
    user.tick((*span, "shown_if", "answers"), "Not at all", "A little")
    text = user.ask(ITEM_FORM, 3, "Text", "Own words", "How would you tell a neighbour?")
    user.type((*text, "most_words"), 60)
    user.tick((*text, "optional"))

    user.press(FORMS, "Add a form")
    user.type((*FORMS, 0, "title"), "About you")
    form = (*FORMS, 0, "questions")
    number = user.ask(form, 0, "Number", "Notices read", "How many notices did you read last week?")
    user.type((*number, "minimum"), 0)
    user.type((*number, "maximum"), 50)
    seen = user.ask(form, 1, "Several choices", "Where seen", "Where?", "Market", "Clinic", "Elsewhere")
    user.tick((*seen, "options", 2, "other"))

    user.type(("items", 0, "text"), NOTICES[0])
    for index, notice in enumerate((*NOTICES[1:], "To show that you are reading, choose Fully."), 1):
        user.click("Add an item")
        user.type(("items", index, "text"), notice)
    user.tick(("items", len(NOTICES), "attention_check"))
    user.pick("Expected answer: Clarity", "Fully")
    user.type(("design", "labelling", "per_person"), 4)
    user.type(("design", "labelling", "attention_checks"), 1)

    user.type((*ARMS, 0, "label"), "Straight")
    user.type((*ARMS, 0, "id"), "straight")
    user.add_stage("Straight", "A form")
    user.click("Move earlier “About you”")
    user.add_stage("Straight", "Reflexivity")
    user.pick(("design", "reflexivity", "reasons"), "Own words")
    user.click("Duplicate “Straight”")
    user.type((*ARMS, 1, "label"), "Story first")
    user.type((*ARMS, 1, "weight"), 2)
    user.add_stage("Story first", "The person’s own story")
    user.type((*ARMS, 1, "stages", 4, "prompt"), "Tell us of a notice that you misread.")
    for _ in range(2):
        user.click("Move earlier “The person’s own story”")

    user.tick(("design", "plan", "outcomes"), "Clarity", "Next step")
    user.click("Add a contrast")
    user.click("Save")
