import pytest

from meclear_guard import (
    MemoryGuard,
)
from tests.screened import PaidJudge, tell


@pytest.fixture
def judge():
    return PaidJudge()


@pytest.fixture
def guard(store, ledger, judge):
    with MemoryGuard(store, ledger=ledger, judge=judge) as guard:
        yield guard


@pytest.fixture
def move(guard):
    return tell(guard, "I live in Paris."), tell(guard, "I moved to Oslo.")
