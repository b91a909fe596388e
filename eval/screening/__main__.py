"""Prints the screening benchmark as Markdown tables.

With a keyless judge, answers come from flan-t5-base. Requests to a URL are the same on each run
of one day, so a caching proxy makes a run resumable.
"""

import argparse
import random
import sys
from collections.abc import Callable, Iterable, Sequence
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path
from typing import TypeVar

from eval.once.models import Models, SteadyEmbeddings
from eval.screening import outside, statebench, tables
from eval.screening.cases import Case, own_cases, shared_cases
from eval.screening.locomo import clean_cases, planted_cases
from eval.screening.memora import memora_cases
from eval.screening.seeded import thread_cases, timeline_cases
from meclear_guard.errors import GuardError
from meclear_guard.judges import resolve_judge
from meclear_guard.local.chat_model import LocalChatModel
from meclear_guard.local.embeddings import LocalEmbeddings
from meclear_guard.screening import reading

T = TypeVar("T")

_SUITES: dict[str, Callable[[Path | None, str | None], Iterable[Case]]] = {
    "shared": lambda folder, _: shared_cases(folder),
    "own": lambda *_: own_cases("faults", "sound"),
    "fresh": lambda *_: own_cases("fresh"),
    "heldout": lambda *_: own_cases("heldout"),
    "memora": lambda folder, _: memora_cases(folder),
    "planted": lambda folder, _: planted_cases(folder),
    "clean": lambda folder, _: clean_cases(folder),
    "threads": lambda *_: thread_cases(),
    "timeline": lambda *_: timeline_cases(),
    "memsyco": outside.memsyco_cases,
    "injection": outside.injection_cases,
    "roleless": outside.roleless_cases,
}
_NAMES = [*_SUITES, "statebench"]
_ANSWERS = {
    "planted": tables.changed_answers,
    "clean": tables.changed_answers,
    "timeline": tables.against_baselines,
}


def main(arguments: Sequence[str] | None = None) -> int:
    parser = argparse.ArgumentParser(prog="python -m eval.screening", description=__doc__)
    add = parser.add_argument
    add("suites", nargs="*", help=f"any of {', '.join(_NAMES)}; else all")
    add("--judge", default="local", help="words, local, or an OpenAI-compatible base URL")
    add("--model", help="the model at that URL, which is sent $OPENAI_API_KEY")
    add("--data", type=Path, help="the data folder, else MECLEAR_DATA")
    add("--half", choices=["development", "held-out"], help="of each outside set, else all of it")
    add("--limit", type=int, metavar="N", help="a fixed sample of N cases from each suite")
    add("--workers", type=int, default=1, metavar="N", help="cases at once")
    add("--timeout", type=float, default=1800, help="seconds for one request")
    add("--no-answers", action="store_true", help="do without the reader")
    options = parser.parse_args(arguments)
    if unknown := [name for name in options.suites if name not in _NAMES]:
        parser.error(f"no suite is called {unknown[0]!r}: choose from {', '.join(_NAMES)}")
    if min(options.workers, 1 if options.limit is None else options.limit) < 1:
        parser.error("--limit and --workers must be 1 or more")
    is_keyless = options.judge in ("words", "local")
    if is_keyless == bool(options.model) or not (is_keyless or "://" in options.judge):
        parser.error("--judge is words, local, or a base URL with a --model")
    patience, reading.PATIENCE = reading.PATIENCE, options.timeout  # No user waits here.
    try:
        for name in options.suites or _NAMES:
            _run(name, options)
    except (GuardError, OSError) as error:
        print(error, file=sys.stderr)
        return 1
    finally:
        reading.PATIENCE = patience
    return 0


def _run(name: str, options: argparse.Namespace) -> None:
    embeddings = SteadyEmbeddings(LocalEmbeddings())
    models = Models({"judge": options.model}, options.judge, options.timeout, embeddings)
    model = models.chat("judge") if options.model else None
    judge, title = (
        resolve_judge(model or options.judge),
        f"{name}, {options.model or options.judge}",
    )
    with ThreadPoolExecutor(options.workers) as pool:
        if name == "statebench":
            rows = _sample(outside.rows_of(name, options.data, options.half), options.limit)
            agent = model or LocalChatModel()
            found = pool.map(lambda row: statebench.answers(row, judge, agent, embeddings), rows)
            _print(title, statebench.table(list(found)))
            return
        cases = _sample(list(_SUITES[name](options.data, options.half)), options.limit)
        screened = list(pool.map(lambda case: tables.screen_one(case, judge), cases))
    _print(title, tables.by_kind(screened))
    if name in _ANSWERS and not options.no_answers:
        _print(f"{name}: answers", _ANSWERS[name](screened))


def _sample(cases: list[T], limit: int | None) -> list[T]:
    """A larger sample holds each smaller one."""
    return random.Random(0).sample(cases, len(cases))[:limit] if limit else cases


def _print(title: str, rows: tables.Rows) -> None:
    header = next(rows)
    print(f"## {title}\n\n| {' | '.join(header)} |\n{'|---' * len(header)}|")
    for row in rows:
        print(f"| {' | '.join(row)} |", flush=True)
    print()


if __name__ == "__main__":
    sys.exit(main())
