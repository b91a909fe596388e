"""Tells whether a hold applies to a question."""

from collections.abc import Iterable

from meclear_guard.ledger.holds import Hold
from meclear_guard.text.hashing import Hasher
from meclear_guard.text.rewording import fingerprint, is_close


def hides(hasher: Hasher, hold: Hold, questions: Iterable[str]) -> bool:
    """Whether the hold keeps its subject from a read for any of these questions."""
    if hold.kind == "suppressed":
        return any(is_close(hold.detail, fingerprint(hasher, question)) for question in questions)
    return hold.kind in ("quarantined", "deleted", "erased")
