"""Maps T5, Llama and BERT weights onto CTranslate2's int8 models.

CTranslate2's own converter needs PyTorch, though its model specifications do not.
"""

import json
from pathlib import Path
from typing import Any

from meclear_guard.errors import ModelError
from meclear_guard.extras import require
from meclear_guard.local.hub import read_tokenizer
from meclear_guard.local.weights import Weights, np, to_int8, with_progress

specs = require("ctranslate2.specs", "local")


def family(source: Path) -> str:
    """The type of the model, for which its configuration is enough."""
    kind = str(json.loads((source / "config.json").read_bytes()).get("model_type"))
    if kind not in (*_FAMILIES, "deberta-v2"):
        raise ModelError(f"Models of the type {kind!r} cannot be run locally.")
    return kind


def convert(source: Path, target: Path) -> None:
    weights, kind = Weights(source), family(source)
    if kind == "deberta-v2":
        from meclear_guard.local import deberta  # It imports onnx.

        deberta.convert(weights, target)
        return
    tokenizer = read_tokenizer(source)
    size = weights.config["vocab_size"]
    vocabulary = [tokenizer.id_to_token(i) or f"<unused {i}>" for i in range(size)]
    spec = _FAMILIES[kind](weights, vocabulary)
    spec.validate()
    spec.save(str(target))


def _matrix(spec: Any, weights: Weights, *names: str) -> None:
    """Fill one linear or embedding layer with the named ones, stacked."""
    rows = np.concatenate([weights[f"{name}.weight"] for name in names])
    spec.weight, spec.weight_scale = to_int8(rows)
    if f"{names[0]}.bias" in weights:
        spec.bias = np.concatenate([weights[f"{name}.bias"] for name in names])


def _norm(spec: Any, weights: Weights, name: str) -> None:
    spec.gamma = weights[f"{name}.weight"]
    if f"{name}.bias" in weights:
        spec.beta = weights[f"{name}.bias"]


def _t5(weights: Weights, vocabulary: list[str]) -> Any:
    config = weights.config
    spec = specs.TransformerSpec.from_config(
        (config["num_layers"], config["num_decoder_layers"]),
        config["num_heads"],
        activation=specs.Activation.GELUTanh,
        ffn_glu=True,
        relative_attention_bias=True,
        rms_norm=True,
    )
    layers = []
    for side in ("encoder", "decoder"):
        stack = getattr(spec, side)
        stack.scale_embeddings = False
        _norm(stack.layer_norm, weights, f"{side}.final_layer_norm")
        layers += [(side, f"{side}.block.{i}.layer", one) for i, one in enumerate(stack.layer)]
    for side, at, layer in with_progress(layers):
        own, name = layer.self_attention, f"{at}.0.SelfAttention"
        own.queries_scale = 1.0
        own.relative_attention_bias = weights[
            f"{side}.block.0.layer.0.SelfAttention.relative_attention_bias.weight"
        ]
        own.relative_attention_max_distance = np.int32(config["relative_attention_max_distance"])
        _matrix(own.linear[0], weights, f"{name}.q", f"{name}.k", f"{name}.v")
        _matrix(own.linear[1], weights, f"{name}.o")
        _norm(own.layer_norm, weights, f"{at}.0.layer_norm")
        if side == "decoder":
            cross, name = layer.attention, f"{at}.1.EncDecAttention"
            cross.queries_scale = 1.0
            _matrix(cross.linear[0], weights, f"{name}.q")
            _matrix(cross.linear[1], weights, f"{name}.k", f"{name}.v")
            _matrix(cross.linear[2], weights, f"{name}.o")
            _norm(cross.layer_norm, weights, f"{at}.1.layer_norm")
        name = f"{at}.{2 if side == 'decoder' else 1}"
        _matrix(layer.ffn.linear_0, weights, f"{name}.DenseReluDense.wi_0")
        _matrix(layer.ffn.linear_0_noact, weights, f"{name}.DenseReluDense.wi_1")
        _matrix(layer.ffn.linear_1, weights, f"{name}.DenseReluDense.wo")
        _norm(layer.ffn.layer_norm, weights, f"{name}.layer_norm")
    _matrix(spec.encoder.embeddings[0], weights, "shared")
    _matrix(spec.decoder.embeddings, weights, "shared")
    _matrix(spec.decoder.projection, weights, "lm_head")
    spec.register_source_vocabulary(vocabulary)
    spec.register_target_vocabulary(vocabulary)
    spec.config.bos_token = spec.config.decoder_start_token = "<pad>"
    return spec


