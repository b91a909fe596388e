"""Splits Markdown, or a pasted list, into memories.

A heading that tells sections apart goes before the text: "Dislikes: coffee".
"""

import re
from textwrap import dedent
from typing import NamedTuple

from markdown_it import MarkdownIt
from markdown_it.tree import SyntaxTreeNode

_UNSEEN = re.compile(r"\A---\n[\w-]+:.*?\n---$|<!--.*?-->", re.DOTALL | re.MULTILINE)
_BULLET = re.compile(r"^([ \t]*)[•◦▪‣·–][ \t]+", re.MULTILINE)
_MARKER = re.compile(r"\s*(?:[-*+]|\d+[.)])(?:\s+|$)")
# "Allergies:" or "**Allergies**" above a list
_LABEL = re.compile(
    r"^(?:\*\*)?([^\W\d].*?)(?::\**|\*\*:?)[ \t]*$(?=\s+(?:[-*+]|\d+[.)]) )", re.MULTILINE
)
_LOWEST = "h6"


class Note(NamedTuple):
    line: int
    heading: str
    text: str


def read_notes(text: str, *, wrapped: bool) -> list[Note]:
    """Each list item with its sub-items, each table row, and each paragraph.

    Unless the text is `wrapped`, as Markdown may be, each line of a paragraph is one.
    """
    text = _UNSEEN.sub(lambda found: "\n" * found[0].count("\n"), text.replace("\xa0", " "))
    text = _BULLET.sub(r"\1- ", dedent(text))
    lines, notes, headings = text.split("\n"), list[Note](), dict[str, str]()
    text = _LABEL.sub(r"###### \1", text)
    parser = MarkdownIt().enable("table").disable(["code", "html_block", "reference", "inline"])
    for block in SyntaxTreeNode(parser.parse(text)).children:
        start, end = block.map or (0, 0)
        own = lines[start:end]
        if block.type == "heading":
            headings = {tag: name for tag, name in headings.items() if tag < block.tag}
            headings[block.tag] = block.children[0].content
            continue
        is_list = block.type.endswith("_list")
        if not is_list:
            headings.pop(_LOWEST, None)
        if is_list:
            found = [
                (_start(item), _item(lines[slice(*item.map)]))
                for item in block.children
                if item.map
            ]
        elif block.type == "table":
            found = _table(block)
        elif block.type == "fence" and notes and notes[-1].text.endswith(":"):
            notes[-1] = notes[-1]._replace(text="\n".join([notes[-1].text, *own]))
            continue
        elif wrapped or block.type == "fence":
            found = [(start, "\n".join(own))]
        else:
            found = list(enumerate(own, start))
        heading = " / ".join(headings.values())
        notes += [
            Note(n + 1, heading, one.strip()) for n, one in found if re.search(r"[^\W_]", one)
        ]
    return notes


def in_context(notes: list[Note]) -> list[tuple[int, str]]:
    """Each with the headings that set it apart: "coffee" means nothing without "Dislikes"."""
    paths = [note.heading.split(" / ") for note in notes]
    shared = 0
    while paths and all(len(path) > shared and path[shared] == paths[0][shared] for path in paths):
        shared += 1
    return [
        (note.line, ": ".join(filter(None, [*path[shared:], note.text])))
        for note, path in zip(notes, paths, strict=True)
    ]


def _item(lines: list[str]) -> str:
    return "\n".join([_MARKER.sub("", lines[0], count=1), *lines[1:]])


def _table(table: SyntaxTreeNode) -> list[tuple[int, str]]:
    head, *rows = (row for part in table.children for row in part.children)
    return [
        (
            _start(row),
            "; ".join(
                f"{name.children[0].content}: {cell.children[0].content}"
                for name, cell in zip(head.children, row.children, strict=False)
                if cell.children[0].content
            ),
        )
        for row in rows
    ]


def _start(node: SyntaxTreeNode) -> int:
    return node.map[0] if node.map else 0
