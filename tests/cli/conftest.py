import json

import pytest
from typer.main import get_command
from typer.testing import CliRunner

from meclear_cli.app import app
from tests.surfaces import empty_ledger, settings_file, upstream  # noqa: F401

COMMAND = get_command(app)


@pytest.fixture
def cli(settings_file, monkeypatch):  # noqa: F811
    """Runs a command and checks its exit code. With `--json`, it returns what was printed."""
    monkeypatch.setattr("typer.testing._get_command", lambda _: COMMAND)  # Built once.

    def run(*arguments, code=0, typed=None):
        result = CliRunner().invoke(app, list(map(str, arguments)), typed, catch_exceptions=False)
        assert result.exit_code == code, result.output
        return json.loads(result.stdout) if "--json" in arguments and code < 2 else result.output

    return run
