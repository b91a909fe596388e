"""Works out where a new memory came from, with no help from the app and no model."""

from collections import defaultdict
from collections.abc import Mapping
from dataclasses import dataclass, field

from meclear_guard.errors import UnknownIdError
from meclear_guard.ledger import Transaction, answers, versions
from meclear_guard.ledger.answers import AnswerRow
from meclear_guard.ledger.edges import Edge
from meclear_guard.ledger.sources import SourceRow
from meclear_guard.lineage import borrowing
from meclear_guard.lineage.setting import Setting, Source
from meclear_guard.records import MemoryRecord, utc_now
from meclear_guard.text.fingerprints import (
    Fingerprinter,
    HashedClause,
    HashedFact,
    HashedSentence,
    finder,
    union,
)


@dataclass
class Provenance:
    """Where a version came from.

    Attributes:
        parents: By key, what it was derived from: declared, or with content that carries over.
        seen: By key, what was only in the writer's context.
        own_word: Whether the app vouches that it is the user's statement, with no message to show.
    """

    parents: dict[str, MemoryRecord]
    seen: dict[str, MemoryRecord] = field(default_factory=dict)
    edges: list[Edge] = field(default_factory=list)
    sources: list[SourceRow] = field(default_factory=list)
    own_word: bool = False


def trace(
    tx: Transaction,
    reader: Fingerprinter,
    memory: MemoryRecord,
    declared: Mapping[str, MemoryRecord],
    setting: Setting,
) -> Provenance:
    key = tx.key(memory)
    found = Provenance(dict(declared), edges=[Edge(parent, key, "derived") for parent in declared])
    found.own_word = memory.role == "user" and not declared and not setting.sources
    found.sources = _rows(tx, reader, memory, setting)
    if found.own_word or setting.alone:
        return found

    context = {tx.key(one): one for one in setting.seen}
    # An overwrite starts from the text that it replaces.
    context |= {v.key: v.memory for v in versions.by_id(tx, [memory.id])[-1:] if not v.erased}
    for answer in _answers(tx, setting):
        is_echo = _echoes(reader, memory, answer.body["text"])
        if is_echo:
            found.edges.append(Edge(answer.id, key, "echoed"))
        if is_echo or setting.sources or setting.thread:
            shown = versions.by_key(tx, (slot["key"] for slot in answer.body["slots"]))
            context |= {v.key: v.memory for v in shown.values() if not v.erased}
    context = {k: one for k, one in context.items() if k != key and k not in declared}

    told = [s for one in setting.sources if one.role == "user" for s in reader.sentences(one.text)]
    carried = _carried(reader, memory, context, told)
    for parent, one in context.items():
        (found.parents if parent in carried else found.seen)[parent] = one
        found.edges.append(Edge(parent, key, "carried" if parent in carried else "seen"))
    if not declared and not any(row.role == "user" and row.passages for row in found.sources):
        lenders = borrowing.lenders(tx, reader, memory, context, setting) - carried
        found.edges += [Edge(parent, key, "borrowed") for parent in lenders]
    return found


def message_key(tx: Transaction, source: Source) -> str:
    return tx.digest("message", source.id) if source.id else tx.digest("said", source.text)


def tells(fact: HashedFact, sentence: HashedSentence) -> bool:
    """Whether the sentence could be where the fact came from, in whatever words."""
    has_words = fact.telling <= sentence.words or (
        bool(fact.telling & sentence.words)
        and 2 * len(fact.words & sentence.words) > len(fact.words)
    )
    return has_words and fact.agrees(sentence)


def _carried(
    reader: Fingerprinter,
    memory: MemoryRecord,
    context: Mapping[str, MemoryRecord],
    told: list[HashedSentence],
) -> set[str]:
    """The memories whose whole content is in the new one, unless the user has just said it."""
    near = finder(reader.sentences(memory.text))
    alike, contained, repeated = set(), set(), set()
    for key, one in context.items():
        facts = reader.facts(one.text)
        if not facts or all(any(tells(fact, s) for s in told) for fact in facts):
            continue
        if all(any(f.resembles(s) and not f.altered_in(s) for s in near(f)) for f in facts):
            contained.add(key)
            if all(any(map(fact.repeated_by, near(fact))) for fact in facts):
                repeated.add(key)
        elif all(any(fact.resembles(s) for s in near(fact)) for fact in facts):
            alike.add(key)
    # A changed word makes another fact, except in a summary, which rewords as it goes.
    others = [reader.words(context[key].text) for key in contained]
    contained |= {k for k in alike if any(map(reader.words(context[k].text).isdisjoint, others))}
    # One memory's words may be in another by chance. Those of several make a summary.
    return contained if len({context[key].text for key in contained}) > 1 else repeated


def _rows(
    tx: Transaction, reader: Fingerprinter, memory: MemoryRecord, setting: Setting
) -> list[SourceRow]:
    facts, words = reader.facts(memory.text), reader.words(memory.text)
    telling = union(fact.telling for fact in facts)
    having = defaultdict(list)
    for fact in facts:
        for word in fact.words:
            having[word].append(fact)

    def holds_a_fact(clause: HashedClause) -> bool:
        """`place_in` for all facts at once. Of two shared words, one is not the commonest."""
        rarer = sorted(clause.words, key=lambda word: len(having[word]))[:-1]
        return not telling.isdisjoint(clause.words) or any(
            len(clause.words & fact.words) > 1 for word in rarer for fact in having[word]
        )

    rows = []
    for source in setting.sources:
        sentences = reader.sentences(source.text)
        passages = {c.digest for s in sentences for c in s.clauses if holds_a_fact(c)}
        said = union(s.words for s in sentences if not s.asks)
        stated = bool(passages) and (telling <= said or 2 * len(words & said) > len(words))
        if passages or source.role == "user":
            rows.append(
                SourceRow(
                    tx.key(memory),
                    message_key(tx, source),
                    source.id,
                    source.role,
                    setting.thread,
                    stated,
                    reader.digest(source.text),
                    sorted(passages),
                    source.created_at or utc_now(),  # type: ignore[arg-type]
                )
            )
    return rows


def _answers(tx: Transaction, setting: Setting) -> list[AnswerRow]:
    """The model call that may have led to the write."""
    rows = [r for r in answers.latest(tx, thread=setting.thread, final=False) if r.state == "kept"]
    if setting.turn and rows:
        try:
            return rows if answers.find(tx, setting.turn).id == rows[0].id else []
        except UnknownIdError:  # The turn has had no model call yet.
            return []
    if setting.sources:
        texts = {source.text.strip() for source in setting.sources}
        return [row for row in rows if row.body["text"].strip() in texts]
    return rows


def _echoes(reader: Fingerprinter, memory: MemoryRecord, answer: str) -> bool:
    said, words = reader.words(answer), reader.words(memory.text)
    telling = union(fact.telling for fact in reader.facts(memory.text))
    return bool(telling & said) and 2 * len(said & words) > min(len(said), len(words))
