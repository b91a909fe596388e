"""Other users wait for the ledger's lock, so no text is read while it is held."""

import sys
from contextlib import contextmanager

from meclear_guard import MemoryGuard, MemoryRecord, Source
from meclear_guard.ledger import Ledger

ANALYSIS = ("meclear_guard.text.", "meclear_guard.judges", "meclear_guard.screening")


def test_no_write_reads_text_inside_a_transaction(store, ledger, monkeypatch):
    called, writing = set(), Ledger.writing

    @contextmanager
    def watched(*args, **kwargs):
        with writing(*args, **kwargs) as db:
            sys.setprofile(lambda frame, *_: called.add(frame.f_globals.get("__name__", "")))
            try:
                yield db
            finally:
                sys.setprofile(None)

    with MemoryGuard(store, ledger=ledger) as guard:
        guard.erase([guard.remember("User takes insulin", scope="ana").id], scope="ana")
        monkeypatch.setattr(Ledger, "writing", watched)
        home = guard.remember("User lives in Paris", scope="ana", sources=[Source("I'm in Paris.")])
        guard.remember("User is a Parisian", scope="ana", role="assistant", derived_from=[home.id])
        guard.note_write(
            [MemoryRecord("all", f"{home.text} and is tall")], scope="ana", seen=[home]
        )
        guard.import_memories([{"text": "User drinks green tea"}], scope="ana")

    assert {name for name in called if name.startswith(ANALYSIS)} == {"meclear_guard.text.hashing"}
