"""Runs the command, and turns an expected error into one message."""

import sys

from eval.locomo.arguments import parse
from meclear_guard.errors import GuardError


def main(arguments: list[str] | None = None) -> int:
    """0 if all went well, 1 after an error or a failed row."""
    options = parse(arguments)
    try:
        from eval.locomo.commands import COMMANDS

        return COMMANDS[options.command](options)
    except (GuardError, OSError) as error:
        print(error, file=sys.stderr)
        return 1
    except KeyboardInterrupt:
        print("Stopped. The same command goes on from here.", file=sys.stderr)
        return 130
