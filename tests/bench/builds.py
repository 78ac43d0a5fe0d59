"""Tokens a second on the processor: the portable build of llama.cpp against one compiled for this machine."""

import argparse
import json
import subprocess
import sys
import tempfile
import time
import zipfile
from pathlib import Path
from statistics import median

BUILDS, TURNS = ("cpu", "portable"), 5
PACKAGING = Path(__file__).parents[2] / "packaging"


def speeds(name):
    from axle_desktop.llm import catalogue
    from axle_desktop.llm.engine import Engine, quiet
    from axle_desktop.llm.model import Lane

    model = catalogue.resolve(name)
    engine = Engine(model.path, model.size, None, 0)
    context, tokens = engine.contexts[Lane.QUESTION], engine.weights.tokens(" ".join(map(str, range(100))))

    def seconds(*ends):
        began = time.perf_counter()
        for end in ends:
            context.read(tokens[:end], 1, quiet)
        return time.perf_counter() - began

    seconds(32)
    return {"reading": 128 / seconds(160), "writing": 48 / seconds(*range(161, 209))}


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--model", default="smollm2-1.7b")
    parser.add_argument("--unpacked", help=argparse.SUPPRESS)
    options = parser.parse_args()
    if options.unpacked:
        sys.path.insert(0, options.unpacked)
        print(json.dumps(speeds(options.model)))
        return
    runs = {build: [] for build in BUILDS}
    with tempfile.TemporaryDirectory() as folder:
        for build in BUILDS:
            wheel = subprocess.check_output([sys.executable, PACKAGING / "llama_build.py", build], text=True)
            with zipfile.ZipFile(wheel.strip().splitlines()[-1]) as archive:
                archive.extractall(Path(folder, build))
        for build in BUILDS * TURNS:
            command = [sys.executable, "-m", __spec__.name, "--model", options.model]
            runs[build].append(
                json.loads(subprocess.check_output([*command, "--unpacked", Path(folder, build)]))
            )
    for work in ("reading", "writing"):
        native, portable = (median(run[work] for run in runs[build]) for build in BUILDS)
        print(
            f"{work}: portable {portable:.1f} / native {native:.1f} tokens a second = {portable / native:.2f}"
        )


if __name__ == "__main__":
    main()
