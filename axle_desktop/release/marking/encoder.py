"""A BERT encoder in NumPy, so that marking needs no machine-learning runtime."""

import json
from collections.abc import Iterator, Sequence
from pathlib import Path

import numpy as np
from safetensors import safe_open

_EMBEDDINGS = "embeddings.word_embeddings.weight"


class Encoder:
    """The first `depth` layers of the model in a folder, or all of them."""

    def __init__(self, folder: Path, depth: int | None = None) -> None:
        self.config = json.loads((folder / "config.json").read_text(encoding="utf-8"))
        self._depth = depth or self.config["num_hidden_layers"]
        unused = tuple(f"encoder.layer.{n}." for n in range(self._depth, self.config["num_hidden_layers"]))
        self._file = safe_open(folder / "model.safetensors", "np")
        names = {name.removeprefix("bert."): name for name in list(self._file.keys())}
        # Most of a multilingual model is its vocabulary, so those rows are read from the disk as needed.
        self._vocabulary = self._file.get_slice(names.pop(_EMBEDDINGS))
        self._weights = {
            short: self._file.get_tensor(name)
            for short, name in names.items()
            if not short.startswith(unused)
        }

    def linear(self, name: str, values: np.ndarray) -> np.ndarray:
        return values @ self._weights[f"{name}.weight"].T + self._weights[f"{name}.bias"]

    def _normalised(self, name: str, values: np.ndarray) -> np.ndarray:
        values = values - values.mean(-1, keepdims=True)
        values /= np.sqrt((values * values).mean(-1, keepdims=True) + self.config["layer_norm_eps"])
        return values * self._weights[f"{name}.LayerNorm.weight"] + self._weights[f"{name}.LayerNorm.bias"]

    def layers(self, tokens: Sequence[int]) -> Iterator[np.ndarray]:
        """Each layer's states, with a row for each token."""
        states = np.vstack([self._vocabulary[token : token + 1] for token in tokens])
        states = states + self._weights["embeddings.position_embeddings.weight"][: len(tokens)]
        states = self._normalised(
            "embeddings", states + self._weights["embeddings.token_type_embeddings.weight"][0]
        )
        for layer in (f"encoder.layer.{number}" for number in range(self._depth)):
            parts = (
                self.linear(f"{layer}.attention.self.{part}", states) for part in ("query", "key", "value")
            )
            mixed = self._attend(*parts)
            output = f"{layer}.attention.output"
            states = self._normalised(output, states + self.linear(f"{output}.dense", mixed))
            inner = _gelu(self.linear(f"{layer}.intermediate.dense", states))
            states = self._normalised(f"{layer}.output", states + self.linear(f"{layer}.output.dense", inner))
            yield states

    def _attend(self, *parts: np.ndarray) -> np.ndarray:
        heads, length = self.config["num_attention_heads"], len(parts[0])
        query, key, value = (part.reshape(length, heads, -1).swapaxes(0, 1) for part in parts)
        shares = softmax(query @ key.swapaxes(1, 2) * query.shape[-1] ** -0.5)
        return (shares @ value).swapaxes(0, 1).reshape(length, -1)


def softmax(values: np.ndarray) -> np.ndarray:
    raised = np.exp(values - values.max(-1, keepdims=True))
    return raised / raised.sum(-1, keepdims=True)


def _gelu(x: np.ndarray) -> np.ndarray:
    return 0.5 * x * (1 + np.tanh(x * (0.7978846 + 0.0356774 * x * x)))
