"""Lays a lineage out from top to bottom, for the page to draw as SVG."""

from collections import defaultdict
from dataclasses import dataclass
from typing import NamedTuple

from meclear_guard import Lineage

_WIDTH, _HEIGHT = 216, 86
_MOST_NODES = 40
_ACROSS, _DOWN, _MARGIN = 20, 48, 2
_WIDEST_ROW = 4
_WEAK = ("seen", "shown")


class Box(NamedTuple):
    node: Lineage.Node
    x: int
    y: int
    is_root: bool
    width: int = _WIDTH
    height: int = _HEIGHT


class Arrow(NamedTuple):
    path: str
    kind: str
    is_weak: bool


@dataclass(frozen=True)
class Drawing:
    boxes: list[Box]
    arrows: list[Arrow]
    width: int
    height: int
    left_out: int

    @classmethod
    def of(cls, lineage: Lineage) -> "Drawing":
        nodes = {node.key: node for node in lineage.nodes}
        levels = _levels(lineage)
        rows = [
            keys[start : start + _WIDEST_ROW]
            for level in sorted(set(levels.values()))
            if (keys := [key for key in levels if levels[key] == level])
            for start in range(0, len(keys), _WIDEST_ROW)
        ]
        step, widest = _WIDTH + _ACROSS, max(map(len, rows))
        boxes: dict[str, Box] = {}
        for down, row in enumerate(rows):
            # As near as it fits to the middle of the row's parents.
            above = [
                boxes[k.parent].x for k in lineage.links if k.child in row and k.parent in boxes
            ]
            room, half = (widest - len(row)) * step, (len(row) - 1) * step // 2
            left = (
                min(max(sum(above) // len(above) - _MARGIN - half, 0), room) if above else room // 2
            )
            for across, key in enumerate(row):
                x, y = _MARGIN + left + across * step, _MARGIN + down * (_HEIGHT + _DOWN)
                boxes[key] = Box(nodes[key], x, y, key == lineage.root)
        arrows = [
            _arrow(boxes[link.parent], boxes[link.child], link.kind)
            for link in lineage.links
            if link.parent in boxes and link.child in boxes
        ]
        width = 2 * _MARGIN + widest * step - _ACROSS
        height = 2 * _MARGIN + len(rows) * (_HEIGHT + _DOWN) - _DOWN
        return cls(list(boxes.values()), arrows, width, height, len(nodes) - len(boxes))


def _levels(lineage: Lineage) -> dict[str, int]:
    """The nodes nearest to the root, by row. Sources are above it, and strong links come first."""
    near = defaultdict(list)
    for link in sorted(lineage.links, key=lambda link: link.kind in _WEAK):
        near[link.parent].append((link.child, 1))
        near[link.child].append((link.parent, -1))
    levels, queue = {lineage.root: 0}, [lineage.root]
    for key in queue:
        for other, step in near[key]:
            if other not in levels and len(levels) < _MOST_NODES:
                levels[other] = levels[key] + step
                queue.append(other)
    # Push a child below each of its parents. A cycle never settles, hence the bound.
    links = [link for link in lineage.links if link.parent in levels and link.child in levels]
    for _ in range(len(levels)):
        for link in links:
            levels[link.child] = max(levels[link.child], levels[link.parent] + 1)
    return levels


def _arrow(parent: Box, child: Box, kind: str) -> Arrow:
    x1, y1, x2, y2 = parent.x + _WIDTH // 2, parent.y + _HEIGHT, child.x + _WIDTH // 2, child.y - 2
    bend = _DOWN // 2
    path = f"M{x1} {y1} C{x1} {y1 + bend} {x2} {y2 - bend} {x2} {y2}"
    return Arrow(path, kind, kind in _WEAK)
