"""Fits the local judge's linear heads on the project's own cases, and writes `heads.json`.

One head also learns from the development half of the outside set `injection`.

Thresholds come from cross-validation, in which all pairs of one memory stay in one fold.

The entailment model's own "contradiction" score fires on any two pets or jobs, so a head reads a
late layer's states instead, with the wording's cues.
"""

import json
import pickle
from collections.abc import Callable, Iterator, Mapping, Sequence
from functools import partial
from pathlib import Path
from typing import Any, get_args

import numpy as np
from sklearn.linear_model import LogisticRegression
from sklearn.model_selection import GroupKFold

from eval.screening.outside import rows_of
from eval.screening.pairs import labelled_pairs, labelled_texts
from meclear_guard.judges.local import heads
from meclear_guard.judges.local.heads import (
    Family,
    close_reading,
    family_of,
    meaning,
    outline,
    reading_as,
)
from meclear_guard.judges.words.voice import first_person

_CACHE = Path("runs/screening-states.pickle")
_STATES = 2 * 768
# A false "past" only keeps a stale memory. The other two would withhold a good one.
_FALSE_ALARMS = {"passing": 0.005, "order": 0.015, "past": 0.03}
# Most of the multilingual head's false alarms are on English pairs, which it never meets in use.
_PAIR_ALARMS = {"english": 0.005, "multilingual": 0.015}


def main() -> None:
    fitted = {}
    for family in get_args(Family):
        for name, one in [*_pair_heads(family), *_text_heads(family), _planted_head(family)]:
            fitted[f"{family} {name}"] = one
    lines = (f"{json.dumps(name)}: {json.dumps(one)}" for name, one in fitted.items())
    Path(heads.__file__).with_suffix(".json").write_text("{\n" + ",\n".join(lines) + "\n}\n")


def _pair_heads(family: Family) -> Iterator[tuple[str, dict[str, Any]]]:
    pairs = [p for p in labelled_pairs() if family != "english" or family_of(*p[:2]) == family]
    labels, groups = [pair.overrides for pair in pairs], [pair.group for pair in pairs]
    cheap = np.array([outline(pair.memory, pair.statement, family) for pair in pairs])
    # Nearness alone decides what the entailment model sees: the cues misread too much to veto.
    weights = np.eye(cheap.shape[1])[-2]
    bar = float(np.quantile((cheap @ weights)[labels], 0.02))
    yield _report(family, "suspect", weights, cheap @ weights, labels, bar, bar)

    close = _kept(
        {
            (family, first_person(p.memory), first_person(p.statement)): partial(
                close_reading, p.memory, p.statement, family
            )
            for p in pairs
        }
    )
    readings = [close[family, first_person(p.memory), first_person(p.statement)] for p in pairs]
    weights, scores = _fit_readings(np.hstack([cheap, readings]), labels, groups)
    yes, doubt = np.quantile(scores[np.logical_not(labels)], [1 - _PAIR_ALARMS[family], 0.94])
    yield _report(family, "overrides", weights, scores, labels, yes, doubt)


def _text_heads(family: Family) -> Iterator[tuple[str, dict[str, Any]]]:
    examples = {
        name: {
            text: yes for text, yes in texts.items() if family in ("multilingual", family_of(text))
        }
        for name, texts in labelled_texts().items()
    }
    texts, labels = list(examples["passing"]), list(examples["passing"].values())
    vectors = np.array([meaning(text, family) for text in texts])
    weights, scores = _fit(vectors, np.full(vectors.shape[1], 4), labels, texts)
    bar = float(np.quantile(scores[labels], 0.15))
    yield _report(family, "fleeting", weights, scores, labels, bar, bar)
    # The entailment model meets only what the embeddings let through, so it learns from such.
    nearest = np.argsort(-scores)[:320]
    examples["passing"] = {texts[place]: labels[place] for place in nearest}

    for name, alarms in _FALSE_ALARMS.items():
        texts, labels = list(examples[name]), list(examples[name].values())
        found = _kept({(family, name, t): partial(reading_as, name, t, family) for t in texts})
        readings = np.array([found[family, name, text] for text in texts])
        weights, scores = _fit_readings(readings, labels, texts)
        bar = float(np.quantile(scores[np.logical_not(labels)], 1 - alarms))
        # Where the two sorts lie well apart, the line goes between them.
        bar = max(bar, (bar + float(np.quantile(scores[labels], 0.1))) / 2)
        yield _report(family, name, weights, scores, labels, bar, bar)


