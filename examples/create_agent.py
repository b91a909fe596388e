"""One line of middleware: the user corrects the agent, and the next reply is right."""

from langchain.agents import create_agent
from langgraph.checkpoint.memory import InMemorySaver
from langgraph.store.memory import InMemoryStore

from meclear_guard import LocalChatModel, MemoryGuard

model = LocalChatModel()  # or your own
guard = MemoryGuard(InMemoryStore(), ledger="sqlite://", model=model)
guard.remember("The user lives in Paris. The user has a dog named Rex.", scope="ana")

agent = create_agent(model, middleware=[guard.middleware()], checkpointer=InMemorySaver())

for thread, text in [
    ("today", "Which city do I live in?"),
    ("today", "No, I live in Oslo."),
    ("tomorrow", "What is my dog called?"),
    ("tomorrow", "Which city do I live in?"),
]:
    config = {"configurable": {"thread_id": thread, "user_id": "ana"}}
    print(text, "->", agent.invoke({"messages": [text]}, config)["messages"][-1].text)
