import shutil

import pytest

from meclear_guard import MemoryGuard
from meclear_guard.ledger import Ledger
from meclear_mem0 import GuardedMemory
from tests.mem0.clients import HOSTED, OPEN_SOURCE, Blocking, extractor_of, hosted, open_source
from tests.mem0.service import Service


@pytest.fixture(params=OPEN_SOURCE + HOSTED)
def kind(request):
    return request.param


@pytest.fixture(scope="session")
def empty_ledger(tmp_path_factory):
    path = tmp_path_factory.mktemp("empty") / "ledger.db"
    Ledger(f"sqlite:///{path}").close()
    return path


@pytest.fixture
def ledger(empty_ledger, tmp_path):
    """A copy is quicker than the migrations."""
    return f"sqlite:///{shutil.copy(empty_ledger, tmp_path)}"


@pytest.fixture
def service():
    return Service()


@pytest.fixture
def facts():
    return []


@pytest.fixture
def extractor(facts):
    return extractor_of(facts)


@pytest.fixture
def folder(tmp_path):
    return tmp_path / "mem0"


@pytest.fixture
def client(kind, folder, extractor, service):
    with (
        hosted(kind, service) if kind in HOSTED else open_source(kind, folder, extractor) as client
    ):
        yield client


@pytest.fixture
def bare(client):
    return Blocking(client)


@pytest.fixture
def wrapper(client):
    return GuardedMemory(client)


@pytest.fixture
def guard(wrapper, ledger, model):
    with MemoryGuard(wrapper, ledger=ledger, model=model, judge="words", screening=False) as guard:
        yield guard


@pytest.fixture
def memory(wrapper, guard):
    return Blocking(wrapper)
