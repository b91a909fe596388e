"""Turns the library's errors and warnings into one line each, and an exit code."""

import functools
import warnings
from collections.abc import Callable
from enum import IntEnum
from typing import ParamSpec

import typer

from meclear_cli.output import note

P = ParamSpec("P")


class Exit(IntEnum):
    NOT_PASSED = 1  # It ran, and the result is no: not mended, not complete, not healthy.
    BAD_INPUT = 2
    NOT_FOUND = 3
    CONFLICT = 4
    UNAVAILABLE = 5


def reporting(command: Callable[P, None]) -> Callable[P, None]:
    @functools.wraps(command)
    def run(*args: P.args, **kwargs: P.kwargs) -> None:
        import meclear_guard as library

        codes = {
            library.InvalidInputError: Exit.BAD_INPUT,
            library.UnknownIdError: Exit.NOT_FOUND,
            library.ConflictError: Exit.CONFLICT,
            library.BudgetError: Exit.CONFLICT,
            library.GuardError: Exit.UNAVAILABLE,
        }
        with warnings.catch_warnings():
            warnings.simplefilter("default", library.GuardWarning)
            warnings.showwarning = lambda message, *_: note(f"Warning: {message}", "yellow")
            try:
                command(*args, **kwargs)
            except library.GuardError as error:
                note(f"Error: {error}", "red")
                code = next(code for kind, code in codes.items() if isinstance(error, kind))
                raise typer.Exit(code) from None

    return run
