"""Makes an erasure's plan with no lock held, and begins it in one short transaction."""

from collections.abc import Iterable, Mapping
from dataclasses import replace

from meclear_guard.core import Core
from meclear_guard.erasure import checkpoints, corrections, marks, parting, rows, ruling, tasks
from meclear_guard.erasure.receipts import ErasurePlan, Mention, Passage, Place, Receipt
from meclear_guard.erasure.surveying import ErasureRequest, Survey
from meclear_guard.erasure.tasks import Task
from meclear_guard.erasure.traces import PASSAGE, Found, hints_in
from meclear_guard.errors import UnknownIdError
from meclear_guard.ledger import (
    Transaction,
    edges,
    events,
    findings,
    holds,
    threads,
    versions,
    wiping,
)
from meclear_guard.ledger import tombstones as stones
from meclear_guard.ledger.holds import Hold
from meclear_guard.lineage import cascade, tombstones
from meclear_guard.log import carry_on
from meclear_guard.memory.identify import check_ids
from meclear_guard.records import MemoryRecord, utc_now
from meclear_guard.steps import Steps, call
from meclear_guard.text.fingerprints import Fingerprinter

Logs = dict[tuple[Place, str], dict[str, Found]]


def request_ids(core: Core, ids: Iterable[str] | None, scope: str) -> Steps[ErasureRequest]:
    """Every text that these ids have had. An id that the scope does not have is an error."""
    if ids is None:
        known = yield from core.ledger.read(scope, wiping.version_texts)
        stored, is_short = yield from rows.listed(core, scope, {id for id, _ in known.values()})
        others = yield from core.ledger.read(scope, tasks.namesakes)
        if "namesakes" in core.storage.capabilities:
            others |= set((yield from core.storage.use("namesakes", scope=scope)))
        return ErasureRequest(stored, None, namesakes=others, unlisted=is_short)
    given = set(check_ids(ids))
    stored, _ = yield from rows.listed(core, scope, given)
    noted = yield from core.ledger.read(scope, versions.by_id, given)
    roots = {key: one.id for key, one in stored.items() if one.id in given}
    roots |= {version.key: version.memory.id for version in noted}
    others = given - set(roots.values())
    marked = {id for id in others if id.startswith(PASSAGE)}
    dockets = (yield from core.ledger.read(scope, corrections.every)) if others else []
    named = [docket for docket in dockets if docket.id in others]
    for id in sorted(others - marked - {docket.id for docket in named}):
        raise UnknownIdError("memory", id)
    keys = {*roots, *corrections.facts_of(named)}
    claims, parts = yield from core.ledger.read(scope, corrections.forgotten, named)
    return ErasureRequest(
        stored,
        sorted({*keys, *parts}),
        (yield from cascade.judge_onlookers(core, scope, keys)),
        others - marked,
        {key: spans for key, spans in parts.items() if key not in keys},
        claims,
        {"named": marked},
    )


def request_returned(
    core: Core, memories: Iterable[MemoryRecord], scope: str
) -> Steps[ErasureRequest]:
    """Of just these versions, the parts that repeat an erased fact."""
    by_key = {core.ledger.hasher(scope).key(memory): memory for memory in memories}
    parts = {}
    for key, memory in by_key.items():
        parts[key], _ = yield from core.ledger.read(scope, parting.returned, memory)
    return ErasureRequest((yield from stored_rows(core, scope)), list(by_key), parts=parts)


def stored_rows(core: Core, scope: str) -> Steps[dict[str, MemoryRecord]]:
    return (yield from rows.listed(core, scope, ()))[0]


def prepare(core: Core, request: ErasureRequest, scope: str) -> Steps[tuple[Survey, ErasurePlan]]:
    """Read the memories and threads, and ask the judge about each sentence that may state it."""
    hasher = core.ledger.hasher(scope)
    reader = Fingerprinter(hasher)
    survey = yield from core.ledger.read(scope, Survey, request, reader)
    logs = yield from _read(core, scope, survey)
    if request.roots is not None:
        texts = {text: found for log in logs.values() for text, found in log.items()}
        found = yield from ruling.rule(core, reader, survey, texts)
        if found != ruling.Rulings():
            ruled = {**request.ruled, "passages": found.passages, "cleared": found.cleared}
            request = replace(request, ruled=ruled, pointed=found.pointed)
            survey = yield from core.ledger.read(scope, Survey, request, reader)
            logs = yield from _read(core, scope, survey)
    plan = yield from call(lambda: _plan(survey, logs))
    taken = [
        *sorted(survey.texts),
        *sorted(f"{p.where} {p.before} {p.after}" for p in plan.passages),
    ]
    return survey, replace(plan, id="plan_" + hasher.digest("plan", *taken)[:20])


