"""Stops an erased or refuted fact that comes back, and believes a user who really states it again.

A tombstone catches the same words in any order, case or inflection. It catches a paraphrase with a
distinctive word of the fact only if the write has messages, and none but the fact's own explains
it; that one is stored in quarantine.

A user's message that asserts the fact is believed if it is new: by its time, else by its id, else
by having other words than the first. With no message, the memory's role and `created_at` decide:
an erased fact needs a time that the app has given, since a sync job's write looks new too.
"""

import json
import re
from collections import defaultdict
from collections.abc import Collection, Mapping, Sequence
from dataclasses import dataclass, field, replace
from datetime import datetime

from meclear_guard.errors import UnknownIdError
from meclear_guard.ledger import Transaction, answers, holds, sources, tombstones
from meclear_guard.ledger.tombstones import Kind, TombstoneRow
from meclear_guard.lineage.provenance import Provenance, message_key, tells
from meclear_guard.lineage.setting import Setting, Source
from meclear_guard.records import MemoryRecord, utc_now
from meclear_guard.text.fields import Field, fields
from meclear_guard.text.fingerprints import (
    Fingerprinter,
    HashedFact,
    HashedSentence,
    Words,
    repeats,
    union,
)

_RETRACTS = re.compile(r"\b(?:forget|delete|erase|remove)\b(?<!n't forget)(?<!not forget)", re.I)
_FEWEST_WORDS = 3


@dataclass
class Verdict:
    """What the tombstones say about a write.

    Attributes:
        erased: Whether it surely holds an erased fact, and so may not be stored at all.
        stopping: The tombstones that keep it out of use.
        lifted: Those whose fact the user has stated again.
        excused: The parents whose holds it does not inherit: the app has only deleted them, or
            the user has stated their fact again.
    """

    erased: bool = False
    stopping: list[TombstoneRow] = field(default_factory=list)
    lifted: list[TombstoneRow] = field(default_factory=list)
    excused: set[str] = field(default_factory=set)


def raise_over(tx: Transaction, texts: Mapping[str, str], cause: str, kind: Kind) -> None:
    tombstones.add(tx, carve(tx, Fingerprinter(tx), texts, cause, kind))


def carve(
    tx: Transaction,
    reader: Fingerprinter,
    texts: Mapping[str, str],
    cause: str,
    kind: Kind,
    *,
    verbatim: Collection[str] = (),
    emptied: Mapping[str, Sequence[str]] | None = None,
    homes: Mapping[str, str] | None = None,
) -> list[TombstoneRow]:
    """A tombstone for each text, by key. A `verbatim` one keeps no hash of single words.

    `emptied` has, by key, the `bare_fields` that held the fact. `homes` has the id of each row
    that `has_values`.
    """
    now = utc_now()
    origins = defaultdict(list)
    for row in sources.of(tx, texts):
        if row.passages:
            origins[row.key].append(row)
    rows = []
    for key, text in texts.items():
        body = {
            "text": reader.digest(text),
            "facts": [] if key in verbatim else [fact.to_json() for fact in reader.facts(text)],
            "names": [] if key in verbatim else sorted(_own_names(reader, text)),
            "passages": []
            if key in verbatim
            else [p for row in origins[key] for p in row.passages],
            "fields": (emptied or {}).get(key, []),
            "home": reader.digest(homes[key]) if homes and key in homes else None,
            "messages": [row.message for row in origins[key]],
            "contents": [row.content for row in origins[key]],
        }
        rows.append(TombstoneRow(key, cause, kind, body, now))
    return rows


def stands_alone(fact: HashedFact) -> bool:
    """Of a fact in JSON. A value such as "New York" says nothing without its field."""
    return fact.personal or len(fact.words) >= _FEWEST_WORDS


