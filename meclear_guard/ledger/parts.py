"""Stores a list of JSON objects as a tree of shared parts.

Where a group ends depends on its content alone. So a thread that grew by a turn, lost its oldest
messages or got a new system prompt shares all but a few parts with its last request.
"""

import json
from collections.abc import Iterable, Sequence, Set
from typing import Any

from sqlalchemy import bindparam, func, select

from meclear_guard.ledger.statements import Lookup
from meclear_guard.ledger.tables.base import parts
from meclear_guard.ledger.transaction import Transaction

_KEYS = Lookup(parts.c.key, parts.c.key)
_BODIES = Lookup(parts.c.key, parts.c.key, parts.c.body)
_GROUPS = select(parts.c.body).where(
    parts.c.scope == bindparam("scope"),
    parts.c.key.in_(bindparam("among")),
    func.substr(parts.c.body, 1, 1) == "[",
)
# Up to this size, one question about every part costs less than one for each level.
_SMALL = 100
_canonical = json.JSONEncoder(sort_keys=True).encode


def save(tx: Transaction, items: Sequence[dict[str, Any]]) -> str:
    """Store the items, at least one, and return the key of their root."""
    bodies: dict[str, Any] = {}

    def keep(body: Any) -> str:
        key = tx.digest("part", _canonical(body))
        bodies[key] = body
        return key

    level = [keep(item) for item in items]
    while len(level) > 1:
        level = [keep(group) for group in _groups(level)]
    new = _unknown(tx, list(bodies)) if len(bodies) <= _SMALL else _descend(tx, level, bodies)
    tx.insert(parts, ({"key": key, "body": bodies[key]} for key in new))
    return level[0]


def load(tx: Transaction, root: str) -> list[dict[str, Any]]:
    bodies: dict[str, Any] = {}
    level = [root]
    while True:
        bodies.update((row.key, row.body) for row in tx.among(_BODIES, level))
        if not isinstance(bodies[level[0]], list):
            return [bodies[key] for key in level]
        level = [child for key in level for child in bodies[key]]


def under(tx: Transaction, roots: Iterable[str], beside: Set[str] = frozenset()) -> set[str]:
    """The keys of the roots and of all below them, leaving out the trees that `beside` holds."""
    found: set[str] = set()
    level = set(roots)
    while level := {key for key in level if key not in found and key not in beside}:
        found |= level
        level = {child for row in tx.among(_GROUPS, level) for child in row.body}
    return found


def _groups(keys: list[str]) -> list[list[str]]:
    """Cut after one key in four, on average. Two to a group at least, so each level shrinks."""
    groups: list[list[str]] = [[]]
    for key in keys:
        if len(groups[-1]) >= 2 and groups[-1][-1][0] in "0123":
            groups.append([])
        groups[-1].append(key)
    return groups


def _unknown(tx: Transaction, keys: list[str]) -> list[str]:
    known = {row.key for row in tx.among(_KEYS, keys)}
    return [key for key in dict.fromkeys(keys) if key not in known]


def _descend(tx: Transaction, level: list[str], bodies: dict[str, Any]) -> list[str]:
    """The unknown parts, from the root down. Under a part that is stored, everything is."""
    new: list[str] = []
    while level:
        level = _unknown(tx, level)
        new += level
        level = [child for key in level if isinstance(bodies[key], list) for child in bodies[key]]
    return new