def begin(tx: Transaction, found: Survey) -> str:
    """Take the memories out of use for good, and note what is left to do. Returns its id."""
    request, work, id, now = found.request, found.work, found.id, utc_now()
    whole, texts = request.roots is None, found.texts
    is_done = all(one.erased for one in versions.by_key(tx, texts).values())
    if is_done and not request.corrections and (earlier := _earlier(tx, request)):
        task = tasks.load(tx, earlier)
        marks.extend(task.work.marks, "named", request.ruled.get("named", ()))
        tasks.save(tx, replace(task, work=replace(task.work, unlisted=False)))
        return earlier
    corrections.blank(tx, request.corrections)
    kept = [found.staying[key] for key in sorted({*work.suspects, *work.doubtful})]
    versions.note(tx, [*texts.values(), *kept])
    # A child that was written since the survey is more than the plan showed, so a person decides.
    children = {edge.child for edge in edges.leaving(tx, texts, "derived", "carried")}
    late = versions.by_key(tx, children - found.every.keys())
    work.doubtful += [key for key, one in late.items() if not one.erased]
    parting.carry_over(tx, {key: found.rests[key] for key in work.rests}, set(texts))
    known_threads = threads.of_scope(tx)
    if whole:
        tombstones.reduce_to_verbatim(tx)
        wiping.drop_lineage(tx, keeping=[v.key for v in versions.by_id(tx, request.namesakes)])
    stones.add(tx, found.stones)
    holds.add(tx, (Hold(key, id, key, "erased") for key in texts))
    holds.add(tx, (Hold(exchange, id, id, "withdrawn") for exchange in found.withdrawn))
    holds.add(tx, (Hold(key, id, key, "quarantined") for key in work.doubtful))
    findings.erase(tx, texts)
    wiping.blank_versions(tx, texts)
    corrections.restate(tx, {k: rest for k, rest in found.rests.items() if k not in work.rests})
    wiping.blank_answers(tx, (row.id for row in found.answers))
    # A run that is under way has the text in RAM. By this mark its checkpointer notices.
    threads.mark(tx, known_threads, None, scope=tx.scope)
    kept_ids = frozenset([*(memory.id for memory in kept), *request.namesakes])
    trimmed = frozenset(found.rests[key].id for key in work.rests)
    receipt = Receipt(
        id, tx.scope, now, now, found.gone, kept_ids, whole_scope=whole, trimmed=trimmed
    )
    tasks.save(tx, task := Task(receipt, work))
    # A correction's JSON value is served until it goes. With no marks, no text is analysed.
    corrections.Redaction(tx, replace(task, work=replace(work, marks={})).traces(tx)).save()
    events.add(tx, "erased", erasure=id, memories=sorted(found.gone))
    return id


def _earlier(tx: Transaction, request: ErasureRequest) -> str | None:
    """The last erasure that took one of the roots."""
    erased = (hold for hold in holds.on(tx, request.roots or ()) if hold.kind == "erased")
    return max(((hold.created_at, hold.cause) for hold in erased), default=(None, None))[1]


def _read(core: Core, scope: str, survey: Survey) -> Steps[Logs]:
    """By place, each text outside the memories' own that has something to cut or to list."""
    hasher, logs = core.ledger.hasher(scope), Logs()
    traces = survey.traces(hasher)
    # Of what was erased before, only the marks are left.
    if not survey.texts and (id := (yield from core.ledger.read(scope, _earlier, survey.request))):
        traces = (yield from core.ledger.read(scope, tasks.load, id)).traces(hasher)
    try:
        for id, log in (yield from rows.read(core, scope, traces, survey.gone)).items():
            logs["memory", id] = log
        for thread, log in (yield from checkpoints.read(core, scope, survey.work, traces)).items():
            logs["thread", thread] = log
    except Exception as error:  # The erasure itself will say so on its receipt.
        carry_on("a plan could not read every thread and row", error)
    return logs


def _plan(survey: Survey, logs: Mapping[tuple[Place, str], dict[str, Found]]) -> ErasurePlan:
    work, order = survey.work, sorted(survey.texts, key=lambda k: survey.reasons[k] != "requested")
    memories = {survey.texts[key].id: survey.texts[key] for key in order}
    suspects = sorted({*work.suspects, *work.doubtful})
    passages = [
        Passage("memory", m.id, survey.texts[k].text, m.text) for k, m in survey.rests.items()
    ]
    mentions: dict[Mention, None] = {}
    for key, hints in survey.hints.items():
        id = survey.staying[key].id
        mentions.update((Mention(h.id, "memory", id, h.text, key in suspects), None) for h in hints)
    for (place, where), log in logs.items():
        passages += [Passage(place, where, old, new) for old, (new, _) in log.items() if new != old]
        mentions.update(
            (Mention(h.id, place, where, h.text, h.doubtful), None) for h in hints_in(log)
        )
    cut = (
        where
        for (place, where), log in logs.items()
        if place == "thread" and any(f.after != t for t, f in log.items())
    )
    return ErasurePlan(
        tuple(memory for id, memory in memories.items() if id in survey.gone),
        {
            survey.texts[k].id: survey.reasons[k]
            for k in order[::-1]
            if survey.texts[k].id in survey.gone
        },
        tuple(survey.staying[key] for key in suspects),
        tuple(row.id for row in survey.answers),
        tuple(sorted({*work.missing, *cut})),
        tuple(passages),
        tuple(mentions),
    )
