"""A healthy turn, guarded against the same agent with plain recall."""

from collections.abc import Callable, Iterator, Sequence
from typing import Any, NamedTuple

from langchain.agents import create_agent
from langchain.agents.middleware import AgentMiddleware, ModelRequest
from langchain_core.language_models import BaseChatModel
from langchain_core.messages import HumanMessage
from langgraph.config import get_config
from langgraph.store.base import BaseStore

from eval.overhead.people import Person, introduce
from eval.overhead.timing import Row, compared, side_by_side
from eval.stacks import Database, Stack, beside, databases, fresh_ledger
from eval.standins import CityModel
from meclear_guard import MemoryGuard, MemoryRecord

SYSTEM = "Be brief."
_K = 5
_HELD = 1000
_CORRECTED = 100
_TURNS_A_THREAD = 10


class Turn(NamedTuple):
    scope: str
    thread: str
    question: str


class PlainRecall(AgentMiddleware[Any, Any, Any]):
    """The least that an agent with memory does: one search, pasted before the question."""

    def __init__(self, store: BaseStore) -> None:
        self._store = store

    def wrap_model_call(self, request: ModelRequest[Any], handler: Callable[..., Any]) -> Any:
        *earlier, question = request.messages
        namespace = ("memories", get_config()["configurable"]["user_id"])
        found = self._store.search(namespace, query=question.text, limit=_K)
        lines = [item.value["content"] for item in found]
        asked = HumanMessage("\n".join([*lines, question.text]))
        return handler(request.override(messages=[*earlier, asked]))


def conversations(people: Sequence[Person]) -> Iterator[Turn]:
    """No user asks anything twice."""
    for one in people:
        for number, question in enumerate(one.questions):
            yield Turn(one.scope, f"{one.scope}-{number // _TURNS_A_THREAD}", question)


def speaker(
    stack: Stack, model: BaseChatModel, middleware: AgentMiddleware[Any, Any, Any], name: str = ""
) -> Callable[[Turn], object]:
    agent: Any = create_agent(
        model, system_prompt=SYSTEM, middleware=[middleware], checkpointer=stack.saver
    )

    def say(turn: Turn) -> object:
        config = {"configurable": {"user_id": turn.scope, "thread_id": name + turn.thread}}
        return agent.invoke({"messages": [HumanMessage(turn.question)]}, config)

    return say


def measure(scale: float) -> Iterator[Row]:
    users = max(1, round(20 * scale))
    for database in databases():
        yield from _compare(f"all on {database}", database, users)
    yield from _compare("store and threads in RAM", "SQLite", users, in_ram=True)
    name = f"{_HELD:,} held memories in the scope"
    yield from _compare(name, "SQLite", 1 + users // 5, past=_hold)
    name = f"{_CORRECTED} corrections standing"
    yield from _compare(name, "SQLite", 1 + users // 10, past=_correct)


def _hold(guard: MemoryGuard, scope: str) -> None:
    gone = [MemoryRecord(f"old{n}", f"User once had parcel {n} sent") for n in range(_HELD)]
    guard.note_delete(gone, scope=scope)


def _correct(guard: MemoryGuard, scope: str) -> None:
    for n in range(_CORRECTED):
        guard.remember(f"User's locker{n} code is {7000 + n}", scope=scope)
        done = guard.correct(f"My locker{n} code is {8000 + n}, not {7000 + n}.", scope=scope)
        if done.status != "applied":
            raise RuntimeError("A correction does not stand, so the time would mean nothing.")


def _compare(
    name: str,
    database: Database,
    users: int,
    *,
    in_ram: bool = False,
    past: Callable[[MemoryGuard, str], None] | None = None,
) -> Iterator[Row]:
    plain_model, model = CityModel(), CityModel()
    with (
        fresh_ledger(database) as ledger,
        beside(ledger, in_ram=in_ram) as stack,
        # The words judge asks no model. A chat judge is asked once about a suspect pair.
        MemoryGuard(stack.store, ledger=ledger, model=model, judge="words") as guard,
    ):
        first, *people = [introduce(guard, number) for number in range(users + 1)]
        if past:
            for one in people:
                past(guard, one.scope)
        guarded = speaker(stack, model, guard.middleware(k=_K), "guarded")
        plain = speaker(stack, plain_model, PlainRecall(stack.store), "plain")
        side_by_side(conversations([first]), guarded, plain)
        ours, base = side_by_side(conversations(people), guarded, plain)
    yield compared(f"Healthy turn, {name}", ours, base, 1.35 if past else 1.25)
    if in_ram:
        extra = model.calls - plain_model.calls
        yield Row("Extra model calls", "0", f"{extra} in {plain_model.calls} turns", extra == 0)
