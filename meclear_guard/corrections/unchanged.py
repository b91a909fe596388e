"""What a rewritten value has in common with its earlier versions, and so needs no model to read."""

from collections import Counter
from collections.abc import Sequence
from typing import NamedTuple

from meclear_guard.corrections import standing
from meclear_guard.corrections.results import Amendment
from meclear_guard.corrections.standing import Standing
from meclear_guard.gate import Passed, edits_of
from meclear_guard.ledger import Transaction, findings, holds, versions
from meclear_guard.ledger.holds import Hold
from meclear_guard.text.cuts import Edit, parts
from meclear_guard.text.fields import Field, fields

_LATEST = 4
_EMPTY = ('""', "0", "0.0", "false", "null", "[]", "{}")


class _Part(NamedTuple):
    """`name` is the same in two versions only if the part says the same in both."""

    name: str
    start: int
    end: int
    is_empty: bool = False


class Known(NamedTuple):
    """What earlier versions say of a new one, for one amendment.

    Attributes:
        cuts: Its parts that were cut before, word for word.
        true: The spans of its parts that were served.
        complete: Whether it has no other part.
    """

    cuts: list[Edit]
    true: list[tuple[int, int]]
    complete: bool


def known(
    tx: Transaction, stands: Standing, amendments: Sequence[Amendment], one: Passed
) -> list[Known]:
    earlier = [v for v in versions.by_id(tx, [one.stored.id]) if v.key != one.key and not v.erased]
    held: dict[str, list[Hold]] = {version.key: [] for version in earlier}
    for hold in sorted(holds.on(tx, held), key=lambda hold: hold.created_at):
        held[hold.subject] += [hold] if hold.origin in stands.amendments else []
    read, own = findings.audits_of(tx, held), _parts(one.stored.text) if earlier else []
    served: dict[str, Counter[str]] = {}
    found = []
    for amendment in amendments:
        true, false = Counter[str](), dict[str, list[Edit]]()
        done = [version for version in earlier if (version.key, amendment.id) in read]
        for version in [v for v in earlier if v.key in amendment.cuts or v in done[-_LATEST:]]:
            if version.key not in served:
                text = standing.written_out(stands, version.memory, held[version.key])
                served[version.key] = Counter(part.name for part in _parts(text))
            true |= served[version.key]
            for hold in held[version.key]:
                if hold.origin == amendment.id:
                    false |= _by_part(version.memory.text, edits_of(hold, version.memory))
        found.append(_compared(own, true, false) if true or false else Known([], [], False))
    return found


def _compared(own: Sequence[_Part], true: Counter[str], false: dict[str, list[Edit]]) -> Known:
    cuts, spans, complete = list[Edit](), [], True
    counts = Counter(part.name for part in own)
    for name, start, end, is_empty in own:
        if name in false and not true[name]:
            cuts += [e._replace(start=e.start + start, end=e.end + start) for e in false[name]]
        elif is_empty or counts[name] <= true[name]:
            spans.append((start, end))
        else:
            complete = False
    return Known(cuts, spans, complete)


def _by_part(text: str, edits: Sequence[Edit]) -> dict[str, list[Edit]]:
    """By a part's name, the edits in it, counted from its start."""
    found: dict[str, list[Edit]] = {}
    for name, start, end, _ in _parts(text):
        for edit in edits:
            if edit.start < end and start < edit.end:
                low, high = max(edit.start, start) - start, min(edit.end, end) - start
                found.setdefault(name, []).append(edit._replace(start=low, end=high))
    return found


def _parts(text: str) -> list[_Part]:
    if root := fields(text):
        return [part for child in root.children for part in _in_field(text, child, "")]
    return [_Part(text[start:end], start, end) for start, end in parts(text, headings=True)]


def _in_field(text: str, field: Field, above: str) -> list[_Part]:
    """An object in a list is one part, since its fields mean nothing without each other."""
    written = text[field.start : field.end]
    name = above + text[field.opening : field.start]
    if field.children and not field.is_item:
        return [part for child in field.children for part in _in_field(text, child, name)]
    return [_Part(name + written, field.opening, field.end, written in _EMPTY)]
