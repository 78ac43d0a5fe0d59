"""How many planted details the marks find, how many marks the published text gets, and what the cache saves.

Run `python -m tests.bench.marking [--weak] [FILE…]`. A file has the form of those in `tests/release/planted`.
The count needs AXLE_PUBLISHED, and takes minutes with the models.
"""

import os
import sys
import time
from pathlib import Path

from axle_desktop.release.marking import reading
from axle_desktop.release.marking.finder import Finder
from axle_desktop.release.marking.readers import planted
from axle_desktop.release.verdicts import to_review
from axle_desktop.study import templates
from axle_desktop.workflows import sources

PLANTED = Path(__file__).parents[1] / "release" / "planted"


def missed(path, read):
    """The details of a planted set that no mark touches, and how many it has."""
    finder, misses, total = Finder(templates.study()), [], 0
    for line in path.read_text(encoding="utf-8").splitlines():
        text, details = planted(line)
        marks, total = finder.marks(text, read(text)), total + len(details)
        misses += [
            text[start:end] for start, end, _ in details if not any(m.touches(start, end) for m in marks)
        ]
    return misses, total


def count_published(folder, read):
    with sources.opened(folder, None) as data:
        finder = Finder(data.study)
        people = [
            [p.text for p in to_review(s, data.versions[s.start.study_version])] for s in data.sessions()
        ]
    began = time.process_time()
    found = [[(text, read(text)) for text in texts] for texts in people]
    between = time.process_time()
    counts = [sum(len(finder.marks(*each)) for each in own) for own in found]
    ratio = (time.process_time() - began) / (time.process_time() - between)
    print(f"published: {sum(counts)} marks; {sum(counts[1::2])} in the half that wasn't tuned on")
    print(f"the first reading takes {ratio:.0f} times as long as marking from the cache")


def main():
    read = (lambda _: None) if "--weak" in sys.argv else reading.read
    given = [Path(each) for each in sys.argv[1:] if each != "--weak"]
    for path in given or sorted(PLANTED.glob("*.txt")):
        misses, total = missed(path, read)
        print(f"{path.stem}: {total - len(misses)} of {total}; missed {misses}")
    if not given and (folder := os.environ.get("AXLE_PUBLISHED")):
        count_published(Path(folder), read)


if __name__ == "__main__":
    main()
