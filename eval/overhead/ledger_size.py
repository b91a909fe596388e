"""The guard's own time for a turn, on a large ledger against a small one."""

import time
from collections.abc import Callable, Iterator
from contextlib import ExitStack
from typing import Any

from langchain.agents.middleware import AgentMiddleware, ModelRequest
from sqlalchemy import func, select, text

from eval.overhead.people import Person, introduce
from eval.overhead.timing import Cost, Row, compared, side_by_side
from eval.overhead.turns import Turn, conversations, speaker
from eval.stacks import Database, beside, databases, fresh_ledger
from eval.standins import CityModel
from meclear_guard import MemoryGuard
from meclear_guard.ledger import Ledger
from meclear_guard.ledger.tables.base import answers, versions
from meclear_guard.ledger.tables.columns import metadata

_TEMPLATE = "user0"


def measure(scale: float) -> Iterator[Row]:
    for database in databases():
        with ExitStack() as opened:
            users = max(1, round(8 * scale))
            sides = [_Side(opened, database, round(rows * scale), users) for rows in (10**6, 10**4)]
            turns = list(conversations(sides[0].people))
            side_by_side(turns[:20], *(side.say for side in sides))
            for side in sides:
                side.own = Cost()
            side_by_side(turns[20:], *(side.say for side in sides))
        large, small = sides
        name = f"The guard's own time, {large.rows:,} memories and answers against {small.rows:,}"
        yield compared(f"{name}, {database}", large.own, small.own, 1.2)


class _Side:
    """An agent whose ledger holds about `rows` memories and answers, half of each."""

    def __init__(self, opened: ExitStack, database: Database, rows: int, users: int) -> None:
        url = opened.enter_context(fresh_ledger(database))
        stack = opened.enter_context(beside(url, in_ram=True))
        guard = opened.enter_context(MemoryGuard(stack.store, ledger=url, judge="words"))
        model, middleware = CityModel(), guard.middleware()
        template = introduce(guard, 0)
        say = speaker(stack, model, middleware)
        for number in range(len(template.memories)):
            question = template.questions[number % len(template.questions)]
            say(Turn(_TEMPLATE, f"t{number // 10}", question))
        self.rows = _multiply(guard._core.ledger, rows // (2 * len(template.memories)))
        self.people: list[Person] = [introduce(guard, number + 1) for number in range(users + 1)]
        self.own = Cost()
        self.say = speaker(stack, model, _Stopwatch(middleware, self))


class _Stopwatch(AgentMiddleware[Any, Any, Any]):
    """Times the guard's middleware, less the model call inside it."""

    def __init__(self, inner: AgentMiddleware[Any, Any, Any], side: _Side) -> None:
        self._inner, self._side = inner, side

    def wrap_model_call(self, request: ModelRequest[Any], handler: Callable[..., Any]) -> Any:
        marks = [_clocks()]

        def timed(sent: ModelRequest[Any]) -> Any:
            marks.append(_clocks())
            response = handler(sent)
            marks.append(_clocks())
            return response

        response = self._inner.wrap_model_call(request, timed)
        wall, cpu = (b - a + d - c for a, b, c, d in zip(*marks, _clocks(), strict=True))
        self._side.own.wall.append(1000 * wall)
        self._side.own.cpu.append(1000 * cpu)
        return response


def _clocks() -> tuple[float, float]:
    return time.perf_counter(), time.process_time()


def _multiply(ledger: Ledger, users: int) -> int:
    """Copy all the rows of one real user to many, whose scopes sort around those measured."""
    numbers = f"WITH RECURSIVE n(i) AS (SELECT 1 UNION ALL SELECT i + 1 FROM n WHERE i < {users})"
    with ledger.writing("") as db:
        for table in metadata.tables.values():
            first, *rest = (f'"{column.name}"' for column in table.columns)
            if first == '"scope"':
                copies = f"SELECT 'user' || i || 'x', {', '.join(rest)} FROM n CROSS JOIN {table}"
                db.execute(
                    text(f"INSERT INTO {table} {numbers} {copies} WHERE scope = '{_TEMPLATE}'")
                )
    with ledger.reading() as db:
        # What a database in use has long since done.
        for chore in (
            ["PRAGMA wal_checkpoint(TRUNCATE)"]
            if ledger.is_sqlite
            else ["VACUUM ANALYZE", "CHECKPOINT"]
        ):
            db.execute(text(chore)).close()
        return sum(
            db.execute(select(func.count()).select_from(t)).scalar_one()
            for t in (versions, answers)
        )
