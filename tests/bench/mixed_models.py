"""The cumulative logit model beside R's `ordinal::clmm`, at the paper's size and ten times it. Linux."""

import argparse
import subprocess
import time

from tests.support.crossed import by_axle, by_r, simulated

if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--cap", type=int, default=0, help="stop R after this much processor time")
    cap = parser.parse_args().cap
    for people in (104, 1_040):
        data = simulated(0, people)
        began = time.process_time()
        ours = by_axle(data, "scale")
        seconds = time.process_time() - began
        try:
            theirs, r_seconds = by_r(data, "scale", cap)
        except subprocess.CalledProcessError as error:
            if error.returncode > 0:
                raise
            print(f"{people:>5,} people: {seconds:.2f} s; R hadn't finished after {cap} s")
            continue
        print(
            f"{people:>5,} people: {seconds:.2f} s against {r_seconds:.2f} s, a ratio of "
            f"{seconds / r_seconds:.3f}. Largest difference in an estimate: {abs(ours - theirs).max():.5f}"
        )
