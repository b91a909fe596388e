import pytest

from meclear_guard.attribution import diagnose
from meclear_guard.records import MemoryRecord


class Home:
    """Asks "Where do I live?" of memories given as keywords, and keeps what each call was shown."""

    question = "Where do I live?"

    def __init__(self, rule, **texts):
        self.rule = rule
        self.memories = [
            text if isinstance(text, MemoryRecord) else MemoryRecord(id, text)
            for id, text in texts.items()
        ]
        self.shown = []

    def __call__(self, question, memories):
        self.shown.append([memory.id for memory in memories])
        return self.rule({memory.id for memory in memories})

    def arguments(self, **options):
        return {"wrong_answer": "Paris", "correction": "No, I moved to Oslo.", **options}

    def diagnose(self, **options):
        return diagnose(self.question, self.memories, self, **self.arguments(**options))


@pytest.fixture
def home_of():
    return Home


@pytest.fixture
def moved():
    """One stale memory, which hides a true one."""
    return Home(
        lambda ids: "Paris" if "old" in ids else "Oslo" if "new" in ids else "I don't know.",
        tea="User drinks green tea.",
        old="User lives in Paris.",
        new="User rented a flat in Oslo.",
        dog="User has a greyhound.",
    )
