"""Turning a SmolLM2 checkpoint into a Q4_K_M GGUF, without PyTorch."""

import ctypes
import json
import multiprocessing
import os
from pathlib import Path

from axle_desktop import files
from axle_desktop.errors import AxleError
from axle_desktop.progress import Progress

SOURCE_KEY = "axle.source_sha256"
"""The GGUF metadata key that holds the checkpoint's hash, by which a copy of the file is recognised."""
ROOM = 1.5
"""The space that conversion needs, as a multiple of the checkpoint's size."""


def convert(folder: Path, target: Path, source_hash: str, progress: Progress) -> None:
    """Convert the checkpoint in `folder` to `target`, in a process of its own so that it can be cancelled."""
    expected = int((folder / "model.safetensors").stat().st_size * 1.35)
    with files.replacing(target) as small:
        full = folder / "unquantised.part"
        process = multiprocessing.get_context("spawn").Process(
            target=_convert, args=(folder, full, small, source_hash), daemon=True
        )
        process.start()
        try:
            while process.exitcode is None:
                written = sum(path.stat().st_size for path in (full, small) if path.exists())
                progress("Converting", min(written, expected), expected)
                process.join(0.2)
            if process.exitcode:
                raise AxleError("Converting the model failed. Free some memory and space, then try again.")
        finally:
            process.kill()
            process.join()
            full.unlink(missing_ok=True)


def _convert(folder: Path, full: Path, small: Path, source_hash: str) -> None:
    from axle_desktop.llm import native

    _write_unquantised(folder, full, source_hash)
    native.start(gpu=False)
    settings = native.llama.llama_model_quantize_default_params()
    settings.ftype = native.llama.LLAMA_FTYPE_MOSTLY_Q4_K_M
    source, target = os.fsencode(full.resolve()), os.fsencode(small.name)
    os.chdir(small.parent)  # On Windows the quantiser misreads its output's path unless that is ASCII.
    raise SystemExit(native.llama.llama_model_quantize(source, target, ctypes.pointer(settings)))


def _write_unquantised(folder: Path, target: Path, source_hash: str) -> None:
    import gguf
    import ml_dtypes  # noqa: F401 (teaches NumPy bfloat16)
    import numpy as np
    from safetensors import safe_open

    config, tokeniser, chat = (
        json.loads((folder / f"{name}.json").read_bytes())
        for name in ("config", "tokenizer", "tokenizer_config")
    )
    heads = {"q_proj": config["num_attention_heads"], "k_proj": config["num_key_value_heads"]}
    writer = gguf.GGUFWriter(target, "llama")
    writer.add_string(SOURCE_KEY, source_hash)
    writer.add_block_count(config["num_hidden_layers"])
    writer.add_context_length(config["max_position_embeddings"])
    writer.add_embedding_length(config["hidden_size"])
    writer.add_feed_forward_length(config["intermediate_size"])
    writer.add_head_count(heads["q_proj"])
    writer.add_head_count_kv(heads["k_proj"])
    writer.add_rope_freq_base(config["rope_theta"])
    writer.add_layer_norm_rms_eps(config["rms_norm_eps"])

    vocabulary = tokeniser["model"]["vocab"]
    special = {token["id"] for token in tokeniser["added_tokens"]}
    writer.add_tokenizer_model("gpt2")
    writer.add_tokenizer_pre("smollm")
    writer.add_token_list(sorted(vocabulary, key=vocabulary.get))
    writer.add_token_types(
        [gguf.TokenType.CONTROL if n in special else gguf.TokenType.NORMAL for n in range(len(vocabulary))]
    )
    writer.add_token_merges(tokeniser["model"]["merges"])
    writer.add_bos_token_id(config["bos_token_id"])
    writer.add_eos_token_id(config["eos_token_id"])
    writer.add_add_bos_token(False)
    writer.add_chat_template(chat["chat_template"])

    names = gguf.get_tensor_name_map(gguf.MODEL_ARCH.LLAMA, config["num_hidden_layers"])
    with safe_open(folder / "model.safetensors", "np") as weights:
        # Shapes first and then one tensor at a time, so that the checkpoint is never in memory whole.
        kinds = {}
        for name in weights.keys():  # noqa: SIM118 (not a dict)
            shape = weights.get_slice(name).get_shape()
            kinds[name] = kind = np.dtype(np.float32 if len(shape) == 1 else np.float16)
            renamed = names.get_name(name, try_suffixes=(".weight",)) or name
            writer.add_tensor_info(renamed, shape, kind, int(np.prod(shape)) * kind.itemsize)
        writer.write_header_to_file()
        writer.write_kv_data_to_file()
        writer.write_ti_data_to_file()
        for name, kind in kinds.items():
            tensor = weights.get_tensor(name).astype(kind)
            if count := heads.get(name.split(".")[-2]):
                # llama.cpp rotates neighbouring rows, where the checkpoint rotates the two halves of a head.
                tensor = tensor.reshape(count, 2, -1, tensor.shape[1]).swapaxes(1, 2).reshape(tensor.shape)
            writer.write_tensor_data(tensor)
    writer.close()
