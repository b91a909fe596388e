"""`MemoryGuard`, a thin facade. Each module holds its methods for one need."""

from meclear_guard.guard.agents import AgentMethods
from meclear_guard.guard.forgetting import ForgettingMethods
from meclear_guard.guard.jobs import JobMethods
from meclear_guard.guard.listing import ListingMethods
from meclear_guard.guard.memories import MemoryMethods
from meclear_guard.guard.repairs import RepairMethods
from meclear_guard.guard.screening import ScreeningMethods
from meclear_guard.guard.transfer import TransferMethods


class MemoryGuard(
    MemoryMethods,
    JobMethods,
    RepairMethods,
    AgentMethods,
    ForgettingMethods,
    ScreeningMethods,
    ListingMethods,
    TransferMethods,
):
    """Guards an agent's long-term memory, and repairs it when an answer is wrong.

    One guard serves every user, thread and event loop of a process. Each method that does I/O has
    an async twin with the prefix `a`.

    Args:
        memory: A LangGraph `BaseStore`, a `GuardedMemory`, a `Backend`, or `"graph"` for the
            running graph's store. Left out, it is a SQLite file with a local embedder.
        ledger: A SQLAlchemy URL of SQLite or PostgreSQL. Left out, it is a file under
            `MECLEAR_HOME`, else under `.meclear/`.
        model: The agent's chat model, for replays, or a function from a recorded model's name to
            that model. Left out, only answers of this process's own models can be replayed.
        judge: `"words"`, `"local"`, a chat model or a `Judge`. Left out, it is `model` if that is
            a chat model, else `"words"`.
        namespace: Gives the store's namespace for a scope. The default is `("memories", scope)`,
            with each full stop as `%2E`.
        text: Gives the text of a store's value. The default knows the common shapes.
        screening: Whether stale, contradicted and planted memories are withheld.
        suppress_for: How long a suppressed memory stays hidden from its question.
        keep_answers: How long an answer can be repaired. Then its record is removed. `None` keeps
            it for ever.
        on_error: What an agent's turn does if the ledger or the backend cannot be read:
            `"continue"` without memories and with a warning, or `"raise"`.

    Raises:
        InvalidInputError: An argument is of the wrong kind.
        LedgerError: The ledger cannot be opened, or a newer version wrote it.
    """
