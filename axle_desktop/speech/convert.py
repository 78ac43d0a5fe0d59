"""Converting Whisper's published weights for CTranslate2, whose own converter needs PyTorch."""

import json
from pathlib import Path
from typing import Any

import numpy as np
from ctranslate2.specs import WhisperSpec
from safetensors import safe_open


def convert(source: Path, target: Path) -> None:
    """Write an 8-bit model into the folder `target`, from the downloaded files in `source`."""
    shape, rules, tokenizer = (
        json.loads((source / f"{name}.json").read_bytes())
        for name in ("config", "generation_config", "tokenizer")
    )
    sides = ("encoder", "decoder")
    spec = WhisperSpec(*(shape[f"{side}_{size}"] for side in sides for size in ("layers", "attention_heads")))
    with safe_open(source / "model.safetensors", "numpy") as weights:
        _fill(spec, weights)
    tokens = tokenizer["model"]["vocab"] | {each["content"]: each["id"] for each in tokenizer["added_tokens"]}
    spec.register_vocabulary(sorted(tokens, key=tokens.__getitem__))
    spec.config.suppress_ids = rules["suppress_tokens"]
    spec.config.suppress_ids_begin = rules["begin_suppress_tokens"]
    spec.config.alignment_heads = rules["alignment_heads"]
    spec.config.lang_ids = sorted(rules["lang_to_id"].values())
    spec.validate()
    spec.optimize("int8")
    spec.save(str(target))


def _fill(spec: Any, weights: Any) -> None:
    def tensor(name: str) -> np.ndarray:
        return weights.get_tensor(f"model.{name}")

    def linear(layer: Any, *names: str) -> None:
        """Several projections are fused into one. Those of keys have no bias."""
        parts = [tensor(f"{name}.weight") for name in names]
        layer.weight = np.concatenate(parts)
        layer.bias = np.concatenate(
            [
                np.zeros(len(part), part.dtype) if name.endswith("k_proj") else tensor(f"{name}.bias")
                for name, part in zip(names, parts, strict=True)
            ]
        )

    def norm(layer: Any, name: str) -> None:
        layer.gamma, layer.beta = tensor(f"{name}.weight"), tensor(f"{name}.bias")

    def attention(layer: Any, name: str, *groups: tuple[str, ...]) -> None:
        norm(layer.layer_norm, f"{name}_layer_norm")
        for part, group in zip(layer.linear, (*groups, ("out",)), strict=True):
            linear(part, *(f"{name}.{each}_proj" for each in group))

    linear(spec.encoder.conv1, "encoder.conv1")
    linear(spec.encoder.conv2, "encoder.conv2")
    spec.decoder.embeddings.weight = tensor("decoder.embed_tokens.weight")
    spec.decoder.projection.weight = spec.decoder.embeddings.weight
    for side in ("encoder", "decoder"):
        stack = getattr(spec, side)
        stack.position_encodings.encodings = tensor(f"{side}.embed_positions.weight")
        norm(stack.layer_norm, f"{side}.layer_norm")
        for number, layer in enumerate(stack.layer):
            name = f"{side}.layers.{number}"
            attention(layer.self_attention, f"{name}.self_attn", ("q", "k", "v"))
            if side == "decoder":
                attention(layer.attention, f"{name}.encoder_attn", ("q",), ("k", "v"))
            norm(layer.ffn.layer_norm, f"{name}.final_layer_norm")
            linear(layer.ffn.linear_0, f"{name}.fc1")
            linear(layer.ffn.linear_1, f"{name}.fc2")
