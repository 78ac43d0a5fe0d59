"""How many planted details the marks find, and how many marks the published text gets.

Run `python -m tests.bench.marking [--weak]`. The count needs AXLE_PUBLISHED, and takes minutes with the models.
"""

import os
import sys
from pathlib import Path

from axle_desktop.release.marking import reading
from axle_desktop.release.marking.finder import Finder
from axle_desktop.release.marking.readers import planted
from axle_desktop.release.verdicts import to_review
from axle_desktop.study import templates
from axle_desktop.workflows import sources

PLANTED = Path(__file__).parents[1] / "release" / "planted"


def missed(name, read):
    """The details of a planted set that no mark touches, and how many it has."""
    finder, misses, total = Finder(templates.study()), [], 0
    for line in (PLANTED / f"{name}.txt").read_text(encoding="utf-8").splitlines()[1:]:
        text, details = planted(line)
        marks, total = finder.marks(text, read(text)), total + len(details)
        misses += [text[start:end] for start, end, _ in details if not any(m.touches(start, end) for m in marks)]
    return misses, total


def main():
    read = (lambda _: None) if "--weak" in sys.argv else reading.read
    for path in sorted(PLANTED.glob("*.txt")):
        misses, total = missed(path.stem, read)
        print(f"{path.stem}: {total - len(misses)} of {total}; missed {misses}")
    if folder := os.environ.get("AXLE_PUBLISHED"):
        with sources.opened(Path(folder), None, practice=False, key=None) as data:
            finder = Finder(data.study)
            texts = [p.text for s in data.sessions() for p in to_review(s, data.versions[s.start.study_version])]
        print(f"published: {sum(len(finder.marks(each, read(each))) for each in texts)} marks")


if __name__ == "__main__":
    main()
