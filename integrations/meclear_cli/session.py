"""Gives a command its guard and its scope."""

from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path
from typing import TYPE_CHECKING, Any

from meclear_cli.output import note, print_json

if TYPE_CHECKING:
    from meclear_guard import MemoryGuard, Page
    from meclear_server.service import Service

EVERY = 2**31 - 1
CORRECTION = "cor_"


@dataclass(frozen=True)
class Session:
    service: "Service"
    scope: str
    as_json: bool

    @property
    def guard(self) -> "MemoryGuard":
        return self.service.guard

    def printed(self, result: object) -> bool:
        """Under `--json`, print the result as the HTTP API would give it."""
        if self.as_json:
            from meclear_server import views

            print_json(views.of(result))
        return self.as_json

    def whole_ids(self, given: Iterable[str]) -> list[str]:
        """Tables show only the start of a UUID. An id that is itself that short comes first."""
        from meclear_guard import InvalidInputError
        from meclear_server.evidence import SHORT_ID_LENGTH, shorten

        ids = list(given)
        if all(len(id) != SHORT_ID_LENGTH for id in ids):
            return ids
        known = [one.memory.id for one in self.guard.list_memories(scope=self.scope, limit=EVERY)]
        for index, id in enumerate(ids):
            matches = [id] if id in known else [whole for whole in known if shorten(whole) == id]
            if len(matches) > 1:
                raise InvalidInputError(f"{id} could be {' or '.join(matches)}.")
            ids[index] = matches[0] if matches else id
        return ids

    def answer_id(self, given: str) -> str:
        last = self.guard.last_answer(scope=self.scope) if given == "last" else None
        return last.id if last else given

    def change_id(self, given: str) -> str:
        """`last` is the newest, whatever became of it, so a repeated `undo` takes no second one."""
        if given != "last":
            return given
        repair = next(iter(self.guard.list_repairs(scope=self.scope, limit=1)), None)
        for one in self.guard.list_corrections(scope=self.scope, limit=1):
            if not repair or (
                one.id != repair.correction_id and one.created_at > repair.created_at
            ):
                return one.id
        return repair.id if repair else given

    def note_rest(self, page: "Page[Any]", offset: int, what: str) -> None:
        shown = offset + len(page.items)
        if not page.total:
            note(f"No {what} in the scope {self.scope!r}. `meclear-guard scopes` lists the scopes.")
            settings = self.service.settings
            if not (settings.source or settings.ledger or settings.memory):
                note("To see an agent's, set its `ledger` and `memory` in meclear.toml.")
        elif not page.items:
            note(f"There are only {page.total} {what}.")
        elif shown < page.total:
            note(f"{offset + 1} to {shown} of {page.total} {what}. Next: --offset {shown}")


@contextmanager
def opened(
    settings: Path | None,
    scope: str | None,
    as_json: bool,
    *,
    with_models: bool = False,
    **overrides: object,
) -> Iterator[Session]:
    from meclear_server.service import Service
    from meclear_server.settings import DEFAULT_SCOPE, load_settings

    loaded = load_settings(settings, scope=scope, **overrides)
    with Service(loaded, with_models=with_models) as service:
        yield Session(service, loaded.scope or DEFAULT_SCOPE, as_json)
