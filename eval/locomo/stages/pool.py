"""Stage 1: one conversation's memories, in a Mem0 of their own."""

from eval.locomo.bench import Bench
from eval.locomo.cases import Memory
from eval.locomo.store import entries_of, ingest, rows_of
from meclear_guard.errors import InvalidInputError


def build_pool(bench: Bench) -> list[Memory]:
    id, infer = bench.conversation.id, bench.profile.roles["memory"].hosted
    entries = entries_of(bench.conversation, infer=infer)
    advance, journal = bench.bar("pool", len(entries)), bench.folder / "mem0" / "journal.json"
    ingest(bench.client, id, entries, journal, infer=infer, advance=advance)
    pool = [
        Memory(id=row["id"], text=row["memory"], created_at=row["created_at"])
        for row in rows_of(bench.client, id)
    ]
    if not pool:
        raise InvalidInputError(f"{id} gave no memories.")
    return sorted(pool, key=lambda memory: (memory.created_at, memory.text))
