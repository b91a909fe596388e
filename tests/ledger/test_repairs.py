from dataclasses import replace

import pytest

from meclear_guard import Diagnosis, Repair, Replay
from meclear_guard.ledger import Ledger
from meclear_guard.repair import results
from meclear_guard.repair.results import Entry, Plan
from meclear_guard.steps import run


@pytest.mark.parametrize("text", ["plain", "nul \0", "half \ud83d", "家 🏠", "007"])
def test_a_repair_comes_back_as_it_was_saved(text):
    ids = frozenset({text, "other"})
    found = Diagnosis("inconclusive", ids, ids, answer=text, scores={text: -0.25}, reason=text)
    found = replace(found, evidence=(Replay((text, "other"), text, "wrong"),))
    repair = Repair("ans_1", "applied", found, correction=text, followups=(found,), deleted=ids)
    entry = Entry(repair, Plan({text: "key"}, ids, repeats={"key": "root"}), "signal")
    ledger = Ledger("sqlite://")
    run(ledger.write("ana", results.save, entry))
    assert run(ledger.read("ana", results.load, repair.id)) == entry
    ledger.close()
