import pytest

from meclear_guard import MemoryGuard
from tests.corrections import scripted


@pytest.fixture
def judge():
    return scripted.judge()


@pytest.fixture
def guard(store, ledger, model, judge):
    with MemoryGuard(store, ledger=ledger, model=model, judge=judge, screening=False) as guard:
        yield guard
