"""Putting a given edit to the editor, with the real meaning check."""

from axle_desktop import text
from axle_desktop.interview.editor import Editor
from axle_desktop.llm.engine import quiet
from axle_desktop.llm.model import Completion, Lane
from axle_desktop.study import templates


def is_taken(said, edit, entailment):
    """Whether the narrative would have the words of `edit`."""

    def complete(request):
        if request.lane is Lane.EDIT:
            return Completion(edit)
        return Completion(chances=(entailment.chance(request.message, request.claim, quiet),))

    return text.folded(Editor(templates.study()).mended(said, complete) or said) == text.folded(edit)
