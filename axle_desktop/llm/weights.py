"""A loaded GGUF and its contexts: thin handles on llama.cpp, for the worker process."""

import ctypes
import os
from collections.abc import Callable, Sequence
from pathlib import Path

import numpy as np

from axle_desktop.language import tr
from axle_desktop.llm import chat, devices, native
from axle_desktop.llm.model import Lane, Message, ModelFailed
from axle_desktop.llm.native import llama

Pulse = Callable[[], None]
"""Called between short steps, as a sign of life. It may raise `Cancelled`."""

_MARKER = llama.LLAMA_TOKEN_ATTR_CONTROL | llama.LLAMA_TOKEN_ATTR_USER_DEFINED
_CPU_BATCH, _GPU_BATCH = 16, 256
_MOST_OUTPUTS = 16
"""The most tokens whose logits one reading gives. Room for a whole batch's would take 0.6 GB of a GPU."""
_MOST_HELD = 3


def _load(path: Path, settings: llama.llama_model_params) -> llama.llama_model_p:
    handle = llama.llama_model_load_from_file(os.fsencode(path), settings)
    if not handle:
        raise ModelFailed(
            tr("{name} can't be loaded. Free some memory, or download or add it again.", name=path.name)
        )
    return handle


def footprint(path: Path, tokens: int) -> tuple[int, int]:
    """A model's layers, counting the output, and the bytes of cache that it needs for so many tokens."""
    settings = llama.llama_model_default_params()
    settings.vocab_only = True
    handle = _load(path, settings)

    def value(key: str) -> str:
        buffer = ctypes.create_string_buffer(64)
        llama.llama_model_meta_val_str(handle, key.encode(), buffer, len(buffer))
        return buffer.value.decode()

    def number(key: str, default: int) -> int:
        found = value(f"{value('general.architecture')}.{key}")
        return int(found) if found.isdecimal() else default

    layers, heads = number("block_count", 1), number("attention.head_count", 1)
    head = number("attention.key_length", number("embedding_length", 0) // heads)
    # A key and a value, of two bytes a number.
    cache = 4 * tokens * layers * head * number("attention.head_count_kv", heads)
    llama.llama_model_free(handle)
    return layers + 1, cache


class Vocabulary:
    """A model's tokens and its chat template."""

    def __init__(self, path: Path, settings: llama.llama_model_params) -> None:
        self.handle = _load(path, settings)
        self._vocabulary = llama.llama_model_get_vocab(self.handle)
        self.size = llama.llama_vocab_n_tokens(self._vocabulary)
        self.bos, self.eos = llama.llama_vocab_bos(self._vocabulary), llama.llama_vocab_eos(self._vocabulary)
        self.wants_bos = llama.llama_vocab_get_add_bos(self._vocabulary)
        source = (llama.llama_model_chat_template(self.handle, None) or b"").decode(errors="replace")
        if not source:
            raise ModelFailed(
                tr("{name} has no chat template. Use a chat or instruct model.", name=path.name)
            )
        ends = (self.piece(token).decode(errors="replace") for token in (self.bos, self.eos))
        try:
            self._template = chat.Template(source, *ends)
        except chat.Unusable as fault:
            raise ModelFailed(tr("{name} can't be used. {fault}", name=path.name, fault=fault)) from fault

    @staticmethod
    def alone(path: Path) -> "Vocabulary":
        """Loaded without the weights."""
        settings = llama.llama_model_default_params()
        settings.vocab_only = True
        return Vocabulary(path, settings)

    def prompt(self, lane: Lane, messages: Sequence[Message], *, reply: bool = True) -> list[int]:
        """The tokens up to where the reply begins, or without `reply`, to the end of the last message."""
        pieces = (self._template.listing if lane.is_listed else self._template.pieces)(messages, reply=reply)
        tokens = [token for text, own in pieces for token in self.tokens(text, markers=own)]
        return [self.bos, *tokens] if self.wants_bos and tokens[:1] != [self.bos] else tokens

    def tokens(self, text: str, *, markers: bool = False) -> list[int]:
        data = text.encode(errors="replace")
        buffer = (llama.llama_token * (len(data) + 2))()
        count = llama.llama_tokenize(self._vocabulary, data, len(data), buffer, len(buffer), False, markers)
        if markers or len(text) == 1:
            return buffer[:count]
        # llama.cpp matches user-defined markers such as <think> even when told not to: spell those out.
        return [
            each
            for token in buffer[:count]
            for each in (self._spelled(token) if self.is_marker(token) else [token])
        ]

    def _spelled(self, token: int) -> list[int]:
        return [each for letter in self.piece(token).decode(errors="replace") for each in self.tokens(letter)]

    def piece(self, token: int) -> bytes:
        if token < 0:
            return b""
        buffer = ctypes.create_string_buffer(512)
        length = llama.llama_token_to_piece(self._vocabulary, token, buffer, len(buffer), 0, True)
        return buffer.raw[: max(length, 0)]

    def is_marker(self, token: int) -> bool:
        return bool(llama.llama_vocab_get_attr(self._vocabulary, token) & _MARKER)

    def is_stop(self, token: int) -> bool:
        return bool(llama.llama_vocab_is_eog(self._vocabulary, token))


class Weights(Vocabulary):
    def __init__(self, path: Path, placement: devices.Placement, pulse: Pulse) -> None:
        self.placement = placement
        chosen = [handle for gpu, handle in native.gpus().items() if gpu.name == placement.device]
        self._devices = (ctypes.c_void_p * 2)(*chosen)

        @llama.llama_progress_callback
        def loading(done: float, data: object) -> bool:
            pulse()
            return True

        settings = llama.llama_model_default_params()
        settings.devices = ctypes.addressof(self._devices)
        settings.n_gpu_layers = placement.layers
        settings.progress_callback = loading
        super().__init__(path, settings)


class Context:
    """A cache of the tokens that were last read. A new prompt costs only what differs from them."""

    def __init__(self, weights: Weights, length: int) -> None:
        self.length = length
        self.cached: list[int] = []
        self.decoded = 0
        self.recurrent = bool(
            llama.llama_model_is_recurrent(weights.handle) or llama.llama_model_is_hybrid(weights.handle)
        )
        """Whether the model can't step back, and so needs `hold`."""
        self._held: dict[tuple[int, ...], ctypes.Array[ctypes.c_uint8]] = {}
        self._width = weights.size
        # Small batches cost a CPU nothing, and let work be cancelled within a moment.
        self._step = _GPU_BATCH if weights.placement.layers else _CPU_BATCH
        settings = llama.llama_context_default_params()
        settings.n_ctx = length
        settings.n_batch = settings.n_ubatch = self._step
        settings.n_outputs_max = _MOST_OUTPUTS
        settings.n_threads = settings.n_threads_batch = devices.threads()
        if not weights.placement.layers:  # On a CPU it makes each written token slower.
            settings.flash_attn_type = llama.LLAMA_FLASH_ATTN_TYPE_DISABLED
        handle = llama.llama_init_from_model(weights.handle, settings)
        if not handle:
            raise ModelFailed(
                tr("There isn't enough memory for the model. Close other programs and try again.")
            )
        self._handle = handle
        self._memory = llama.llama_get_memory(handle)
        self._batch = llama.llama_batch_init(self._step, 0, 1)

    def read(self, tokens: Sequence[int], outputs: int, pulse: Pulse) -> list[np.ndarray]:
        """Bring the cache to `tokens`, and give the logits after each of the last `outputs`."""
        first_output = len(tokens) - outputs
        self._keep(tokens[:first_output])
        rows = []
        while (done := len(self.cached)) < len(tokens):
            pulse()
            chunk = tokens[done : done + self._step]
            batch = self._batch
            batch.n_tokens = len(chunk)
            for n, token in enumerate(chunk):
                batch.token[n], batch.pos[n], batch.logits[n] = token, done + n, done + n >= first_output
                batch.n_seq_id[n], batch.seq_id[n][0] = 1, 0
            if llama.llama_decode(self._handle, batch):
                raise ModelFailed(tr("The model stopped working. Close other programs and try again."))
            self.cached += chunk
            self.decoded += len(chunk)
            for n in range(max(first_output - done, 0), len(chunk)):
                logits = llama.llama_get_logits_ith(self._handle, n)
                rows.append(np.ctypeslib.as_array(logits, (self._width,)).copy())
        return rows

    def hold(self, tokens: Sequence[int], pulse: Pulse) -> None:
        """Keep the state after `tokens` to return to. Of earlier ones, the first and the latest few stay."""
        key = tuple(tokens)
        if key in self._held:
            return
        self.read(key, 0, pulse)
        earlier = sorted((each for each in self._held if key[: len(each)] == each), key=len)
        kept = earlier[:1] + earlier[1:][2 - _MOST_HELD :]
        self._held = {each: self._held[each] for each in kept} | {key: self._state()}

    def wipe(self, fixed: Sequence[int]) -> None:
        """Forget all but `fixed`. Removing tokens only marks their cells as free, so all are zeroed."""
        self._keep(fixed)
        self._held = {each: state for each, state in self._held.items() if each == tuple(fixed)}
        self._restore(self.cached, self._state())

    def _state(self) -> ctypes.Array[ctypes.c_uint8]:
        state = (ctypes.c_uint8 * llama.llama_state_seq_get_size(self._handle, 0))()
        llama.llama_state_seq_get_data(self._handle, state, len(state), 0)
        return state

    def _restore(self, tokens: Sequence[int], state: ctypes.Array[ctypes.c_uint8] | None) -> None:
        llama.llama_memory_clear(self._memory, True)
        restored = state and llama.llama_state_seq_set_data(self._handle, state, len(state), 0)
        self.cached = list(tokens) if restored else []

    def _keep(self, tokens: Sequence[int]) -> None:
        """Cut the cache back to a beginning of `tokens`: the longest that the model can return to."""
        pairs = enumerate(zip(self.cached, tokens, strict=False))
        same = next((n for n, (old, new) in pairs if old != new), min(len(self.cached), len(tokens)))
        if same == len(self.cached):
            return
        if not self.recurrent and llama.llama_memory_seq_rm(self._memory, 0, same, -1):
            del self.cached[same:]
            return
        held = max((each for each in self._held if tuple(tokens[: len(each)]) == each), key=len, default=())
        self._restore(held, self._held.get(held))
