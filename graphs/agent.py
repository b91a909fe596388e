"""The reference agent: `create_agent` with the guard's middleware."""

from typing import Any

from langchain.agents import create_agent
from langchain_core.language_models import BaseChatModel
from langgraph.graph.state import CompiledStateGraph
from langgraph.types import Checkpointer

from graphs import SYSTEM_PROMPT
from meclear_guard import MemoryGuard


def build(
    guard: MemoryGuard, model: BaseChatModel, *, k: int = 5, checkpointer: Checkpointer = None
) -> CompiledStateGraph[Any, Any, Any, Any]:
    return create_agent(
        model,
        system_prompt=SYSTEM_PROMPT,
        middleware=[guard.middleware(k=k)],
        checkpointer=checkpointer,
    )
