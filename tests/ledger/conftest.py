import pytest

from meclear_guard.ledger import Ledger


@pytest.fixture
def ledger(any_ledger):
    return any_ledger


@pytest.fixture
def opened(ledger):
    opened = Ledger(ledger)
    yield opened
    opened.close()
