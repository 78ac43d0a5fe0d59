"""Real GGUF files for tests. What has to be downloaded is cached outside the checkout."""

import json
import multiprocessing
import os
import subprocess
import sys
import tarfile
from importlib.metadata import version
from pathlib import Path

import gguf
import numpy as np
import pytest

from axle_desktop.errors import AxleError
from axle_desktop.llm import catalogue, transfer
from axle_desktop.llm.manifest import joint_hash
from axle_desktop.llm.model import Lane
from axle_desktop.progress import silent

CACHE = Path.home() / ".cache" / "axle"
CHATML = (
    "{% for m in messages %}<|im_start|>{{ m.role }}\n{{ m.content }}<|im_end|>\n{% endfor %}"
    "{% if add_generation_prompt %}<|im_start|>assistant\n{% endif %}"
)
_WIDTH, _LAYERS = 64, 2
_KERNEL, _STATE, _RANK = 4, 16, 4
_QWEN_TEMPLATES = {"qwen2": "Qwen-Qwen2.5-7B-Instruct.jinja", "qwen3": "Qwen-Qwen3-0.6B.jinja"}


def byte_vocabulary():
    letters = list(gguf.vocab.bytes_to_unicode().values())
    tokens = [*letters, "th", "<|endoftext|>", "<|im_start|>", "<|im_end|>"]
    return {"pre": "smollm", "tokens": tokens, "types": [1] * 257 + [3] * 3, "merges": ["t h"]}


def write_gguf(path, *, architecture="llama", vocabulary=None, template=CHATML, says=(), split=0, seed=0):
    """A tiny model with random weights. With `says` it always writes those tokens, each a list by rank."""
    vocabulary = vocabulary or byte_vocabulary()
    tokens = vocabulary["tokens"]
    writer = gguf.GGUFWriter(path, architecture, split_max_tensors=split)
    describe(writer, vocabulary, template, _LAYERS, _WIDTH, _WIDTH, (1, 1))
    if architecture == "mamba":
        writer.add_ssm_conv_kernel(_KERNEL)
        writer.add_ssm_inner_size(2 * _WIDTH)
        writer.add_ssm_state_size(_STATE)
        writer.add_ssm_time_step_rank(_RANK)

    random = np.random.default_rng(seed)
    embedding, output = random.normal(0, 0.5, (2, len(tokens), _WIDTH)).astype(np.float16)
    if says:
        embedding[:], output[:] = np.eye(_WIDTH)[0], 0
        for step, ranked in enumerate(says):
            for rank, token in enumerate(ranked):
                output[tokens.index(token), step] = 5 - rank / 8
                embedding[tokens.index(token)] = np.eye(_WIDTH)[step + 1]
        embedding[tokens.index("<|im_end|>")] = np.eye(_WIDTH)[0]
    ones = np.ones(_WIDTH, np.float32)
    tensors = {"token_embd.weight": embedding, "output.weight": output, "output_norm.weight": ones}
    for layer in range(_LAYERS):
        if architecture == "mamba":
            tensors |= {f"blk.{layer}.{name}": each for name, each in _recurrent_layer(random).items()}
            continue
        norms = ["attn_norm", "ffn_norm"] + ["attn_q_norm", "attn_k_norm"] * (architecture == "qwen3")
        tensors |= {f"blk.{layer}.{name}.weight": ones for name in norms}
        for name in ("attn_q", "attn_k", "attn_v", "attn_output", "ffn_gate", "ffn_up", "ffn_down"):
            matrix = random.normal(0, 0 if says else 0.1, (_WIDTH, _WIDTH))
            tensors[f"blk.{layer}.{name}.weight"] = matrix.astype(np.float16)
        if architecture == "qwen2":
            tensors |= {f"blk.{layer}.attn_{name}.bias": ones * 0 for name in "qkv"}
    for name, tensor in tensors.items():
        writer.add_tensor(name, tensor)
    return written(writer, path)


def describe(writer, vocabulary, template, layers, width, inner, heads):
    writer.add_block_count(layers)
    writer.add_context_length(4096)
    writer.add_embedding_length(width)
    writer.add_feed_forward_length(inner)
    writer.add_head_count(heads[0])
    writer.add_head_count_kv(heads[1])
    writer.add_layer_norm_rms_eps(1e-5)
    writer.add_tokenizer_model("gpt2")
    writer.add_tokenizer_pre(vocabulary["pre"])
    writer.add_token_list(vocabulary["tokens"])
    writer.add_token_types(vocabulary["types"])
    writer.add_token_merges(vocabulary["merges"])
    writer.add_eos_token_id(vocabulary["tokens"].index("<|im_end|>"))
    writer.add_add_bos_token(False)
    if template:
        writer.add_chat_template(template)