def _llama(weights: Weights, vocabulary: list[str]) -> Any:
    config = weights.config
    heads, shared = config["num_attention_heads"], config["num_key_value_heads"]
    if "<|im_start|>" not in vocabulary or config.get("rope_scaling"):
        raise ModelError("Of the Llama models, only those built like SmolLM2 are supported.")
    spec = specs.TransformerDecoderModelSpec.from_config(
        config["num_hidden_layers"],
        heads,
        activation=specs.Activation.SWISH,
        ffn_glu=True,
        rms_norm=True,
        rotary_dim=0,
        rotary_interleave=False,
        rotary_base=config["rope_theta"],
        num_heads_kv=None if shared == heads else shared,
    )
    for i, layer in enumerate(with_progress(spec.decoder.layer)):
        at, own = f"model.layers.{i}", layer.self_attention
        _matrix(own.linear[0], weights, *(f"{at}.self_attn.{part}_proj" for part in "qkv"))
        _matrix(own.linear[1], weights, f"{at}.self_attn.o_proj")
        _norm(own.layer_norm, weights, f"{at}.input_layernorm")
        _matrix(layer.ffn.linear_0, weights, f"{at}.mlp.gate_proj")
        _matrix(layer.ffn.linear_0_noact, weights, f"{at}.mlp.up_proj")
        _matrix(layer.ffn.linear_1, weights, f"{at}.mlp.down_proj")
        _norm(layer.ffn.layer_norm, weights, f"{at}.post_attention_layernorm")
    spec.decoder.scale_embeddings = False
    _matrix(spec.decoder.embeddings, weights, "model.embed_tokens")
    head = "lm_head" if "lm_head.weight" in weights else "model.embed_tokens"
    _matrix(spec.decoder.projection, weights, head)
    _norm(spec.decoder.layer_norm, weights, "model.norm")
    spec.register_vocabulary(vocabulary)
    spec.config.bos_token = vocabulary[config["bos_token_id"]]
    spec.config.eos_token = vocabulary[config["eos_token_id"]]
    spec.config.unk_token = vocabulary[0]
    spec.config.layer_norm_epsilon = config["rms_norm_eps"]
    return spec


def _bert(weights: Weights, vocabulary: list[str]) -> Any:
    config = weights.config
    encoder = specs.TransformerEncoderSpec(
        config["num_hidden_layers"],
        config["num_attention_heads"],
        pre_norm=False,
        activation=specs.Activation.GELU,
        layernorm_embedding=True,
    )
    for i, layer in enumerate(with_progress(encoder.layer)):
        at, own = f"encoder.layer.{i}", layer.self_attention
        parts = (f"{at}.attention.self.{part}" for part in ("query", "key", "value"))
        _matrix(own.linear[0], weights, *parts)
        _matrix(own.linear[1], weights, f"{at}.attention.output.dense")
        _norm(own.layer_norm, weights, f"{at}.attention.output.LayerNorm")
        _matrix(layer.ffn.linear_0, weights, f"{at}.intermediate.dense")
        _matrix(layer.ffn.linear_1, weights, f"{at}.output.dense")
        _norm(layer.ffn.layer_norm, weights, f"{at}.output.LayerNorm")
    encoder.scale_embeddings = False
    _matrix(encoder.embeddings[0], weights, "embeddings.word_embeddings")
    # Every text is one segment, so the segment's vector can be part of each position's.
    encoder.position_encodings.encodings = (
        weights["embeddings.position_embeddings.weight"]
        + weights["embeddings.token_type_embeddings.weight"][0]
    )
    _norm(encoder.layernorm_embedding, weights, "embeddings.LayerNorm")
    spec = specs.TransformerEncoderModelSpec(encoder)
    spec.register_vocabulary(vocabulary)
    spec.config.unk_token = "[UNK]" if "[UNK]" in vocabulary else "<unk>"
    spec.config.layer_norm_epsilon = config["layer_norm_eps"]
    return spec


_FAMILIES = {"t5": _t5, "llama": _llama, "bert": _bert}
