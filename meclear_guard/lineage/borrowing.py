"""Tells a memory that only rewords what its writer had read, in any language and with no model.

Its names come from those memories alone, and nothing else in it comes from a message. Erasure
takes such a memory for good, so each doubt is a no. Words cannot tell a rewording from a guess
around the same name, so that follows too. An export keeps only that it saw the fact.
"""

import re
from collections import defaultdict
from collections.abc import Mapping

from meclear_guard.ledger import Transaction, sources
from meclear_guard.lineage.setting import Setting
from meclear_guard.records import MemoryRecord
from meclear_guard.text.fingerprints import (
    Fingerprinter,
    HashedClause,
    HashedFact,
    HashedSentence,
    Words,
    repeats,
    union,
)

# Advice, a plan or an event is more than a rewording.
_ADDS = re.compile(
    r"""\b(?:recomm?[ae]nd|recomend|suggest|sug[gi]er|conseill|consigli|empf[aeio]|advi[cs]|ask
    |offer|sent\b|should|must|could|need|will\b|book(?:ed|ing)|order|schedul|remind|cancel|trip\b
    |today|tomorrow|yesterday|next\b|last\b)""",
    re.IGNORECASE | re.VERBOSE,
)
# "I adore it here" says something of a name without the name.
_POINTS = re.compile(r"\b(?:it|t?here|him|her|them|(?:this|that|the) (?:place|one))\b", re.I)
_MOST_NEW_WORDS = 4


def lenders(
    tx: Transaction,
    reader: Fingerprinter,
    memory: MemoryRecord,
    context: Mapping[str, MemoryRecord],
    setting: Setting,
) -> set[str]:
    """The keys of the memories that it rewords. There are none if it has anything of its own."""
    # With no message to see, an app may be extracting from a conversation that it alone has.
    if not context or not (setting.sources or memory.role == "assistant"):
        return set()
    lent = {key: reader.distinctive(one.text) for key, one in context.items()}
    names = union(lent.values()) & reader.words(memory.text)
    if not names or (heard := _heard(tx, reader, context, setting)) is None:
        return set()
    names -= heard
    known = [fact for one in context.values() for fact in reader.facts(one.text)]
    having = defaultdict(list)
    for fact in known:
        for word in fact.words:
            having[word].append(fact)
    for sentence in reader.sentences(memory.text):
        near = min((having[word] for word in sentence.words), key=len)
        text = memory.text[sentence.clauses[0].start : sentence.clauses[-1].end]
        is_label = len(sentence.words) == 1 and not reader.distinctive(text)
        if is_label or repeats([f for f in near if sentence.words <= f.words], [sentence]):
            continue
        alike = (fact for name in sentence.words & names for fact in having[name])
        if not any(_rewords(reader, text, sentence, fact, names, heard) for fact in alike):
            return set()
    return {key for key, held in lent.items() if held & names}


def _rewords(
    reader: Fingerprinter,
    text: str,
    sentence: HashedSentence,
    fact: HashedFact,
    names: Words,
    heard: Words,
) -> bool:
    clause, new = sentence.clauses[0], sentence.words - fact.words
    return (
        len(sentence.clauses) == 1
        and sentence.personal
        and fact.personal
        and not sentence.asks
        and clause.negated == fact.negated
        and clause.reversing <= fact.words
        # A translation has another word for "mother".
        and len(clause.distance - fact.words) <= (fact.relative and clause.relative)
        and not _ADDS.search(text)
        and not _names(reader, text, clause) - fact.words
        and new.isdisjoint(heard)
        and len(new & reader.words(" ".join(re.findall(r"\w{4,}", text)))) <= _MOST_NEW_WORDS
    )


def _names(reader: Fingerprinter, text: str, clause: HashedClause) -> Words:
    """German gives every noun a capital, so there only numbers count."""
    is_german = re.search(r"[Nn]utzer", text)
    return reader.words(" ".join(re.findall(r"\b\w*\d\w*", text))) if is_german else clause.names


def _heard(
    tx: Transaction, reader: Fingerprinter, context: Mapping[str, MemoryRecord], setting: Setting
) -> Words | None:
    """The words of users and tools, less the passages that are the memories or their sources.

    `None` if the user may have said anything: the writer can put a statement in other words.
    """
    texts = [one.text for one in context.values()]
    known = {c.digest for text in texts for s in reader.sentences(text) for c in s.clauses}
    known |= {passage for row in sources.of(tx, context) for passage in row.passages}
    given = (one.text for one in setting.sources if one.role != "assistant")
    now = [sentence for text in given for sentence in reader.sentences(text)]
    if not all(sentence.asks for sentence in now):
        return None
    words = set(union(sentence.words for sentence in now))
    for text in setting.heard:
        for sentence in reader.sentences(text):
            for clause in (one for one in sentence.clauses if one.digest not in known):
                states = not sentence.asks and (sentence.personal or len(clause.words) > 1)
                if states or (sentence.personal and _POINTS.search(text, clause.start, clause.end)):
                    return None
                words |= clause.words
    return frozenset(words)
