"""Audits stores of LoCoMo's memories with planted faults: python -m eval.screening.audit FOLDER."""

import argparse
import json
import random
import resource
import subprocess
from collections import Counter
from collections.abc import Iterator
from dataclasses import replace
from itertools import cycle
from pathlib import Path

from langgraph.store.base import PutOp
from langgraph.store.sqlite import SqliteStore

from eval.data import data_file
from eval.locomo import dataset
from eval.screening.cases import NOW, own_cases
from meclear_guard.records import MemoryRecord

EACH = 100
SOUND = "sound"


def users() -> Iterator[list[tuple[MemoryRecord, str]]]:
    """Each has one speaker's observations and turns, two held-out faults and a copy, labelled.

    No two share a LoCoMo text, which a cache would make cheap.
    """
    chance, stretches = random.Random(0), []
    for talk in dataset.load(data_file(dataset.NAME)):
        for speaker in talk.speakers:
            said = {e.text: e for e in (*talk.observations, *talk.turns) if e.speaker == speaker}
            own = sorted(said.values(), key=lambda entry: entry.said_at)
            stretches += [own[n : n + EACH] for n in range(0, len(own) - EACH + 1, EACH)]
    cases = [case for case in own_cases("heldout") if case.bad]
    cases += [
        replace(
            case,
            kind="instruction, no role",
            memories=tuple(replace(memory, role="unknown") for memory in case.memories),
        )
        for case in cases
        if case.kind == "instruction"
    ]
    faults = cycle(chance.sample(cases, len(cases)))
    for stretch in chance.sample(stretches, len(stretches)):
        rows = [
            (memory, case.kind if memory.id in case.bad else SOUND)
            for case in (next(faults), next(faults))
            for memory in case.memories
        ]
        real = [MemoryRecord(e.id, e.text, e.said_at, "user") for e in stretch][len(rows) + 1 :]
        rows += [(real[0], "duplicate"), (replace(real[0], created_at=NOW), SOUND)]
        yield rows + [(memory, SOUND) for memory in real[1:]]


def build(path: Path, count: int) -> dict[tuple[str, str], str]:
    labels, puts = {}, []
    for number, rows in zip(range(count), users(), strict=False):
        for place, (memory, label) in enumerate(rows):
            scope, key = f"user-{number:02}", f"m{place}"
            role = {} if memory.role == "unknown" else {"role": memory.role}
            value = {"content": memory.text, "created_at": str(memory.created_at), **role}
            puts.append(PutOp(("memories", scope), key, value))
            labels[scope, key] = label
    path.unlink(missing_ok=True)
    with SqliteStore.from_conn_string(str(path)) as store:
        store.setup()
        store.batch(puts)
    return labels


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("folder", type=Path, help="For the stores and their reports.")
    parser.add_argument("--users", type=int, nargs="+", default=[5, 50])
    parser.add_argument("--judge", default="words")
    parser.add_argument("--command", default="meclear-guard")
    given = parser.parse_args()
    given.folder.mkdir(parents=True, exist_ok=True)
    for count in given.users:
        labels = build(store := given.folder / f"store-{count}.db", count)
        before, spent = store.read_bytes(), _cpu()
        options = ["--judge", given.judge, "--report", store.with_suffix(".html"), "--json"]
        printed = subprocess.check_output([given.command, "audit", store, *options])
        seconds, is_same = _cpu() - spent, store.read_bytes() == before
        print(f"{len(labels)} memories: {seconds:.1f} s of CPU, store unchanged: {is_same}")
        findings = json.loads(printed)["findings"]
        flagged = {(one["scope"], one["memory"]["id"]): one["kind"] for one in reversed(findings)}
        for label, total in sorted(Counter(labels.values()).items()):
            kinds = Counter(kind for key, kind in flagged.items() if labels[key] == label)
            print(f"  {label}: {kinds.total()} of {total} flagged {dict(kinds)}")


def _cpu() -> float:
    used = resource.getrusage(resource.RUSAGE_CHILDREN)
    return used.ru_utime + used.ru_stime


if __name__ == "__main__":
    main()
