"""Sorts the memories that lineage does not take, and that have a distinctive word of the fact.

The assistant's repeat of the fact is erased, unless the fact was made from it. No judge can clear
a doubtful one. A word that more than five memories of unknown origin have makes no suspects.
"""

from collections import Counter
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field

from meclear_guard.ledger import Transaction, edges
from meclear_guard.lineage import cascade
from meclear_guard.records import MemoryRecord
from meclear_guard.text.fingerprints import Fingerprinter, union

# A word that more memories had before they could read the fact is not the fact's own.
_MOST_STRANGERS = 5


@dataclass
class Lookalikes:
    """Each is a set of keys.

    Attributes:
        doubtful: Its writer had read other memories, and has no other known source for the word.
        suspects: It may say the same in other words, and nothing shows where its word came from.
    """

    doubtful: set[str] = field(default_factory=set)
    suspects: set[str] = field(default_factory=set)


def sort(
    tx: Transaction, reader: Fingerprinter, roots: Sequence[str], left: Mapping[str, MemoryRecord]
) -> Lookalikes:
    """No judge clears one: none is sure in every language, and a receipt must be."""
    words, found = union(map(reader.distinctive, roots)), Lookalikes()
    having = {key: held for key, one in left.items() if (held := words & reader.words(one.text))}
    stated = cascade.independent(tx, having)
    read = {edge.child for edge in edges.entering(tx, having, "seen", "carried", "echoed")} - stated
    strangers = Counter(word for key in having.keys() - read - stated for word in having[key])
    common = {word for word, count in strangers.items() if count > _MOST_STRANGERS}
    # Nor is a name that the fact and several others begin with, as they do with the user's own.
    first = Counter(word for key in having for word in reader.subject(left[key].text))
    common |= {word for root in roots for word in reader.subject(root) if first[word] > 1}
    own = words - common - union(having[key] for key in stated)
    sound = [fact for key in stated for fact in reader.facts(left[key].text)]
    facts = [fact for text in roots for fact in reader.facts(text)]
    for key in having.keys() - stated:
        text = left[key].text
        if any(_swaps_the_subject(reader, root, text) for root in roots):
            continue
        for sentence in reader.sentences(text):
            shared = [(f, f.words & sentence.words & words - common) for f in facts]
            told = union(some for f, some in shared if some and not f.is_not_meant(sentence, some))
            if told & own:
                (found.doubtful if key in read else found.suspects).add(key)
            elif told and key in read and not any(fact.resembles(sentence) for fact in sound):
                found.suspects.add(key)
    found.suspects -= found.doubtful
    return found


def _swaps_the_subject(reader: Fingerprinter, root: str, text: str) -> bool:
    """As "Tom takes insulin" does, beside "Anna takes insulin"."""
    old, new = reader.subject(root), reader.subject(text)
    return bool(old and new) and reader.words(root) ^ reader.words(text) == old | new
