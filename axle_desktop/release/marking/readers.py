"""The two models that read for details: one of English names, and one of meaning in many languages."""

import unicodedata
from abc import ABC, abstractmethod
from collections.abc import Iterator, Sequence
from contextlib import suppress
from dataclasses import dataclass
from itertools import groupby, pairwise
from pathlib import Path

import numpy as np
import regex
from safetensors import SafetensorError
from safetensors.numpy import load, save
from sentencepiece import SentencePieceProcessor

from axle_desktop import files
from axle_desktop.errors import AxleError
from axle_desktop.release.marking import weights
from axle_desktop.release.marking.encoder import Encoder, softmax

KINDS = ("", "name", "place", "employer", "job", "status")
"""What a word can be taken for. The first is no detail."""

Span = tuple[int, int]
_UNSPACED = r"\p{Han}\p{Hiragana}\p{Katakana}\p{Thai}\p{Lao}\p{Khmer}\p{Myanmar}"
_PIECE = regex.compile(rf"[\w--[{_UNSPACED}]]{{1,40}}|\S", regex.V1)
_MOST_TOKENS = 400
_EXAMPLE = regex.compile(r"\{(\w+):([^}]*)\}")
_CLAUSE_END = regex.compile(r"[,;:!?()/\n，。،]|\.\s")


@dataclass(frozen=True)
class Guess:
    """A run of words that a model takes for one kind of detail."""

    start: int
    end: int
    kind: str
    """One of `KINDS`."""
    confidence: float


class _Reader(ABC):
    _encoder: Encoder
    _ends: tuple[int, int]

    @abstractmethod
    def _tokens(self, piece: str, *, spaced: bool) -> list[int]:
        """The tokens of a word or a sign, which is `spaced` if it follows white space."""

    @abstractmethod
    def _chances(self, rows: Sequence[slice], layers: Sequence[np.ndarray]) -> np.ndarray:
        """For each word, how likely each of `KINDS` is."""

    def _windows(self, text: str) -> Iterator[tuple[dict[Span, slice], list[int]]]:
        """The text in parts that fit the model: the rows of each word's tokens, and the tokens."""
        rows, tokens = dict[Span, slice](), [self._ends[0]]
        for piece in _PIECE.finditer(text):
            own = self._tokens(piece[0], spaced=not text[piece.start() - 1 : piece.start()].strip())[:40]
            if own and piece[0][0].isalnum():
                rows[piece.span()] = slice(len(tokens), len(tokens) + len(own))
            tokens += own
            if len(tokens) > _MOST_TOKENS:
                yield rows, [*tokens, self._ends[1]]
                rows, tokens = {}, [self._ends[0]]
        yield rows, [*tokens, self._ends[1]]

    def _read(self, text: str) -> Iterator[tuple[list[Span], list[slice], list[np.ndarray]]]:
        for rows, tokens in self._windows(text):
            if rows:
                yield list(rows), list(rows.values()), list(self._encoder.layers(tokens))

    def guesses(self, text: str, least: float) -> Iterator[Guess]:
        """Each run of words, within a clause, whose chance of being a detail is over `least`."""
        for words, rows, layers in self._read(text):
            chances = self._chances(rows, layers)
            breaks = (bool(_CLAUSE_END.search(text[one[1] : other[0]])) for one, other in pairwise(words))
            runs = zip(1 - chances[:, 0] > least, np.cumsum([0, *breaks]), strict=True)
            for (detail, _), run in groupby(enumerate(runs), lambda each: each[1]):
                if detail:
                    own = [place for place, _ in run]
                    kind = KINDS[1 + chances[own, 1:].sum(0).argmax()]
                    yield Guess(words[own[0]][0], words[own[-1]][1], kind, float(1 - chances[own, 0].min()))


class NameReader(_Reader):
    """Finds people, places and organisations in English, whatever their case."""

    def __init__(self, folder: Path) -> None:
        pieces = (folder / "vocab.txt").read_text(encoding="utf-8").split("\n")
        self._ids = {piece: number for number, piece in enumerate(pieces)}
        self._encoder, self._ends = Encoder(folder), (self._ids["[CLS]"], self._ids["[SEP]"])
        # The label MISC is for nationalities and faiths, which single nobody out.
        kinds, labels = {"PER": "name", "LOC": "place", "ORG": "employer"}, self._encoder.config["id2label"]
        places = [KINDS.index(kinds.get(labels[str(number)][2:], "")) for number in range(len(labels))]
        self._kinds = np.eye(len(KINDS))[places]

    def _tokens(self, piece: str, *, spaced: bool) -> list[int]:
        """WordPiece: the longest known beginning, again and again."""
        left, found = regex.sub(r"\p{Mn}", "", unicodedata.normalize("NFD", piece.lower())), list[int]()
        while left:
            prefix = "##" * bool(found)
            size = next((n for n in range(len(left), 0, -1) if prefix + left[:n] in self._ids), 0)
            if not size:
                return [self._ids["[UNK]"]]
            found.append(self._ids[prefix + left[:size]])
            left = left[size:]
        return found

    def _chances(self, rows: Sequence[slice], layers: Sequence[np.ndarray]) -> np.ndarray:
        firsts = layers[-1][[own.start for own in rows]]
        return np.asarray(softmax(self._encoder.linear("classifier", firsts)) @ self._kinds)


