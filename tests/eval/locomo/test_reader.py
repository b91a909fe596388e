from contextlib import closing

from eval.locomo.reader import FrozenReader
from meclear_guard import MemoryRecord
from tests.fakes import FakeModel


def test_a_replay_sends_what_the_reference_agent_sends():
    memories = [MemoryRecord("m0", "Ana lives\nin Oslo.", "2023-05-08"), MemoryRecord("m1", "Hi.")]
    model = FakeModel()
    with closing(FrozenReader(model, varies=True)) as reader:
        for shown in (memories, memories[::-1], []):
            reader.answer("Where does Ana live?", shown, "0")
            reader.replay("Where does Ana live?", shown, "0")
            live, replayed = ([(m.type, m.content) for m in sent] for sent in model.requests[-2:])
            assert live == replayed
    assert len(model.requests) == 6
