"""An agent that searches its memory with LangMem's tools.

It needs `pip install langmem`, and OPENAI_API_KEY, since the local model calls no tools.
"""

from langchain.agents import create_agent
from langchain_openai import ChatOpenAI
from langgraph.checkpoint.memory import InMemorySaver
from langgraph.store.memory import InMemoryStore
from langmem import create_manage_memory_tool, create_search_memory_tool

from meclear_guard import MemoryGuard

model, store = ChatOpenAI(model="gpt-4.1-mini"), InMemoryStore()
store.put(("memories", "ana"), "flat", {"content": "The user has a flat in Oslo."})
store.put(("memories", "ana"), "home", {"content": "The user lives in Paris."})

guard = MemoryGuard(store, ledger="sqlite://", model=model, judge="words")
namespace = ("memories", "{user_id}")
agent = create_agent(
    model,
    [create_search_memory_tool(namespace), create_manage_memory_tool(namespace)],
    system_prompt="Search your memory before you answer.",
    store=guard.wrap_store(store),
    middleware=[guard.middleware(recall=False)],
    checkpointer=InMemorySaver(),
)

config = {"configurable": {"thread_id": "t1", "user_id": "ana"}}
for text in ("Where do I live?", "No, I live in Oslo."):
    print(text, "->", agent.invoke({"messages": [text]}, config)["messages"][-1].text)
