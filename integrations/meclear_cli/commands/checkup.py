"""`meclear-guard doctor`: tries each part that the settings name."""

from collections.abc import Callable
from contextlib import ExitStack
from dataclasses import dataclass
from importlib.util import find_spec
from typing import Annotated, Literal

import typer

from meclear_cli.failures import Exit
from meclear_cli.options import Json, Scope, SettingsFile
from meclear_cli.output import print_json, table, working
from meclear_cli.printing import tinted
from meclear_cli.session import EVERY, Session, opened

_EXTRAS = {"local": "ctranslate2", "mem0": "mem0", "postgres": "psycopg", "server": "fastapi"}


@dataclass(frozen=True)
class Check:
    name: str
    status: Literal["ok", "failed", "unchecked"]
    detail: str


def doctor(
    models: Annotated[
        bool, typer.Option("--models", help="Also call the model and the judge, once each.")
    ] = False,
    scope: Scope = None,
    as_json: Json = False,
    settings: SettingsFile = None,
) -> None:
    """Check the settings, the ledger, the memory backend and the model."""
    from meclear_guard import GuardError

    checks: list[Check] = []

    def check(name: str, attempt: Callable[[], str], *, proves: bool = True) -> bool:
        try:
            checks.append(Check(name, "ok" if proves else "unchecked", attempt()))
        except GuardError as error:
            checks.append(Check(name, "failed", str(error)))
        return checks[-1].status != "failed"

    with ExitStack() as stack, working("Checking"):
        sessions = []

        def read_settings() -> str:
            sessions.append(stack.enter_context(opened(settings, scope, as_json)))
            return str(sessions[0].service.settings.source or "no file, so the defaults")

        if check("settings", read_settings):
            (s,) = sessions
            if check("ledger", lambda: _ledger(s)):
                check("memory", lambda: _memory(s))
                check("erasures", lambda: _erasures(s))
            check("model", lambda: _model(s, models), proves=models)
            check("judge", lambda: _judge(s, models), proves=models)
        check("extras", _extras)
    if as_json:
        print_json(checks)
    else:
        table(("check", "status", "detail"), ((c.name, tinted(c.status), c.detail) for c in checks))
    if any(one.status == "failed" for one in checks):
        raise typer.Exit(Exit.NOT_PASSED)


def _ledger(s: Session) -> str:
    return f"scopes: {s.guard.list_scopes(limit=1).total}; {s.guard!r}"


def _memory(s: Session) -> str:
    # An export, unlike a list, does not fall back on the ledger.
    return f"memories in the scope {s.scope!r}: {len(s.guard.export_memories(scope=s.scope))}"


def _erasures(s: Session) -> str:
    from meclear_guard import ConflictError

    receipts = s.guard.list_receipts(scope=s.scope, limit=EVERY)
    if unfinished := [one.id for one in receipts if not one.complete]:
        raise ConflictError(f"Not complete: {', '.join(unfinished)}. `verify` says why.")
    return f"none is open in the scope {s.scope!r}"


def _model(s: Session, call: bool) -> str:
    from meclear_server.models import failing

    name = s.service.model_name
    if not call:
        return f"{name}; --models calls it"
    with failing(name):
        s.service.model.invoke("Reply with the word OK.")
    return f"{name} answers"


def _judge(s: Session, call: bool) -> str:
    from meclear_guard import ModelError, diagnose
    from meclear_server import models

    judge = models.judge(s.service.settings.judge) or s.service.model
    name = (s.service.settings.judge or "").partition("@http")[0] or "the default for the model"
    if not call:
        return f"{name}; --models calls it"
    found = diagnose(
        "Where is the key?",
        [],
        lambda *_: "It lies on the shelf.",
        wrong_answer="In the car.",
        reference="On the shelf.",
        judge=judge,
    )
    if found.verdict == "inconclusive":
        raise ModelError(found.reason or "The judge gave no ruling.")
    return f"{name} rules"


def _extras() -> str:
    installed = [extra for extra, module in _EXTRAS.items() if find_spec(module)]
    missing = [extra for extra in _EXTRAS if extra not in installed]
    return f"installed: {', '.join(installed) or 'none'}; missing: {', '.join(missing) or 'none'}"
