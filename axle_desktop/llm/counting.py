"""Counting a prompt's tokens as a model would read it, without loading the model's weights."""

import multiprocessing
from collections.abc import Sequence
from concurrent.futures import BrokenExecutor, ProcessPoolExecutor
from pathlib import Path

from axle_desktop import language
from axle_desktop.language import tr
from axle_desktop.llm.catalogue import ModelFile
from axle_desktop.llm.model import Lane, Message, ModelFailed

Prompt = tuple[Lane, tuple[Message, ...]]


def count(model: ModelFile, prompts: Sequence[Prompt]) -> list[int]:
    """The tokens of each prompt, in the model's own template. Raises `ModelFailed`."""
    spawning = multiprocessing.get_context("spawn")
    with ProcessPoolExecutor(1, spawning, language.use, (language.in_use(),)) as process:
        try:
            return process.submit(_count, model.path, prompts).result()
        except BrokenExecutor as error:
            raise ModelFailed(
                tr("{name} can't be read. Download or add it again.", name=model.path.name)
            ) from error


def _count(path: Path, prompts: Sequence[Prompt]) -> list[int]:
    from axle_desktop.llm import native
    from axle_desktop.llm.weights import Vocabulary

    native.start(gpu=False)
    vocabulary = Vocabulary.alone(path)
    return [len(vocabulary.prompt(lane, messages)) for lane, messages in prompts]
