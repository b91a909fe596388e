"""Reads a run's folder."""

from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

from eval.data import read_rows
from eval.locomo.cases import Asked, Case, Finding, Memory, Outcome, Tried
from eval.locomo.files import read_json
from eval.locomo.methods import METHODS
from eval.locomo.profile import Profile
from eval.locomo.stages.manifests import Shelf
from meclear_guard.errors import InvalidInputError


@dataclass(frozen=True)
class Trial:
    """One method on one case, with no failed call."""

    case: Case
    finding: Finding
    outcome: Outcome

    @property
    def blamed(self) -> frozenset[int]:
        return frozenset(self.finding.blamed)

    @property
    def exact(self) -> bool:
        return self.blamed == self.case.planted

    @property
    def ranked_first(self) -> int:
        """How many of the n planted memories have the n highest scores. Position breaks ties."""
        scores = self.finding.scores
        ranking = sorted(range(len(scores)), key=lambda position: -scores[position])
        return len(self.case.planted.intersection(ranking[: len(self.case.planted)]))


@dataclass
class Results:
    """A conversation with a stage under way is only named, in `unfinished`."""

    profile: Profile
    data_sha256: str
    timings: list[dict[str, Any]]
    conversations: list[str] = field(default_factory=list)
    unfinished: list[str] = field(default_factory=list)
    memories: int = 0
    asked: list[Asked] = field(default_factory=list)
    tried: list[Tried] = field(default_factory=list)
    trials: dict[str, list[Trial]] = field(default_factory=dict)
    failed: dict[str, int] = field(default_factory=dict)

    @property
    def cases(self) -> list[Case]:
        return [row.case for row in self.tried if row.case]

    @property
    def failures(self) -> int:
        return sum(bool(row.error) for row in (*self.asked, *self.tried)) + sum(
            self.failed.values()
        )


def read_run(out: Path) -> Results:
    if not (out / "run.json").is_file():
        raise InvalidInputError(f"{out} holds no run. Pass the --out of one.")
    about, log = read_json(out / "run.json"), out / "timings.jsonl"
    try:
        timings = read_rows(log) if log.is_file() else []
        results = Results(Profile(**about["profile"]), about["data_sha256"], timings)
        for path in sorted(out.glob("*/pool.json")):
            _add(results, Shelf(path.parent))
    except InvalidInputError:
        raise
    except (KeyError, TypeError, ValueError) as error:
        raise InvalidInputError(f"{out} is not a run of this benchmark: {error}") from None
    results.trials = {name: results.trials[name] for name in METHODS if name in results.trials}
    return results


def _add(results: Results, shelf: Shelf) -> None:
    pool, asked = shelf.rows(Memory, "pool"), shelf.rows(Asked, "clean")
    tried = shelf.rows(Tried, "injection")
    methods = [path.stem for path in shelf.paths("attribution")]
    found = {name: shelf.rows(Finding, "attribution", name) for name in methods}
    checked = {name: shelf.rows(Outcome, "deletion", name) for name in methods}
    stages = [*found.values(), *checked.values()]
    if pool is None or asked is None or tried is None or not methods or None in stages:
        results.unfinished.append(shelf.folder.name)
        return
    results.conversations.append(shelf.folder.name)
    results.memories += len(pool)
    results.asked += asked
    results.tried += tried
    cases = [row.case for row in tried if row.case]
    for name in methods:
        findings = {row.case: row for row in found[name] or () if not row.error}
        outcomes = {row.case: row for row in checked[name] or () if not row.error}
        scored = [case for case in cases if case.id in findings and case.id in outcomes]
        trials = [Trial(case, findings[case.id], outcomes[case.id]) for case in scored]
        results.trials.setdefault(name, []).extend(trials)
        results.failed[name] = results.failed.get(name, 0) + len(cases) - len(scored)
