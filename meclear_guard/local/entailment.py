"""Scores whether one text follows from another, or contradicts it."""

import json
from collections.abc import Sequence
from pathlib import Path
from typing import Any, NamedTuple

from meclear_guard.extras import require
from meclear_guard.local import hub
from meclear_guard.local.language import is_english

MULTILINGUAL = "MoritzLaurer/mDeBERTa-v3-base-xnli-multilingual-nli-2mil7"
ENGLISH = "MoritzLaurer/DeBERTa-v3-base-mnli-fever-anli"

_MAX_TOKENS = 512


class Entailment(NamedTuple):
    """Three probabilities that add up to one."""

    entails: float
    neutral: float
    contradicts: float


def entailment(pairs: Sequence[tuple[str, str]], model_name: str | None = None) -> list[Entailment]:
    """Score each (premise, hypothesis), cut to 512 tokens. A model's first use downloads it.

    With no `model_name`, each pair goes to the model for its language.
    """
    scores = {}
    for pair in dict.fromkeys(pairs):
        name = model_name or model_for(*pair)
        with hub.failing_as(f"{name} failed"):
            scores[pair] = hub.load(name, _Classifier).read(*pair)[0]
    return [scores[pair] for pair in pairs]


def inner_states(premise: str, hypothesis: str, model_name: str) -> tuple[Entailment, Any]:
    """The scores, and a late layer's mean state for the premise joined to the hypothesis's."""
    with hub.failing_as(f"{model_name} failed"):
        return hub.load(model_name, _Classifier).read(premise, hypothesis)


def model_for(*texts: str) -> str:
    """The English model is the smaller one, and on English the better."""
    return ENGLISH if all(map(is_english, texts)) else MULTILINGUAL


class _Classifier:
    def __init__(self, folder: Path) -> None:
        np, runtime = require("numpy", "local"), require("onnxruntime", "local")
        self._config = json.loads((folder / "config.json").read_bytes())
        self._tokenizer = hub.read_tokenizer(folder)
        self._tokenizer.enable_truncation(_MAX_TOKENS)
        self._words = np.load(folder / "words.npy", mmap_mode="r")
        self._scales = np.load(folder / "scales.npy")
        options = runtime.SessionOptions()
        options.intra_op_num_threads = hub.threads()
        options.add_session_config_entry("session.intra_op.allow_spinning", "0")
        runtime.disable_telemetry_events()
        self._session = runtime.InferenceSession(
            folder / "model.onnx", options, providers=["CPUExecutionProvider"]
        )

    def read(self, premise: str, hypothesis: str) -> tuple[Entailment, Any]:
        np = require("numpy", "local")
        encoded = self._tokenizer.encode(hub.encodable(premise), hub.encodable(hypothesis))
        ids = encoded.ids
        words = self._words[ids] / self._scales[ids, None]
        (shares,), states = self._session.run(None, {"words": words, **self._positions(len(ids))})
        labels = self._config["label2id"]
        names = ("entailment", "neutral", "contradiction")
        sides = (states[np.array(encoded.sequence_ids) == side] for side in (0, 1))
        means = np.concatenate([side.sum(axis=0) / max(1, len(side)) for side in sides])
        return Entailment(*(float(shares[labels[name]]) for name in names)), means

    def _positions(self, length: int) -> dict[str, Any]:
        """Near distances have a bucket each, and far ones share theirs on a log scale."""
        np = require("numpy", "local")
        span = self._config["position_buckets"]
        near, longest = span // 2, self._config["max_position_embeddings"] - 1
        offsets = np.subtract.outer(np.arange(length), np.arange(length))
        growth = np.log(np.maximum(abs(offsets), near) / near) / np.log(longest / near)
        far = np.sign(offsets) * (near + np.ceil(growth * (near - 1)))
        buckets = np.where(abs(offsets) <= near, offsets, far).astype(np.int64) + span
        places = np.tile(buckets - buckets.min(), (self._config["num_attention_heads"], 1, 1))
        return {
            "buckets": np.arange(buckets.min(), buckets.max() + 1),
            "places": places,
            "mirrored": places.transpose(0, 2, 1).copy(),
        }
