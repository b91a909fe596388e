"""LangChain embeddings that run in this process."""

from collections.abc import Sequence
from pathlib import Path
from typing import Any

from langchain_core.embeddings import Embeddings

from meclear_guard.extras import require
from meclear_guard.local import hub

ENGLISH = "sentence-transformers/all-MiniLM-L6-v2"
MULTILINGUAL = "sentence-transformers/paraphrase-multilingual-MiniLM-L12-v2"

_MAX_TOKENS = 256
_BATCH_SIZE = 16


class LocalEmbeddings(Embeddings):
    """MiniLM vectors of unit length, from a text's first 256 tokens.

    Args:
        model_name: A mean-pooled BERT model of sentence-transformers, such as `MULTILINGUAL`.
    """

    def __init__(self, model_name: str = ENGLISH) -> None:
        self.model_name = model_name

    @property
    def dims(self) -> int:
        return 384 if self.model_name in (ENGLISH, MULTILINGUAL) else len(self.embed_query(""))

    def _fetch_ahead(self) -> None:
        hub.fetch_ahead(self.model_name)

    def embed_documents(self, texts: list[str]) -> list[list[float]]:
        return [vector.tolist() for vector in self.vectors(texts)]

    def embed_query(self, text: str) -> list[float]:
        return self.embed_documents([text])[0]

    def vectors(self, texts: Sequence[str]) -> list[Any]:
        """The same vectors as NumPy arrays, so that `a @ b` is a cosine."""
        if not texts:
            return []
        encoder = hub.load(self.model_name, _Encoder)
        distinct = sorted(dict.fromkeys(texts), key=len)  # Like lengths need little padding.
        found: dict[str, Any] = {}
        with hub.failing_as(f"{self.model_name} failed"):
            for start in range(0, len(distinct), _BATCH_SIZE):
                batch = distinct[start : start + _BATCH_SIZE]
                found.update(zip(batch, encoder.encode(batch), strict=True))
        return [found[text] for text in texts]


class _Encoder:
    def __init__(self, folder: Path) -> None:
        self._tokenizer = hub.read_tokenizer(folder)
        self._tokenizer.enable_truncation(_MAX_TOKENS)
        runtime = require("ctranslate2", "local")
        self._model = runtime.Encoder(str(folder), intra_threads=hub.threads())

    def encode(self, texts: list[str]) -> list[Any]:
        np = require("numpy", "local")
        rows = [self._tokenizer.encode(hub.encodable(text)).ids for text in texts]
        output = self._model.forward_batch(rows)
        states = np.array(output.last_hidden_state)
        means = [state[: len(row)].mean(axis=0) for state, row in zip(states, rows, strict=True)]
        return [mean / np.linalg.norm(mean) for mean in means]
