"""Writes a DeBERTa-v3 classifier as an ONNX graph, since CTranslate2 has no DeBERTa.

The graph reads one text. Its inputs are the word vectors, which stay in a file of their own so
that only the rows in use are ever read, and the relative positions.
"""

import json
import shutil
from pathlib import Path
from typing import Any

from meclear_guard.extras import require
from meclear_guard.local.weights import Weights, np, to_int8, with_progress

onnx = require("onnx", "local")


def convert(weights: Weights, target: Path) -> None:
    words, scales = to_int8(weights["deberta.embeddings.word_embeddings.weight"])
    np.save(target / "words.npy", words)
    np.save(target / "scales.npy", scales)
    (target / "config.json").write_text(json.dumps(weights.config))
    graph = _Graph(weights).build()
    onnx.save(graph, target / "model.onnx", save_as_external_data=True, location="layers.bin")
    shutil.copymode(target / "model.onnx", target / "layers.bin")  # onnx makes it private.


class _Graph:
    def __init__(self, weights: Weights) -> None:
        self._weights = weights
        self._config = weights.config
        self._nodes: list[Any] = []
        self._constants: list[Any] = []

    def build(self) -> Any:
        table = self._weights["deberta.encoder.rel_embeddings.weight"]
        table = table - table.mean(axis=1, keepdims=True)
        table /= np.sqrt(table.var(axis=1, keepdims=True) + self._config["layer_norm_eps"])
        table *= self._weights["deberta.encoder.LayerNorm.weight"]
        table += self._weights["deberta.encoder.LayerNorm.bias"]

        state = self._norm("words", "deberta.embeddings.LayerNorm")
        layers = []
        for index in with_progress(range(self._config["num_hidden_layers"])):
            at = f"deberta.encoder.layer.{index}"
            seen = self._attention(state, table, f"{at}.attention.self")
            state = self._output(seen, state, f"{at}.attention.output")
            wide = self._op("Gelu", self._linear(state, f"{at}.intermediate.dense"))
            state = self._output(wide, state, f"{at}.output")
            layers.append(state)
        first = self._op("Gather", state, np.array([0]))
        pooled = self._op("Gelu", self._linear(first, "pooler.dense"))
        head = self._weights["classifier.weight"], self._weights["classifier.bias"]
        result = self._op("Softmax", self._op("Gemm", pooled, *head, transB=1))

        make, real, whole = onnx.helper, onnx.TensorProto.FLOAT, onnx.TensorProto.INT64
        inputs = [
            make.make_tensor_value_info("words", real, ["length", self._config["hidden_size"]]),
            make.make_tensor_value_info("buckets", whole, ["buckets"]),
            make.make_tensor_value_info("places", whole, ["heads", "length", "length"]),
            make.make_tensor_value_info("mirrored", whole, ["heads", "length", "length"]),
        ]
        # The last two layers keep little but the three labels. The one before them knows more.
        inner = layers[max(0, len(layers) - 3)]
        outputs = [make.make_tensor_value_info(name, real, None) for name in (result, inner)]
        return make.make_model(
            make.make_graph(self._nodes, "deberta", inputs, outputs, self._constants),
            opset_imports=[make.make_opsetid("", 20), make.make_opsetid("com.microsoft", 1)],
            ir_version=9,
        )

    def _attention(self, state: str, table: Any, at: str) -> str:
        """Content to content, content to position and position to content (He et al., 2021)."""
        heads = self._config["num_attention_heads"]

        def by_head(values: str, *order: int) -> str:
            split = self._op("Reshape", values, np.array([0, heads, -1]))
            return self._op("Transpose", split, perm=order)

        def to_positions(content: str, projection: str, places: str) -> str:
            name = f"{at}.{projection}_proj"
            rows = table @ self._weights[f"{name}.weight"].T + self._weights[f"{name}.bias"]
            positions = by_head(self._op("Gather", rows, "buckets"), 1, 2, 0)
            scores = self._op("MatMul", by_head(content, 1, 0, 2), positions)
            return self._op("GatherElements", scores, places, axis=2)

        query, key, value = (
            self._linear(state, f"{at}.{p}_proj") for p in ("query", "key", "value")
        )
        scores = self._op(
            "Sum",
            self._op("MatMul", by_head(query, 1, 0, 2), by_head(key, 1, 2, 0)),
            to_positions(query, "key", "places"),
            self._op("Transpose", to_positions(key, "query", "mirrored"), perm=(0, 2, 1)),
        )
        scale = np.array((3 * self._config["hidden_size"] / heads) ** -0.5, np.float32)
        shares = self._op("Softmax", self._op("Mul", scores, scale))
        mixed = self._op("MatMul", shares, by_head(value, 1, 0, 2))
        return self._op("Reshape", self._op("Transpose", mixed, perm=(1, 0, 2)), np.array([0, -1]))

    def _output(self, values: str, residual: str, at: str) -> str:
        total = self._op("Add", self._linear(values, f"{at}.dense"), residual)
        return self._norm(total, f"{at}.LayerNorm")

    def _norm(self, values: str, name: str) -> str:
        gain, bias = self._weights[f"{name}.weight"], self._weights[f"{name}.bias"]
        epsilon = self._config["layer_norm_eps"]
        return self._op("LayerNormalization", values, gain, bias, epsilon=epsilon)

    def _linear(self, values: str, name: str) -> str:
        # Not in 8 bits: DeBERTa's outlying activations need a scale for each block, and with
        # AVX2 such a product takes twice as long as this one.
        product = self._op("MatMul", values, self._weights[f"{name}.weight"].T)
        return self._op("Add", product, self._weights[f"{name}.bias"])

    def _op(self, kind: str, *inputs: Any, **attributes: Any) -> str:
        """Add a node and name its output. An input is such a name, or an array."""
        names = [one if isinstance(one, str) else self._constant(one) for one in inputs]
        output = f"{kind}{len(self._nodes)}"
        self._nodes.append(onnx.helper.make_node(kind, names, [output], **attributes))
        return output

    def _constant(self, array: Any) -> str:
        name = f"constant{len(self._constants)}"
        self._constants.append(onnx.numpy_helper.from_array(array, name))
        return name
