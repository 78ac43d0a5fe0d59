"""The words on the pages that every study has. A study's `text.toml` overrides the app's own."""

import tomllib
from functools import cache
from typing import Any

from pydantic import model_validator

from axle_desktop import assets
from axle_desktop.study.terms import Line, Part, Phrases, Prose


class Common(Part):
    window_title: Line
    next: Line
    back: Line
    """Returns from a break, or from a question such as whether to stop."""
    smaller_text: Line
    larger_text: Line
    minutes_left: Line
    """{count} is about how many."""
    word_count: Line
    """{count} is the number of words so far."""
    word_count_of: Line
    """{count} is the number of words so far, and {minimum} the number needed."""
    needs_words: Line
    """On the next button, while {count} more words are needed."""
    needs_answer: Line
    """On the next button, while a box is empty."""
    too_long: Line
    """Shown when a box can take no more."""
    decline: Line
    decline_title: Line
    """Asked before declining something for which words have been typed."""
    decline_body: Prose
    decline_confirm: Line
    no_paste: Line
    not_saved: Line
    """Shown if the computer can't store an answer. The answer stays on the page."""


class Pause(Part):
    take_break: Line
    title: Line
    body: Prose
    distress_title: Line
    distress_body: Prose
    """Shown with the support contacts after an answer that signals acute distress."""


class Support(Part):
    button: Line
    title: Line
    contacts: Prose
    """Whom to turn to, locally. Write this for each study."""


class Stop(Part):
    button: Line
    title: Line
    body: Prose
    keep: Line
    erase: Line
    erase_title: Line
    erase_body: Prose
    erase_confirm: Line


class Consent(Part):
    also_reads: Line
    """Asked in a study of several languages, where people see each other's cards."""
    title: Line
    body: Prose
    """Every arm reads this, so it must not give away what only some of them do."""
    agree: Line
    own_words: Line
    needs_ticks: Line
    accept: Line
    refuse: Line


class Receipt(Part):
    title: Line
    print: Line
    """Offered where the computer has a printer."""
    note: Prose


class Answering(Part):
    optional: Line
    """Shown with a question that may be left empty."""
    needs_choice: Line
    """On the next button, as are all that begin with needs."""
    several: Line
    """Shown with a question that takes several choices."""
    needs_at_least: Line
    """{count} is the fewest choices."""
    needs_at_most: Line
    """{count} is the most choices."""
    other: Line
    """Asks for the person's own words after they choose an “other”."""
    needs_other: Line
    too_many_words: Line
    """{count} is the number of words over the limit."""
    needs_number: Line
    needs_plain_number: Line
    needs_whole_number: Line
    number_too_low: Line
    """{limit} is the lowest number allowed."""
    number_too_high: Line
    """{limit} is the highest number allowed."""
    how_to_mark: Line
    marked: Line
    """{words} are the words that are marked so far."""
    clear_marks: Line
    needs_mark: Line
    too_many_marks: Line
    """{count} is the most separate spans."""


class Speaking(Part):
    speak: Line
    """Begins to take down what the person says."""
    done: Line
    """Ends it."""
    again: Line
    """Puts new words in place of those that were last spoken."""
    unheard: Line
    """Shown if no words came, or the microphone is missing, muted or unplugged."""
    listen: Line
    """Reads the page, or the person's answer, aloud."""
    keep: Prose
    """A separate tick beside the consent, which nobody has to give."""
    witness: Prose
    """Ticked by the witness, in place of the participant's own ticks."""


class Vignette(Part):
    title: Line
    body: Prose


class Talk(Part):
    title: Line
    progress: Line
    """{number} is this question's number, and {total} the most that there will be."""
    show_vignette: Line
    show_earlier: Line
    """What a screen reader calls the conversation so far."""
    answer: Line
    declined: Line
    """Stands in for an answer that was declined."""
    send: Line
    waiting: Line
    finish: Line
    skip: Line


class Narrative(Part):
    title: Line
    body: Prose
    waiting: Line
    source: Line
    source_hint: Line
    changed_hint: Line
    """Stands in for the hint above if any words are underlined as the model's."""
    undo: Line
    """The button that gives a changed sentence back as the person put it."""
    accept: Line
    edit: Line
    save: Line
    reject: Line
    left_out: Line
    """Above what the person typed that isn't in the narrative."""
    put_back: Line
    reread_title: Line
    reread_body: Prose


class Items(Part):
    title: Line
    """{number} is this item's number, of {total}."""
    narrative: Line
    """The heading of the panel that holds the person's narrative or story."""
    context: Line
    """Above what came before an item."""
    content_warning: Line
    """Above an item's content warning."""
    reveal: Line
    """Shows an item that is behind a content warning."""
    picture: Line
    """What a screen reader calls a picture that has no description."""
    enlarge: Line
    shrink: Line
    play: Line
    pause: Line
    replay: Line
    no_speaker: Line
    """Shown if a sound can't be played. The item's description follows, if it has one."""
    decline_item: Line
    submit: Line
    another_day: Line
    enough: Line
    """Ends the items early, where a study allows several sittings."""
    enough_title: Line
    enough_body: Prose


class Reflexivity(Part):
    title: Line
    body: Prose
    question: Prose
    other: Line
    """{number} counts the other people on a card."""
    own: Line
    gone: Line
    """Stands in for someone who has withdrawn since the card was first shown."""
    alone_title: Line
    """Shown when there is nobody to compare with."""
    alone_body: Prose
    alone_question: Prose


class Background(Part):
    title: Line
    body: Prose
    rather_not: Line
    needs_screener: Line


class Debrief(Part):
    title: Line
    body: Prose
    """The study's purpose and its arms."""
    share: Prose
    share_all: Line
    quote: Prose
    quote_yes: Line
    quote_no: Line
    needs_quote: Line
    finish: Line
    corrections: Line
    """Above the corrections of the items that the person saw."""


class Ending(Part):
    title: Line
    complete: Prose
    stopped: Prose
    erased: Prose
    refused: Prose
    another_day: Prose
    hand_back: Line


class Handover(Part):
    title: Line
    body: Prose
    resume: Line
    code: Prose
    """Asks for the receipt code before a session goes on, on a laptop that seals."""
    wrong_code: Line
    host: Line
    passphrase: Line
    wrong_passphrase: Line
    leave: Line
    practice: Line


class Checks(Part):
    identity_words: Phrases
    """The study check warns if an arm with no interview or story meets one of these before its first item."""


class Wording(Part):
    common: Common
    consent: Consent
    support: Support
    receipt: Receipt
    questions: Answering
    speech: Speaking
    vignette: Vignette
    interview: Talk
    narrative: Narrative
    items: Items
    reflexivity: Reflexivity
    background: Background
    debrief: Debrief
    ending: Ending
    pause: Pause
    stop: Stop
    handover: Handover
    checks: Checks

    @model_validator(mode="before")
    @classmethod
    def _over_the_apps_own(cls, given: Any) -> Any:
        if not isinstance(given, dict):
            return given
        own = {name: table for name, table in given.items() if isinstance(table, dict)}
        return app_words() | given | {name: app_words().get(name, {}) | table for name, table in own.items()}


@cache
def app_words() -> dict[str, dict[str, Any]]:
    """The app's own words, in English, by page."""
    return tomllib.loads((assets.STUDY_DEFAULTS / "text.toml").read_text(encoding="utf-8"))
