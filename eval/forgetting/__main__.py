"""`python -m eval.forgetting` prints its tables as Markdown."""

import argparse
import sys
import tempfile
from collections import Counter
from collections.abc import Iterable, Sequence
from pathlib import Path

from eval.data import data_file
from eval.forgetting import bystanders, costs, crashes, growth, memora, seeded, width
from meclear_guard import GuardError
from meclear_guard.local.embeddings import LocalEmbeddings

PARTS = ("seeded", "bystanders", "memora", "width", "crashes", "growth", "costs")


def main(arguments: Sequence[str] | None = None) -> None:
    parser = argparse.ArgumentParser(prog="python -m eval.forgetting", description=__doc__)
    parser.add_argument("--only", choices=PARTS, action="append", help="run just this part")
    parser.add_argument("--judge", choices=("words", "local"), default="words")
    parser.add_argument("--seeds", type=int, default=8, help="seeded histories, of 16 facts each")
    parser.add_argument("--first-seed", type=int, default=0)
    parser.add_argument("--personas", type=int, help="of Memora's; the default is all")
    parser.add_argument("--kills", type=int, default=50, help="for each operation")
    parser.add_argument("--descendants", type=int, default=1000, help="of the smaller cascade")
    parser.add_argument("--data", type=Path, help="the folder with Memora and LoCoMo")
    options = parser.parse_args(arguments)
    if min(options.seeds, options.kills, options.descendants) < 1:
        parser.error("--seeds, --kills and --descendants must be 1 or more")
    runs = _seeded, _bystanders, _memora, _width, _crashes, _growth, _costs
    parts = dict(zip(PARTS, runs, strict=True))
    for part in options.only or PARTS:
        with tempfile.TemporaryDirectory() as folder:
            try:
                parts[part](Path(folder), options)
            except GuardError as error:
                if options.only:
                    sys.exit(str(error))
                print(f"\nThe part {part!r} did not run: {error}")


def _seeded(folder: Path, options: argparse.Namespace) -> None:
    seeds = range(options.first_seed, options.first_seed + options.seeds)
    totals = seeded.run(folder, seeds, 16, LocalEmbeddings(), options.judge)

    def row(method: str, counts: Counter[str]) -> list[str]:
        only_ours = ("ledger", "believed", "complete", "complete, yet found")
        names = (*seeded.SURFACES, "reworded", "resurrected", *only_ours[1:])
        guarded = method.startswith("erase")
        cells = [str(counts[name]) if guarded or name not in only_ours else "" for name in names]
        return [method, *cells, _share(counts, "kept", "unrelated")]

    head = ["Method", *seeded.SURFACES, "Reworded probe", "Came back", "Believed when restated"]
    head += ["Receipt complete", "Complete, yet found", "Unrelated kept"]
    title = f"Of {totals['erase']['facts']} removed facts (MiniLM, judge {options.judge!r})"
    _table(title, head, (row(*pair) for pair in totals.items()))


def _bystanders(folder: Path, options: argparse.Namespace) -> None:
    counts = bystanders.run(folder, options.judge)
    shares = {
        "Bystanders changed": ("changed", "bystanders"),
        "Its own message cut": ("own", "facts"),
        "Receipt complete": ("complete", "facts"),
    }
    row = [_share(counts, *pair) for pair in shares.values()]
    _table(f"Beside texts that share its words (judge {options.judge!r})", list(shares), [row])


def _costs(folder: Path, options: argparse.Namespace) -> None:
    rows = (
        [f"{size:,} {name}", f"{small:.2f} s", f"{large:.2f} s ({large / small:.1f}x)"]
        for name, size, small, large in costs.run(folder)
    )
    _table("An erasure's CPU time", ["Size", "At that size", "At ten times"], rows)
    names = "Bytes stored", "Texts read", "The guard's CPU, s", "The serializer's CPU, s"
    sizes = zip(names, costs.thread(folder, 10), costs.thread(folder, 100), strict=True)
    rows = ([name, f"{small:.3g}", f"{large / small:.1f}x"] for name, small, large in sizes)
    _table("A thread that is rewritten", ["", "10 turns", "100 turns"], rows)
    row = [f"{1000 * seconds:.0f} ms" for seconds in costs.waits(folder)]
    _table("Another user's turn during erase_scope", ["Usual median", "Median", "Worst"], [row])


def _memora(folder: Path, options: argparse.Namespace) -> None:
    totals = memora.run(folder, data_file("memora-sessions.jsonl", options.data), options.personas)
    shares = {
        "In a memory": ("memories", "deletions"),
        "Named in its thread": ("threads", "deletions"),
        "Came back": ("resurrected", "deletions"),
        "Believed when restated": ("believed", "restated"),
        "Unrelated kept": ("kept", "unrelated"),
        "Other messages untouched, over all deletions": ("untouched", "messages"),
    }
    rows = ([name, *(_share(c, *pair) for pair in shares.values())] for name, c in totals.items())
    _table("Memora's deletions", ["Method", *shares], rows)


def _width(folder: Path, options: argparse.Namespace) -> None:
    totals = width.run(folder, data_file("locomo10.json", options.data), 5)
    shares = {
        "Receipt complete": ("complete", "erasures"),
        "Its own turn cut": ("own", "erasures"),
        "Other turns changed": ("changed", "messages"),
        "Other memories kept": ("kept", "memories"),
    }
    rows = ([name, *(_share(c, *pair) for pair in shares.values())] for name, c in totals.items())
    _table("Erasing one of LoCoMo's observations", ["Lineage", *shares], rows)


def _crashes(folder: Path, options: argparse.Namespace) -> None:
    outcomes = ("done", "not begun", "broken", "thread damaged", "not killed")
    results = crashes.run(folder, options.kills).items()
    rows = ([*name, *(str(counts[one]) for one in outcomes)] for name, counts in results)
    _table("After kill -9 and a restart", ["Operation", "Killed", *outcomes], rows)


def _growth(folder: Path, options: argparse.Namespace) -> None:
    found = growth.run(folder, options.descendants)
    rows = (
        [
            f"{cost.descendants:,}",
            f"{cost.others:,}",
            f"{cost.cascade:.3f} s ({cost.cascade / found[0].cascade:.1f}x)",
            f"{cost.erasure:.2f} s ({cost.erasure / found[0].erasure:.1f}x)",
        ]
        for cost in found
    )
    _table("CPU time", ["Descendants", "Memories of other scopes", "Cascade", "Erasure"], rows)


def _share(counts: Counter[str], part: str, whole: str) -> str:
    return f"{counts[part]:,} of {counts[whole]:,}"


def _table(title: str, head: Sequence[str], rows: Iterable[Sequence[str]]) -> None:
    print(f"\n{title}:\n")
    for cells in (head, ["---"] * len(head), *rows):
        print(f"| {' | '.join(cells)} |", flush=True)


if __name__ == "__main__":
    main()
