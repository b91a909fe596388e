"""Decides what an erasure takes, and begins it in one transaction."""

from collections import defaultdict
from collections.abc import Collection, Iterable, Mapping
from dataclasses import dataclass, field, replace

from meclear_guard.core import Core
from meclear_guard.corrections.denials import without_denials
from meclear_guard.corrections.results import PREFIX
from meclear_guard.erasure import copies, corrections, lookalikes, marks, tasks
from meclear_guard.erasure.receipts import ErasurePlan, Reason, Receipt
from meclear_guard.erasure.tasks import Task, Work
from meclear_guard.erasure.traces import Traces
from meclear_guard.errors import UnknownIdError
from meclear_guard.gate import completed
from meclear_guard.ledger import (
    Transaction,
    answers,
    edges,
    events,
    findings,
    holds,
    sources,
    threads,
    versions,
    wiping,
)
from meclear_guard.ledger.answers import AnswerRow
from meclear_guard.ledger.holds import Hold
from meclear_guard.ledger.sources import SourceRow
from meclear_guard.ledger.transaction import new_id
from meclear_guard.lineage import cascade, graph, tombstones
from meclear_guard.lineage.cascade import Judged
from meclear_guard.memory.identify import check_ids
from meclear_guard.records import MemoryRecord, utc_now
from meclear_guard.steps import Steps
from meclear_guard.text.fingerprints import Fingerprinter, repeats, union
from meclear_guard.text.words import tokens


@dataclass(frozen=True)
class ErasureRequest:
    """What is asked for.

    Attributes:
        stored: The backend's rows, by key.
        roots: Keys, or `None` for the whole scope.
        corrections: Ids of those that are named. Their facts are among the roots.
    """

    stored: Mapping[str, MemoryRecord]
    roots: Collection[str] | None
    judged: Judged = field(default_factory=Judged)
    corrections: Collection[str] = ()


@dataclass
class Survey:
    """What a request comes to. `texts` and `reasons` are by key, and name the versions that go.

    `restated` has, by the key of a correction's fact that goes, the part of it that stands.
    """

    texts: dict[str, MemoryRecord]
    reasons: dict[str, Reason]
    work: Work
    gone: frozenset[str]
    kept: list[MemoryRecord]
    answers: list[AnswerRow]
    restated: dict[str, MemoryRecord]

    def plan(self) -> ErasurePlan:
        order = sorted(self.texts, key=lambda key: self.reasons[key] != "requested")
        memories = {self.texts[key].id: self.texts[key] for key in order}
        return ErasurePlan(
            tuple(memory for id, memory in memories.items() if id in self.gone),
            {
                self.texts[k].id: self.reasons[k]
                for k in order[::-1]
                if self.texts[k].id in self.gone
            },
            tuple(self.kept),
            tuple(row.id for row in self.answers),
            tuple(self.work.missing),
        )


def request_ids(core: Core, ids: Iterable[str] | None, scope: str) -> Steps[ErasureRequest]:
    """Every text that these ids have had. An id that the scope does not have is an error."""
    if ids is None:
        return ErasureRequest((yield from stored_rows(core, scope)), None)
    names = check_ids(ids)
    stored = yield from stored_rows(core, scope)
    known = yield from core.ledger.read(scope, versions.by_id, names)
    roots = {key: one.id for key, one in stored.items() if one.id in set(names)}
    roots |= {version.key: version.memory.id for version in known}
    others = set(names) - set(roots.values())
    dockets = (yield from core.ledger.read(scope, corrections.every)) if others else []
    named = [docket for docket in dockets if docket.id in others]
    for id in sorted(others - {docket.id for docket in named}):
        raise UnknownIdError("memory", id)
    keys = sorted({*roots, *corrections.facts_of(named)})
    judged = yield from cascade.judge_onlookers(core, scope, keys)
    return ErasureRequest(stored, keys, judged, others)


