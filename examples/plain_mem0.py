"""Repairs an answer in a Mem0 app that has no LangGraph. It needs no key."""

from tempfile import TemporaryDirectory

from meclear_guard import LocalChatModel
from meclear_mem0 import GuardedMemory
from meclear_mem0.local import close_memory, local_memory

QUESTION = "Which city do I live in?"
model = LocalChatModel()


def ask(question: str, facts: list[str]) -> str:
    """The app's own model call. Any provider's SDK will do."""
    return model.invoke(f"What the user told you: {' '.join(facts)}\nQuestion: {question}").text


def main(memory: GuardedMemory) -> None:
    for fact in ("User lives in Paris.", "User's home is in Paris.", "User lives near a park."):
        memory.add(fact, user_id="ana", infer=False)

    found = memory.search(QUESTION, filters={"user_id": "ana"})
    text = ask(QUESTION, [row["memory"] for row in found["results"]])
    answer = memory.guard.record(QUESTION, found, text, scope="ana")
    print("Before:", text)

    repair = memory.guard.repair(
        answer.id,
        scope="ana",
        correction="No, I moved to Oslo.",
        answerer=lambda question, memories: ask(question, [m.text for m in memories]),
    )
    fates = dict.fromkeys(repair.suppressed, "suppressed")
    fates |= dict.fromkeys(repair.cut, "cut")
    fates |= dict.fromkeys(repair.quarantined, "quarantined")
    for row in found["results"]:
        print(f"  {fates.get(row['id'], 'kept')}: {row['memory']}")
    print("After:", repair.answer)


if __name__ == "__main__":
    with TemporaryDirectory() as folder:
        client = local_memory(folder)
        with GuardedMemory(client, ledger=f"sqlite:///{folder}/ledger.db") as memory:
            main(memory)
        close_memory(client)
