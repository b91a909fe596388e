import json

import pytest

from eval.locomo.cli import main
from tests.eval.locomo.world import KEY, PROFILE, Endpoint, sample
from tests.hosted import BASE_URL


@pytest.fixture(scope="session")
def inputs(tmp_path_factory):
    folder = tmp_path_factory.mktemp("inputs")
    (folder / "locomo10.json").write_text(json.dumps([sample(), sample("conv-2")]))
    (folder / "mock.toml").write_text(PROFILE)
    return folder


@pytest.fixture(autouse=True)
def keys(monkeypatch):
    monkeypatch.setenv("OPENAI_BASE_URL", BASE_URL)
    monkeypatch.setenv("OPENAI_API_KEY", KEY)


@pytest.fixture
def endpoint():
    with Endpoint().serving() as endpoint:
        yield endpoint


@pytest.fixture
def out(tmp_path):
    return tmp_path / "out"


@pytest.fixture
def arguments(inputs, out):
    return [
        *("--profile", str(inputs / "mock.toml"), "--data", str(inputs), "--out", str(out)),
        *("--conversations", "conv-1", "--allow-provider-calls"),
    ]


@pytest.fixture
def command(arguments, capsys):
    """Runs the command line, and gives its exit code and all that it printed."""

    def command(*extra):
        code = main([*arguments, *map(str, extra)])
        printed = "".join(capsys.readouterr())
        assert KEY not in printed
        return code, printed

    return command


@pytest.fixture
def undrawn(monkeypatch):
    """Drawing takes most of a small run's time."""
    monkeypatch.setattr("eval.locomo.report.figures.draw_all", lambda *_: {})