def request_keys(core: Core, keys: Collection[str], scope: str) -> Steps[ErasureRequest]:
    """Just these versions, and not an earlier or a later text under their ids."""
    stored = yield from stored_rows(core, scope)
    return ErasureRequest(stored, keys, (yield from cascade.judge_onlookers(core, scope, keys)))


def survey(tx: Transaction, request: ErasureRequest) -> Survey:
    """It only reads."""
    reader, stored = Fingerprinter(tx), request.stored
    every = {key: MemoryRecord(*row) for key, row in wiping.version_texts(tx).items()}
    every |= zip(stored, completed(tx, dict(stored)), strict=True)
    roots = [key for key in (every if request.roots is None else request.roots) if key in every]
    reasons: dict[str, Reason] = dict.fromkeys(roots, "requested")
    suspects, doubtful = set[str](), set[str]()
    if request.roots is not None:
        reasons, suspects, doubtful = _follow(tx, reader, request, roots, every)
    dockets = corrections.every(tx)
    facts = corrections.facts_of(dockets) & every.keys()
    restated = _take_denials(tx, reader, {key: every[key] for key in facts}, roots, every, reasons)
    texts = {key: every[key] for key in reasons}
    live = corrections.facts_of(one for one in dockets if one.status not in ("rejected", "undone"))
    staying = {key: every[key] for key in (*stored, *sorted(live & facts)) if key not in texts}
    staying |= {tx.key(fact): fact for fact in restated.values()}
    shown = answers.by_id(tx, (edge.child for edge in edges.leaving(tx, texts, "shown")))
    origins = [row for row in sources.of(tx, roots) if row.passages]
    earlier = tasks.every(tx) if any(row.state == "erased" for row in shown) else []
    quoted = (task.work.marks.get("quotes", {}) for task in earlier)
    quotes = [clause for by_key in quoted for key in roots for clause in by_key.get(key, ())]
    flagged = suspects | doubtful
    sound = [one.text for key, one in staying.items() if key not in flagged]
    chosen = marks.choose(
        reader,
        roots=[every[key].text for key in roots],
        descendants=[one.text for key, one in texts.items() if reasons[key] != "requested"],
        staying=sound,
        replies=[
            *copies.replies(tx, shown),
            *(("", text) for text in corrections.messages_about(dockets, set(roots))),
        ],
        values=corrections.values_of(dockets, set(roots)),
        passages=[*(passage for row in origins for passage in row.passages), *quotes],
    )
    if unlike := _unlike_messages(tx, roots) if request.roots is not None else []:
        chosen["messages"] = sorted({row.content for row in unlike})
        others = (row for row in sources.of(tx, staying) if row.content in chosen["messages"])
        chosen["explained"] = sorted({passage for row in others for passage in row.passages})
    traces = Traces(tx, chosen, everything=request.roots is None, before=utc_now())
    # Nobody will be served the fact of a closed correction, so nothing is lost with it.
    for key in facts - live - texts.keys():
        if traces.found_in(every[key].text):
            texts[key], reasons[key] = every[key], "repeats"
    tainted = copies.tainted_answers(tx, traces, texts)
    named = [
        *(row.thread for row in (*tainted, *shown)),
        *(row.thread for row in shown if row.state == "expired"),
        *(r.thread for r in sources.of(tx, texts) if r.passages),
        *(row.thread for row in unlike),
    ]
    backed = {one.id for one in texts.values() if not one.id.startswith(PREFIX)}
    work = Work(
        list(texts),
        chosen,
        summaries=[key for key in texts if key in stored and reasons[key] != "requested"],
        suspects=sorted(suspects),
        doubtful=sorted(doubtful),
        missing=sorted(threads.of_scope(tx) if traces.everything else set(filter(None, named))),
        absent=_any_live(tx, backed - {m.id for m in stored.values()}),
    )
    gone = frozenset(one.id for one in texts.values()) - {one.id for one in staying.values()}
    kept = [one for key, one in staying.items() if key in flagged or traces.found_in(one.text)]
    names = union(reader.distinctive(every[key].text) for key in roots)
    work.sharing = sum(bool(names & reader.words(text)) for text in sound)
    return Survey(texts, reasons, work, gone, kept, tainted, restated)


