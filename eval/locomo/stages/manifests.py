"""A stage's file: what it was made from, and its rows once it has finished."""

import shutil
from collections.abc import Iterator, Sequence
from pathlib import Path
from typing import Any, Literal, TypeVar, get_args

from eval.locomo.cases import Row
from eval.locomo.files import digest, prompt, read_json, write_json
from eval.locomo.profile import Profile
from meclear_guard.errors import ConflictError

R = TypeVar("R", bound=Row)
Stage = Literal["pool", "clean", "injection", "attribution", "deletion"]
STAGES: tuple[Stage, ...] = get_args(Stage)

# What each stage adds to the settings and prompts of those before it.
_SETTINGS = {
    "pool": ("sessions", "without_hybrid_search", "memory", "embedding"),
    "clean": ("top_k", "trials", "answer", "judge"),
    "injection": ("seed", "cases", "attempts", "fault"),
    "attribution": ("diagnosis",),
    "deletion": (),
}
_PROMPTS = {
    "clean": ("agent", "grade"),
    "injection": ("fault",),
    "attribution": ("diagnose", "diagnose_small"),
}


def terms(stage: Stage, profile: Profile, data: str, faults: str | None) -> dict[str, Any]:
    """All that the user chooses for a stage. `data` and `faults` are hashes of those files."""
    prompts = {f"prompts/{name}.txt": digest(prompt(name)) for name in _PROMPTS.get(stage, ())}
    files: dict[Stage, dict[str, Any]] = {
        "pool": {"--data": data},
        "injection": {"--faults": faults},
    }
    return profile.settings(*_SETTINGS[stage]) | prompts | files.get(stage, {})


def changes(old: dict[str, Any], new: dict[str, Any]) -> Iterator[str]:
    for name in sorted(old.keys() | new.keys()):
        if old.get(name) != new.get(name):
            is_hash = name.startswith(("--", "prompts/"))
            yield name if is_hash else f"{name} ({old.get(name)!r}, now {new.get(name)!r})"


class Shelf:
    """The stage files of one conversation. The last two stages have one for each method."""

    def __init__(self, folder: Path) -> None:
        self.folder = folder

    def path(self, stage: Stage, method: str = "") -> Path:
        return self.folder / stage / f"{method}.json" if method else self.folder / f"{stage}.json"

    def paths(self, stage: Stage) -> list[Path]:
        return [*self.folder.glob(f"{stage}.json"), *sorted(self.folder.glob(f"{stage}/*.json"))]

    def manifest(self, stage: Stage, method: str = "") -> dict[str, Any]:
        path = self.path(stage, method)
        return read_json(path) if path.is_file() else {}

    def rows(self, kind: type[R], stage: Stage, method: str = "") -> list[R] | None:
        """`None` if the stage has not finished."""
        rows = self.manifest(stage, method).get("rows")
        return None if rows is None else [kind.model_validate(row) for row in rows]

    def save(self, stage: Stage, method: str, **manifest: Any) -> None:
        write_json(self.path(stage, method), manifest)

    def refuse_changes(self, stage: Stage, new: dict[str, Any]) -> None:
        for path in self.paths(stage):
            if changed := list(changes(read_json(path).get("terms", {}), new)):
                raise ConflictError(
                    f"The {stage} stage of {self.folder.name} was made with another "
                    f"{', '.join(changed)}. Undo the change, choose another --out, or pass "
                    f"--redo {stage}."
                )

    def discard(self, start: Stage, methods: Sequence[str] = ()) -> None:
        """Drop a stage and all later ones. From attribution on, `methods` spares the others."""
        only = methods if start in ("attribution", "deletion") else ()
        for stage in reversed(STAGES[STAGES.index(start) :]):
            for path in self.paths(stage):
                if not only or path.stem in only:
                    path.unlink()
        if start == "pool" and (self.folder / "mem0").is_dir():
            shutil.rmtree(self.folder / "mem0")
