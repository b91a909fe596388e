"""Answers "why do you believe this?", and "what grew from it?"."""

from collections import defaultdict
from collections.abc import Callable, Collection, Iterable
from dataclasses import dataclass
from datetime import datetime
from typing import Any, Literal
from urllib.parse import quote

from meclear_guard.ledger import Transaction, answers, edges, holds, sources, versions
from meclear_guard.ledger.edges import Edge
from meclear_guard.records import MemoryRecord

LinkKind = Literal["declared", "carried", "seen", "stated", "shown", "echoed"]

_DERIVED = ("declared", "carried")
_BY_STRENGTH = ("erased", "deleted", "quarantined", "suppressed", "withdrawn", "corrected")
_FROM = {
    "declared": "derived from",
    "carried": "derived from",
    "seen": "its writer had seen",
    "stated": "stated in",
    "echoed": "echoes",
    "shown": "which was shown",
}
_TO = {"declared": "source of", "carried": "source of", "seen": "seen by the writer of"}
_TO |= {"shown": "shown to", "echoed": "echoed by"}
_DEEPEST_LINE = 20


@dataclass(frozen=True)
class Lineage:
    """A memory's ancestors and descendants, with the messages and answers between them.

    `str()` gives an account to read.

    Attributes:
        root: The key of the memory's own node.
        known: False if the guard did not see the memory being written, so that its origin is
            unknown. That is not the same as having none.
    """

    @dataclass(frozen=True)
    class Node:
        """`key` names it in links, since one id may have had several texts.

        A message has no `text`, as only hashes of it are kept. Nor has what was erased.
        """

        key: str
        kind: Literal["memory", "answer", "message"]
        id: str | None
        text: str | None
        role: str
        state: str
        created_at: datetime | None
        known: bool = True

    @dataclass(frozen=True)
    class Link:
        """Only `"declared"` and `"carried"` mean that the child was derived from the parent."""

        parent: str
        child: str
        kind: LinkKind

    id: str
    root: str
    known: bool
    nodes: tuple[Node, ...]
    links: tuple[Link, ...]

    @property
    def ancestors(self) -> frozenset[str]:
        """The ids of the memories that it was derived from, to any depth."""
        return self._family(
            (link.child, link.parent) for link in self.links if link.kind in _DERIVED
        )

    @property
    def descendants(self) -> frozenset[str]:
        """The ids of the memories that were derived from it, to any depth."""
        return self._family(
            (link.parent, link.child) for link in self.links if link.kind in _DERIVED
        )

    def to_prov(self) -> dict[str, Any]:
        """The graph as a W3C PROV-JSON document. What was only seen or shown is an influence."""
        document: dict[str, Any] = defaultdict(dict, prefix={"meclear": "urn:meclear-guard:"})
        for node in self.nodes:
            attributes = {
                "prov:type": {"$": f"meclear:{node.kind.title()}", "type": "xsd:QName"},
                "prov:value": node.text,
                "meclear:id": node.id,
                "meclear:role": node.role,
                "meclear:state": node.state,
                "meclear:lineageKnown": node.known,
                "meclear:createdAt": node.created_at
                and {"$": node.created_at.isoformat(), "type": "xsd:dateTime"},
            }
            document["entity"][_name(node.key)] = {
                k: v for k, v in attributes.items() if v is not None
            }
        for number, link in enumerate(self.links):
            relation, child, parent = (
                ("wasInfluencedBy", "prov:influencee", "prov:influencer")
                if link.kind in ("seen", "shown")
                else ("wasDerivedFrom", "prov:generatedEntity", "prov:usedEntity")
            )
            ends = {child: _name(link.child), parent: _name(link.parent)}
            document[relation][f"_:link{number}"] = {**ends, "meclear:kind": link.kind}
        return dict(document)

    def __str__(self) -> str:
        nodes = {node.key: node for node in self.nodes}
        lines = [_line(nodes[self.root])]
        for verbs, ends in ((_FROM, ("child", "parent")), (_TO, ("parent", "child"))):
            by_start = defaultdict(list)
            for link in self.links:
                if link.kind in verbs:
                    by_start[getattr(link, ends[0])].append((getattr(link, ends[1]), link.kind))
            told, stack = {self.root}, [(1, *step) for step in by_start[self.root][::-1]]
            while stack:
                depth, key, kind = stack.pop()
                lines.append(f"{'  ' * min(depth, _DEEPEST_LINE)}{verbs[kind]} {_line(nodes[key])}")
                if key not in told and kind != "seen":
                    told.add(key)
                    stack += [(depth + 1, *step) for step in by_start[key][::-1]]
        return "\n".join(lines)

    def _family(self, steps: Iterable[tuple[str, str]]) -> frozenset[str]:
        onward = defaultdict(list)
        for start, end in steps:
            onward[start].append(end)
        reached, level = {self.root}, {self.root}
        while level := {end for key in level for end in onward[key]} - reached:
            reached |= level
        return frozenset(n.id for n in self.nodes if n.id and n.key in reached) - {self.id}


