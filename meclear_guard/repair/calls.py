"""The guard's calls on corrections and repairs: each checks its arguments and sets work going."""

from collections.abc import Callable, Iterable
from dataclasses import replace
from datetime import timedelta
from typing import Any, Literal

from typing_extensions import TypeVar

from meclear_guard.answers import recorded
from meclear_guard.answers.recorded import Answer
from meclear_guard.attribution import Answerer
from meclear_guard.core import Core
from meclear_guard.corrections import applying as correcting
from meclear_guard.corrections import results as dockets
from meclear_guard.corrections import returns, rewriting
from meclear_guard.corrections.results import Correction, Docket, Said
from meclear_guard.errors import InvalidInputError
from meclear_guard.judges.reading import Line
from meclear_guard.ledger import Transaction, answers
from meclear_guard.ledger.answers import AnswerRow
from meclear_guard.lineage.setting import Source, observe
from meclear_guard.records import as_utc, check_choice, check_scope, check_text, utc_now
from meclear_guard.repair import applying, heeding, results
from meclear_guard.repair.feedback import read_feedback
from meclear_guard.repair.heeding import GOALS, Terms
from meclear_guard.repair.repairer import Complaint, Repairer
from meclear_guard.repair.results import Entry, Repair
from meclear_guard.steps import Steps
from meclear_guard.tracing import quiet

# What `undo`, `approve` and `reject` are given is what they give back. An id may name either.
Named = TypeVar("Named", bound=Repair | Correction, default=Repair | Correction)
WritePolicy = Literal["repair", "propose", "shadow", "off"]

_PATIENCE = 60.0


def id_of(thing: str | Answer | Repair | Correction) -> str:
    if isinstance(thing, Answer | Repair | Correction):
        return thing.id
    if not isinstance(thing, str):
        raise InvalidInputError(f"An id must be a string, not {type(thing).__name__}.")
    return thing


def correct(
    core: Core,
    message: str,
    scope: str,
    answer_id: str | Answer | None,
    author: str | None,
    purpose: str | None,
    policy: WritePolicy,
) -> Steps[Correction]:
    check_choice(policy, "policy", Literal["repair", "propose", "shadow"])
    said = Said(
        check_text(message, "message"),
        author=author and check_text(author, "author"),
        purpose=purpose,
        meant=True,
    )
    if answer_id is not None:
        answer = yield from core.ledger.read(scope, recorded.load, id_of(answer_id))
        lines = Line("user", answer.question), Line("assistant", answer.text)
        said = replace(said, conversation=lines, answers=(answer.id,), thread=answer.thread)
    docket = yield from _heed(core, scope, said, policy)
    return (yield from core.ledger.read(scope, dockets.public, docket))


def note_messages(
    core: Core,
    messages: Iterable[Source],
    scope: str,
    author: str | None,
    purpose: str | None,
    policy: WritePolicy,
    per_hour: int | None,
) -> Steps[Correction | None]:
    check_choice(policy, "policy", WritePolicy)
    if core.live:
        core.aside.add(
            scope, note_messages(core.live, [*messages], scope, author, purpose, policy, per_hour)
        )
        return None
    sources = [one for one in observe(messages).sources if one.role in ("user", "assistant")]
    lines = [Line(one.role, one.text) for one in sources]
    last = max((index for index, line in enumerate(lines) if line.role == "user"), default=None)
    if (
        policy == "off"
        or last is None
        or core.recent.was_heard(check_scope(scope), lines[last].text)
    ):
        return None
    # An old conversation that is being imported must not overrule what was learnt since.
    if (when := as_utc(sources[last].created_at)) and when < utc_now() - timedelta(days=1):
        return None
    text, before = lines[last].text, lines[max(0, last - 8) : last]
    answer = next((line.text for line in reversed(before) if line.role == "assistant"), "")
    said = Said(text, tuple(before), author=author, purpose=purpose)
    # An app often hands over only the last exchange, and the answer before it is in the ledger.
    if (
        not answer
        and not author
        and (row := (yield from core.ledger.read(scope, _answer_before, text)))
    ):
        lines = [Line("user", row.body["question"]), Line("assistant", answer := row.body["text"])]
        said = replace(said, conversation=tuple(lines), answers=(row.id,))
    with quiet():
        yield from heeding.finish(core, scope, None, Terms(_PATIENCE, per_hour))
    if not text.strip() or core.reader.sign(text, answer) == "none":
        return None
    with core.ledger.waited("hear", scope):
        docket = yield from _heed(core, scope, said, policy, per_hour)
    if docket.status == "unchanged":
        return None
    return (yield from core.ledger.read(scope, dockets.public, docket))