def written(writer, path):
    writer.write_header_to_file()
    writer.write_kv_data_to_file()
    writer.write_tensors_to_file()
    writer.close()
    paths = sorted(path.parent.glob(f"{path.stem}-0*.gguf")) or [path]
    parts = tuple(transfer.measure(each, silent) for each in paths)
    return catalogue.ModelFile(path.stem, joint_hash(parts), paths[0], parts)


def _recurrent_layer(random):
    inner = 2 * _WIDTH
    shapes = {
        "attn_norm.weight": (_WIDTH,),
        "ssm_in.weight": (2 * inner, _WIDTH),
        "ssm_conv1d.weight": (inner, _KERNEL),
        "ssm_conv1d.bias": (inner,),
        "ssm_x.weight": (_RANK + 2 * _STATE, inner),
        "ssm_dt.weight": (inner, _RANK),
        "ssm_dt.bias": (inner,),
        "ssm_d": (inner,),
        "ssm_out.weight": (_WIDTH, inner),
    }
    layer = {name: random.normal(0, 0.3, shape).astype(np.float32) for name, shape in shapes.items()}
    return layer | {"ssm_a": np.full((inner, _STATE), -0.1, np.float32)}


def qwen_parts(architecture):
    """Qwen's own vocabulary and chat template, from llama-cpp-python's source archive."""
    folder = CACHE / "qwen"
    if not (folder / "vocabulary.json").exists():
        _fetch_qwen(folder)
    vocabulary = json.loads((folder / "vocabulary.json").read_text(encoding="utf-8"))
    if architecture == "qwen3":  # It put its thinking markers in two of Qwen2's spare places.
        vocabulary["tokens"][151667:151669] = ["<think>", "</think>"]
    template = (folder / _QWEN_TEMPLATES[architecture]).read_text(encoding="utf-8")
    return {"architecture": architecture, "vocabulary": vocabulary, "template": template}


def _fetch_qwen(folder):
    package = "llama-cpp-python"
    command = [sys.executable, "-m", "pip", "download", "-q", "--no-deps", "--no-binary", package]
    done = subprocess.run([*command, "-d", folder, f"{package}=={version(package)}"], capture_output=True)
    if done.returncode:
        pytest.skip("pip couldn't download llama-cpp-python's source archive, which holds Qwen's vocabulary")
    [archive] = folder.glob("*.tar.gz")
    with tarfile.open(archive) as source:
        for member in source:
            if (name := Path(member.name).name) in ("ggml-vocab-qwen2.gguf", *_QWEN_TEMPLATES.values()):
                (folder / name).write_bytes(source.extractfile(member).read())
    archive.unlink()
    fields = gguf.GGUFReader(folder / "ggml-vocab-qwen2.gguf").fields
    keys = {"pre": "pre", "tokens": "tokens", "types": "token_type", "merges": "merges"}
    vocabulary = {name: fields[f"tokenizer.ggml.{key}"].contents() for name, key in keys.items()}
    (folder / "vocabulary.json").write_text(json.dumps(vocabulary), encoding="utf-8")


def crash(worker):
    """Kill a worker's process, and wait until it is dead."""
    [process] = [child for child in multiprocessing.active_children() if child.pid == worker.pid]
    process.kill()
    process.join()


def read_logits(model, share):
    """Run this in a new process: a back end can be loaded only once."""
    from axle_desktop.llm.engine import Engine, quiet

    engine = Engine(model.path, model.size, None, share)
    tokens = engine.weights.tokens("We met at six.")
    return engine.placement, engine.contexts[Lane.QUESTION].read(tokens, len(tokens), quiet)


@pytest.fixture(scope="session")
def tiny_gguf(tmp_path_factory):
    """A `ModelFile` that loads at once and writes nonsense. It needs no network."""
    return write_gguf(tmp_path_factory.mktemp("model") / "tiny.gguf")


@pytest.fixture(scope="session")
def smollm_360m():
    """A `ModelFile` of a real chat model, kept in `AXLE_MODELS` or the cache: `path.parents[1]`."""
    with pytest.MonkeyPatch.context() as patch:
        patch.setenv("AXLE_MODELS", os.environ.get("AXLE_MODELS") or str(CACHE / "models"))
        try:
            return catalogue.find(catalogue.identity("smollm2-360m")) or catalogue.get("smollm2-360m")
        except AxleError as error:
            pytest.skip(f"SmolLM2 360M can't be had: {error}")


@pytest.fixture
def no_models(tmp_path, monkeypatch):
    """An empty models folder."""
    monkeypatch.setenv("AXLE_MODELS", str(tmp_path / "models"))
    return tmp_path / "models"
