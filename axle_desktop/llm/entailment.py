"""Whether one English text follows from another, by a DeBERTa model that was trained to tell."""

import json
import unicodedata
from collections.abc import Callable
from pathlib import Path

import numpy as np

from axle_desktop.llm.encoder import Encoder, gelu, softmax

_START, _END, _UNKNOWN = 1, 2, 3
_LONGEST_PIECE = 32
_UNKNOWN_SCORE = -30.0


class Entailment(Encoder):
    def __init__(self, folder: Path) -> None:
        super().__init__(folder)
        vocabulary = json.loads((folder / "tokenizer.json").read_bytes())["model"]["vocab"]
        # Markers such as [SEP] have no score. Left out, they can't be typed.
        self._pieces = {piece: (number, score) for number, (piece, score) in enumerate(vocabulary) if score}
        self._packed: dict[str, tuple[np.ndarray, np.ndarray]] = {}

    def chance(self, given: str, claim: str, pulse: Callable[[], None]) -> float | None:
        """That `claim` follows from `given`. `None` if they are too long to be read whole."""
        tokens = [_START, *self.tokens(given), _END, *self.tokens(claim), _END]
        if len(tokens) > self.config["max_position_embeddings"]:
            return None
        for states in self.layers(tokens):
            first = states[0]
            pulse()
        chances = softmax(self.linear("classifier", gelu(self.linear("pooler.dense", first))))
        return float(chances[self.config["label2id"]["entailment"]])

    def tokens(self, passage: str) -> list[int]:
        words = unicodedata.normalize("NFKC", passage).split()
        return [token for word in words for token in self._split(f"▁{word}")]

    def linear(self, name: str, values: np.ndarray) -> np.ndarray:
        """Weights are held in 8 bits, which takes a quarter of the memory."""
        if name not in self._packed:
            weights = self._read(f"{name}.weight")
            scales = np.abs(weights).max(1) / 127 + 1e-12
            self._packed[name] = np.rint(weights / scales[:, None]).astype(np.int8), scales
        packed, scales = self._packed[name]
        return np.asarray((packed.astype(np.float32) @ values.T).T * scales + self._weights(f"{name}.bias"))

    def _placed(self, words: np.ndarray) -> np.ndarray:
        return words

    def _scores(self, attention: str, query: np.ndarray, key: np.ndarray) -> np.ndarray:
        """Tokens attend by their content, and by how far apart they are: far ones share a bucket."""
        buckets, places = self.config["position_buckets"], np.arange(query.shape[1])
        apart, near = places[:, None] - places, buckets // 2
        farthest = self.config["max_position_embeddings"] - 1
        far = np.log(abs(apart).clip(near) / near) / np.log(farthest / near)
        rows = (apart.clip(-near, near) + np.sign(apart) * np.ceil(far * (near - 1))).astype(int) + buckets
        table = self._weights("encoder.rel_embeddings.weight")[rows.min() : rows.max() + 1]
        distances, rows = self._normalised("encoder", table), (rows - rows.min())[None]
        to_place = query @ self._heads(f"{attention}.key", distances).swapaxes(1, 2)
        from_place = self._heads(f"{attention}.query", distances) @ key.swapaxes(1, 2)
        by_place = np.take_along_axis(to_place, rows, 2) + np.take_along_axis(from_place, rows, 1)
        return np.asarray((query @ key.swapaxes(1, 2) + by_place) * (3 * query.shape[-1]) ** -0.5)

    def _split(self, word: str) -> list[int]:
        """The likeliest pieces that spell it."""
        best = [(0.0, list[int]())]
        for end in range(1, len(word) + 1):
            ways = [(best[-1][0] + _UNKNOWN_SCORE, [*best[-1][1], _UNKNOWN])]
            for start in range(max(end - _LONGEST_PIECE, 0), end):
                if piece := self._pieces.get(word[start:end]):
                    ways.append((best[start][0] + piece[1], [*best[start][1], piece[0]]))
            best.append(max(ways))
        return best[-1][1]
