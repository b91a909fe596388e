"""The surrogate-model methods that the MeClear paper compares with.

Each takes the number of memories and a function that values a batch of subsets from 0 (wrong) to
1 (right), asks it once about distinct subsets, and returns a score for each memory. Higher is
guiltier.
"""

import inspect
import threading
import warnings
from collections.abc import Callable, Sequence
from typing import Any, TypeAlias

import numpy as np
from numpy.typing import NDArray

from meclear_guard.attribution.paper import TOLERANCE
from meclear_guard.extras import require

Values: TypeAlias = Callable[[list[frozenset[int]]], Sequence[float]]

MASKS = 32
_LEAST_MASKS = 10
# shapiq registers its converters on first use, which fails in two threads at once.
_FITTING = threading.Lock()


def harmful(scores: Sequence[float]) -> frozenset[int]:
    """The positions that a method blames, by the paper's threshold."""
    return frozenset(position for position, score in enumerate(scores) if score > TOLERANCE)


def contextcite(size: int, values: Values, *, masks: int = MASKS, seed: int = 0) -> list[float]:
    """Cohen-Wang et al.: a Lasso fitted to random masks that keep each memory half the time."""
    matrix = np.random.default_rng(seed).random((masks, size)) < 0.5
    lasso = require("sklearn.linear_model", "eval").Lasso(alpha=0.01)
    lasso.fit(matrix.astype(float), _evaluate(matrix, values))
    return [0.0 - float(weight) for weight in lasso.coef_]


def proxyspex(size: int, values: Values, *, masks: int = MASKS, seed: int = 0) -> list[float]:
    """Butler et al., through shapiq: boosted trees fitted to random masks, read to order 2.

    A memory's score is its own term and half of each pair that it is in. Under four memories
    there are too few masks to tune on, so the same terms are computed exactly.
    """
    shapiq = require("shapiq", "eval")

    def game(matrix: NDArray[np.bool_]) -> NDArray[np.float64]:
        _FITTING.release()  # Other cases go on while this one waits for its model.
        try:
            return _evaluate(matrix, values)
        finally:
            _FITTING.acquire()

    with _FITTING, warnings.catch_warnings():
        # Folds in which every mask has one value are normal here, and each one warns.
        warnings.simplefilter("ignore")
        if 2**size < _LEAST_MASKS:
            terms = shapiq.ExactComputer(n_players=size, game=game)("FBII", order=min(2, size))
        else:
            try:
                terms = _approximator(shapiq, size, seed).approximate(min(masks, 2**size), game)
            except ValueError as error:
                # How shapiq fails when no tree has split, as when every mask has one value.
                if "empty sequence" not in str(error):
                    raise
                return [0.0] * size
    scores = [0.0] * size
    for members, term in terms.dict_values.items():
        for position in members:
            scores[position] -= float(term) / len(members)
    return scores


def _approximator(shapiq: Any, size: int, seed: int) -> Any:
    options = {"n": size, "index": "FBII", "max_order": 2, "random_state": seed}
    # LightGBM wants 20 rows in a leaf, so with shapiq's own grid no tree on 32 masks ever splits.
    grid = {"max_depth": [3, 5], "n_estimators": [50], "min_child_samples": [2]}
    if "proxy_model" not in inspect.signature(shapiq.ProxySPEX).parameters:
        approximator = shapiq.ProxySPEX(**options)  # shapiq 1.4, the last for Python 3.11
        approximator.decoder_args = grid
        return approximator
    trees = require("lightgbm", "eval").LGBMRegressor(verbose=-1, n_jobs=1, random_state=seed)
    search = require("sklearn.model_selection", "eval").GridSearchCV(trees, grid, scoring="r2")
    return shapiq.ProxySPEX(**options, proxy_model=search)


def _evaluate(matrix: NDArray[np.bool_], values: Values) -> NDArray[np.float64]:
    subsets = [frozenset(np.flatnonzero(row).tolist()) for row in matrix]
    distinct = list(dict.fromkeys(subsets))
    known = dict(zip(distinct, values(distinct), strict=True))
    return np.array([known[subset] for subset in subsets], dtype=float)
