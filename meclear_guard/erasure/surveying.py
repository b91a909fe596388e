"""Works out from the ledger what an erasure takes. It only reads."""

import json
from collections import Counter, defaultdict
from collections.abc import Collection, Mapping, Sequence
from dataclasses import dataclass, field, replace
from typing import Any

from meclear_guard.corrections.denials import without_denials
from meclear_guard.corrections.results import PREFIX
from meclear_guard.erasure import copies, corrections, marks, parting, tasks
from meclear_guard.erasure.receipts import Reason
from meclear_guard.erasure.tasks import Work
from meclear_guard.erasure.traces import Hint, Span, Traces
from meclear_guard.gate import completed
from meclear_guard.ledger import (
    Transaction,
    answers,
    edges,
    holds,
    sources,
    threads,
    versions,
    wiping,
)
from meclear_guard.ledger.answers import AnswerRow
from meclear_guard.ledger.tombstones import TombstoneRow
from meclear_guard.ledger.transaction import new_id
from meclear_guard.lineage import cascade, graph, tombstones
from meclear_guard.lineage.cascade import Judged
from meclear_guard.records import MemoryRecord, utc_now
from meclear_guard.text.cuts import Edit, cut
from meclear_guard.text.fingerprints import Fingerprinter, Words, union

_HOUSEHOLD = 5  # A word that more memories of unknown origin have is not the fact's own.


@dataclass(frozen=True)
class ErasureRequest:
    """What is asked for.

    Attributes:
        stored: The backend's rows, by key.
        roots: Keys, or `None` for the whole scope.
        corrections: Ids of those that are named. Their facts are among the roots.
        parts: By key, the spans that go of a root which has more to say.
        claims: What was to be forgotten, in the words of the correction.
        ruled: Marks that a judge or a person has added.
        pointed: By key, the fields that a reader found to state the fact.
        namesakes: Ids of the rows of another owner with the scope's name.
        unlisted: Whether the backend's listing left out one of `stored`.
    """

    stored: Mapping[str, MemoryRecord]
    roots: Collection[str] | None
    judged: Judged = field(default_factory=Judged)
    corrections: Collection[str] = ()
    parts: Mapping[str, Sequence[Span]] = field(default_factory=dict)
    claims: Sequence[str] = ()
    ruled: Mapping[str, Collection[str]] = field(default_factory=dict)
    pointed: Mapping[str, Sequence[Span]] = field(default_factory=dict)
    namesakes: Collection[str] = ()
    unlisted: bool = False


