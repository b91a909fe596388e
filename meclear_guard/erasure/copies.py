"""The ledger's own copies of erased text: in answer records, requests, corrections and repairs."""

from collections.abc import Callable, Collection, Iterable, Iterator, Mapping
from dataclasses import replace
from typing import Any

from meclear_guard.erasure import corrections
from meclear_guard.erasure.receipts import Surface
from meclear_guard.erasure.traces import Traces
from meclear_guard.ledger import Transaction, edges, jobs, repairs, versions, wiping
from meclear_guard.ledger.answers import AnswerRow
from meclear_guard.ledger.repairs import RepairRow
from meclear_guard.text.fingerprints import ERASED

_NAME = "ledger"
_SAID = ("correction", "reference", "answer")


def still_erased(tx: Transaction, keys: Iterable[str]) -> set[str]:
    """The user may have stated one again since, under its old id."""
    return {key for key, version in versions.by_key(tx, keys).items() if version.erased}


def objections(tx: Transaction, shown: Iterable[AnswerRow]) -> list[str]:
    """What the user said against these answers."""
    ids = {row.id for row in shown}
    about = (row.body["repair"] for row in wiping.all_repairs(tx) if row.answer in ids)
    return [one["correction"] for one in about if one["correction"]]


def tainted_answers(tx: Transaction, traces: Traces, keys: Collection[str]) -> list[AnswerRow]:
    """The records that were shown an erased version, or that may hold its fact."""
    rows = wiping.kept_answers(tx)
    shown = {edge.child for edge in edges.leaving(tx, keys, "shown")}
    parts, verdicts = wiping.all_parts(tx), dict[str, bool]()

    def holds_it(key: str) -> bool:
        if key not in verdicts:
            body = parts.get(key)
            is_group = isinstance(body, list)
            verdicts[key] = any(map(holds_it, body or ())) if is_group else traces._may_be_in(body)
        return verdicts[key]

    return [
        row
        for row in rows
        if row.id in shown
        or traces._takes_all_of(row.created_at)
        or (
            row.created_at <= traces.before
            and (traces._may_be_in(row.body) or holds_it(row.request or ""))
        )
    ]


def scrub(tx: Transaction, traces: Traces, tainted: Iterable[str]) -> None:
    """A request cannot be redacted and still be replayed, so each `tainted` record goes whole.

    `traces` has been through the same texts in `read`, so no analysis holds the lock.
    """
    wiping.blank_answers(tx, tainted)
    wiping.drop_parts(tx, _orphans(tx))
    corrections.Redaction(tx, traces).save()
    for row in list(_redacted_repairs(tx, traces)):
        repairs.save(tx, row)
    for id in _tainted_jobs(tx, traces):
        jobs.note(tx, id, status="failed", error="It concerns a memory that was erased since.")


def read(tx: Transaction, traces: Traces, keys: Collection[str]) -> list[str]:
    """The ids of the answer records that have to go."""
    inspect(tx, traces, keys)
    return [row.id for row in tainted_answers(tx, traces, still_erased(tx, keys))]


def inspect(tx: Transaction, traces: Traces, keys: Collection[str]) -> Surface:
    parts = wiping.all_parts(tx)
    counts = {
        "answer records": len(tainted_answers(tx, traces, still_erased(tx, keys))),
        "parts of requests": sum(traces.found_in(parts[key]) for key in _orphans(tx)),
        "corrections": corrections.count(tx, traces),
        "repairs": len(list(_redacted_repairs(tx, traces))),
        "queued repairs": len(_tainted_jobs(tx, traces)),
    }
    if found := ", ".join(f"{name} ({count})" for name, count in counts.items() if count):
        return Surface(_NAME, "remains", f"Found in {found}.")
    return Surface(_NAME, "erased", "Texts, answer records, replays, corrections and verdicts.")


def _tainted_jobs(tx: Transaction, traces: Traces) -> list[str]:
    erased = wiping.erased_answers(tx)
    return [
        job.id
        for job, arguments in jobs.queued(tx)
        if job.kind == "repair"
        and job.created_at <= traces.before
        and (arguments["answer_id"] in erased or traces._may_be_in(arguments))
    ]


def _orphans(tx: Transaction) -> set[str]:
    parts = wiping.all_parts(tx)
    unused = set(parts)
    level = {row.request for row in wiping.kept_answers(tx) if row.request}
    while level := level & unused:
        unused -= level
        level = {child for key in level if isinstance(parts[key], list) for child in parts[key]}
    return unused


def _redacted_repairs(tx: Transaction, traces: Traces) -> Iterator[RepairRow]:
    """Each repair that has text to lose, without it. Its ids stay, so that it can be listed."""
    erased = wiping.erased_answers(tx)
    silenced = {one.repair_id for one in corrections.every(tx) if one.said.text == ERASED}
    for row in wiping.all_repairs(tx):
        if row.created_at <= traces.before:
            whole = traces._takes_all_of(row.created_at)
            redact = (lambda _: ERASED) if whole else traces._redact_own
            said = _without_text(row.body["repair"], redact, row.answer in erased)
            if row.id in silenced and said["correction"]:
                said["correction"] = ERASED
            # With no record to replay, a waiting proposal could never be approved.
            closes = row.status == "proposed" and row.answer in erased
            said |= {"status": "rejected"} if closes else {}
            if said != row.body["repair"]:
                status = "rejected" if closes else row.status
                yield replace(row, status=status, body={**row.body, "repair": said})


def _without_text(value: Any, redact: Callable[[str], str], of_erased_answer: bool) -> Any:
    if isinstance(value, list):
        return [_without_text(part, redact, of_erased_answer) for part in value]
    if not isinstance(value, Mapping):
        return value
    # A correction, and a replay that was not right, may hold the fact in any words.
    unsound = {"correction", *(["answer"] if value.get("outcome", "right") != "right" else [])}
    result: dict[str, Any] = {}
    for name, part in value.items():
        if name == "parts":  # By id, quotes from the blamed memories.
            result[name] = {
                id: [ERASED if of_erased_answer else redact(quote) for quote in quotes]
                for id, quotes in part.items()
            }
        elif name not in _SAID or not isinstance(part, str):
            result[name] = _without_text(part, redact, of_erased_answer)
        elif of_erased_answer and name in unsound:
            result[name] = ERASED
        else:
            result[name] = redact(part)
    return result
