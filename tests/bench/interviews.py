"""Which model and which published interviews a benchmark plays."""

import argparse
import os
import sys
from pathlib import Path

from axle_desktop.published import reader


def arguments(description):
    parser = argparse.ArgumentParser(description=description, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("--model", default="smollm3-3b", help="a model's name, or a GGUF file")
    parser.add_argument("--scenarios", default="BC", help="prompts are tuned on A alone")
    parser.add_argument("--interviews", type=int, default=6, help="how many, from the first")
    return parser


def recordings(options):
    if not os.environ.get("AXLE_PUBLISHED"):
        sys.exit("Set AXLE_PUBLISHED to the published study's folder.")
    people = reader.read([Path(os.environ["AXLE_PUBLISHED"])])
    return [each for each in people if each.exchanges and each.scenario in options.scenarios][
        : options.interviews
    ]
