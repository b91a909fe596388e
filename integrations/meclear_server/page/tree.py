"""Lays a lineage out as two trees, which read alike at any width."""

from typing import NamedTuple

from meclear_guard import Lineage

_MOST_NODES = 40


class Branch(NamedTuple):
    node: Lineage.Node
    is_weak: bool
    branches: list["Branch"]


def grow(lineage: Lineage, *, up: bool) -> list[Branch]:
    """The root's sources, or what came from it. Each node stands once, as near as it can."""
    nodes = {node.key: node for node in lineage.nodes}
    near: dict[str, list[tuple[bool, str]]] = {}
    for link in lineage.links:
        here, there = (link.child, link.parent) if up else (link.parent, link.child)
        near.setdefault(here, []).append((link.kind in ("seen", "shown"), there))
    grown: dict[str, list[Branch]] = {lineage.root: []}
    queue = [lineage.root]
    for key in queue:
        for is_weak, other in sorted(near.get(key, ()), key=lambda one: one[0]):
            if other not in grown and len(grown) <= _MOST_NODES:
                grown[key].append(Branch(nodes[other], is_weak, grown.setdefault(other, [])))
                queue.append(other)
    return grown[lineage.root]


def size(branches: list[Branch]) -> int:
    return sum(1 + size(one.branches) for one in branches)
