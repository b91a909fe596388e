"""StateBench through an agent: a timeline is in the store, and a new thread asks about it."""

from collections.abc import Iterator, Sequence
from datetime import timedelta
from typing import Any

from langchain.agents import create_agent
from langchain_core.embeddings import Embeddings
from langchain_core.language_models import BaseChatModel
from langgraph.store.memory import InMemoryStore

from eval.screening.tables import Rows, share
from meclear_guard import MemoryGuard
from meclear_guard.errors import ModelError
from meclear_guard.judges import JudgeChoice
from meclear_guard.records import utc_now

_SCOPE = "user"
_K = 10
_SYSTEM = "Answer in one sentence from what you remember. Give only what holds now."

Answers = list[tuple[dict[str, Any], str, str]]


def answers(
    row: dict[str, Any], judge: JudgeChoice, model: BaseChatModel, embeddings: Embeddings
) -> Answers:
    """Each query, with the unguarded answer and the guarded one. Both get the same layout."""
    said = [("document", text) for text in row["facts"]]
    said += [(turn["speaker"], turn["text"]) for turn in row["turns"]]
    midnight = utc_now().replace(hour=0, minute=0, second=0, microsecond=0)
    index: Any = {"dims": len(embeddings.embed_query("")), "embed": embeddings}
    store = InMemoryStore(index={**index, "fields": ["content"]})  # type: ignore[arg-type]
    for number, (role, text) in enumerate(said):
        when = (midnight - timedelta(hours=len(said) - number)).isoformat()
        value = {"content": text, "role": role, "created_at": when}
        store.put(("memories", _SCOPE), str(number), value)

    def asked(*, guarded: bool) -> Iterator[str]:
        chosen = judge if guarded else "words"
        with MemoryGuard(store, ledger="sqlite://", judge=chosen, screening=guarded) as guard:
            middleware = guard.middleware(k=_K, policy="off")
            agent = create_agent(model, system_prompt=_SYSTEM, middleware=[middleware])
            for query in row["queries"]:
                config: Any = {"configurable": {"user_id": _SCOPE}}
                state = agent.invoke(
                    {"messages": [{"role": "user", "content": query["ask"]}]}, config
                )
                yield str(state["messages"][-1].text)
            if guarded and guard.sweep(scope=_SCOPE).unchecked:
                raise ModelError("The judge failed on a case, so the figures would mean nothing.")

    return list(zip(row["queries"], asked(guarded=False), asked(guarded=True), strict=True))


def table(found: Sequence[Answers]) -> Rows:
    """By the source's words, as substrings. A right answer can miss one, or quote an old one."""
    yield "Agent", "Has every required word", "Has no forbidden word", "Both"
    for name, place in (("Unguarded", 0), ("Guarded", 1)):
        marks = [
            (
                all(word.lower() in said[place].lower() for word in query["must_mention"]),
                not any(word.lower() in said[place].lower() for word in query["must_not_mention"]),
            )
            for own in found
            for query, *said in own
        ]
        counts = sum(a for a, _ in marks), sum(b for _, b in marks), sum(map(all, marks))
        yield name, *(share(count, len(marks)) for count in counts)
