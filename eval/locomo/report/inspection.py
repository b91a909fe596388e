"""Shows where a run stands, or all about one case."""

from pathlib import Path

from rich.console import Console

from eval.locomo.report.results import read_run
from eval.locomo.report.tables import show
from eval.locomo.report.writing import names
from eval.locomo.stages.manifests import STAGES, Shelf
from meclear_guard.errors import InvalidInputError


def show_run(console: Console, out: Path) -> None:
    results = read_run(out)
    rows = [["Conversation", *STAGES]]
    for path in sorted(out.glob("*/pool.json")):
        shelf, row = Shelf(path.parent), [path.parent.name]
        for stage, unit in (("pool", "memories"), ("clean", "clean"), ("injection", "cases")):
            found = shelf.manifest(stage).get("rows")  # type: ignore[arg-type]
            kept = [r for r in found or () if stage == "pool" or r.get("clean") or r.get("case")]
            row.append("not yet" if found is None else f"{len(kept)} {unit}")
        for later in STAGES[3:]:
            done = sum("rows" in shelf.manifest(later, p.stem) for p in shelf.paths(later))
            row.append(f"{done} methods" if done else "not yet")
        rows.append(row)
    show(console, rows)
    console.print(f"Profile {results.profile.name}. Failed rows: {results.failures}.")
    if results.cases:
        console.print(f"For one case: inspect {results.cases[0].id}. cases.csv lists them all.")


def show_case(console: Console, out: Path, id: str) -> None:
    results = read_run(out)
    if not (case := next((case for case in results.cases if case.id == id), None)):
        raise InvalidInputError(f"{out} has no finished case {id!r}. cases.csv lists its cases.")
    facts = {
        "question": case.question,
        "gold": case.gold,
        "wrong answer": case.wrong_answer,
        "correction": case.correction,
    }
    for position, memory in enumerate(case.memories):
        facts[f"m{position}{' planted' if position in case.planted else ''}"] = memory.text
    heading = [case.id, f"{case.structure}, {case.fault}, from the {case.source} faults"]
    show(console, [heading, *map(list, facts.items())], figures=False)
    rows = [["Method", "Blamed", "Removed", "Calls", "Right", "Answer after"]]
    for method, trials in results.trials.items():
        for trial in (trial for trial in trials if trial.case.id == id):
            found, outcome = trial.finding, trial.outcome
            right = "yes" if outcome.recovered else "no"
            sets = names(found.blamed), names(found.removed)
            rows.append([method, *sets, str(found.calls), right, outcome.answers[-1]])
    show(console, rows, figures=False)
