"""Makes a user's correction stand, and takes the false claims in an agent's memory out of use."""

from importlib import import_module
from typing import TYPE_CHECKING, Any

from meclear_guard.attribution import Diagnosis, Replay, Step, adiagnose, diagnose
from meclear_guard.errors import (
    BackendError,
    BudgetError,
    ConflictError,
    ErasedError,
    ExpiredError,
    GuardError,
    GuardWarning,
    InvalidInputError,
    LedgerError,
    LedgerVersionError,
    MissingExtraError,
    ModelError,
    ModelMismatchError,
    ScopeError,
    UnknownIdError,
)
from meclear_guard.judges import Abilities, Judge, Question, Ruling
from meclear_guard.judges.questions import (
    Agrees,
    Corrects,
    Guesses,
    Instructs,
    Lapsed,
    LooksBack,
    Overrides,
    Refutes,
    Repeats,
    Restates,
    SameArgument,
    Supports,
)
from meclear_guard.records import MemoryRecord

if TYPE_CHECKING:
    from meclear_guard.agent.nodes import GuardState
    from meclear_guard.answers.recorded import Answer
    from meclear_guard.backends.folder import MarkdownFolder
    from meclear_guard.backends.protocol import Backend
    from meclear_guard.corrections.results import Correction, Cut
    from meclear_guard.corrections.rewriting import Commit
    from meclear_guard.erasure.receipts import ErasurePlan, Mention, Passage, Receipt, Surface
    from meclear_guard.erasure.traces import Traces
    from meclear_guard.guard import MemoryGuard
    from meclear_guard.ledger.activity import Activity, Counts
    from meclear_guard.ledger.jobs import Job
    from meclear_guard.lineage.graph import Lineage
    from meclear_guard.lineage.setting import Source
    from meclear_guard.local.chat_model import LocalChatModel
    from meclear_guard.local.embeddings import LocalEmbeddings
    from meclear_guard.memory.audits import Sweep
    from meclear_guard.memory.current import Current
    from meclear_guard.memory.listing import Page
    from meclear_guard.memory.review import Finding
    from meclear_guard.memory.states import MemoryStatus
    from meclear_guard.memory.transfer import Imported
    from meclear_guard.repair.impact import Use
    from meclear_guard.repair.listing import Stats
    from meclear_guard.repair.results import Repair
    from meclear_guard.screening import Flag, Screening, ascreen, screen
    from meclear_guard.screening.audit import Audit, AuditFinding
    from meclear_guard.screening.trust import Trust

# These bring in LangGraph, SQLAlchemy or word lists, which `diagnose` alone does not need.
_LAZY = {
    "GuardState": ".agent.nodes",
    "Commit": ".corrections.rewriting",
    "Correction": ".corrections.results",
    "Use": ".repair.impact",
    "Cut": ".corrections.results",
    "MemoryGuard": ".guard",
    "LocalChatModel": ".local.chat_model",
    "LocalEmbeddings": ".local.embeddings",
    "MarkdownFolder": ".backends.folder",
    "Backend": ".backends.protocol",
    "ErasurePlan": ".erasure.receipts",
    "Mention": ".erasure.receipts",
    "Passage": ".erasure.receipts",
    "Receipt": ".erasure.receipts",
    "Surface": ".erasure.receipts",
    "Traces": ".erasure.traces",
    "Lineage": ".lineage.graph",
    "Source": ".lineage.setting",
    "Current": ".memory.current",
    "Finding": ".memory.review",
    "Sweep": ".memory.audits",
    "Audit": ".screening.audit",
    "AuditFinding": ".screening.audit",
    "Trust": ".screening.trust",
    "Activity": ".ledger.activity",
    "Counts": ".ledger.activity",
    "Job": ".ledger.jobs",
    "Page": ".memory.listing",
    "Stats": ".repair.listing",
    "MemoryStatus": ".memory.states",
    "Imported": ".memory.transfer",
    "Answer": ".answers.recorded",
    "Repair": ".repair.results",
    "Flag": ".screening",
    "Screening": ".screening",
    "ascreen": ".screening",
    "screen": ".screening",
}

__all__ = [
    "Abilities",
    "Activity",
    "Agrees",
    "Answer",
    "Audit",
    "AuditFinding",
    "Backend",
    "BackendError",
    "BudgetError",
    "Commit",
    "ConflictError",
    "Correction",
    "Corrects",
    "Counts",
    "Current",
    "Cut",
    "Diagnosis",
    "ErasedError",
    "ErasurePlan",
    "ExpiredError",
    "Finding",
    "Flag",
    "GuardError",
    "GuardState",
    "GuardWarning",
    "Guesses",
    "Imported",
    "Instructs",
    "InvalidInputError",
    "Job",
    "Judge",
    "Lapsed",
    "LedgerError",
    "LedgerVersionError",
    "Lineage",
    "LocalChatModel",
    "LocalEmbeddings",
    "LooksBack",
    "MarkdownFolder",
    "MemoryGuard",
    "MemoryRecord",
    "MemoryStatus",
    "Mention",
    "MissingExtraError",
    "ModelError",
    "ModelMismatchError",
    "Overrides",
    "Page",
    "Passage",
    "Question",
    "Receipt",
    "Refutes",
    "Repair",
    "Repeats",
    "Replay",
    "Restates",
    "Ruling",
    "SameArgument",
    "ScopeError",
    "Screening",
    "Source",
    "Stats",
    "Step",
    "Supports",
    "Surface",
    "Sweep",
    "Traces",
    "Trust",
    "UnknownIdError",
    "Use",
    "adiagnose",
    "ascreen",
    "diagnose",
    "screen",
]


def __getattr__(name: str) -> Any:
    if name not in _LAZY:
        raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
    return getattr(import_module(_LAZY[name], __name__), name)


def __dir__() -> list[str]:
    return __all__
