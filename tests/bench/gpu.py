"""A GPU against the processor, and the memory that it gives against what axle allows for.

Neither depends on what a model has learnt, so the default is random weights in the shape of Qwen3 4B.
"""

import argparse
import tempfile
import time
from pathlib import Path
from statistics import median

import gguf
import numpy as np

from axle_desktop.llm import catalogue, devices
from axle_desktop.llm.model import CONTEXT, Lane, Request
from axle_desktop.llm.worker import Worker
from tests.support.models import describe, qwen_parts, written

LAYERS, WIDTH, INNER, HEADS, SHARED_HEADS, HEAD = 36, 2560, 9728, 32, 8, 128
MATRICES = {
    "attn_q": (HEADS * HEAD, WIDTH),
    "attn_k": (SHARED_HEADS * HEAD, WIDTH),
    "attn_v": (SHARED_HEADS * HEAD, WIDTH),
    "attn_output": (WIDTH, HEADS * HEAD),
    "ffn_gate": (INNER, WIDTH),
    "ffn_up": (INNER, WIDTH),
    "ffn_down": (WIDTH, INNER),
}
NORMS = {"attn_norm": WIDTH, "ffn_norm": WIDTH, "attn_q_norm": HEAD, "attn_k_norm": HEAD}
TURNS = 5


def stand_in(path):
    qwen, random = qwen_parts("qwen3"), np.random.default_rng(0)
    writer = gguf.GGUFWriter(path, "qwen3")
    describe(writer, qwen["vocabulary"], qwen["template"], LAYERS, WIDTH, INNER, (HEADS, SHARED_HEADS))
    writer.add_key_length(HEAD)
    writer.add_value_length(HEAD)

    def add(name, rows, columns):
        blocks = random.integers(0, 256, (rows * columns // 256, 144), np.uint8)
        # A Q4_K block begins with its scales. These centre the weights on zero.
        blocks[:, :16] = [*np.float16([5e-4, 5e-4]).view(np.uint8), *[8] * 4, *[0xFC] * 4, *[0xC8] * 4]
        writer.add_tensor(name, blocks.reshape(rows, -1), raw_dtype=gguf.GGMLQuantizationType.Q4_K)

    add("token_embd.weight", len(qwen["vocabulary"]["tokens"]), WIDTH)
    writer.add_tensor("output_norm.weight", np.ones(WIDTH, np.float32))
    for layer in range(LAYERS):
        for name, shape in MATRICES.items():
            add(f"blk.{layer}.{name}.weight", *shape)
        for name, length in NORMS.items():
            writer.add_tensor(f"blk.{layer}.{name}.weight", np.ones(length, np.float32))
    return written(writer, path)


def numbers(first, tokens):
    """Digits, each of which is one of Qwen's tokens."""
    return "".join(str(each % 10) for each in range(first, first + tokens))


def turn(worker, number):
    """The seconds to read 100 tokens and write 24."""
    began = time.perf_counter()
    ask = Request(Lane.QUESTION, (("system", ""),), numbers(number, 100), max_tokens=24, until="\ue000")
    assert worker.complete(ask).written == 24
    return time.perf_counter() - began


def free(name):
    return next(gpu.free for gpu in devices.gpus() if gpu.name == name)


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--model")
    options = parser.parse_args()
    with tempfile.TemporaryDirectory() as folder:
        model = catalogue.resolve(options.model) if options.model else stand_in(Path(folder, "4b.gguf"))
        with Worker(model, devices.CPU) as worker:
            worker.ready()
            on_cpu = median(turn(worker, number) for number in range(TURNS))
        print(f"{model.size / 1e9:.2f} GB on {devices.threads()} threads: {on_cpu:.2f} s a turn")
        for gpu in devices.gpus():
            with Worker(model, gpu.name) as worker:
                for lane, length in CONTEXT.items():
                    worker.complete(Request(lane, (("system", ""),), numbers(0, length - 100), max_tokens=2))
                seconds = median(turn(worker, number) for number in range(TURNS))
                print(
                    f"{worker.placement}, after {worker.restarts} restarts: {seconds:.2f} s, "
                    f"{seconds / on_cpu:.2f} of the processor's. With every cache full, it took "
                    f"{(gpu.free - free(gpu.name)) / 1e9:.2f} of {gpu.free / 1e9:.2f} GB"
                )


if __name__ == "__main__":
    main()
