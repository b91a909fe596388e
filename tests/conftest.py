import logging
import os
from pathlib import Path

import pytest
import structlog
from hypothesis import HealthCheck, settings

import meclear_guard
from tests.fakes import FakeModel, seed, word_store

pytest_plugins = ["tests.databases"]

os.environ["MEM0_TELEMETRY"] = "False"
os.environ["LANGSMITH_TRACING"] = "false"

settings.register_profile(
    "quick",
    derandomize=True,
    database=None,
    deadline=None,
    max_examples=50,
    suppress_health_check=[HealthCheck.too_slow],
)
settings.load_profile("quick")


def pytest_collection_modifyitems(items):
    """Only tests that may download a model can leave loopback."""
    for item in items:
        if not item.get_closest_marker("models"):
            item.add_marker(pytest.mark.allow_hosts(["127.0.0.1", "::1"]))


@pytest.fixture(autouse=True)
def home(tmp_path, monkeypatch):
    """Keeps every default file of a test in that test's own folder."""
    monkeypatch.setenv("MECLEAR_HOME", str(tmp_path / "home"))
    monkeypatch.setenv("XDG_STATE_HOME", str(tmp_path / "state"))
    monkeypatch.setenv("MEM0_DIR", str(tmp_path / "mem0-home"))
    return tmp_path / "home"


@pytest.fixture(autouse=True)
def unconfigured_logging():
    """`capture_logs` and the servers leave logging set up, which would print in later tests."""
    yield
    structlog.reset_defaults()
    for logger in map(logging.getLogger, ("meclear_guard", "meclear_server")):
        logger.handlers.clear()
        logger.setLevel(logging.NOTSET)


@pytest.fixture(scope="session")
def data():
    """The folder of benchmark data."""
    folder = os.environ.get("MECLEAR_DATA")
    if not folder or not Path(folder).is_dir():
        pytest.skip("MECLEAR_DATA does not name the folder of benchmark data")
    return Path(folder)


@pytest.fixture
def store():
    return word_store()


@pytest.fixture
def model():
    return FakeModel()


@pytest.fixture
def ledger(tmp_path):
    return f"sqlite:///{tmp_path / 'ledger.db'}"


@pytest.fixture
def guard(store, ledger, model):
    """Screening is off, so that the false memory reaches the model."""
    options = {"ledger": ledger, "model": model, "judge": "words", "screening": False}
    with meclear_guard.MemoryGuard(store, **options) as guard:
        yield guard


@pytest.fixture
def ids(guard):
    return seed(guard)


@pytest.fixture
def agent(guard, model):
    from langchain.agents import create_agent
    from langgraph.checkpoint.memory import InMemorySaver

    return create_agent(model, [], middleware=[guard.middleware()], checkpointer=InMemorySaver())
