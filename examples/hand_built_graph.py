"""A graph with its own state keys and its own answer node."""

from langgraph.graph import START, StateGraph
from langgraph.store.memory import InMemoryStore

from meclear_guard import GuardState, LocalChatModel, MemoryGuard

model = LocalChatModel()  # or your own
guard = MemoryGuard(InMemoryStore(), ledger="sqlite://", model=model)
guard.remember("The user has a flat in Oslo.", scope="ana")
guard.remember("The user lives in Paris.", scope="ana")


class State(GuardState):
    query: str
    reply: str


def write_reply(question, memories):
    context = " ".join(f"On {memory.created_at:%d %B %Y}: {memory.text}" for memory in memories)
    return model.invoke(f"Context: {context}\nQuestion: {question}").text


def answer(state):
    return {"reply": write_reply(state["query"], nodes.memories(state))}


nodes = guard.nodes.using(question="query", answer="reply", answerer=write_reply)
graph = StateGraph(State)
graph.add_sequence([("recall", nodes.recall), answer, ("record", nodes.record)])
graph.add_sequence([("diagnose", nodes.diagnose), ("clear", nodes.clear)])
graph.add_node("reanswer", nodes.reanswer)
graph.add_conditional_edges(START, nodes.route, ["recall", "diagnose"])
graph.add_conditional_edges("clear", nodes.route_repair, ["recall", "reanswer"])
app = graph.compile()

for text in ("Which city do I live in?", "No, I live in Oslo."):
    print(text, "->", app.invoke({"query": text}, {"configurable": {"user_id": "ana"}})["reply"])
