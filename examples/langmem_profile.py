"""A profile that LangMem's manager keeps. It needs `pip install langmem`, and OPENAI_API_KEY."""

from langchain_openai import ChatOpenAI
from langgraph.store.memory import InMemoryStore
from langmem import create_memory_store_manager
from pydantic import BaseModel

from meclear_guard import MemoryGuard


class Profile(BaseModel):
    """What is known of the user."""

    city: str
    allergy: str
    drink: str | None = None


model, raw, ana = ChatOpenAI(model="gpt-4.1-mini"), InMemoryStore(), ("memories", "ana")
raw.put(ana, "me", {"kind": "Profile", "content": {"city": "Paris", "allergy": "shellfish"}})

guard = MemoryGuard(raw, ledger="sqlite://", judge="local")
store = guard.wrap_store(raw)
manager = create_memory_store_manager(
    model, schemas=[Profile], namespace=ana, store=store, enable_inserts=False
)


def show() -> None:
    profile = Profile.model_validate(store.search(ana)[0].value["content"])
    print(f"Allergic to {profile.allergy}, drinks {profile.drink}, lives in {profile.city}")


show()
guard.correct("I don't live in Paris, I moved to Oslo.", scope="ana")
manager.invoke({"messages": [{"role": "user", "content": "I drink tea."}], "max_steps": 1})
show()