def is_a_name(reader: Fingerprinter, text: str) -> bool:
    """A row with one string is read as that string, which may be no more than "Paris"."""
    is_named = text.istitle() and bool(reader.distinctive(text)) and not reader.codes(text)
    return is_named and not any(map(stands_alone, reader.facts(text)))


def has_values(reader: Fingerprinter, text: str) -> bool:
    return bool(fields(text)) or is_a_name(reader, text)


def certain_facts(
    reader: Fingerprinter, stone: TombstoneRow, memory: MemoryRecord
) -> list[HashedFact]:
    """Those that would be the same fact in this memory."""
    facts = map(HashedFact.from_json, stone.body["facts"])
    is_home = _is_home(reader, stone, memory)
    return [fact for fact in facts if is_home or stands_alone(fact)]


def _is_home(reader: Fingerprinter, stone: TombstoneRow, memory: MemoryRecord) -> bool:
    return not (home := stone.body.get("home")) or home == reader.digest(memory.id)


def bare_fields(reader: Fingerprinter, memory: MemoryRecord) -> list[tuple[str, Field]]:
    """Each JSON value, with a mark. "Paris" tells a fact only in its own field of its own row."""
    root = fields(memory.text)
    return [
        (reader.digest(repr((memory.id, names, json.loads(memory.text[f.start : f.end])))), f)
        for f in (root.leaves() if root else ())
        for names in [[step for step in f.path if isinstance(step, str)]]
    ]


def sole_field(reader: Fingerprinter, id: str, value: object) -> str:
    """The mark of a row that has only this value, and so is read without the field's name."""
    return reader.digest(repr((id, value)))


def reduce_to_verbatim(tx: Transaction) -> None:
    """Drop the hashes of single words from the scope's tombstones."""
    erased = [stone for stone in tombstones.standing(tx) if stone.kind == "erased"]
    tombstones.clear(tx)
    dropped: dict[str, list[str]] = {"facts": [], "names": [], "passages": [], "fields": []}
    tombstones.add(tx, (replace(one, body={**one.body, **dropped}) for one in erased))


def consult(
    tx: Transaction,
    reader: Fingerprinter,
    memory: MemoryRecord,
    origin: Provenance,
    setting: Setting,
) -> Verdict:
    key, verdict = tx.key(memory), Verdict()
    held = holds.on(tx, [key, *origin.parents])
    stones = tombstones.standing(tx)
    # A root with no tombstone was plainly deleted, or the user has stated it again.
    marked = (h for h in held if h.kind in ("erased", "deleted") or h.cause.startswith("rep_"))
    roots = {hold.subject for hold in marked if hold.origin == hold.subject}
    verdict.excused = roots - {stone.key for stone in stones}
    sound = [one for k, one in origin.parents.items() if k not in {h.subject for h in held}]
    digest, said = reader.digest(memory.text), reader.sentences(memory.text)
    bare = {mark for mark, _ in bare_fields(reader, memory)} if stones else set()
    bare.add(sole_field(reader, memory.id, memory.text))
    for stone in stones:
        facts = [HashedFact.from_json(data) for data in stone.body["facts"]]
        surely = digest == stone.body["text"] and (
            _is_home(reader, stone, memory) or not is_a_name(reader, memory.text)
        )
        surely |= repeats(certain_facts(reader, stone, memory), said)
        surely |= not bare.isdisjoint(stone.body.get("fields", ()))
        if not surely and not _rewords(reader, stone, facts, memory, origin, setting):
            continue
        # A copy that came back and was erased has a tombstone too, which knows no message.
        twins = (one.body for one in stones if one.body["text"] == stone.body["text"])
        told = {passage for body in twins for passage in body.get("passages", ())}
        claims = facts or reader.facts(memory.text)
        if _stated_again(tx, reader, stone, claims, told, memory, origin, setting):
            verdict.lifted += [stone] if surely else []
        elif not any(repeats(facts, reader.sentences(one.text)) for one in sound):
            verdict.stopping.append(stone)
            verdict.erased |= surely and stone.kind == "erased"
    verdict.excused -= {edge.parent for edge in origin.edges if edge.kind == "derived"}
    erased = {hold.subject for hold in held if hold.kind == "erased"}
    verdict.erased |= bool(erased - verdict.excused - {key})
    return verdict


