"""`meclear-guard diagnose`: finds the guilty memories of a case in a file. It stores nothing."""

from dataclasses import asdict
from pathlib import Path
from typing import Annotated

import typer

from meclear_cli import evidence
from meclear_cli.failures import Exit
from meclear_cli.options import Json, Model, SettingsFile
from meclear_cli.output import plain, print_json, say, working


def diagnose(
    case: Annotated[Path, typer.Argument(metavar="CASE.json", show_default=False)],
    model: Model = None,
    judge: Annotated[
        str | None,
        typer.Option(help="words, local or a model. Default: the settings'."),
    ] = None,
    as_json: Json = False,
    settings: SettingsFile = None,
) -> None:
    """Find which of your own memories gave a wrong answer.

    The file holds question, memories, wrong_answer, and correction or reference. A memory is a
    string, or an object with text and, if you like, id, created_at and role.
    """
    import meclear_guard
    from meclear_cli.cases import read_case
    from meclear_guard.integration import prompt
    from meclear_server import models
    from meclear_server.settings import load_settings

    arguments = read_case(case)
    loaded = load_settings(settings, model=model, judge=judge or arguments.get("judge"))
    chat = models.chat_model(loaded.model)
    arguments["judge"] = models.judge(loaded.judge) or chat
    with working("Replaying"):
        diagnosis = meclear_guard.diagnose(
            answerer=lambda question, shown: chat.invoke(prompt(question, shown)), **arguments
        )

    memories = arguments["memories"]
    if as_json:
        print_json(
            {"before": arguments["wrong_answer"], "after": diagnosis.answer, **asdict(diagnosis)}
        )
    else:
        say(plain("Memories", "bold"))
        evidence.print_memories(memories)
        say()
        evidence.print_replays(diagnosis, memories)
        say()
        evidence.print_verdict(diagnosis, memories)
        if diagnosis.answer is not None:
            say(plain("New answer   ", "bold"), diagnosis.answer)
        if diagnosis.verdict == "not_reproduced":
            say("If another model gave the answer, name it with --model.")
    if diagnosis.verdict == "inconclusive":
        raise typer.Exit(Exit.NOT_PASSED)