def begin(tx: Transaction, request: ErasureRequest) -> str:
    """Take the memories out of use for good, and note what is left to do. Returns its id."""
    found, id, now = survey(tx, request), new_id("era"), utc_now()
    whole = request.roots is None
    earlier = [hold for hold in holds.on(tx, request.roots or ()) if hold.kind == "erased"]
    corrections.blank(tx, request.corrections)
    if earlier and not found.texts and not request.corrections:
        return max(earlier, key=lambda hold: hold.created_at).cause
    texts = {key: memory.text for key, memory in found.texts.items()}
    versions.note(tx, [*found.texts.values(), *found.kept])
    found.work.marks["quotes"] = _quotes(tx, Fingerprinter(tx), found)
    withdrawn = [row.exchange for row in cascade.echoes(tx, texts)]
    known_threads = threads.of_scope(tx)
    if whole:
        found.work.shared = sorted(threads.shared(tx, known_threads))
        tombstones.reduce_to_verbatim(tx)
    inherited = [key for key, why in found.reasons.items() if whole or why != "requested"]
    tombstones.raise_over(tx, texts, id, "erased", verbatim=set(inherited))
    if whole:
        wiping.drop_lineage(tx)
    holds.add(tx, (Hold(key, id, key, "erased") for key in texts))
    holds.add(tx, (Hold(exchange, id, id, "withdrawn") for exchange in withdrawn))
    cascade.spread(tx, found.work.doubtful, id)
    findings.erase(tx, texts)
    wiping.blank_versions(tx, texts)
    corrections.restate(tx, found.restated)
    wiping.blank_answers(tx, (row.id for row in found.answers))
    # A run that is under way has the text in RAM. By this mark its checkpointer notices.
    threads.mark(tx, known_threads, None, scope=tx.scope)
    kept = frozenset(memory.id for memory in found.kept)
    receipt = Receipt(id, tx.scope, now, now, found.gone, kept, whole_scope=whole)
    tasks.save(tx, task := Task(receipt, found.work))
    corrections.scrub(tx, task.traces(tx))  # A JSON value is served until it goes.
    events.add(tx, "erased", erasure=id, memories=sorted(found.gone))
    return id


def _follow(
    tx: Transaction,
    reader: Fingerprinter,
    request: ErasureRequest,
    roots: list[str],
    every: Mapping[str, MemoryRecord],
) -> tuple[dict[str, Reason], set[str], set[str]]:
    """What goes, and the suspects and the doubtful of `Work`, which may have to."""
    facts = [fact for key in roots for fact in reader.facts(every[key].text)]
    found = cascade.reach(tx, roots, request.judged.repeats)
    taken = found.all
    alike = {
        k for k, m in every.items() if k not in taken and repeats(facts, reader.sentences(m.text))
    }
    # With no lineage to go by: the assistant's own echoes, and texts that the backend has dropped.
    close = alike | _quoting(reader, [every[key].text for key in roots], every)
    unstated = {key for key in close - cascade.independent(tx, close) if every[key].role != "user"}
    strays = {k for k in alike if k not in request.stored}
    # What a summary was made from is no echo of it.
    echoes = (unstated & alike) - {edge.parent for edge in graph.ancestry(tx, roots)}
    strays |= {key for key in echoes if every[key].role == "assistant"}
    echoing = cascade.reach(tx, strays & request.stored.keys()).all
    reasons: dict[str, Reason] = dict.fromkeys(echoing | taken, "derived")
    reasons |= dict.fromkeys(found.repeating | strays, "repeats")
    reasons |= dict.fromkeys(roots, "requested")
    left = {key: one for key, one in every.items() if key not in reasons}
    named = lookalikes.sort(tx, reader, [every[key].text for key in roots], left)
    doubtful = (named.doubtful | request.judged.unjudged) & request.stored.keys() & left.keys()
    suspects = ((unstated & left.keys()) | named.suspects | named.doubtful) - doubtful
    # With a text that the backend has dropped nothing is lost, if this guard has the app's backend.
    dropped = suspects - request.stored.keys()
    if request.stored.keys() & set(roots) or not _any_live(tx, {every[k].id for k in dropped}):
        reasons |= dict.fromkeys(dropped, "repeats")
    going = {key: why for key, why in reasons.items() if key in every}
    return going, suspects - going.keys(), doubtful


