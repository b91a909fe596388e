"""Prints how often a correction is read rightly, and how often something true is cut."""

import argparse
import json
import sys
from collections import defaultdict
from concurrent.futures import ThreadPoolExecutor
from contextlib import suppress
from pathlib import Path

from eval.corrections.app import Setup
from eval.corrections.suites import SUITES, Case, Outcomes
from eval.judges.report import print_heading, print_row
from eval.locomo.files import claimed, digest
from eval.once.models import Models, SteadyEmbeddings
from meclear_guard.errors import GuardError, InvalidInputError, ModelError
from meclear_guard.local.embeddings import LocalEmbeddings

_PARTS = {"development": False, "held-out": True}


def main(arguments: list[str] | None = None) -> int:
    parser = argparse.ArgumentParser(prog="python -m eval.corrections", description=__doc__)
    add = parser.add_argument
    add("suites", nargs="*", metavar="SUITE", help=f"of {', '.join(SUITES)}; by default, all")
    add("--judge", default="local", help="words, local, or an OpenAI-compatible base URL")
    add("--model", help="the model at that URL, which is sent $OPENAI_API_KEY")
    add("--data", type=Path, help="the folder with outside/, scenarios/ and locomo10.json")
    add("--part", choices=_PARTS, help="by default, both")
    add("--limit", type=int, help="at most this many cases of each part, spread evenly")
    add("--out", type=Path, default=Path("runs/corrections"), help="for results: %(default)s")
    add("--again", action="store_true", help="play finished cases too, as after a code change")
    add("--workers", type=int, help="cases at once: 16 for a URL, else 1")
    add("--timeout", type=float, default=3600, help="seconds for one call: %(default)s")
    options = parser.parse_args(arguments)
    try:
        setup = _setup(options)
        cases = {name: SUITES[name].cases(options.data) for name in options.suites or SUITES}
        with claimed(options.out):
            return int(sum(_report(name, cases[name], setup, options) for name in cases) > 0)
    except GuardError as error:
        parser.error(str(error))


def _setup(options: argparse.Namespace) -> Setup:
    if unknown := set(options.suites) - set(SUITES):
        raise InvalidInputError(f"There is no suite {', '.join(sorted(unknown))}.")
    if any(n is not None and n <= 0 for n in (options.limit, options.workers, options.timeout)):
        raise InvalidInputError("--limit, --workers and --timeout must be positive.")
    embeddings = SteadyEmbeddings(LocalEmbeddings())
    if options.judge in ("words", "local") and not options.model:
        return Setup(options.judge, embeddings)
    if "://" not in options.judge or not options.model:
        raise InvalidInputError("--judge is words, local, or a base URL with a --model.")
    models = Models({"judge": options.model}, options.judge, options.timeout, embeddings)
    return Setup(models.chat("judge"), embeddings)


def _report(name: str, cases: list[Case], setup: Setup, options: argparse.Namespace) -> int:
    """Print the suite's table. Returns how many cases failed, which the next run plays again."""
    judge, path = options.model or options.judge, options.out / f"{name}.jsonl"
    parts = [options.part] if options.part else list(_PARTS)
    chosen = [(part, case) for part in parts for case in _sample(cases, part, options.limit)]
    done = {} if options.again else _finished(path)

    def play(case: Case) -> Outcomes | None:
        if (key := digest([judge, case])) in done:
            return done[key]
        try:
            outcomes = SUITES[name].play(case, setup)
        except ModelError:
            return None
        row = {"key": key, "judge": judge, "id": case.get("id"), "outcomes": outcomes}
        with path.open("a", encoding="utf-8") as file:
            file.write(f"\n{json.dumps(row)}")  # A line that a kill cut short stays apart.
        return outcomes

    pool = ThreadPoolExecutor(options.workers or (16 if options.model else 1))
    try:
        played = list(pool.map(play, (case for _, case in chosen)))
    finally:
        pool.shutdown(wait=False, cancel_futures=True)
    counts: dict[str, dict[str, list[bool]]] = defaultdict(lambda: {part: [] for part in parts})
    for (part, _), outcomes in zip(chosen, played, strict=True):
        for measure, outcome in (outcomes or {}).items():
            counts[measure][part].append(outcome)
    print_heading(f"{name}, {judge}", *parts)
    for measure in sorted(counts, key=lambda measure: measure.startswith("of kind")):
        print_row(measure, *(f"{sum(one)} of {len(one)}" for one in counts[measure].values()))
    failed = played.count(None)
    print(f"The judge failed on {failed}, which are left out.\n" if failed else "")
    return failed


def _sample(cases: list[Case], part: str, limit: int | None) -> list[Case]:
    own = [case for case in cases if case["held_out"] == _PARTS[part]]
    count = min(limit or len(own), len(own))
    return [own[number * len(own) // count] for number in range(count)]


def _finished(path: Path) -> dict[str, Outcomes]:
    found = {}
    for line in path.read_bytes().splitlines() if path.exists() else ():
        with suppress(ValueError):
            row = json.loads(line)
            found[row["key"]] = row["outcomes"]
    return found


if __name__ == "__main__":
    sys.exit(main())
