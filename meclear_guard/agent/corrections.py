"""Notices that the user's message corrects the answer before it."""

from collections.abc import Sequence
from datetime import timedelta
from typing import NamedTuple

from langchain_core.messages import BaseMessage

from meclear_guard.answers.exchanges import Exchange, exchanges
from meclear_guard.answers.recorded import exchange_key
from meclear_guard.answers.transcript import last_user
from meclear_guard.core import Core
from meclear_guard.errors import ModelError, UnknownIdError
from meclear_guard.judges import ask
from meclear_guard.judges.questions import Corrects
from meclear_guard.judges.suspects import may_correct
from meclear_guard.ledger import Transaction, answers
from meclear_guard.ledger.answers import AnswerRow
from meclear_guard.log import carry_on
from meclear_guard.records import utc_now
from meclear_guard.steps import Steps

# With no thread to read, a message corrects no answer older than this.
_MEMORY_OF_AN_ANSWER = timedelta(hours=24)
_ANSWERS_SEARCHED = 20


class Suspect(NamedTuple):
    """An answer that the user's message may correct."""

    id: str
    question: str
    text: str


def find_suspect(
    core: Core, scope: str, thread: str | None, messages: Sequence[BaseMessage], asked: str
) -> Steps[Suspect | None]:
    """The cheap filter. In a thread, a message that passes for no correction costs no query."""
    now = last_user(messages) or 0
    last_turn = messages[last_user(messages[:now]) or 0 : now + 1]
    previous = next(reversed(list(exchanges(last_turn))), None)
    if not asked.strip() or (previous and not may_correct(asked, previous.text)):
        return None
    row = yield from core.ledger.read(scope, _answer_before, thread, previous, asked)
    if row is None or not row.body["text"].strip() or not may_correct(asked, row.body["text"]):
        return None
    return Suspect(row.id, row.body["question"], row.body["text"])


def is_correction(core: Core, suspect: Suspect, asked: str) -> Steps[bool]:
    (ruling,) = yield from ask(core.judge, [Corrects(suspect.question, suspect.text, asked)])
    if ruling.answer == "failed":
        carry_on("a possible correction was not checked", ModelError("The judge failed."))
    return ruling.answer == "yes"


def _answer_before(
    tx: Transaction, thread: str | None, previous: Exchange | None, asked: str
) -> AnswerRow | None:
    if previous is None:
        since = utc_now() - _MEMORY_OF_AN_ANSWER
        rows = [row for row in answers.latest(tx, thread=thread) if row.created_at > since]
    else:
        try:
            rows = [answers.find(tx, previous.id or "")]
        except UnknownIdError:  # A client that sends the history itself has no ids.
            recent = answers.latest(tx, thread=thread, limit=_ANSWERS_SEARCHED)
            text = previous.text.strip()
            rows = [row for row in recent if row.body and row.body["text"].strip() == text]
    row = next(iter(rows), None)
    if row is None or row.state != "kept":
        return None
    # A message that is delivered again does not correct the reply to itself.
    return None if row.exchange == exchange_key(tx, asked, row.body["text"]) else row
