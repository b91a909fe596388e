"""A person approves each correction before any memory is touched."""

from langchain.agents import create_agent
from langgraph.checkpoint.memory import InMemorySaver
from langgraph.store.memory import InMemoryStore
from langgraph.types import Command

from meclear_guard import LocalChatModel, MemoryGuard

model = LocalChatModel()  # or your own
guard = MemoryGuard(InMemoryStore(), ledger="sqlite://", model=model)
guard.remember("The user lives in Paris. The user has a dog named Rex.", scope="ana")

middleware = [guard.middleware(policy="ask")]
agent = create_agent(model, middleware=middleware, checkpointer=InMemorySaver())
config = {"configurable": {"thread_id": "t1", "user_id": "ana"}}

print(
    "Agent:", agent.invoke({"messages": ["Which city do I live in?"]}, config)["messages"][-1].text
)
(request,) = agent.invoke({"messages": ["No, I live in Oslo."]}, config)["__interrupt__"]
for cut in request.value["correction"]["cuts"]:
    print(f"Change {cut['before']!r} to {cut['after']!r}?")

# Or "reject", or {"type": "edit", "quarantine": [...], "suppress": [...]}.
print("Agent:", agent.invoke(Command(resume="approve"), config)["messages"][-1].text)