def _take_denials(
    tx: Transaction,
    reader: Fingerprinter,
    facts: Mapping[str, MemoryRecord],
    roots: Collection[str],
    every: Mapping[str, MemoryRecord],
    reasons: dict[str, Reason],
) -> dict[str, MemoryRecord]:
    """Add to `reasons` each fact that names a root to deny it. Returns what is left of those."""
    erased, restated = [every[key].text for key in roots], {}
    held = {hold.subject for hold in holds.on(tx, facts)}
    for key, fact in facts.items():
        if key not in reasons and (left := without_denials(reader, fact.text, erased)) != fact.text:
            reasons[key] = "repeats"
            if left and key not in held:
                restated[key] = replace(fact, text=left)
    return restated


def _unlike_messages(tx: Transaction, roots: Collection[str]) -> list[SourceRow]:
    """The one message that a root can have come from, where the two share no passage."""
    by_key = defaultdict(list)
    for row in sources.of(tx, roots):
        by_key[row.key].append(row)
    made = {e.child for e in edges.entering(tx, roots, "derived", "carried", "borrowed", "echoed")}
    only = (rows[0] for key, rows in by_key.items() if len(rows) == 1 and key not in made)
    return [row for row in only if not row.passages]


def _quotes(tx: Transaction, reader: Fingerprinter, found: Survey) -> dict[str, list[str]]:
    """By key, what the records that go now said of the memories that stay.

    A later erasure of one of those could no longer read it there.
    """
    rows = {row.id: row for row in found.answers if row.body}
    quotes: dict[str, set[str]] = defaultdict(set)
    shown = [edge for edge in edges.entering(tx, rows, "shown") if edge.parent not in found.texts]
    known = versions.by_key(tx, (edge.parent for edge in shown))
    for edge in shown:
        if edge.parent in known:
            facts, body = reader.facts(known[edge.parent].memory.text), rows[edge.child].body
            telling = union(fact.telling for fact in facts) - reader.words(body["question"])
            quotes[edge.parent] |= marks.telling_clauses(
                reader, facts, body["question"], body["text"], telling
            )
    return {key: sorted(clauses) for key, clauses in quotes.items() if clauses}


def _any_live(tx: Transaction, ids: set[str]) -> bool:
    held = holds.on(tx, (version.key for version in versions.by_id(tx, ids)))
    removed = (hold.subject for hold in held if hold.kind in ("deleted", "erased"))
    return bool(ids - versions.ids_of(tx, removed))


def _quoting(
    reader: Fingerprinter, texts: Iterable[str], every: Mapping[str, MemoryRecord]
) -> set[str]:
    """The memories that assert one of the texts word for word, or much the same with its code."""

    def spelt(text: str) -> str:
        return f" {' '.join(tokens(text))} "

    def codes(text: str) -> set[str]:
        return {code for code, _, _ in reader.codes(text)}

    return {
        key
        for text in texts
        for fact in reader.facts(text)
        for key, one in every.items()
        if any(map(fact.resembles, reader.sentences(one.text)))
        and (spelt(text) in spelt(one.text) or codes(text) & codes(one.text))
    }


def stored_rows(core: Core, scope: str) -> Steps[dict[str, MemoryRecord]]:
    hasher = core.ledger.hasher(scope)
    return {hasher.key(memory): memory for memory in (yield from core.storage.scan(scope))}
