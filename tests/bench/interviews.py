"""Replay published interviews through the real engine, and print each as `axle rehearse --json` does.

    AXLE_PUBLISHED=... python -m tests.bench.interviews --model smollm2-1.7b --scenarios BC > replay.jsonl

Without --scenarios it plays the six from scenario A that prompts and settings are tuned on.
"""

import argparse
import json
import os
import sys
from collections import Counter
from pathlib import Path
from statistics import median

from axle_desktop.llm import catalogue
from axle_desktop.published import reader
from axle_desktop.study import templates
from axle_desktop.workflows import rehearse
from axle_desktop.workflows.hosting import throwaway_vault

TUNING = ("P002", "P004", "P008", "P011", "P015", "P020")


def arguments(description):
    parser = argparse.ArgumentParser(description=description, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("--model", default="smollm2-1.7b", help="a model's name, or a GGUF file")
    parser.add_argument("--scenarios", default="", help="play every interview of these, such as BC")
    return parser


def recordings(scenarios):
    if not os.environ.get("AXLE_PUBLISHED"):
        sys.exit("Set AXLE_PUBLISHED to the published study's folder.")
    people = [each for each in reader.read(Path(os.environ["AXLE_PUBLISHED"])) if each.exchanges]
    return [
        each for each in people if (each.scenario in scenarios if scenarios else each.participant in TUNING)
    ]


def main():
    parser = arguments(__doc__)
    parser.add_argument("--untimed", action="store_true", help="skip the typing: quicker, with no true waits")
    options = parser.parse_args()
    if options.untimed:
        rehearse.WORDS_PER_MINUTE, rehearse.PAUSE_BEFORE_SEND = float("inf"), rehearse.READING_SECONDS
    questions, sentences, waits = Counter(), Counter(), []
    with throwaway_vault(templates.study()) as vault:
        for recording, session in rehearse.rehearse(
            vault, recordings(options.scenarios), catalogue.resolve(options.model)
        ):
            line = rehearse.transcript(recording.participant, session)
            print(json.dumps(line), flush=True)
            asked = [turn for turn in line["turns"] if turn["source"] != "fixed"]
            questions.update(turn["source"] for turn in asked)
            waits += [turn["wait_s"] for turn in asked]
            sentences.update(each["source"] for each in (line["narrative"] or {}).get("sentences", ()))
    print(f"questions {dict(questions)}, median wait {median(waits):.2f} s", file=sys.stderr)
    print(f"narrative sentences {dict(sentences)}", file=sys.stderr)


if __name__ == "__main__":
    main()
