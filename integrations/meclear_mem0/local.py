"""A Mem0 that needs no key and no server, and sends nothing anywhere."""

import logging
import os
import sys
import warnings
import weakref
from importlib.util import find_spec
from pathlib import Path
from typing import Any

from langchain_core.embeddings import Embeddings
from langchain_core.language_models import BaseChatModel
from langchain_core.outputs import ChatResult

from meclear_guard import BackendError, LocalEmbeddings, ModelError
from meclear_guard.integration import require
from meclear_mem0 import vectors


def local_memory(
    folder: str | Path,
    *,
    embeddings: Embeddings | None = None,
    extractor: BaseChatModel | None = None,
    asynchronous: bool = False,
) -> Any:
    """A `Memory` with embedded Qdrant, all in `folder`. Pass it to `close_memory` when done.

    Args:
        embeddings: Left out, the local MiniLM.
        extractor: The model behind `add`. Without one, only `infer=False` works.
        asynchronous: Whether to make an `AsyncMemory`.

    Raises:
        BackendError: Another client has the folder open.
    """
    folder = Path(folder).expanduser().absolute()
    folder.mkdir(mode=0o700, parents=True, exist_ok=True)
    mem0 = _import_mem0(folder)
    embeddings = embeddings or LocalEmbeddings()
    dims = getattr(embeddings, "dims", None) or len(embeddings.embed_query("size"))
    store = {"path": str(folder / "qdrant"), "embedding_model_dims": dims, "on_disk": True}
    config = {
        "embedder": {"provider": "langchain", "config": {"model": embeddings}},
        "llm": {"provider": "langchain", "config": {"model": _unstreamed(extractor)}},
        "vector_store": {"provider": "qdrant", "config": store},
        "history_db_path": str(folder / "history.db"),
    }
    try:
        client = (mem0.AsyncMemory if asynchronous else mem0.Memory).from_config(config)
    except RuntimeError as error:
        if "already accessed" not in str(error):
            raise
        raise BackendError(
            f"{folder} is in use: embedded Qdrant serves one client at a time."
        ) from error
    # Keyword search would download a model of its own.
    client.vector_store._bm25_encoder = False
    # At exit Qdrant would close itself too late, with a traceback.
    weakref.finalize(client, client.vector_store.client.close)
    return client


def close_memory(client: Any) -> None:
    """Close a `Memory` and free its folder, which its own `close` does not."""
    client.close()
    if vectors.embedded(client.vector_store):
        client.vector_store.client.close()


def _unstreamed(extractor: BaseChatModel | None) -> BaseChatModel:
    """Inside a graph's node, the extractor's JSON would reach the user's stream."""
    if extractor is None:
        return _NoExtractor()
    return extractor.model_copy(update={"tags": [*(extractor.tags or ()), "nostream"]})


def _import_mem0(folder: Path) -> Any:
    """Mem0 reads its switches, makes its home and resets warning filters when it is imported."""
    if "mem0" in sys.modules:
        for name, module in list(sys.modules.items()):
            if name.startswith("mem0.") and hasattr(module, "MEM0_TELEMETRY"):
                vars(module)["MEM0_TELEMETRY"] = False
        mem0 = sys.modules["mem0"]
    else:
        os.environ["MEM0_TELEMETRY"] = "False"
        os.environ.setdefault("MEM0_DIR", str(folder))
        with warnings.catch_warnings():
            mem0 = require("mem0", "mem0")
    if not find_spec("spacy"):  # It is optional, and Mem0 would say twice that it is missing.
        logging.getLogger("mem0.utils.spacy_models").setLevel(logging.ERROR)
    return mem0


class _NoExtractor(BaseChatModel):
    @property
    def _llm_type(self) -> str:
        return "none"

    def _generate(self, *args: Any, **kwargs: Any) -> ChatResult:
        raise ModelError("This Mem0 has no model to extract facts with: pass infer=False.")
