"""Reads a downloaded model's weights as NumPy arrays."""

import json
from collections.abc import Iterable, Sequence
from pathlib import Path
from typing import TYPE_CHECKING, Any, TypeVar

from rich.console import Console
from rich.progress import track

from meclear_guard.extras import require

if TYPE_CHECKING:
    import numpy as np
else:
    np = require("numpy", "local")

__all__ = ["Weights", "np", "to_int8", "with_progress"]

T = TypeVar("T")


class Weights:
    """One tensor at a time, as float32. The safetensors package cannot give NumPy bfloat16."""

    def __init__(self, folder: Path) -> None:
        self.config: dict[str, Any] = json.loads((folder / "config.json").read_bytes())
        self._path = folder / "model.safetensors"
        with self._path.open("rb") as file:
            self._index = json.loads(file.read(int.from_bytes(file.read(8), "little")))
            self._start = file.tell()

    def __contains__(self, name: str) -> bool:
        return name in self._index

    def __getitem__(self, name: str) -> Any:
        entry = self._index[name]
        kind = {"F32": "<f4", "F16": "<f2", "BF16": "<u2"}[entry["dtype"]]
        offset = self._start + entry["data_offsets"][0]
        values = np.fromfile(self._path, kind, int(np.prod(entry["shape"])), offset=offset)
        if entry["dtype"] == "BF16":
            values = (values.astype("<u4") << 16).view("<f4")
        return values.astype(np.float32, copy=False).reshape(entry["shape"])


def to_int8(rows: Any) -> tuple[Any, Any]:
    """The rows as int8, and the factor by which each was multiplied. `rows` is overwritten."""
    # A vocabulary's rows can take most of a gigabyte, so nothing here copies them.
    peak = np.maximum(rows.max(axis=-1), -rows.min(axis=-1))
    scale = 127 / np.where(peak > 1e-30, peak, np.float32(127))
    rows *= scale[..., None]
    return np.rint(rows, out=rows).astype(np.int8), scale


def with_progress(layers: Sequence[T]) -> Iterable[T]:
    return track(layers, "Converting", console=Console(stderr=True))
