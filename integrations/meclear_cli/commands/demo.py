"""`meclear-guard demo`: a correction and a thumbs-down, on a real agent, Mem0 and model."""

import difflib
import tempfile
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager
from typing import TYPE_CHECKING, Annotated, Any

import typer

from meclear_cli import evidence
from meclear_cli.failures import Exit
from meclear_cli.options import Json
from meclear_cli.output import note, plain, print_json, say

if TYPE_CHECKING:
    from langchain_core.language_models import BaseChatModel

    from meclear_guard import MemoryGuard

_NOTE = "The user lives in Paris.\nThe user is allergic to peanuts.\nThe user has a dog named Rex."
_IN_PASSING = "I moved to Oslo last month. What is my dog called?"
_RIGHT = {"Which city do I live in?": "Oslo", "What am I allergic to?": "peanuts"}

_QUESTION = "Which city is my office in?"
# Either paraphrase is enough for the wrong answer, so leaving out one at a time finds neither.
_MEMORIES = [
    "The user has a desk in Bergen.",
    "The user's office is in Madrid.",
    "Madrid is the city where the user's office is.",
]

Model = Annotated[str, typer.Option(help="local, local:NAME, openai:NAME or openai:NAME@BASE_URL.")]


def demo(model: Model = "local", as_json: Json = False) -> None:
    """Watch an agent be corrected once, and keep all that was true. It needs no key."""
    from langchain.agents import create_agent
    from langchain_core.messages import HumanMessage

    from meclear_server.models import chat_model, failing

    chat = chat_model(model)
    with _guard(chat) as guard, failing(model):
        agent = create_agent(
            chat,
            system_prompt="Answer the question from what you remember about the user. Be brief.",
            middleware=[guard.middleware()],
        )

        def ask(text: str, user: str) -> dict[str, Any]:
            said = HumanMessage(text)
            return agent.invoke({"messages": [said]}, {"configurable": {"user_id": user}})

        guard.remember(_NOTE, scope="ana")
        told = ask(_IN_PASSING, "ana")
        later = {question: ask(question, "ana")["messages"][-1].text for question in _RIGHT}

        memories = [guard.remember(text, scope="ben") for text in _MEMORIES]
        wrong = guard.get_answer(ask(_QUESTION, "ben")["messages"][-1].id, scope="ben")
        repair = guard.propose(wrong.id, scope="ben")

    reply, corrections = told["messages"][-1].text, told.get("memory_corrections", [])
    if as_json:
        print_json(
            {
                "model": wrong.model,
                "note": _NOTE,
                "message": _IN_PASSING,
                "reply": reply,
                "corrections": corrections,
                "later": later,
                "memories": {memory.id: memory.text for memory in memories},
                "before": wrong.text,
                "verdict": repair.diagnosis.verdict,
                "blamed": repair.diagnosis.blamed,
                "replays": repair.replays,
            }
        )
    else:
        _heading("A note in Mem0", f"every answer comes from {wrong.model}")
        for line in _NOTE.splitlines():
            say("  ", line)
        _exchange(_IN_PASSING, reply)
        for correction in corrections:
            _print_diff(correction)
        _heading("A new thread")
        for question, answer in later.items():
            _exchange(question, answer)
        _heading("A thumbs-down", "another user, who does not say what is false")
        evidence.print_memories(memories)
        _exchange(_QUESTION, wrong.text)
        evidence.print_replays(repair.diagnosis, memories)
        blamed = evidence.numbers(repair.diagnosis.blamed, memories) or "none"
        say(plain("Blamed       ", "bold"), blamed)
    if not corrections or any(_RIGHT[q].lower() not in text.lower() for q, text in later.items()):
        note("With this model, the story did not end in right answers.", "yellow")
        raise typer.Exit(Exit.NOT_PASSED)


@contextmanager
def _guard(chat: "BaseChatModel") -> Iterator["MemoryGuard"]:
    from meclear_guard import MemoryGuard
    from meclear_mem0 import GuardedMemory
    from meclear_mem0.local import close_memory, local_memory

    with ExitStack() as stack:
        folder = stack.enter_context(tempfile.TemporaryDirectory())
        client = local_memory(folder)
        stack.callback(close_memory, client)
        ledger = f"sqlite:///{folder}/ledger.db"
        yield stack.enter_context(MemoryGuard(GuardedMemory(client), ledger=ledger, model=chat))


def _print_diff(correction: dict[str, Any]) -> None:
    _heading("What the model is shown from now on", "Mem0's own row is unchanged")
    for cut in correction["cuts"]:
        for line in difflib.ndiff(cut["before"].splitlines(), cut["after"].splitlines()):
            if not line.startswith("?"):
                say(plain(line, {"-": "red", "+": "green"}.get(line[0], "")))
    for fact in correction["facts"]:
        say(plain(f"+ {fact}", "green"))


def _heading(title: str, aside: str = "") -> None:
    say()
    say(plain(title, "bold"), plain(aside and f"  {aside}", "dim"))


def _exchange(message: str, answer: str) -> None:
    say(plain("User         ", "bold"), message)
    say(plain("Agent        ", "bold"), answer)
