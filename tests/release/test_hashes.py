"""What a released ledger stores as hashes must hash the same for ever.

`hashes-0004.json` was written by the code of that release. A difference here means that old
tombstones, holds or receipts no longer match: undo the change, and never the file.
"""

import hashlib
import json
from pathlib import Path

import pytest

from meclear_guard import MemoryRecord, Source
from meclear_guard.answers.recorded import exchange_key
from meclear_guard.lineage.provenance import message_key
from meclear_guard.repair.repairer import Complaint
from meclear_guard.text.fingerprints import Fingerprinter
from meclear_guard.text.hashing import Hasher
from meclear_guard.text.rewording import fingerprint

GOLDEN = json.loads((Path(__file__).parent / "hashes-0004.json").read_text("utf-8"))
HASHER = Hasher(bytes(range(32)), "ana")


def hashes_of(text):
    reader = Fingerprinter(HASHER)
    clauses = [clause for sentence in reader.sentences(text) for clause in sentence.clauses]
    found = {
        "version": HASHER.key(MemoryRecord("m1", text)),
        "text": reader.digest(text),
        "facts": [fact.to_json() for fact in reader.facts(text)],
        "names": sorted(reader.distinctive(text)),
        "subject": sorted(reader.subject(text)),
        "codes": reader.codes(text),
        "clauses": [
            [c.digest, sorted(c.distance), sorted(c.reversing), c.negated, c.theirs, c.whereabouts]
            for c in clauses
        ],
        "question": fingerprint(HASHER, text),
        "exchange": exchange_key(HASHER, "Where do I live?", text),
        "message": [message_key(HASHER, Source(text, id=id)) for id in (None, "msg1")],
        "signal": Complaint(text).signal(HASHER, "ans_1"),
    }
    return json.loads(json.dumps(found))


def checksum(words):
    found = [hashes_of(f"My {word} Ida said that the user is {word} in Oslo.") for word in words]
    return hashlib.sha256(json.dumps(found, sort_keys=True).encode()).hexdigest()


@pytest.mark.parametrize("text", GOLDEN["texts"], ids=range(len(GOLDEN["texts"])))
def test_a_text_hashes_as_it_did(text):
    assert hashes_of(text) == GOLDEN["texts"][text]


def test_every_listed_word_counts_as_it_did():
    assert checksum(GOLDEN["words"].split()) == GOLDEN["checksum"]
