import subprocess
import sys

import httpx
import pytest

from meclear_guard import BackendError, InvalidInputError
from meclear_server.models import chat_model
from meclear_server.opening import open_guard
from meclear_server.settings import Settings, load_settings
from tests.surfaces import ANA


def test_a_flag_beats_the_environment_which_beats_the_file(settings_file, monkeypatch):
    settings_file.write_text('scope = "file"\nport = 1\nhost = "localhost"\n')
    monkeypatch.setenv("MECLEAR_SCOPE", "environment")
    monkeypatch.setenv("MECLEAR_PORT", "2")
    monkeypatch.setenv("MECLEAR_ALLOWED_HOSTS", "a.example, b.example")
    monkeypatch.setenv("MECLEAR_TOKENS", f'[{{"secret": "{ANA}", "scopes": ["ana"]}}]')
    settings = load_settings(scope="flag", port=None)
    assert (settings.scope, settings.port, settings.host) == ("flag", 2, "localhost")
    assert settings.allowed_hosts == ["a.example", "b.example"]
    assert settings.every_token[0].scopes == ["ana"]
    assert ANA not in repr(settings)


@pytest.mark.parametrize("encoding", ["utf-8-sig", "utf-16", "utf-16-le"])
def test_a_file_from_windows(settings_file, encoding):
    settings_file.write_bytes('\r\nscope = "zoë"\r\n\r\n'.encode(encoding))
    assert load_settings().scope == "zoë"


def test_a_variable_in_a_path_is_expanded(settings_file, monkeypatch):
    monkeypatch.setenv("DATA", "/srv/data")
    settings_file.write_text('ledger = "sqlite:///$DATA/guard.db"')
    assert load_settings().ledger == "sqlite:////srv/data/guard.db"


def test_paths_count_from_the_file(settings_file, monkeypatch):
    settings_file.write_text('ledger = "sqlite:///guard.db"\nmemory = "mem0:data"\n')
    monkeypatch.chdir("/")
    monkeypatch.delenv("MECLEAR_HOME")
    settings, folder = load_settings(settings_file), settings_file.parent
    assert (settings.ledger, settings.memory) == (
        f"sqlite:///{folder}/guard.db",
        f"mem0:{folder}/data",
    )
    assert settings.home == folder / ".meclear"


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ('ledgr = "x"', "ledgr: there is no such setting"),
        ("port = 70000", "port: Input should be less"),
        ('token = "hunter2"', "token: .* at least 16 characters"),
        ('token = "${MECLEAR_SECRET_TOKEN}"', "token: The variable .* is not set"),
        ('ledger = "sqlite:///$NO_SUCH_FOLDER/guard.db"', "NO_SUCH_FOLDER is not set"),
        ('[[tokens]]\nsecret = "hunter2hunter2hunter2"', "tokens.0.scopes: Field required"),
        ("scope = ", "not valid TOML"),
        ('source = "x"', "source: there is no such setting"),
        ('ledger = "sqlite:///C:\\temp\\new.db"', "ledger: a backslash was read as an escape"),
        ('[mem0.llm.config]\nmodel = "m"\npolicy = "propose"', "policy is inside the .mem0. table"),
        (f'[[tokens]]\nsecret = "{ANA}"\nscopes = ["a"]\nport = 1', "port: move it above"),
        ('allowed_hosts = ["https://guard.example"]', "allowed_hosts.0: give the name alone"),
    ],
)
def test_a_bad_setting_is_named_and_not_quoted(settings_file, text, message):
    settings_file.write_text(text)
    with pytest.raises(InvalidInputError, match=message) as caught:
        load_settings()
    assert "hunter2" not in str(caught.value)


def test_the_apps_own_guard_is_used_as_it_is(settings_file):
    (settings_file.parent / "an_app.py").write_text(
        "from meclear_guard import MemoryGuard\n"
        "def guard(): return MemoryGuard(ledger='sqlite:///own.db')\n"
        "def broken(): raise ValueError('password')\n"
    )
    with open_guard(load_settings(memory="an_app:guard")) as guard:
        assert "own.db" in repr(guard)
    with pytest.raises(BackendError, match=r"raised ValueError at .*an_app.py:3\. Set ledger"):
        open_guard(load_settings(memory="an_app:broken")).__enter__()
    with pytest.raises(InvalidInputError, match="cannot be imported"):
        open_guard(load_settings(memory="an_app:missing")).__enter__()


@pytest.mark.models
def test_a_postgres_url_opens_a_store(settings_file, postgres):
    with open_guard(Settings(memory=postgres, ledger=postgres), with_models=False) as guard:
        guard.remember("User drinks green tea", scope="ana")
        assert guard.recall("tea", scope="ana")[0].text == "User drinks green tea"


def test_model_specs(settings_file):
    hosted = chat_model("openai:@cf/llama3:8b@http://localhost:11434/v1")
    assert (hosted.model_name, hosted.openai_api_base) == (
        "@cf/llama3:8b",
        "http://localhost:11434/v1",
    )
    assert chat_model("local:google/flan-t5-small").model_name == "google/flan-t5-small"
    with pytest.raises(InvalidInputError, match="names no model"):
        chat_model("gpt-5")


@pytest.mark.parametrize("written", ["${THE_SECRET}", "$THE_SECRET"])
def test_a_variable_is_filled_in_or_refused(settings_file, monkeypatch, tmp_path, written):
    settings_file.write_text(
        f'ledger = "sqlite:///$HOME/guard.db"\ntoken = "pa$$WORD of 16 characters"\n'
        f'[[tokens]]\nsecret = "{written}"\nscopes = ["ana"]\n'
    )
    monkeypatch.setenv("HOME", str(tmp_path / "me"))
    with pytest.raises(InvalidInputError, match=r"tokens: The variable .*THE_SECRET.* is not set"):
        load_settings()

    monkeypatch.setenv("THE_SECRET", ANA)
    settings = load_settings()
    secrets = [one.secret.get_secret_value() for one in settings.every_token]
    assert secrets == ["pa$$WORD of 16 characters", ANA]
    assert settings.ledger == f"sqlite:///{tmp_path / 'me' / 'guard.db'}"


def test_serve_makes_a_token_and_prints_its_link(settings_file):
    settings_file.write_text('judge = "words"\n')
    command = [sys.executable, "-m", "meclear_cli", "serve", "--port", "0"]
    with subprocess.Popen(command, stderr=subprocess.PIPE, text=True) as server:
        try:
            link = next(line for line in server.stderr if "Review page" in line).split()[-1]
            url, token = link.split("/ui/sign-in?token=")
            with httpx.Client(base_url=url, follow_redirects=True, timeout=60) as client:
                assert client.get("/ui/").status_code == 401
                assert client.get(link).status_code == 200
                assert client.get("/stats?scope=ana").status_code == 401
                known = {"authorization": f"Bearer {token}"}
                assert client.get("/stats?scope=ana", headers=known).status_code == 200
        finally:
            server.terminate()
