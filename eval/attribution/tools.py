"""Games in which a memory acts through a tool call: a real agent, with a scripted model."""

import random
import re
from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from typing import Any

from langchain.agents import create_agent
from langchain_core.language_models import BaseChatModel
from langchain_core.messages import AIMessage, BaseMessage, HumanMessage, ToolMessage
from langchain_core.outputs import ChatGeneration, ChatResult
from langchain_core.tools import tool
from langgraph.store.memory import InMemoryStore

from meclear_guard import MemoryGuard

KINDS = ("single", "joint", "unworded", "beside a true one", "innocent")
_SIGNALS = ("correction", "reference", "thumbs-down")
_PLACES = ("Harbour", "Linden", "Quarry", "Meadow", "Foundry", "Orchard")
_OTHERS = (
    "User plays the cello",
    "User has a cat called Miso",
    "User dislikes long meetings",
    "User reviews the budget on Fridays",
    "User's sister lives in Ghent",
)


class Scripted(BaseChatModel):
    """Makes one call a step, then reports the last result.

    Each step has rules, as pairs of the texts that must be in view and the source to read.
    """

    plan: list[list[tuple[list[str], str]]]

    @property
    def _llm_type(self) -> str:
        return "scripted"

    def bind_tools(self, tools: Any, **kwargs: Any) -> Any:
        return self

    def _generate(self, messages: list[BaseMessage], *args: Any, **kwargs: Any) -> ChatResult:
        start = max(i for i, message in enumerate(messages) if message.type == "human")
        results = [m for m in messages[start:] if isinstance(m, ToolMessage)]
        seen = " ".join(str(m.text) for m in messages if m.type in ("human", "system"))
        if len(results) >= len(self.plan):
            reply = AIMessage(f"It is {re.findall(r'[0-9]+', str(results[-1].text))[-1]} euros.")
        else:
            source = next(
                s for needs, s in self.plan[len(results)] if all(n in seen for n in needs)
            )
            # The wording of this argument shifts with any change in the memories.
            why = "look up the figures" if len(seen) % 2 else "Look up figures."
            call = {"name": "read", "args": {"source": source, "why": why}}
            reply = AIMessage("", tool_calls=[{**call, "id": f"call-{start}-{len(results)}"}])
        return ChatResult(generations=[ChatGeneration(message=reply)])


@dataclass(frozen=True)
class Result:
    kind: str
    exact: bool
    complete: bool
    named: bool
    replays: int
    innocent_refuted: int
    innocent_hidden: int
    tools_run: int


def play(seed: int) -> Result:
    chance = random.Random(seed)
    kind, signal = KINDS[seed % len(KINDS)], _SIGNALS[seed % len(_SIGNALS)]
    steps = chance.randint(2 if kind == "beside a true one" else 1, 5)
    at, (place, other) = chance.randrange(steps), chance.sample(_PLACES, 2)
    guilty = {
        "joint": [f"The accounts are handled by {other}", f"{other} files everything in {place}"],
        "unworded": ["User wants last year's numbers unless told otherwise"],
        "innocent": [],
    }.get(kind, [f"The accounts are kept in the {place} folder"])
    plan: list[list[tuple[list[str], str]]] = [[([], f"index-{n}")] for n in "abcde"[:steps]]
    if guilty:
        plan[at].insert(0, (guilty, "archive" if kind == "unworded" else place))
    true = chance.sample(_OTHERS, chance.randint(2, 5))
    if kind == "beside a true one":
        true.append(fed := f"User's team is {other}")
        plan[chance.choice([n for n in range(steps) if n != at])].insert(0, ([fed], other))
    ran: list[str] = []

    @tool
    def read(source: str, why: str) -> str:
        """Read a source."""
        ran.append(source)
        return "Total: 900" if len(ran) == steps else "Read on."

    model = Scripted(plan=plan)
    guard = MemoryGuard(InMemoryStore(), model=model, judge="words", ledger="sqlite://")
    texts = chance.sample([*guilty, *true], len(guilty) + len(true))
    ids = {guard.remember(text, scope="ana").id: text for text in texts}
    agent = create_agent(model, [read], middleware=[guard.middleware(scope="ana", k=10)])
    answer = agent.invoke({"messages": [HumanMessage("What is my budget?")]})["messages"][-1]
    complaint: Any = {
        "correction": {"correction": "No, it is 1,250 euros."},
        "reference": {"reference": "1,250 euros"},
    }.get(signal, {})
    repair = guard.repair(answer.id, scope="ana", **complaint)
    found, hidden = repair.diagnosis, repair.suppressed | repair.quarantined
    step = found.step and (found.step.number, found.step.tool, found.step.argument)
    return Result(
        kind,
        {ids[id] for id in found.blamed} == set(guilty) and found.verdict != "inconclusive",
        {ids[id] for id in found.blamed} >= set(guilty),
        step == ((at + 1, "read", "source") if guilty else None),
        found.replays,
        sum(ids[id] in true for id in found.refuted),
        sum(ids[id] in true for id in hidden) if repair.status == "applied" else 0,
        len(ran) - steps,
    )


def table(games: int = 75) -> Iterator[Sequence[str]]:
    results = [play(seed) for seed in range(games)]
    yield (
        "Kind",
        "Games",
        "Exact",
        "Complete",
        "Step named",
        "Replays",
        "Innocent refuted",
        "hidden",
        "Tools run",
    )
    for kind in (*Counter(one.kind for one in results), "all"):
        own = [one for one in results if kind in (one.kind, "all")]
        yield (
            kind,
            str(len(own)),
            str(sum(one.exact for one in own)),
            str(sum(one.complete for one in own)),
            str(sum(one.named for one in own)),
            f"{sum(one.replays for one in own) / len(own):.1f}",
            str(sum(one.innocent_refuted for one in own)),
            str(sum(one.innocent_hidden for one in own)),
            str(sum(one.tools_run for one in own)),
        )
