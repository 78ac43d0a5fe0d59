"""Turning a SmolLM2 or SmolLM3 checkpoint into a Q4_K_M GGUF, without PyTorch."""

import ctypes
import json
import multiprocessing
import os
from contextlib import ExitStack
from pathlib import Path
from typing import Any

from axle_desktop import files
from axle_desktop.errors import AxleError
from axle_desktop.language import tr
from axle_desktop.progress import Progress

SOURCE_KEY = "axle.source_sha256"
"""The GGUF metadata key that holds the checkpoint's hash, by which a copy of the file is recognised."""
ROOM = 1.5
"""The space that conversion needs, as a multiple of the checkpoint's size."""
_PRE_TOKENISERS = {"llama": "smollm", "smollm3": "smaug-bpe"}


def convert(folder: Path, target: Path, source_hash: str, progress: Progress) -> None:
    """Convert the checkpoint in `folder` to `target`, in a process of its own so that it can be cancelled."""
    expected = int(sum(shard.stat().st_size for shard in _shards(folder)) * 1.35)
    with files.replacing(target) as small:
        full = folder / "unquantised.part"
        process = multiprocessing.get_context("spawn").Process(
            target=_convert, args=(folder, full, small, source_hash), daemon=True
        )
        process.start()
        try:
            while process.exitcode is None:
                written = sum(path.stat().st_size for path in (full, small) if path.exists())
                progress(tr("Converting"), min(written, expected), expected)
                process.join(0.2)
            if process.exitcode:
                raise AxleError(
                    tr("Converting the model failed. Free some memory and space, then try again.")
                )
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


def _shards(folder: Path) -> list[Path]:
    return sorted(folder.glob("model*.safetensors"))


def _write_unquantised(folder: Path, target: Path, source_hash: str) -> None:
    import gguf
    import ml_dtypes  # noqa: F401 (teaches NumPy bfloat16)
    import numpy as np
    from safetensors import safe_open

    config = json.loads((folder / "config.json").read_bytes())
    heads = {"q_proj": config["num_attention_heads"], "k_proj": config["num_key_value_heads"]}
    writer = gguf.GGUFWriter(target, config["model_type"])
    writer.add_string(SOURCE_KEY, source_hash)
    writer.add_block_count(config["num_hidden_layers"])
    writer.add_context_length(config["max_position_embeddings"])
    writer.add_embedding_length(config["hidden_size"])
    writer.add_feed_forward_length(config["intermediate_size"])
    writer.add_head_count(heads["q_proj"])
    writer.add_head_count_kv(heads["k_proj"])
    writer.add_rope_freq_base(config["rope_theta"])
    writer.add_layer_norm_rms_eps(config["rms_norm_eps"])
    _add_tokeniser(writer, folder, config)

    names = gguf.get_tensor_name_map(gguf.MODEL_ARCH.LLAMA, config["num_hidden_layers"])
    with ExitStack() as stack:
        shards = [stack.enter_context(safe_open(path, "np")) for path in _shards(folder)]
        # Shapes first and then one tensor at a time, so that the checkpoint is never in memory whole.
        tensors = []
        for shard in shards:
            for name in shard.keys():  # noqa: SIM118 (not a dict)
                shape = shard.get_slice(name).get_shape()
                kind = np.dtype(np.float32 if len(shape) == 1 else np.float16)
                tensors.append((shard, name, kind))
                renamed = names.get_name(name, try_suffixes=(".weight",)) or name
                writer.add_tensor_info(renamed, shape, kind, int(np.prod(shape)) * kind.itemsize)
        writer.write_header_to_file()
        writer.write_kv_data_to_file()
        writer.write_ti_data_to_file()
        for shard, name, kind in tensors:
            tensor = shard.get_tensor(name).astype(kind)
            if count := heads.get(name.split(".")[-2]):
                # llama.cpp rotates neighbouring rows, where the checkpoint rotates the two halves of a head.
                tensor = tensor.reshape(count, 2, -1, tensor.shape[1]).swapaxes(1, 2).reshape(tensor.shape)
            writer.write_tensor_data(tensor)
    writer.close()


def _add_tokeniser(writer: Any, folder: Path, config: dict[str, Any]) -> None:
    from gguf import TokenType

    tokeniser = json.loads((folder / "tokenizer.json").read_bytes())
    added = tokeniser["added_tokens"]
    vocabulary = tokeniser["model"]["vocab"] | {token["content"]: token["id"] for token in added}
    kinds = {
        token["id"]: TokenType.CONTROL if token["special"] else TokenType.USER_DEFINED for token in added
    }
    writer.add_tokenizer_model("gpt2")
    writer.add_tokenizer_pre(_PRE_TOKENISERS[config["model_type"]])
    writer.add_token_list(sorted(vocabulary, key=vocabulary.get))
    writer.add_token_types([kinds.get(n, TokenType.NORMAL) for n in range(len(vocabulary))])
    merges = tokeniser["model"]["merges"]
    writer.add_token_merges([each if isinstance(each, str) else " ".join(each) for each in merges])
    writer.add_bos_token_id(config["bos_token_id"])
    writer.add_eos_token_id(config["eos_token_id"])
    writer.add_add_bos_token(False)
    if (template := folder / "chat_template.jinja").exists():
        writer.add_chat_template(template.read_text(encoding="utf-8"))
    else:
        writer.add_chat_template(json.loads((folder / "tokenizer_config.json").read_bytes())["chat_template"])
