"""Reading a large corrected file through `wrap_store`, against a small one."""

from collections.abc import Callable, Iterator
from contextlib import ExitStack
from tempfile import TemporaryDirectory

from langgraph.store.memory import InMemoryStore

from eval.overhead.timing import Row, compared, side_by_side
from meclear_guard import MemoryGuard

_ANA = ("memories", "ana")
_CUTS = 20


def measure(scale: float) -> Iterator[Row]:
    with ExitStack() as stack:
        sides = [_reader(stack, size) for size in (round(100_000 * scale), round(10_000 * scale))]
        large, small = side_by_side(range(max(5, round(40 * scale))), *sides)
    yield compared(f"Reading a 100 KB file with {_CUTS} cuts, against 10 KB", large, small, 10)


def _reader(stack: ExitStack, size: int) -> Callable[[int], None]:
    """The cuts lie evenly among lines of 50 characters, and each has a correction of its own."""
    false = [f"- User's locker{n} code is {7000 + n}." for n in range(_CUTS)]
    lines = [
        f"- Shelf {n:05} in the shed holds jars of green paint." for n in range(_CUTS, size // 52)
    ]
    for n, line in enumerate(false):
        lines.insert(n * len(lines) // _CUTS, line)
    store, folder = InMemoryStore(), stack.enter_context(TemporaryDirectory())
    store.put(_ANA, "notes", {"content": "\n".join([*false, "- User keeps bees."])})
    guard = MemoryGuard(store, ledger=f"sqlite:///{folder}/ledger.db", judge="words")
    wrapped = stack.enter_context(guard).wrap_store(store)
    for n in range(_CUTS):
        guard.correct(f"Forget that my locker{n} code is {7000 + n}.", scope="ana")
    store.put(_ANA, "notes", {"content": "\n".join([*lines, "- User keeps bees."])})

    def read(_: int) -> None:
        item = wrapped.get(_ANA, "notes")
        if not item or item.value["content"].count("- ") != len(lines) + 1 - _CUTS:
            raise RuntimeError("The file has other cuts than planned, so its time means nothing.")

    read(0)  # The first read of a version finds its cuts.
    return read
