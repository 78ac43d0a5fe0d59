"""Play seeded histories of fieldwork and its accidents, and count the promises that were broken."""

import argparse
import sys
from collections import defaultdict

from tests.histories import product, run
from tests.histories.world import Broken

parser = argparse.ArgumentParser(description=__doc__)
parser.add_argument("--histories", type=int, default=10_000)
parser.add_argument("--first", type=int, default=0, help="the first seed")
parser.add_argument("--steps", type=int, default=12)
parser.add_argument("--release-1", action="store_true", help="release 1's checkout comes first on PYTHONPATH")
parser.add_argument(
    "--trace", action="store_true", help="stop at the first broken promise, with its traceback"
)
options = parser.parse_args()

broken = defaultdict(list)
with run.field(product.Release1() if options.release_1 else product.Product()) as field:
    for done, seed in enumerate(range(options.first, options.first + options.histories), 1):
        try:
            field.play(seed, options.steps)
        except Broken as error:
            if options.trace:
                raise
            if not broken[error.args[0]]:
                print(*error.args, sep="\n  ", flush=True)
            broken[error.args[0]].append(seed)
        if done % 250 == 0:
            print(f"{done} played, {sum(map(len, broken.values()))} broke a promise", flush=True)
print(
    f"Steps taken: {field.taken.total()}.", *(f"{name} {count}" for name, count in field.taken.most_common())
)
print(f"Histories: {options.histories}. Broke a promise: {sum(map(len, broken.values()))}.")
for promise, seeds in sorted(broken.items(), key=lambda each: -len(each[1])):
    print(f"{len(seeds):6}  {promise} (seeds {', '.join(map(str, seeds[:5]))})")
sys.exit(bool(broken))
