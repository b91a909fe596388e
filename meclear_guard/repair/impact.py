"""What was said and done while a claim was in front of the model. It calls no model."""

from collections.abc import Callable, Iterator, Mapping, Sequence
from dataclasses import asdict, dataclass
from datetime import datetime
from typing import Any, TypeAlias

from meclear_guard.attribution.actions import as_text
from meclear_guard.core import Core
from meclear_guard.corrections.results import PREFIX, Docket, load
from meclear_guard.errors import UnknownIdError
from meclear_guard.ledger import Transaction, answers, edges, versions
from meclear_guard.ledger.answers import AnswerRow
from meclear_guard.memory.identify import check_ids, identify
from meclear_guard.memory.listing import Page, check_page
from meclear_guard.steps import Steps
from meclear_guard.text.words import carries

_MOST_TOLD = 20
_Filter: TypeAlias = Callable[[AnswerRow], bool]


@dataclass(frozen=True)
class Use:
    """An answer, or a tool call that the model asked for, with the claim in its request.

    Attributes:
        text: The answer. It is empty for a tool call.
        used: Whether the answer or an argument repeats the claim's words.
    """

    answer_id: str
    question: str
    text: str
    tool: str | None
    arguments: Mapping[str, Any]
    used: bool
    thread: str | None
    created_at: datetime


def impact(core: Core, id: str, scope: str, limit: int, offset: int) -> Steps[Page[Use]]:
    check_page(limit, offset)
    check_ids([id])

    def read(tx: Transaction) -> list[Use] | None:
        if known := versions.by_id(tx, [id]):
            return _uses(tx, {one.key: [one.memory.text] for one in known if not one.erased})
        try:
            return _of_correction(tx, load(tx, id)) if id.startswith(PREFIX) else None
        except UnknownIdError:
            return None

    uses = yield from core.ledger.read(scope, read)
    if uses is None:
        yield from identify(core, [id], scope)  # Raises, unless it is stored and was never shown.
    return Page(tuple((uses or [])[offset : offset + limit]), len(uses or ()))


def notice(tx: Transaction, docket: Docket) -> list[dict[str, Any]]:
    """As JSON, for the turn's result. It has nothing of another purpose or another person."""
    said = docket.said
    uses = _of_correction(tx, docket, lambda row: row.body.get("purpose") == said.purpose)
    own = [one for one in uses if not said.author or (said.thread and one.thread == said.thread)]
    return [asdict(one) | {"created_at": one.created_at.isoformat()} for one in own[:_MOST_TOLD]]


def _of_correction(tx: Transaction, docket: Docket, keep: _Filter = bool) -> list[Use]:
    cuts, said = docket.cuts, docket.said
    claims = {
        key: [one.memory.text[edit.start : edit.end] for edit in cuts[key]]
        for key, one in versions.by_key(tx, cuts).items()
        if not one.erased
    }
    # The calls that the correcting turn first asked for were dropped before any ran.
    uses = _uses(tx, claims, keep)
    return [u for u in uses if not (u.tool and (u.question, u.thread) == (said.text, said.thread))]


def _uses(tx: Transaction, claims: Mapping[str, Sequence[str]], keep: _Filter = bool) -> list[Use]:
    """Those that used a claim first, and among them the newest."""
    uses: list[Use] = []
    for row in answers.by_id(tx, {edge.child for edge in edges.leaving(tx, claims, "shown")}):
        # After a cut, the model has seen only what was left.
        shown = [
            min(claim, slot.get("seen", claim), key=len)
            for slot in (row.body["slots"] if row.body else ())
            for claim in claims.get(slot["key"], ())
            if "seen" not in slot or claim in slot["seen"] or slot["seen"] in claim
        ]
        uses += _of_row(row, shown) if shown and keep(row) else ()
    return sorted(uses, key=lambda one: (one.used, one.created_at), reverse=True)


def _of_row(row: AnswerRow, claims: Sequence[str]) -> Iterator[Use]:
    question, text = row.body["question"], row.body["text"]
    for call in row.body.get("calls") or ([{"name": None, "args": {}}] if text else []):
        said = [text, *map(as_text, call["args"].values())]
        used = any(carries(one, claim, question) for one in said for claim in claims)
        yield Use(
            row.id, question, text, call["name"], call["args"], used, row.thread, row.created_at
        )
