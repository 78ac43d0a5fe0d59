"""The cumulative logit model beside R's `ordinal::clmm`, at the paper's size and ten times it."""

import time

from tests.support.crossed import by_axle, by_r, simulated

if __name__ == "__main__":
    for people in (104, 1_040):
        data = simulated(0, people)
        began = time.perf_counter()
        ours = by_axle(data, "scale")
        seconds = time.perf_counter() - began
        theirs, r_seconds = by_r(data, "scale")
        print(
            f"{people:>5,} people: {seconds:.2f} s against {r_seconds:.2f} s, a ratio of "
            f"{seconds / r_seconds:.3f}. Largest difference in an estimate: {abs(ours - theirs).max():.5f}"
        )
