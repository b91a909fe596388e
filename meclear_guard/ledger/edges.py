"""Lineage: what came from what."""

from collections.abc import Iterable
from typing import Literal, NamedTuple

from sqlalchemy import bindparam, select

from meclear_guard.ledger.tables.base import edges
from meclear_guard.ledger.transaction import Transaction

EdgeKind = Literal[
    "derived",  # a version to one that was declared to be made from it
    "carried",  # a version to one whose writer had read it, and that holds its content
    "seen",  # a version to one whose writer had only read it
    "borrowed",  # beside "seen": the writer had no other source for the names in it
    "shown",  # a version to an answer whose request held it
    "echoed",  # an answer to a version that repeats it
    "beside",  # a version that is held whole to the other fields of its value
    "rebuilt",  # a withheld summary to the one that stands in for it
]

_ALL = select(edges.c.parent, edges.c.child, edges.c.kind).where(
    edges.c.scope == bindparam("scope")
)
_FROM = _ALL.where(edges.c.parent.in_(bindparam("among")))
_TO = _ALL.where(edges.c.child.in_(bindparam("among")))


class Edge(NamedTuple):
    parent: str
    child: str
    kind: EdgeKind


def add(tx: Transaction, new: Iterable[Edge]) -> None:
    tx.insert(edges, ({"parent": a, "child": b, "kind": kind} for a, b, kind in new))


def leaving(tx: Transaction, parents: Iterable[str], *kinds: EdgeKind) -> list[Edge]:
    return [Edge(*row) for row in tx.among(_FROM.where(edges.c.kind.in_(kinds)), parents)]


def entering(tx: Transaction, children: Iterable[str], *kinds: EdgeKind) -> list[Edge]:
    return [Edge(*row) for row in tx.among(_TO.where(edges.c.kind.in_(kinds)), children)]
