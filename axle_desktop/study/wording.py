"""Every word that a participant sees, as `text.toml` holds it, apart from scales, items and questions."""

import re

from axle_desktop.study.terms import Line, Part, Phrases, Prose

PLACEHOLDER = re.compile(r"\{(\w+)\}")


def fill(template: str, **values: object) -> str:
    """Put values in place of `{names}`. Other braces are left alone, and values are never expanded."""
    return PLACEHOLDER.sub(lambda match: str(values.get(match[1], match[0])), template)


class Common(Part):
    window_title: Line
    next: Line
    back: Line
    """Returns from a break, or from a question such as whether to stop."""
    smaller_text: Line
    larger_text: Line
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
    title: Line
    body: Prose
    """Both arms read this, so it must not speak of identity or lived experience."""
    agree: Line
    own_words: Line
    needs_ticks: Line
    accept: Line
    refuse: Line


class Introduction(Part):
    title: Line
    elicitation: Prose
    """{items} is the number of posts."""
    control: Prose
    """{items} is the number of posts. It must not speak of identity or lived experience."""
    receipt: Line
    receipt_note: Prose


class Disclosure(Part):
    title: Line
    connection: Line
    """{theme} is the scenario's theme."""
    duration: Line
    description: Line
    needs_connection: Line


class Vignette(Part):
    title: Line
    body: Prose


class Talk(Part):
    title: Line
    progress: Line
    """{number} is this question's number, and {total} the most that there will be."""
    show_vignette: Line
    show_earlier: Line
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
    accept: Line
    edit: Line
    save: Line
    reject: Line
    reread_title: Line
    reread_body: Prose


class Items(Part):
    title: Line
    """{number} is this post's number, of {total}."""
    narrative: Line
    harm: Line
    target: Line
    rationale: Prose
    resonance: Line
    needs_harm: Line
    needs_target: Line
    needs_resonance: Line
    decline_rationale: Line
    decline_item: Line
    submit: Line
    another_day: Line
    enough: Line
    """Ends the posts early, where a study allows several sittings."""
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
    host: Line
    passphrase: Line
    wrong_passphrase: Line
    leave: Line
    practice: Line


class Checks(Part):
    identity_words: Phrases
    """The study check warns if the control arm meets one of these before its first item."""


class Wording(Part):
    common: Common
    consent: Consent
    support: Support
    introduction: Introduction
    disclosure: Disclosure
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
