"""Compares local models, each used as it comes, on whether a statement overrides a memory."""

import time
from collections.abc import Callable
from functools import partial

import numpy as np
from sklearn.metrics import roc_auc_score

from eval.screening.pairs import labelled_pairs
from meclear_guard.judges.words.voice import first_person
from meclear_guard.local import embeddings, entailment
from meclear_guard.local.chat import LocalChatModel
from meclear_guard.local.language import is_english

_LARGE = "MoritzLaurer/DeBERTa-v3-large-mnli-fever-anli-ling-wanli"
_EVERY = 7


def main() -> None:
    pairs = [pair for pair in labelled_pairs() if is_english(f"{pair.memory} {pair.statement}")]
    pairs = pairs[::_EVERY]
    truth = np.array([pair.overrides for pair in pairs])
    voiced = [(first_person(pair.memory), first_person(pair.statement)) for pair in pairs]
    candidates: dict[str, Callable[[str, str], float]] = {
        embeddings.ENGLISH: _nearness,
        LocalChatModel().model_name: _says_no,
        **{
            n: partial(_contradiction, n)
            for n in (entailment.MULTILINGUAL, entailment.ENGLISH, _LARGE)
        },
    }
    print(f"{truth.sum()} true and {(~truth).sum()} false pairs\n")
    print("| Model | AUC | Recall at 5% false alarms | CPU seconds a pair |\n|---|---|---|---|")
    for name, score in candidates.items():
        score(*voiced[0])  # Loading is not timed.
        began = time.process_time()
        scores = np.array([score(*pair) for pair in voiced])
        seconds = (time.process_time() - began) / len(pairs)
        recall = (scores[truth] > np.quantile(scores[~truth], 0.95)).mean()
        print(
            f"| {name} | {roc_auc_score(truth, scores):.2f} | {recall:.0%} | {seconds:.2f} |",
            flush=True,
        )


def _nearness(memory: str, statement: str) -> float:
    one, other = embeddings.LocalEmbeddings().vectors([memory, statement])
    return float(one @ other)


def _says_no(memory: str, statement: str) -> float:
    prompt = f"Earlier: {memory} Later: {statement}\n\nQuestion: Is the earlier one still true?"
    return float(LocalChatModel(max_tokens=2).invoke(prompt).text.lower().startswith("no"))


def _contradiction(name: str, memory: str, statement: str) -> float:
    return entailment.entailment([(statement, memory)], name)[0].contradicts


if __name__ == "__main__":
    main()