def _heed(
    core: Core, scope: str, said: Said, policy: str, per_hour: int | None = None
) -> Steps[Docket]:
    context = (line.text for line in said.conversation[-1:])
    signal = core.ledger.hasher(scope).digest(
        "told", str(utc_now().date()), said.author or "", said.text, *context
    )
    with quiet():
        return (
            yield from heeding.heed(
                core,
                scope,
                Docket(said, GOALS[policy], signal=signal),
                Terms(None if said.meant else _PATIENCE, per_hour),
            )
        )


def _answer_before(tx: Transaction, message: str) -> AnswerRow | None:
    rows = (
        row
        for row in answers.latest(tx, limit=2)
        if row.state == "kept" and row.created_at > utc_now() - timedelta(hours=1)
    )
    return next((row for row in rows if row.body["question"].strip() != message.strip()), None)


def get_correction(core: Core, id: str, scope: str) -> Steps[Correction]:
    return core.ledger.read(scope, lambda tx: dockets.public(tx, dockets.load(tx, id_of(id))))


def repair_feedback(
    repairer: Repairer, feedback: Any, scope: str, key: str
) -> Steps[Repair | None]:
    if (found := read_feedback(feedback, key)) is None:
        return None
    signal_id = f"langsmith:{found.id}"
    complaint = Complaint(found.comment, found.reference, signal_id=signal_id, from_user=False)
    return (yield from repairer.repair(found.trace_id, scope, complaint))


def approve(
    repairer: Repairer,
    which: str | Repair | Correction,
    scope: str,
    quarantine: Iterable[str] | None,
    suppress: Iterable[str] | None,
    answerer: Answerer | None,
    *,
    check: bool = True,
) -> Steps[Any]:
    if not (id := id_of(which)).startswith(dockets.PREFIX):
        edits = {"quarantine": quarantine, "suppress": suppress}
        return (yield from repairer.approve(id, scope, **edits, answerer=answerer, check=check))
    if suppress:
        raise InvalidInputError("A correction suppresses nothing. List its memories as quarantine.")
    core = repairer.core
    yield from core.ledger.write(
        scope, applying.apply_correction, id, quarantine, repairer.suppress_for
    )
    return (yield from get_correction(core, id, scope))


def reanswer(
    repairer: Repairer, repair_id: str | Repair, scope: str, answerer: Answerer | None
) -> Steps[Repair]:
    repair, _ = yield from repairer.reanswer(id_of(repair_id), scope, answerer)
    return repair


def reject(core: Core, which: str | Repair | Correction, scope: str) -> Steps[Any]:
    return core.ledger.write(scope, _close, id_of(which), correcting.reject, applying.reject)


def undo(core: Core, which: str | Repair | Correction, scope: str) -> Steps[Any]:
    keys = yield from core.ledger.read(scope, _held_by, id_of(which))
    with quiet():
        undone = yield from rewriting.lifting(
            core, scope, keys, lambda tx: _close(tx, id_of(which), correcting.undo, applying.undo)
        )
    if id := undone.id if isinstance(undone, Correction) else undone.correction_id:
        with quiet():
            yield from returns.take_back_extracted(core, scope, id)
    return undone


def _held_by(tx: Transaction, id: str) -> set[str]:
    """A correction and its repair are undone together."""
    if id.startswith(dockets.PREFIX):
        return rewriting.held_by(tx, id, dockets.load(tx, id).repair_id)
    return rewriting.held_by(tx, id, results.load(tx, id).repair.correction_id)


def _close(
    tx: Transaction,
    id: str,
    of_correction: Callable[[Transaction, str], Docket],
    of_repair: Callable[[Transaction, str], Entry],
) -> Repair | Correction:
    if not id.startswith(dockets.PREFIX):
        return of_repair(tx, id).repair
    applying.follow(tx, docket := of_correction(tx, id), of_repair)
    return dockets.public(tx, docket)


def get(core: Core, repair_id: str, scope: str) -> Steps[Repair]:
    return (yield from core.ledger.read(scope, results.load, repair_id)).repair
