"""The `meclear-guard` command."""

from meclear_cli.app import main

__all__ = ["main"]