class Survey:
    """What a request comes to. The mappings are by key.

    Attributes:
        reasons: The versions that go, and why.
        rests: What stays of those that have more to say.
        staying: The memories in use that do not go, rests among them.
        hints: The sentences with a word of the fact in those.
        stones: The tombstones to leave.
    """

    def __init__(self, tx: Transaction, request: ErasureRequest, reader: Fingerprinter) -> None:
        self.id, self.request, self._reader = new_id("era"), request, reader
        known = {key: MemoryRecord(*row) for key, row in wiping.version_texts(tx).items()}
        known |= zip(request.stored, completed(tx, dict(request.stored)), strict=True)
        self.every = {key: one for key, one in known.items() if one.id not in request.namesakes}
        asked = self.every if request.roots is None else request.roots
        self.roots = [key for key in asked if key in self.every]
        self.reasons: dict[str, Reason] = dict.fromkeys(self.roots, "requested")
        self.rests: dict[str, MemoryRecord] = {}
        self._taken: dict[str, list[str]] = {}
        for key in self.roots:
            self._take(key, "requested", request.parts.get(key))
        self.claims = [*(text for key in self.roots for text in self._taken[key]), *request.claims]
        self._dockets = corrections.every(tx)
        self._facts = corrections.facts_of(self._dockets) & self.every.keys()
        live = (one for one in self._dockets if one.status not in ("rejected", "undone"))
        self._in_use = (request.stored.keys() | corrections.facts_of(live)) & self.every.keys()
        backed = {self.every[key].id for key in self.roots if key not in self._facts}
        absent = _any_live(tx, backed - {one.id for one in request.stored.values()})
        if absent and not request.stored.keys() & set(self.roots):  # It is not the app's backend.
            self._in_use |= {v.key for v in _latest(tx, self.every) if v.key in self.every}
        self.work = Work([], self._marks(tx), absent=absent, unlisted=request.unlisted)
        self.hints: dict[str, tuple[Hint, ...]] = {}
        if request.roots is not None:
            self._follow(tx)
        self.staying = {k: self.every[k] for k in sorted(self._in_use - self.reasons.keys())}
        self.staying |= {tx.key(rest): rest for rest in self.rests.values()}
        self._mark_what_goes(tx)
        self._sort_what_stays(tx)
        self._finish(tx)

    def traces(self, tx: Any, chosen: Mapping[str, Any] | None = None) -> Traces:
        chosen, whole = self.work.marks if chosen is None else chosen, self.request.roots is None
        return Traces(tx, chosen, everything=whole, before=utc_now(), reader=self._reader)

    def _take(self, key: str, why: Reason, spans: Sequence[Span] | None = None) -> None:
        text = self.every[key].text
        self.reasons[key], self._taken[key] = why, [text]
        if spans and (left := parting.without(self._reader, text, spans)):
            self._taken[key] = [text[slice(*span)] for span in spans]
            self.rests[key] = replace(self.every[key], text=left)

    def _marks(self, tx: Transaction) -> dict[str, Any]:
        """Those of the claims, and of the passages that lineage ties to the roots."""
        reader, roots = self._reader, set(self.roots)
        chosen, whole = marks.of_claims(reader, self.claims), roots - self.rests.keys()
        for name, more in self.request.ruled.items():
            marks.extend(chosen, name, more)
        self._direct = {**chosen, "fields": []}  # What holds of a memory that has no lineage to it.
        shown = answers.by_id(tx, (edge.child for edge in edges.leaving(tx, roots, "shown")))
        quoted = [marks.quotes(tx, reader, shown)]
        if any(row.state == "erased" for row in shown):
            quoted += [task.work.marks.get("quotes", {}) for task in tasks.every(tx)]
        self._told = {mark for by_key in quoted for key in whole for mark in by_key.get(key, ())}
        facts = [fact for text in self.claims for fact in reader.facts(text)]
        for row in (row for row in shown if row.body and self.rests):
            self._told |= marks.answering(reader, facts, row.body["question"], row.body["text"])
        origins = (row for row in sources.of(tx, whole) if row.passages)
        tied = [mark for row in origins for mark in (row.content, *row.passages)]
        telling = union(fact.telling for fact in facts)
        said = corrections.messages_about(self._dockets, roots) + copies.objections(tx, shown)
        for text in said:
            own = [c.digest for c in marks.clauses(reader, text) if c.words & telling]
            tied += [*own, reader.digest(text)] if own else []
        marks.extend(chosen, "passages", [*self._told, *tied])
        for key, edits in corrections.values_of(self._dockets, roots):
            chosen["fields"] += self._changed_fields(key, edits)
        for key in self.rests:
            chosen["fields"] += self._changed_fields(key, None)
        return chosen

    def _changed_fields(self, key: str, edits: Sequence[Edit] | None) -> list[str]:
        """The JSON fields that a correction's `edits` gave a value, or else that the rest lacks."""
        if key not in self.every:
            return []
        old = self.every[key].text
        having, lacking = (cut(old, edits), old) if edits else (old, self.rests[key].text)
        return sorted(
            marks.field_marks(self._reader, having) - marks.field_marks(self._reader, lacking)
        )

    def _follow(self, tx: Transaction) -> None:
        """Take from each other memory what copies the fact, or what lineage ties to it."""
        reader, every, request = self._reader, self.every, self.request
        traces = self.traces(tx)
        self._take_denials(tx)
        # A profile is erased with its own copies, and not with the memories of each of its facts.
        single = [text for text in self.claims if len(reader.facts(text)) == 1]
        narrow = self.traces(tx, self._direct)
        if is_profile := any(len(reader.facts(text)) > 1 for text in self.claims):
            own = marks.of_claims(reader, single) | {"verbatim": self.work.marks["verbatim"]}
            narrow = self.traces(tx, own)
            request = replace(request, pointed={})
        reach = cascade.reach(tx, self.roots, request.judged.repeats)
        kin = (reach.all & every.keys()) - self.reasons.keys()
        origins = {edge.parent for edge in graph.ancestry(tx, self.roots)} if is_profile else set()
        authors = {None, *(every[key].author for key in self.roots)}
        names: Words = frozenset(self.work.marks["words"])
        echoes = self._echoes(tx, [k for k, one in every.items() if reader.words(one.text) & names])
        for key in sorted(every.keys() - self.reasons.keys() - origins):
            text, is_tied = every[key].text, key in kin or key in echoes
            if not is_tied and len(authors) > 1 and every[key].author not in authors:
                continue
            pointed = request.pointed.get(key, ())
            spans = (traces if is_tied else narrow)._spans(text)
            spans = [
                *pointed,
                *(s for s in spans if all(b <= s[0] or s[1] <= a for a, b in pointed)),
            ]
            if is_tied and not spans:
                spans = [(c.start, c.end) for c in marks.clauses(reader, text) if c.words & names]
            if spans:
                self._take(key, "derived" if key in kin - reach.repeating else "repeats", spans)
            elif key in reach.repeating and not self.rests and len(reader.sentences(text)) == 1:
                self._take(key, "repeats")
        self._take_children(tx, kin)
        # Nobody is served an earlier text, so nothing is lost with one that may hold the fact.
        earlier = every.keys() - self._in_use - origins
        stated = cascade.independent(tx, earlier)
        for key in earlier:
            self.rests.pop(key, None)
            hints = () if key in self.reasons else traces._find(every[key].text, False).hints
            if any(hint.doubtful or key not in stated for hint in hints):
                self.reasons[key], self._taken[key] = "repeats", []

    def _echoes(self, tx: Transaction, keys: Collection[str]) -> set[str]:
        """Those that were extracted from nothing but a reply that told the fact."""
        found = defaultdict(set)
        for row in sources.of(tx, set(keys) - cascade.independent(tx, keys)):
            if row.passages and row.role != "user":
                found[row.key].add(row.role == "assistant" and self._told.issuperset(row.passages))
        return {key for key, told in found.items() if told == {True}}

    def _take_children(self, tx: Transaction, kin: set[str]) -> None:
        """What was made from a memory that goes whole loses that text, or else goes whole."""
        level = self.reasons.keys() - self.rests.keys()
        while level:
            parents = defaultdict(list)
            for edge in edges.leaving(tx, level, "derived", "carried"):
                if edge.child in kin and edge.child not in self.reasons:
                    parents[edge.child].append(self.every[edge.parent].text)
            for key, texts in parents.items():
                theirs = self.traces(tx, marks.of_claims(self._reader, texts))
                self._take(key, "derived", theirs._spans(self.every[key].text))
            level = parents.keys() - self.rests.keys()

    def _take_denials(self, tx: Transaction) -> None:
        """A correction's fact may name a root to deny it."""
        held = {hold.subject for hold in holds.on(tx, self._facts)}
        for key in self._facts - self.reasons.keys():
            fact = self.every[key]
            if (left := without_denials(self._reader, fact.text, self.claims)) != fact.text:
                self.reasons[key], self._taken[key] = "repeats", [fact.text]
                if left and key not in held:
                    self.rests[key] = replace(fact, text=left)

    def _mark_what_goes(self, tx: Transaction) -> None:
        reader, chosen = self._reader, self.work.marks
        sound = {c.digest for one in self.staying.values() for c in marks.clauses(reader, one.text)}
        taken = (text for key in self.reasons.keys() - set(self.roots) for text in self._taken[key])
        going = {
            c.digest for text in taken for c in marks.clauses(reader, text) if len(c.words) > 1
        }
        marks.extend(chosen, "passages", going - sound)
        for key in self.rests.keys() - set(self.roots):
            marks.extend(chosen, "fields", self._changed_fields(key, None))
        whole = [key for key in self.roots if key not in self.rests]
        self._unlike = marks.unlike_messages(tx, whole) if self.request.roots is not None else []
        chosen["messages"] = sorted({row.content for row in self._unlike})
        # The passages that a memory which stays came from, or consists of, stay with it.
        others = sources.of(tx, self.staying.keys() & self.every.keys())
        contents = set(chosen["messages"])
        chosen["explained"] = sorted(
            {p for r in others if r.content in contents for p in r.passages}
        )
        traces, spared = self.traces(tx), set[str]()
        for one in self.staying.values():
            spans = set(traces._spans(one.text))
            spared |= {
                c.digest for c in marks.clauses(reader, one.text) if (c.start, c.end) in spans
            }
        stated = {p for row in others if row.stated for p in row.passages} & set(chosen["passages"])
        chosen["passages"] = sorted(set(chosen["passages"]) - (stated - self._told - going))
        chosen["spared"] = sorted(spared)
        # The name that other memories begin with too is the user's own, and tells nothing.
        first = Counter(word for one in self.staying.values() for word in reader.subject(one.text))
        own = {word for text in self.claims for word in reader.subject(text) if first[word] > 1}
        chosen["words"] = sorted(set(chosen["words"]) - own)

    def _sort_what_stays(self, tx: Transaction) -> None:
        """One with a word of the fact is a suspect, unless the user's own message explains it."""
        traces, work = self.traces(tx), self.work
        found = {key: traces._find(one.text, False).hints for key, one in self.staying.items()}
        self.hints = {key: hints for key, hints in found.items() if hints}
        old = {tx.key(rest): key for key, rest in self.rests.items()}
        stated = cascade.independent(tx, [old.get(key, key) for key in self.hints])
        unknown = {key for key in self.hints if old.get(key, key) not in stated} - self._facts
        counts = Counter(w for key in unknown for w in union(h.words for h in self.hints[key]))
        names = {word for word in work.marks["words"] if counts[word] <= _HOUSEHOLD}
        names -= union(h.words for key in self.hints.keys() - unknown for h in self.hints[key])
        cleared = set(work.marks.get("cleared", ()))
        subjects = union(map(self._reader.subject, self.claims))
        for key in sorted(unknown):
            # As "Tom takes insulin" is, beside "Anna takes insulin".
            subject = self._reader.subject(self.staying[key].text)
            is_anothers = subjects and subject and subject.isdisjoint(subjects)
            hints = (hint for hint in self.hints[key] if hint.id not in cleared)
            if any(hint.doubtful or (hint.words & names and not is_anothers) for hint in hints):
                work.suspects.append(key)
        read = edges.entering(tx, work.suspects, "seen", "carried")
        saw = {edge.child for edge in read if edge.parent in self.reasons}
        saw = {key for key in saw if any(hint.words & names for hint in self.hints[key])}
        work.doubtful = sorted((saw | self.request.judged.unjudged) & self.staying.keys())
        work.sharing = len(self.hints.keys() - {*work.suspects, *work.doubtful})

    def _finish(self, tx: Transaction) -> None:
        work, request, whole = self.work, self.request, self.request.roots is None
        self.texts = {key: self.every[key] for key in self.reasons}
        self.answers: list[AnswerRow] = copies.tainted_answers(tx, self.traces(tx), self.texts)
        shown = answers.by_id(tx, (edge.child for edge in edges.leaving(tx, self.texts, "shown")))
        origins = [row for row in sources.of(tx, self.texts) if row.passages]
        named = [row.thread for row in (*self.answers, *shown)]
        named += [row.thread for row in (*origins, *self._unlike)]
        work.missing = sorted(threads.of_scope(tx) if whole else set(filter(None, named)))
        work.shared = sorted(threads.shared(tx, work.missing)) if whole else []
        work.keys = list(self.texts)
        work.rests = {
            key: tx.key(rest) for key, rest in self.rests.items() if key not in self._facts
        }
        gone = self.reasons.keys() - self.rests.keys()
        work.summaries = [
            k for k in sorted(gone) if k in request.stored and self.reasons[k] != "requested"
        ]
        work.marks["quotes"] = marks.quotes(tx, self._reader, self.answers)
        traced = {row.key for row in (*origins, *self._unlike)} | self._facts
        work.untraced = 0 if whole else len((set(self.roots) & request.stored.keys()) - traced)
        self.gone = frozenset(self.every[k].id for k in gone) - {
            m.id for m in self.staying.values()
        }
        self.withdrawn = [row.exchange for row in cascade.echoes(tx, self.texts)]
        banned = {key: "\n".join(self._taken[key]) for key in self.reasons if self._taken[key]}
        verbatim = {key for key, why in self.reasons.items() if whole or why != "requested"}
        self.stones: list[TombstoneRow] = tombstones.carve(
            tx,
            self._reader,
            banned,
            self.id,
            "erased",
            verbatim=verbatim,
            emptied=None if whole else self._emptied(),
            homes={
                key: one.id
                for key, one in self.texts.items()
                if tombstones.has_values(self._reader, one.text)
            },
        )

    def _emptied(self) -> dict[str, list[str]]:
        """By root, the JSON fields that go with it. They come back when it is stated again.

        Of an object that goes whole, only the distinctive values: the others may be its labels.
        """
        reader, found = self._reader, defaultdict[str, list[str]](list)
        for key, taken in self._taken.items():
            old, rest = self.every[key], self.rests.get(key)
            kept = dict(tombstones.bare_fields(reader, rest)) if rest else {}
            going = union(map(reader.words, taken))
            for mark, one in tombstones.bare_fields(reader, old):
                words = reader.words(value := old.text[one.start : one.end])
                is_telling = rest or reader.distinctive(value)
                if words and words <= going and is_telling and mark not in kept:
                    told = (k for k in self.roots if words & reader.words(" ".join(self._taken[k])))
                    sole = (
                        [] if rest else [tombstones.sole_field(reader, old.id, json.loads(value))]
                    )
                    found[key if key in self.roots else next(told, key)] += [mark, *sole]
        return found


def _latest(tx: Transaction, every: Mapping[str, MemoryRecord]) -> Collection[versions.Version]:
    known = versions.by_id(tx, {one.id for one in every.values() if not one.id.startswith(PREFIX)})
    return {version.memory.id: version for version in known}.values()


def _any_live(tx: Transaction, ids: set[str]) -> bool:
    held = holds.on(tx, (version.key for version in versions.by_id(tx, ids)))
    removed = (hold.subject for hold in held if hold.kind in ("deleted", "erased"))
    return bool(ids - versions.ids_of(tx, removed))
