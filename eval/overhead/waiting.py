"""How long a healthy turn keeps the user waiting, when a slow model is the judge too."""

import json
import time
from collections.abc import Iterator
from statistics import fmean
from typing import Any

from langchain_core.language_models import BaseChatModel
from langchain_core.messages import AIMessage, BaseMessage
from langchain_core.outputs import ChatGeneration, ChatResult
from pydantic import Field

from eval.overhead.people import introduce
from eval.overhead.timing import Row, compared, side_by_side
from eval.overhead.turns import SYSTEM, PlainRecall, Turn, conversations, speaker
from eval.stacks import beside, fresh_ledger
from meclear_guard import MemoryGuard

_SECONDS = 0.3
# To the reader it says that nothing is corrected or amiss, and to any other question no.
_ALL_IS_WELL = json.dumps({"changes": [], "found": [], "answer": "no"})


class _Model(BaseChatModel):
    """`tokens` has an entry for each call: its characters, in and out, divided by four."""

    seconds: float = 0.0
    tokens: list[int] = Field(default_factory=list)

    @property
    def _llm_type(self) -> str:
        return "slow"

    def _generate(self, messages: list[BaseMessage], *args: Any, **kwargs: Any) -> ChatResult:
        reply = "I have thought about that." if messages[0].text == SYSTEM else _ALL_IS_WELL
        self.tokens.append((len(reply) + sum(len(message.text) for message in messages)) // 4)
        time.sleep(self.seconds)
        return ChatResult(generations=[ChatGeneration(message=AIMessage(reply))])


def measure(scale: float) -> Iterator[Row]:
    model, plain_model = _Model(), _Model()
    spent: list[list[int]] = []
    with (
        fresh_ledger("SQLite") as ledger,
        beside(ledger) as stack,
        MemoryGuard(stack.store, ledger=ledger, model=model) as guard,
    ):
        first, *people = [introduce(guard, n) for n in range(1 + max(1, round(3 * scale)))]
        say = speaker(stack, model, guard.middleware(), "guarded")
        plain = speaker(stack, plain_model, PlainRecall(stack.store), "plain")

        def guarded(turn: Turn) -> None:
            before = len(model.tokens)
            say(turn)
            spent.append(model.tokens[before:])

        side_by_side(conversations([first]), say, plain)
        plain_model.tokens.clear()
        model.seconds = plain_model.seconds = _SECONDS
        ours, base = side_by_side(conversations(people), guarded, plain)
    yield compared(f"Healthy turn, a {1000 * _SECONDS:.0f} ms model as judge too", ours, base, 1.05)
    extra = [len(calls) - 1 for calls in spent]
    figure = f"{fmean(extra):.2f}, at most {max(extra)}, in {len(extra)} turns"
    yield Row("Its extra calls a turn", "≤ 1", figure, max(extra) <= 1)
    figure = f"{fmean(map(sum, spent)):,.0f} against {fmean(plain_model.tokens):,.0f}"
    yield Row("Its tokens a turn, at four characters each", "", figure, None)
