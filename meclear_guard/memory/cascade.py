"""Spreads a hold from a memory to all that grew from it."""

from collections import defaultdict
from collections.abc import Collection, Iterable
from dataclasses import replace

from meclear_guard.ledger import Transaction, answers, edges, holds, versions
from meclear_guard.ledger.answers import AnswerRow
from meclear_guard.ledger.holds import Hold, HoldKind
from meclear_guard.words import carries


def descendants(tx: Transaction, roots: Iterable[str]) -> dict[str, set[str]]:
    """For each root, its own key and those of all that was derived from it, to any depth."""
    roots = list(roots)
    children: dict[str, list[str]] = defaultdict(list)
    level, seen = set(roots), set(roots)
    while level:
        found = edges.leaving(tx, level, "derived")
        for edge in found:
            children[edge.parent].append(edge.child)
        level = {edge.child for edge in found} - seen
        seen |= level
    return {root: _reach(root, children) for root in roots}


def spread(
    tx: Transaction, roots: Iterable[str], cause: str, kind: HoldKind = "quarantined"
) -> set[str]:
    """Hold the roots as `kind`, and quarantine their descendants. Returns the keys of both."""
    reached = descendants(tx, roots)
    for root, keys in reached.items():
        holds.add(tx, (Hold(k, cause, root, kind if k == root else "quarantined") for k in keys))
        holds.add(tx, (Hold(row.exchange, cause, root, "withdrawn") for row in echoes(tx, keys)))
    return set().union(*reached.values())


def inherit(tx: Transaction, key: str, parents: Collection[str]) -> None:
    """A child that is written late is held like one that was there in time."""
    spreading = (h for h in holds.on(tx, parents) if h.kind in ("quarantined", "deleted", "erased"))
    holds.add(tx, (replace(hold, subject=key, kind="quarantined") for hold in spreading))


def echoes(tx: Transaction, keys: Collection[str]) -> list[AnswerRow]:
    """The answers that were shown one of these memories and repeat it."""
    shown = edges.leaving(tx, keys, "shown")
    known = versions.by_key(tx, (edge.parent for edge in shown))
    rows = {row.id: row for row in answers.by_id(tx, (edge.child for edge in shown)) if row.body}
    repeating = {
        row.id: row
        for edge in shown
        if (row := rows.get(edge.child))
        and carries(row.body["text"], known[edge.parent].memory.text, row.body["question"])
    }
    return list(repeating.values())


def _reach(root: str, children: dict[str, list[str]]) -> set[str]:
    reached, open_ends = {root}, [root]
    while open_ends:
        new = set(children.get(open_ends.pop(), ())) - reached
        reached |= new
        open_ends += new
    return reached
