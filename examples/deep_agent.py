"""A deep agent with an AGENTS.md. Needs `pip install deepagents` and OPENAI_API_KEY."""

from deepagents import create_deep_agent
from deepagents.backends import StoreBackend
from langchain_openai import ChatOpenAI
from langgraph.checkpoint.memory import InMemorySaver
from langgraph.store.memory import InMemoryStore

from meclear_guard import MemoryGuard

store = InMemoryStore()
files = StoreBackend(store=store, namespace=lambda _: ("memories", "ana"))
files.write("/AGENTS.md", "# About the user\n- User lives in Paris.\n- User keeps bees.\n")

guard = MemoryGuard(store, ledger="sqlite://", judge="words")
agent = create_deep_agent(
    ChatOpenAI(model="gpt-4.1-mini"),
    memory=["/AGENTS.md"],
    backend=files,
    checkpointer=InMemorySaver(),
    middleware=[guard.middleware(recall=False)],
)

for thread, text in [
    ("today", "Which city do I live in?"),
    ("today", "No, I live in Oslo."),
    ("tomorrow", "Which city do I live in?"),
]:
    config = {"configurable": {"thread_id": thread, "user_id": "ana"}}
    print(text, "->", agent.invoke({"messages": [text]}, config)["messages"][-1].text)
