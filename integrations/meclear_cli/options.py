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
