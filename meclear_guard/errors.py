"""Every error that the library raises on purpose. Messages hold ids, never memory text."""


class GuardError(Exception):
    """The base of all errors of this library."""


class InvalidInputError(GuardError, ValueError):
    """An argument cannot be used. Nothing was changed."""


class ScopeError(InvalidInputError):
    """The scope is missing, empty or a wildcard."""


class UnknownIdError(GuardError, LookupError):
    """The scope has no such memory, answer, repair or receipt.

    An id of another scope gives the same error, so that it reveals nothing.
    """

    def __init__(self, kind: str, id: str) -> None:
        super().__init__(kind, id)
        self.kind = kind
        self.id = id

    def __str__(self) -> str:
        return f"This scope has no {self.kind} with the id {self.id!r}."


class ConflictError(GuardError):
    """The request does not fit the present state, such as approving a rejected repair."""


class ErasedError(ConflictError):
    """The request needs something that was erased, and erasure only rolls forward."""


class ExpiredError(ConflictError):
    """The answer's record is past the retention period, so it cannot be replayed."""


class BudgetError(GuardError):
    """The scope has used up its repairs for now."""


class ModelError(GuardError):
    """A model is missing, cannot be loaded, or failed where no result can do without it."""


class ModelMismatchError(ModelError):
    """The answer came from another model than the one offered for its replay."""

    def __init__(self, recorded: str, offered: str) -> None:
        super().__init__(recorded, offered)
        self.recorded = recorded
        self.offered = offered

    def __str__(self) -> str:
        return (
            f"The answer came from {self.recorded!r}, but the guard's model is {self.offered!r}. "
            "A replay on another model proves nothing: pass the same model, or a function from "
            "a model's name to the model."
        )


class LedgerError(GuardError):
    """The ledger cannot be read or written. The change was rolled back."""


class LedgerVersionError(LedgerError):
    """A newer version of the library wrote the ledger. It was left untouched."""


class BackendError(GuardError):
    """The memory backend failed, or holds a value that cannot be read."""


class MissingExtraError(GuardError, ImportError):
    """An optional dependency is not installed."""


class GuardWarning(UserWarning):
    """The guard carried on, but something needs the developer's attention."""
