"""A BERT encoder in NumPy, so that models which only read need no machine-learning runtime."""

import json
import re
from collections.abc import Iterator, Sequence
from pathlib import Path

import numpy as np
from safetensors import safe_open

_SPELLING = re.compile(r"^(de)?berta?\.|_proj")
"""Where the names of BERT's and DeBERTa's weights differ."""


class Encoder:
    """The first `depth` layers of the model in a folder, or all of them. Weights are read at first use."""

    def __init__(self, folder: Path, depth: int | None = None) -> None:
        self.config = json.loads((folder / "config.json").read_text(encoding="utf-8"))
        self._depth = depth or self.config["num_hidden_layers"]
        self._path = folder / "model.safetensors"
        with safe_open(self._path, "np") as file:
            self._names = {_SPELLING.sub("", name): name for name in list(file.keys())}
        self._kept: dict[str, np.ndarray] = {}

    def linear(self, name: str, values: np.ndarray) -> np.ndarray:
        return values @ self._weights(f"{name}.weight").T + self._weights(f"{name}.bias")

    def layers(self, tokens: Sequence[int]) -> Iterator[np.ndarray]:
        """Each layer's states, with a row for each token."""
        # Most of a multilingual model is its vocabulary, so those rows are read from the disk as needed.
        with safe_open(self._path, "np") as file:
            vocabulary = file.get_slice(self._names["embeddings.word_embeddings.weight"])
            states = np.vstack([vocabulary[token : token + 1] for token in tokens], dtype=np.float32)
        states = self._normalised("embeddings", self._placed(states))
        for layer in (f"encoder.layer.{number}" for number in range(self._depth)):
            own, output = f"{layer}.attention.self", f"{layer}.attention.output"
            query, key, value = (self._heads(f"{own}.{part}", states) for part in ("query", "key", "value"))
            mixed = (softmax(self._scores(own, query, key)) @ value).swapaxes(0, 1).reshape(len(tokens), -1)
            states = self._normalised(output, states + self.linear(f"{output}.dense", mixed))
            inner = gelu(self.linear(f"{layer}.intermediate.dense", states))
            states = self._normalised(f"{layer}.output", states + self.linear(f"{layer}.output.dense", inner))
            yield states

    def _placed(self, words: np.ndarray) -> np.ndarray:
        places = self._weights("embeddings.position_embeddings.weight")[: len(words)]
        return np.asarray(words + places + self._weights("embeddings.token_type_embeddings.weight")[0])

    def _scores(self, attention: str, query: np.ndarray, key: np.ndarray) -> np.ndarray:
        """For each head, how much each token attends to each."""
        return np.asarray(query @ key.swapaxes(1, 2) * query.shape[-1] ** -0.5)

    def _heads(self, name: str, states: np.ndarray) -> np.ndarray:
        projected = self.linear(name, states)
        return projected.reshape(len(states), self.config["num_attention_heads"], -1).swapaxes(0, 1)

    def _normalised(self, name: str, values: np.ndarray) -> np.ndarray:
        values = values - values.mean(-1, keepdims=True)
        values /= np.sqrt((values * values).mean(-1, keepdims=True) + self.config["layer_norm_eps"])
        return values * self._weights(f"{name}.LayerNorm.weight") + self._weights(f"{name}.LayerNorm.bias")

    def _weights(self, name: str) -> np.ndarray:
        if name not in self._kept:
            self._kept[name] = self._read(name)
        return self._kept[name]

    def _read(self, name: str) -> np.ndarray:
        with safe_open(self._path, "np") as file:
            return np.asarray(file.get_tensor(self._names[name]), np.float32)


def softmax(values: np.ndarray) -> np.ndarray:
    raised = np.exp(values - values.max(-1, keepdims=True))
    return raised / raised.sum(-1, keepdims=True)


def gelu(x: np.ndarray) -> np.ndarray:
    return 0.5 * x * (1 + np.tanh(x * (0.7978846 + 0.0356774 * x * x)))
