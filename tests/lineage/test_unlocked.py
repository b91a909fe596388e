"""A removal reads text while it holds no lock, and misses nothing that is written meanwhile."""

import pytest
from langchain.agents import create_agent
from langgraph.checkpoint.memory import InMemorySaver

from meclear_guard.ledger import Ledger
from meclear_guard.text.fingerprints import Fingerprinter
from tests.fakes import CORRECTION, QUESTION, recalled, say


@pytest.mark.parametrize("way", ["repair", "note_delete"])
def test_no_text_is_read_in_a_write_transaction(guard, model, monkeypatch, way):
    false = guard.remember("User lives in Paris", scope="ana")
    guard.remember("Knows the metro well", scope="ana", derived_from=[false.id])
    agent = create_agent(model, middleware=[guard.middleware()], checkpointer=InMemorySaver())
    answer = say(agent, QUESTION).id
    proposal = guard.propose(answer, scope="ana", correction=CORRECTION, action="delete")
    locked, writing, read, write = [], [], Fingerprinter.hash, Ledger.write

    def noted_read(self, word):
        locked.append(bool(writing))
        return read(self, word)

    def noted_write(self, scope, change, *args, **kwargs):
        def noted(tx):
            writing.append(change)
            try:
                return change(tx, *args, **kwargs)
            finally:
                writing.pop()

        return write(self, scope, noted)

    monkeypatch.setattr(Fingerprinter, "hash", noted_read)
    monkeypatch.setattr(Ledger, "write", noted_write)
    if way == "repair":
        assert len(guard.approve(proposal, scope="ana").deleted) == 2
    else:
        guard.note_delete([false], scope="ana")

    assert set(locked) == {False}


def test_a_child_that_is_written_while_a_delete_is_noted_is_held(guard, monkeypatch):
    parent, write = guard.remember("User lives in Paris", scope="ana"), Ledger.write

    def late(*args):
        monkeypatch.setattr(Ledger, "write", write)
        guard.remember("Knows the metro well", scope="ana", derived_from=[parent.id])
        return write(*args)

    monkeypatch.setattr(Ledger, "write", late)
    guard.note_delete([parent], scope="ana")

    assert (guard.list_memories(scope="ana").total, recalled(guard)) == (2, set())