class MeaningReader(_Reader):
    """Finds words that are used as those in `examples.txt` are, by a logistic regression on their states."""

    _LAYERS = (2, 5, 8)
    _PENALTY = 10.0

    def __init__(self, folder: Path) -> None:
        self._pieces = SentencePieceProcessor(model_proto=(folder / "sentencepiece.bpe.model").read_bytes())
        self._space = self._pieces.piece_to_id("▁")
        self._encoder, self._ends = Encoder(folder, max(self._LAYERS) + 1), (0, 2)
        kept = folder / f"fitted-{weights.edition()}.safetensors"
        try:
            fitted = load(kept.read_bytes())
        except (OSError, SafetensorError):
            fitted = self._fit()
            with suppress(AxleError):  # The folder may be read-only.
                files.write_bytes(kept, save(fitted))
        self._slopes, self._intercepts = fitted["slopes"], fitted["intercepts"]

    def _fit(self) -> dict[str, np.ndarray]:
        features, kinds = [], []
        for text, by_character in _examples():
            for words, rows, layers in self._read(text):
                features.append(self._features(rows, layers))
                kinds += [by_character[start] for start, _ in words]
        stacked = np.vstack(features)
        mean, spread = stacked.mean(0), stacked.std(0)
        # The last column is for the intercept, and large so that it is hardly penalised.
        scaled = np.pad((stacked - mean) / spread, ((0, 0), (0, 1)), constant_values=10)
        found = _regress(scaled, np.eye(len(KINDS), dtype=np.float32)[kinds], self._PENALTY)
        slopes = found[:-1] / spread[:, None]
        return {"slopes": slopes, "intercepts": 10 * found[-1] - mean @ slopes}

    def _tokens(self, piece: str, *, spaced: bool) -> list[int]:
        """The model's ids are SentencePiece's plus one, and its unknown token is 3."""
        ids = self._pieces.encode(piece)
        if not spaced:
            whole = self._pieces.piece_to_id(piece)
            ids = [whole] if whole else [each for each in ids if each != self._space]
        return [each + 1 if each else 3 for each in ids]

    def _features(self, rows: Sequence[slice], layers: Sequence[np.ndarray]) -> np.ndarray:
        states = np.hstack([layers[each] for each in self._LAYERS])
        return np.vstack([states[own].mean(0) for own in rows])

    def _chances(self, rows: Sequence[slice], layers: Sequence[np.ndarray]) -> np.ndarray:
        return softmax(self._features(rows, layers) @ self._slopes + self._intercepts)


def planted(line: str) -> tuple[str, list[tuple[int, int, str]]]:
    """A line without its `{kind:words}` markup, and each detail's start, end and kind."""
    text, *parts = _EXAMPLE.split(line)
    details = []
    for kind, words, after in zip(parts[::3], parts[1::3], parts[2::3], strict=True):
        details.append((len(text), len(text) + len(words), kind))
        text += words + after
    return text, details


def _examples() -> Iterator[tuple[str, list[int]]]:
    """Each example's text, and for each of its characters, its kind's place in `KINDS`."""
    for line in (weights.RESOURCES / "examples.txt").read_text(encoding="utf-8").splitlines():
        if not line.startswith("#"):
            text, details = planted(line)
            kinds = {at: KINDS.index(kind) for start, end, kind in details for at in range(start, end)}
            yield text, [kinds.get(at, 0) for at in range(len(text))]


def _regress(features: np.ndarray, wanted: np.ndarray, penalty: float) -> np.ndarray:
    """The weights of a multinomial logistic regression with a ridge penalty."""
    from scipy.optimize import minimize

    def loss(flat: np.ndarray) -> tuple[float, np.ndarray]:
        chances = softmax(features @ flat.reshape(-1, len(KINDS)).astype(np.float32))
        value = -np.log((chances * wanted).sum(1) + 1e-30).sum() + penalty / 2 * flat @ flat
        return float(value), (features.T @ (chances - wanted)).ravel() + penalty * flat

    start = np.zeros(features.shape[1] * len(KINDS))
    return np.asarray(minimize(loss, start, jac=True, method="L-BFGS-B").x).reshape(-1, len(KINDS))
