"""Checks of items' pictures and sounds, so that none fails in front of a participant."""

from collections.abc import Iterator

from axle_desktop import files
from axle_desktop.errors import BadInput
from axle_desktop.study.media.importing import KINDS, over_the_limit
from axle_desktop.study.media.source import FOLDER, LARGEST, relative
from axle_desktop.study.problems import Problem, error, warning
from axle_desktop.study.schema import Study

_SEEN: dict[tuple[str, str], tuple[int, str]] = {}
"""By role and hash: a file's size and its fault. The editor checks a study after every edit."""
_IMPORT = "Choose it in the editor, or import the items with `axle study items`"


def problems(study: Study) -> Iterator[Problem]:
    sizes = {}
    for index, item in enumerate(study.items):
        for role, name in item.media.items():
            sizes[name], fault = examined(study, role, name)
            if fault:
                yield error(("items", index, role), f"Item {item.id}: the {KINDS[role].NOUN} {name} {fault}")
        if item.media and not (item.alt_text or item.text):
            unseen = f"Item {item.id} has no description for someone who can't see or hear it. Write one."
            yield warning(("items", index, "alt_text"), unseen)
    sizes |= {each.file: examined(study, "sound", each.file)[0] for each in study.design.speech.clips}
    if fault := over_the_limit(sum(sizes.values())):
        yield error(("items",), fault)


def examined(study: Study, role: str, name: str) -> tuple[int, str]:
    """A file's size, and its fault if it has one."""
    try:
        relative(name)
    except BadInput:
        return 0, f"isn't inside the study's folder “{FOLDER}”. {_IMPORT}."
    key = (role, study.media.get(name, ""))
    if key not in _SEEN:
        data = study.source(key[1])
        if data is None:
            lost = "can't be read, or is far too large" if name in study.media else "is missing"
            return 0, f"{lost}. Put it in the study's folder “{FOLDER}”, or choose it in the editor."
        _SEEN[key] = len(data), _fault(role, data)
    return _SEEN[key]


def _fault(role: str, data: bytes) -> str:
    if len(data) > LARGEST:
        return f"is over the limit of {LARGEST // files.MB} MB. {_IMPORT}, which compresses it."
    try:
        return f"may say where it was made. {_IMPORT}, which removes that." * KINDS[role].tells_place(data)
    except BadInput as fault:
        return str(fault)
