"""The options that commands share."""

from pathlib import Path
from typing import Annotated

import typer

Json = Annotated[bool, typer.Option("--json", help="Print JSON, for programs.")]
Scope = Annotated[
    str | None, typer.Option("--scope", "-s", help="Whose memories. Default: the settings'.")
]
SettingsFile = Annotated[
    Path | None, typer.Option("--settings", help="The settings file. Default: meclear.toml.")
]
Model = Annotated[
    str | None, typer.Option(help="local, local:NAME, openai:NAME or openai:NAME@BASE_URL.")
]
Limit = Annotated[int, typer.Option(min=1, help="How many to show.")]
Offset = Annotated[int, typer.Option(min=0, help="How many to skip.")]
MemoryIds = Annotated[list[str], typer.Argument(help="Memory ids, whole or as listed.")]
ChangeId = Annotated[
    str, typer.Argument(metavar="ID", help='The id of a correction or a repair, or "last".')
]
