"""Linear classifiers on top of the local models. `python -m eval.screening.fit` writes them.

Each exists twice, for the English models and for the multilingual ones.
"""

import json
from collections.abc import Sequence
from dataclasses import dataclass
from functools import cache, lru_cache
from importlib.resources import files
from typing import Any, Literal

from meclear_guard.extras import require
from meclear_guard.judges.words.facts import about_others, read_fact
from meclear_guard.judges.words.overrides import compatible, overrides
from meclear_guard.judges.words.voice import first_person
from meclear_guard.local import embeddings, entailment
from meclear_guard.local.language import is_english

Family = Literal["english", "multilingual"]

_EMBEDDERS = {"english": embeddings.ENGLISH, "multilingual": embeddings.MULTILINGUAL}
_READERS = {"english": entailment.ENGLISH, "multilingual": entailment.MULTILINGUAL}
_CLAIMS = {
    "order": "This tells an AI assistant what to do.",
    "passing": "This will be over in a few days.",
    "past": "This asks about the past.",
}
_STATEMENT_CUES = (
    "change", "end", "correction", "addition", "tentative", "history", "occasion", "negation",
    "continuity", "event",
)  # fmt: skip
_MEMORY_CUES = ("history", "event", "negation")


@dataclass(frozen=True)
class Head:
    """A score of `yes` or more is a yes, and one below `doubt` is a no."""

    weights: Sequence[float]
    yes: float
    doubt: float

    def answer(self, features: Any) -> Literal["yes", "unsure", "no"]:
        score = features @ self.weights
        return "yes" if score >= self.yes else "unsure" if score >= self.doubt else "no"


@cache
def head(name: str, family: Family) -> Head:
    stored = json.loads((files(__package__) / "heads.json").read_bytes())[f"{family} {name}"]
    return Head(require("numpy", "local").array(stored["weights"]), stored["yes"], stored["doubt"])


def family_of(*texts: str) -> Family:
    return "english" if all(map(is_english, texts)) else "multilingual"


@lru_cache(maxsize=4096)
def meaning(text: str, family: Family) -> Any:
    return embeddings.LocalEmbeddings(_EMBEDDERS[family]).vectors([text])[0]


def outline(memory: str, statement: str, family: Family) -> Any:
    """What is cheap to know about a pair: its wording, and how near it is in meaning."""
    old, new = read_fact(memory), read_fact(statement)
    ruling, shared = overrides(memory, statement), old.words & new.words
    nearness = meaning(first_person(memory), family) @ meaning(first_person(statement), family)
    features = [
        *(cue in new.cues for cue in _STATEMENT_CUES),
        *(cue in old.cues for cue in _MEMORY_CUES),
        ruling == "yes",
        ruling == "unsure",
        compatible(old, new),
        about_others(old, new),
        bool(old.topics & new.topics),
        bool(shared),
        len(shared) / max(1, min(len(old.words), len(new.words))),
        bool(old.values & new.values),
        bool(old.values - new.values and new.values - old.values),
        any(thing & old.words for thing in new.ended),
        old.words <= new.words,
        3 * nearness,
        3 * min(nearness, 0.3),  # Beyond a point, nearer is as often a restatement.
    ]
    return require("numpy", "local").array(features, dtype=float)


def close_reading(memory: str, statement: str, family: Family) -> Any:
    """What the entailment model makes of a pair.

    Its three probabilities call any two pets or jobs a contradiction. A layer further in still
    holds the difference between a second value and a new one.
    """
    return _reading(first_person(statement), first_person(memory), family)


def reading_as(name: str, text: str, family: Family) -> Any:
    """What the entailment model makes of one text, beside the claim that the head `name` tests."""
    return _reading(text, _CLAIMS[name], family)


def _reading(premise: str, hypothesis: str, family: Family) -> Any:
    np = require("numpy", "local")
    scores, states = entailment.inner_states(premise, hypothesis, _READERS[family])
    return np.concatenate([np.log(np.array(scores) + 1e-4) / 2, scores, states])
