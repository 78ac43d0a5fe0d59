"""Noticing acute distress. It goes by the study's list, never by a model, so it is certain and local."""

from axle_desktop import text
from axle_desktop.study.schema import Study


def shows_distress(study: Study, passage: str) -> bool:
    """Whether `passage` holds a listed phrase, whatever its case, accents and forms of a letter."""
    return bool(text.find_phrases(passage, study.interview.distress))
