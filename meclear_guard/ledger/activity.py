"""What the guard did and what that cost, across scopes and by time."""

import re
from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator, Mapping
from dataclasses import dataclass
from datetime import datetime, timedelta
from typing import Any, Literal

from sqlalchemy import Row, select

from meclear_guard.errors import InvalidInputError
from meclear_guard.ledger import usage
from meclear_guard.ledger.database import Ledger
from meclear_guard.ledger.tables.base import events
from meclear_guard.ledger.transaction import chunks
from meclear_guard.records import Moment, as_names, as_utc, check_scope, utc_now
from meclear_guard.steps import Steps, call

_HOUR, _DAY = timedelta(hours=1), timedelta(days=1)
_LONGEST = timedelta(days=3660)
# By an event's kind: the figure that it adds one to, and the one that its cuts add to.
_ONCE = {
    "correction.proposed": "corrections",
    "correction.shadow": "corrections",
    "correction.repeated": "repeated",
    "correction.undone": "undos",
    "repair.undone": "undos",
    "repair.applied": "repairs",
}
_CUTS = {"correction.applied": "cuts", "correction.shadow": "would_cut"}
_MEMORIES = {"flagged": "findings", "withheld.shadow": "would_withhold"}


@dataclass(frozen=True)
class Counts:
    """The figures of a period, of a scope, or of all.

    Attributes:
        repeated: Times that a user had to say again what an earlier correction of theirs said.
        corrections: Those that were applied, proposed or noted in shadow.
        cuts: Memories that the applied ones cut, and `would_cut` those in shadow.
        repairs: Those that were applied with no correction, as after a thumbs-down.
        findings: Memories against which screening found something.
        would_withhold: Memories that were shown in shadow, and that screening would have withheld
            or cut.
        undos: Corrections and repairs that were undone.
        turns: Users' messages that a guarded agent heard, under any policy but `"off"`.
        calls: The guard's own model calls, and `tokens` theirs, in and out.
        seconds: How long the app waited for the guard, in turns and in wrapped reads and writes.
    """

    repeated: int = 0
    corrections: int = 0
    cuts: int = 0
    would_cut: int = 0
    repairs: int = 0
    findings: int = 0
    would_withhold: int = 0
    undos: int = 0
    turns: int = 0
    calls: int = 0
    tokens: int = 0
    seconds: float = 0.0


@dataclass(frozen=True)
class Period:
    start: datetime
    counts: Counts


@dataclass(frozen=True)
class Repeat:
    """A user has had to make the correction `correction_id` again, at `created_at`."""

    scope: str
    correction_id: str
    created_at: datetime


@dataclass(frozen=True)
class Activity:
    """What happened from `since` until now.

    Attributes:
        periods: Each hour or day in UTC, as `step` says, the oldest first.
        scopes: Those in which anything happened, the most repeated and corrected first.
        repeats: The newest first.
    """

    since: datetime
    total: Counts
    step: Literal["hour", "day"]
    periods: tuple[Period, ...]
    scopes: Mapping[str, Counts]
    repeats: tuple[Repeat, ...]


def activity(
    ledger: Ledger, since: Moment | timedelta, scopes: Iterable[str] | None
) -> Steps[Activity]:
    return call(lambda: _count(ledger, since, scopes))


def _count(ledger: Ledger, since: Moment | timedelta, scopes: Iterable[str] | None) -> Activity:
    now = utc_now()
    start = _start(since, now)
    names = None if scopes is None else [check_scope(name) for name in as_names(scopes)]
    step = _HOUR if now - start <= 2 * _DAY else _DAY
    first = usage.hour_of(start) if step == _HOUR else usage.hour_of(start).replace(hour=0)
    periods = [Counter[str]() for _ in range((now - first) // step + 1)]
    total, by_scope = Counter[str](), defaultdict[str, Counter[str]](Counter)
    repeats, counted = [], set[tuple[str, str, str]]()
    ledger.tally.save()
    for row in _rows(ledger, start, now, names):
        if amounts := _amounts(row, counted):
            for sums in (total, by_scope[row.scope], periods[(row.created_at - first) // step]):
                sums.update(amounts)
        if row.kind == "correction.repeated":
            repeats.append(Repeat(row.scope, row.detail["earlier"], row.created_at))
    ranked = sorted(by_scope.items(), key=lambda s: (-s[1]["repeated"], -s[1]["corrections"], s[0]))
    return Activity(
        start,
        Counts(**total),
        "hour" if step == _HOUR else "day",
        tuple(Period(first + index * step, Counts(**sums)) for index, sums in enumerate(periods)),
        {scope: Counts(**sums) for scope, sums in ranked},
        tuple(sorted(repeats, key=lambda one: one.created_at, reverse=True)),
    )


def _start(since: Moment | timedelta, now: datetime) -> datetime:
    if isinstance(since, str) and (found := re.fullmatch(r"(\d{1,6}) ?([hd])", since.strip())):
        since = int(found[1]) * (_HOUR if found[2] == "h" else _DAY)
    try:
        back = since if isinstance(since, timedelta) else now - (as_utc(since) or now)
    except InvalidInputError:
        raise InvalidInputError(
            f"since must be like 24h, 7d or 2026-03-02, not {since!r}."
        ) from None
    if not timedelta() <= back <= _LONGEST:
        raise InvalidInputError("since must lie in the past, at most ten years back.")
    return now - back


def _rows(
    ledger: Ledger, start: datetime, end: datetime, scopes: list[str] | None
) -> Iterator[Row[*tuple[Any, ...]]]:
    kind, time = events.c.kind, events.c.created_at
    query = select(events).where(
        kind.in_({usage.KIND, *_ONCE, *_CUTS, *_MEMORIES}),
        time.between(usage.hour_of(start), end),
        (time >= start) | (kind == usage.KIND),
    )
    parts = (
        [query] if scopes is None else [query.where(events.c.scope.in_(c)) for c in chunks(scopes)]
    )
    with ledger.reading() as db:
        for part in parts:
            yield from db.execute(part.order_by(time))


def _amounts(row: Row[*tuple[Any, ...]], counted: set[tuple[str, str, str]]) -> dict[str, Any]:
    kind, detail = row.kind, row.detail
    if kind == usage.KIND:
        return dict(detail)
    if name := _MEMORIES.get(kind):
        new = {(name, row.scope, id) for id in detail["memories"]} - counted
        counted |= new
        return {name: len(new)}
    if kind.startswith("repair.") and detail.get("correction"):
        return {}  # It counts as its correction.
    amounts = {_ONCE[kind]: 1} if kind in _ONCE else {}
    return amounts | ({_CUTS[kind]: detail.get("cuts", 0)} if kind in _CUTS else {})
