"""What the ways into an agent can be told, and how they learn whose turn it is."""

from collections.abc import Callable, Mapping
from contextlib import suppress
from dataclasses import dataclass
from typing import Any, Literal, TypeAlias
from uuid import UUID

from langchain_core.runnables import RunnableConfig
from langgraph.runtime import get_runtime

from meclear_guard.errors import InvalidInputError, ScopeError
from meclear_guard.records import check_choice, check_count, check_scope

Policy = Literal["repair", "propose", "ask", "shadow", "off"]
StorePolicy = Literal["repair", "shadow"]
Notice = Literal["all", "cues"]
ScopeChoice: TypeAlias = str | Callable[[Any, Any], str] | None

# The caller that the server authenticated comes last: it may be one account for all users.
_SCOPE_KEYS = ("user_id", "langgraph_user_id", "langgraph_auth_user_id")


@dataclass(frozen=True)
class Options:
    """`MemoryGuard.middleware` says what each one means."""

    recall: bool = True
    k: int = 5
    scope: ScopeChoice = None
    purpose: str | None = None
    policy: Policy = "repair"
    repairs_per_hour: int = 10
    repair_timeout: float | None = 60
    notice: Notice = "all"

    def __post_init__(self) -> None:
        check_count(self.k, "k")
        check_count(self.repairs_per_hour, "repairs_per_hour", least=0)
        check_choice(self.policy, "policy", Policy)
        check_choice(self.notice, "notice", Notice)
        if self.scope is not None and not callable(self.scope):
            check_scope(self.scope)
        if self.repair_timeout is not None and not self.repair_timeout > 0:
            raise InvalidInputError("repair_timeout must be a positive number of seconds.")


def find_scope(choice: ScopeChoice, state: Any, config: RunnableConfig) -> str | None:
    if isinstance(choice, str):
        return choice
    try:
        runtime = get_runtime()
    except (RuntimeError, KeyError):  # Outside a graph
        runtime = None
    if choice is not None:
        return _as_scope(choice(state, runtime))
    for key in _SCOPE_KEYS:
        for source in (config.get("configurable"), runtime and runtime.context):
            if (found := field_of(source, key)) is not None:
                return _as_scope(found)
    return None


def require_scope(choice: ScopeChoice, state: Any, config: RunnableConfig) -> str:
    if (scope := find_scope(choice, state, config)) is None:
        raise ScopeError(
            "The guard does not know whose memories to use. Put user_id in "
            "config['configurable'] or in the runtime context, or pass scope=."
        )
    return scope


def author_of(scope: str, config: RunnableConfig) -> str | None:
    """The user, where the scope is not theirs alone."""
    with suppress(ScopeError):
        return user if (user := find_scope(None, None, config)) != scope else None
    return None


def thread_of(config: RunnableConfig) -> str | None:
    thread = field_of(config.get("configurable"), "thread_id")
    return None if thread is None else str(thread)


def field_of(source: Any, name: str) -> Any:
    """States and contexts may be dicts, dataclasses or pydantic models."""
    return source.get(name) if isinstance(source, Mapping) else getattr(source, name, None)


def _as_scope(value: object) -> str:
    return check_scope(str(value) if type(value) in (int, UUID) else value)
