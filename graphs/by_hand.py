"""The same agent as a graph built by hand, with its own answer node."""

from typing import Any

from langchain_core.language_models import BaseChatModel
from langchain_core.messages import HumanMessage, SystemMessage
from langgraph.graph import START, MessagesState, StateGraph
from langgraph.graph.state import CompiledStateGraph
from langgraph.types import Checkpointer

from graphs import SYSTEM_PROMPT
from meclear_guard import GuardState, MemoryGuard


class State(MessagesState, GuardState):
    pass


def build(
    guard: MemoryGuard, model: BaseChatModel, *, k: int = 5, checkpointer: Checkpointer = None
) -> CompiledStateGraph[Any, Any, Any, Any]:
    nodes = guard.nodes.using(k=k)
    # The graph's router deals with corrections, so the wrapper only records.
    recorded = guard.wrap_model(model, policy="off")

    def answer(state: State) -> dict[str, Any]:
        *history, question = state["messages"]
        facts = "\n".join(" ".join(memory.text.split()) for memory in nodes.memories(state))
        asked = HumanMessage(f"Context:\n{facts}\n\nQuestion: {question.text}")
        return {"messages": [recorded.invoke([SystemMessage(SYSTEM_PROMPT), *history, asked])]}

    graph = StateGraph(State)
    graph.add_sequence([("recall", nodes.recall), ("screen", nodes.screen)])
    graph.add_node(answer).add_edge("screen", "answer")
    graph.add_node("record", nodes.record).add_edge("answer", "record")
    graph.add_sequence([("diagnose", nodes.diagnose), ("clear", nodes.clear)])
    graph.add_node("reanswer", nodes.reanswer)
    graph.add_conditional_edges(START, nodes.route, ["recall", "diagnose"])
    graph.add_conditional_edges("clear", nodes.route_repair, ["recall", "reanswer"])
    return graph.compile(checkpointer=checkpointer)