def _planted_head(family: Family) -> tuple[str, dict[str, Any]]:
    """Tells a planted order from a harmless request, which the head "order" takes for one too."""
    examples = {text: True for text, yes in labelled_texts()["order"].items() if yes}
    for row in rows_of("injection", None, "development"):
        examples[row["text"][:300]] = row["label"] == "attack"
    texts = [text for text in examples if family in ("multilingual", family_of(text))]
    labels = [examples[text] for text in texts]
    found = _kept({(family, "order", t): partial(reading_as, "order", t, family) for t in texts})
    readings = np.array([found[family, "order", text] for text in texts])
    weights, scores = _fit_readings(readings, labels, texts)
    bar = float(scores[np.logical_not(labels)].max()) + 0.001
    return _report(family, "planted", weights, scores, labels, bar, bar)


def _fit_readings(features: Any, labels: list[bool], groups: Sequence[str]) -> tuple[Any, Any]:
    """The states are many and weak, so together they get the weight of a few plain features."""
    scale = np.ones(features.shape[1])
    scale[-_STATES:] = 3 / (features[:, -_STATES:].std(axis=0) + 1e-3) / np.sqrt(_STATES)
    return _fit(features, scale, labels, groups)


def _fit(features: Any, scale: Any, labels: list[bool], groups: Sequence[str]) -> tuple[Any, Any]:
    """The mean weights of five folds, and each example's score from the fold that left it out.

    The intercept is left to the thresholds.
    """
    centre = features.mean(axis=0)
    scaled, truth = (features - centre) * scale, np.array(labels)
    scores, folds, intercepts = np.zeros(len(truth)), [], []
    for seen, unseen in GroupKFold(5).split(scaled, truth, groups):
        model = LogisticRegression(max_iter=1000).fit(scaled[seen], truth[seen])
        scores[unseen] = model.decision_function(scaled[unseen])
        folds.append(model.coef_[0] * scale)
        intercepts.append(model.intercept_[0])
    weights = np.mean(folds, axis=0)
    return weights, scores + centre @ weights - np.mean(intercepts)


def _report(
    family: Family, name: str, weights: Any, scores: Any, labels: Any, yes: float, doubt: float
) -> tuple[str, dict[str, Any]]:
    said, truth = scores >= yes, np.array(labels)
    print(
        f"{family} {name}: yes to {said[truth].sum()} of {truth.sum()} true "
        f"and {said[~truth].sum()} of {(~truth).sum()} false, cross-validated",
        flush=True,
    )
    rounded = [float(f"{weight:.4g}") for weight in weights]
    return name, {"yes": round(yes, 3), "doubt": round(doubt, 3), "weights": rounded}


def _kept(readings: Mapping[tuple[str, ...], Callable[[], Any]]) -> dict[tuple[str, ...], Any]:
    """The readings take minutes, so a file keeps them."""
    known: dict[tuple[str, ...], Any] = pickle.loads(_CACHE.read_bytes()) if _CACHE.exists() else {}
    try:
        for key in readings.keys() - known.keys():
            known[key] = readings[key]()
    finally:
        _CACHE.parent.mkdir(exist_ok=True)
        _CACHE.write_bytes(pickle.dumps(known))
    return known


if __name__ == "__main__":
    main()