def _rewords(
    reader: Fingerprinter,
    stone: TombstoneRow,
    facts: Sequence[HashedFact],
    memory: MemoryRecord,
    origin: Provenance,
    setting: Setting,
) -> bool:
    """Other words for the same names, from the fact's own message or from no message at all."""
    if not setting.sources or origin.parents:
        return False
    if _lacks_a_source(reader, stone, facts, memory, origin, setting):
        return True
    telling = [row for row in origin.sources if row.passages]
    if any(row.content not in stone.body["contents"] for row in telling):
        return False
    return any(
        (fact.named or bool(telling)) and tells(fact, sentence) and _names(sentence) <= fact.words
        for fact in facts
        for sentence in reader.sentences(memory.text)
    )


def _lacks_a_source(
    reader: Fingerprinter,
    stone: TombstoneRow,
    facts: Sequence[HashedFact],
    memory: MemoryRecord,
    origin: Provenance,
    setting: Setting,
) -> bool:
    """Whether a sentence has a name of the fact, and no word from another message or memory."""
    if not (names := reader.words(memory.text).intersection(stone.body.get("names", ()))):
        return False
    names -= union(reader.words(one.text) for one in origin.seen.values())
    given = [one.text for one in setting.sources if one.role != "assistant"]
    new = union(reader.words(t) for t in given if reader.digest(t) not in stone.body["contents"])
    return any(
        held and sentence.words.isdisjoint(new) and not fact.is_not_meant(sentence, held)
        for sentence in reader.sentences(memory.text)
        for fact in facts
        for held in [names & fact.words & sentence.words]
    )


def _own_names(reader: Fingerprinter, text: str) -> Words:
    """Not its subject's, with which every memory of the scope may begin."""
    return reader.distinctive(text) - reader.subject(text)


def _stated_again(
    tx: Transaction,
    reader: Fingerprinter,
    stone: TombstoneRow,
    claims: Sequence[HashedFact],
    told: Collection[str],
    memory: MemoryRecord,
    origin: Provenance,
    setting: Setting,
) -> bool:
    if origin.own_word:
        learnt = memory.created_at
        return learnt >= stone.created_at if learnt else stone.kind != "erased"
    return any(
        source.role == "user"
        and not _RETRACTS.search(source.text)
        and any(_asserts(s, fact, told) for fact in claims for s in reader.sentences(source.text))
        and _is_new(tx, reader, source, stone)
        for source in setting.sources
    )


def _asserts(sentence: HashedSentence, fact: HashedFact, told: Collection[str]) -> bool:
    # The words that told it once tell it again, even if they are "I can't eat nuts".
    if not sentence.asks and any(c.digest in told and len(c.words) > 1 for c in sentence.clauses):
        return True
    # An extractor may end on a word of its own, as "attendance" for "to attend".
    has_most = not fact.named and 4 * len(fact.words & sentence.words) >= 3 * len(fact.words)
    return tells(fact, sentence) or (has_most and fact.agrees(sentence))


def _is_new(tx: Transaction, reader: Fingerprinter, source: Source, stone: TombstoneRow) -> bool:
    if source.id and message_key(tx, source) in stone.body["messages"]:
        return False
    if isinstance(source.created_at, datetime):
        return source.created_at >= stone.created_at
    if not source.id:
        return reader.digest(source.text) not in stone.body["contents"]
    try:
        return answers.find(tx, source.id).created_at >= stone.created_at
    except UnknownIdError:
        return True


def _names(sentence: HashedSentence) -> frozenset[str]:
    return union(clause.names for clause in sentence.clauses)
