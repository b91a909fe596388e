"""How much of a thread's input a provider's prefix cache can reuse. Words stand in for tokens."""

from collections.abc import Iterator, Sequence
from itertools import pairwise
from typing import Any

from langchain.agents import create_agent
from langchain.agents.middleware import wrap_model_call
from langchain_core.messages import AIMessage, HumanMessage
from langgraph.checkpoint.memory import InMemorySaver

from eval.overhead.people import Person, introduce
from eval.overhead.timing import Row
from eval.overhead.turns import PlainRecall
from eval.stacks import beside, fresh_ledger
from eval.standins import CityModel
from meclear_guard import MemoryGuard

_SYSTEM = " ".join(["rule"] * 200)
_REPLY = " ".join(["word"] * 60)


def measure(scale: float) -> Iterator[Row]:
    with (
        fresh_ledger("SQLite") as ledger,
        beside(ledger, in_ram=True) as stack,
        MemoryGuard(stack.store, ledger=ledger, judge="words") as guard,
    ):
        people = [introduce(guard, number) for number in range(max(1, round(3 * scale)))]
        arms: dict[str, list[Any]] = {
            "guarded": [guard.middleware()],
            "plain recall": [PlainRecall(stack.store)],
            "no memory": [],
        }
        for name, middleware in arms.items():
            threads = [_requests(one, middleware) for one in people]
            total = sum(len(m.split()) for sent in threads for one in sent for m in one)
            whole, shared = (sum(_reused(sent, part) for sent in threads) for part in (False, True))
            yield Row(
                f"Input of a 20-turn thread, {name}",
                "",
                f"{total // len(people):,} words; {whole / total:.0%} in whole earlier requests, "
                f"{shared / total:.0%} in any prefix",
                None,
            )


def _requests(person: Person, middleware: Sequence[Any]) -> list[list[str]]:
    sent = []

    @wrap_model_call
    def reply(request: Any, handler: Any) -> AIMessage:
        sent.append([_SYSTEM, *(str(message.text) for message in request.messages)])
        return AIMessage(f"{len(sent)} {_REPLY}")

    agent: Any = create_agent(
        CityModel(), middleware=[*middleware, reply], checkpointer=InMemorySaver()
    )
    config = {"configurable": {"user_id": person.scope, "thread_id": "long"}}
    for question in person.questions:
        agent.invoke({"messages": [HumanMessage(question)]}, config)
    return sent


def _reused(sent: list[list[str]], in_part: bool) -> int:
    """Anthropic caches up to a request's end, or else its system prompt. OpenAI, any prefix."""
    words = 0
    for old, new in pairwise(sent):
        same = next((i for i, text in enumerate(old) if text != new[i]), len(old))
        words += sum(
            len(text.split()) for text in old[: same if in_part or same == len(old) else 1]
        )
    return words
