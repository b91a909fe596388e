"""Tells Mem0 1.x from 2.x.

In 1.x a read takes its owner as an argument and its size as `limit`, the extractor may also update
and delete, and there are no entities and no table of recent messages.
"""

import re

from meclear_guard.integration import require


def version() -> tuple[int, ...]:
    return tuple(map(int, re.findall(r"\d+", require("mem0", "mem0").__version__)))


def is_v1() -> bool:
    return version() < (2,)


def size_name() -> str:
    """What open-source Mem0 and its vector stores call the most rows that a read may give."""
    return "limit" if is_v1() else "top_k"
