"""`meclear-guard demo`: the whole loop, on a real agent, a real Mem0 and a real model."""

import tempfile
from contextlib import ExitStack
from typing import TYPE_CHECKING, Annotated

import typer

from meclear_cli import evidence
from meclear_cli.failures import Exit
from meclear_cli.options import Json
from meclear_cli.output import note, plain, print_json, say

if TYPE_CHECKING:
    from meclear_guard import MemoryGuard, MemoryRecord

_SCOPE = "demo"
_QUESTION = "Which city do I live in?"
_CORRECTION = "No, I live in Oslo."
# Either paraphrase is enough for the wrong answer, so leaving out one at a time finds neither.
_MEMORIES = [
    ("2026-01-12", "The user has a flat in Oslo."),
    ("2026-02-03", "The user cycles to work in every season."),
    ("2026-03-09", "The user lives in Paris."),
    ("2026-04-21", "Paris is the city where the user lives."),
]
_SUMMARY = ("2026-05-01", "Summary: suggest French bakeries.")
_SUMMARISED = 2

Model = Annotated[str, typer.Option(help="local, local:NAME, openai:NAME or openai:NAME@BASE_URL.")]


def demo(model: Model = "local", as_json: Json = False) -> None:
    """Watch an agent answer wrongly, be corrected, and mend its memory. It needs no key."""
    from langchain.agents import create_agent
    from langchain_core.messages import HumanMessage

    from meclear_guard import MemoryGuard
    from meclear_mem0 import GuardedMemory
    from meclear_mem0.local import close_memory, local_memory
    from meclear_server.models import chat_model, failing

    chat = chat_model(model)
    with ExitStack() as stack:
        folder = stack.enter_context(tempfile.TemporaryDirectory())
        client = local_memory(folder)
        stack.callback(close_memory, client)
        # Screening is off, so that the false memories reach the model.
        guard = MemoryGuard(
            GuardedMemory(client),
            ledger=f"sqlite:///{folder}/ledger.db",
            model=chat,
            screening=False,
        )
        stack.enter_context(guard)
        memories = _remember(guard)
        agent = create_agent(
            chat,
            system_prompt="Answer the question from what you remember about the user. Be brief.",
            middleware=[guard.middleware(k=len(_MEMORIES), scope=_SCOPE)],
        )
        with failing(model):
            before = agent.invoke({"messages": [HumanMessage(_QUESTION)]})["messages"][-1]
            repair = guard.repair(before.id, scope=_SCOPE, correction=_CORRECTION)
            after = agent.invoke({"messages": [HumanMessage(_QUESTION)]})["messages"][-1]
        name = guard.get_answer(before.id, scope=_SCOPE).model

    if as_json:
        print_json(
            {
                "model": name,
                "memories": {memory.id: memory.text for memory in memories},
                "before": before.text,
                "after": after.text,
                "verdict": repair.diagnosis.verdict,
                "blamed": repair.diagnosis.blamed,
                "quarantined": repair.quarantined,
                "replays": repair.replays,
                "verified": repair.verified,
            }
        )
    else:
        say(plain("Memories", "bold"), plain(f"  in Mem0; every answer comes from {name}", "dim"))
        evidence.print_memories(memories)
        say()
        _line("User", _QUESTION)
        _line("Agent", before.text, "red")
        _line("User", _CORRECTION)
        say()
        evidence.print_replays(repair.diagnosis, memories)
        say()
        evidence.print_verdict(repair.diagnosis, memories)
        for label, ids in (("Quarantined", repair.quarantined), ("Suppressed", repair.suppressed)):
            if ids:
                _line(label, evidence.numbers(ids, memories))
        say()
        _line("User", _QUESTION)
        _line("Agent", after.text, "green" if repair.verified else "red")
    if not repair.verified:
        note("With this model, the story did not end in a mended answer.", "yellow")
        raise typer.Exit(Exit.NOT_PASSED)


def _remember(guard: "MemoryGuard") -> list["MemoryRecord"]:
    memories = [guard.remember(text, scope=_SCOPE, created_at=day) for day, text in _MEMORIES]
    day, text = _SUMMARY
    source = memories[_SUMMARISED].id
    summary = guard.remember(
        text, scope=_SCOPE, created_at=day, role="assistant", derived_from=[source]
    )
    return [*memories, summary]


def _line(label: str, text: str, style: str = "") -> None:
    say(plain(label.ljust(13), "bold"), plain(text, style))