def draw(tx: Transaction, root: str, memory: MemoryRecord) -> Lineage:
    """Derivation is followed to any depth. What was only seen or shown is one step away."""
    above = ancestry(tx, [root])
    below = _walk([root], lambda keys: edges.leaving(tx, keys, "derived", "carried"), "child")
    older, younger = {root, *(e.parent for e in above)}, {root, *(e.child for e in below)}
    found = [*above, *edges.entering(tx, older, "echoed"), *edges.entering(tx, [root], "seen")]
    found += [*below, *edges.leaving(tx, younger, "shown"), *edges.leaving(tx, [root], "seen")]
    shown = {edge.child for edge in found if edge.kind == "shown"}
    found += [edge for edge in edges.leaving(tx, shown, "echoed") if edge.child in younger]
    links = [
        Lineage.Link(e.parent, e.child, "declared" if e.kind == "derived" else e.kind)  # type: ignore[arg-type]
        for e in dict.fromkeys(found)
    ]
    ends = list(
        dict.fromkeys([root, *(key for link in links for key in (link.parent, link.child))])
    )
    known, replies = versions.by_key(tx, ends), answers.by_id(tx, ends)
    held = defaultdict(set)
    for hold in holds.on(tx, [*ends, *(row.exchange for row in replies)]):
        held[hold.subject].add("corrected" if hold.kind == "cut" else hold.kind)

    def state(subject: str) -> str:
        return next((kind for kind in _BY_STRENGTH if kind in held[subject]), "active")

    def node(key: str, one: MemoryRecord, written: bool) -> Lineage.Node:
        text = one.text or None
        return Lineage.Node(
            key, "memory", one.id, text, one.role, state(key), one.created_at, written
        )

    nodes = {root: node(root, memory, False)}
    nodes |= {key: node(key, one.memory, one.written) for key, one in known.items()}
    for row in replies:
        text = row.body["text"] if row.body else None
        now = state(row.exchange) if row.state == "kept" else row.state
        nodes[row.id] = Lineage.Node(
            row.id, "answer", row.id, text, "assistant", now, row.created_at
        )
    for source in sources.of(tx, older):
        if source.passages:
            key, when = source.message, source.created_at
            nodes[key] = Lineage.Node(key, "message", source.id, None, source.role, "active", when)
            links.append(Lineage.Link(key, source.key, "stated"))
    whole = tuple(link for link in links if link.parent in nodes and link.child in nodes)
    return Lineage(memory.id, root, nodes[root].known, tuple(nodes.values()), whole)


def ancestry(tx: Transaction, roots: Collection[str]) -> list[Edge]:
    """The edges by which the roots were derived, to any depth."""
    return _walk(roots, lambda keys: edges.entering(tx, keys, "derived", "carried"), "parent")


def _walk(roots: Collection[str], step: Callable[[set[str]], list[Edge]], end: str) -> list[Edge]:
    found, reached, level = [], set(roots), set(roots)
    while level:
        found += (new := step(level))
        level = {getattr(edge, end) for edge in new} - reached
        reached |= level
    return found


def _name(key: str) -> str:
    return f"meclear:n{quote(key)}"


def _line(node: Lineage.Node) -> str:
    notes = [node.role] * (node.role != "unknown" and node.kind != "answer")
    notes += [node.state] * (node.state != "active") + ["origin unknown"] * (not node.known)
    name = " ".join(filter(None, [node.kind, node.id]))
    name += f" ({', '.join(notes)})" if notes else ""
    return f"{name}: {node.text!r}" if node.text else name
