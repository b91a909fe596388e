"""Data, profiles and keys: what is wrong with them is named before any work starts."""

import hashlib
import io
import json
from urllib.error import URLError

import pytest

from eval.locomo import dataset
from eval.locomo.cli import main
from eval.locomo.files import claimed
from eval.locomo.profile import load_profile
from meclear_guard import InvalidInputError
from tests.eval.locomo.world import KEY, PROFILE, sample


def test_the_real_file_loads_with_all_its_oddities(data):
    conversations = dataset.load(data / "locomo10.json")
    totals = [
        sum(len(getattr(c, part)) for c in conversations)
        for part in ("turns", "observations", "questions")
    ]
    assert totals == [5882, 2541, 1986]


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16"])
def test_oddities_load_however_the_file_was_saved(tmp_path, encoding):
    (path := tmp_path / "data.json").write_text(json.dumps([sample()]), encoding)
    (conversation,) = dataset.load(path)
    assert [q.answer for q in conversation.questions[2:]] == ["2021", dataset.NOT_MENTIONED]
    assert conversation.questions[1].evidence == ("D2:1", "D1:2")
    assert [q.index for q in conversation.within(1, 1).questions] == [0]


@pytest.mark.parametrize(
    ("content", "cause"),
    [
        (json.dumps([sample()])[:200], "cut off"),
        ('{"data": []}', "not LoCoMo"),
        ('[{"id": 1}]', "entry 1 has no 'sample_id'"),
        (json.dumps([sample("../elsewhere")]), "plain name"),
        (json.dumps([sample(), sample()]), "twice"),
    ],
    ids=range(5),
)
def test_a_bad_file_is_named(command, endpoint, out, tmp_path, content, cause):
    (path := tmp_path / "bad.json").write_text(content)
    code, printed = command("--data", path)
    assert code == 1
    assert cause in printed
    assert not out.exists()


@pytest.mark.parametrize(
    ("extra", "cause"),
    [
        (["--conversations", "conv-1,99"], "Unknown conversation: 99"),
        (["--methods", "magic"], "Unknown method: magic"),
        (["--faults", "nowhere.jsonl"], "does not exist"),
        (["--profile", "fancy"], "No profile 'fancy'"),
        (["qa", "--mem0", "hosted"], "MEM0_API_KEY"),
        (["qa", "--sessions", "7-9"], "no chat session"),
        (["report"], "holds no run"),
    ],
)
def test_a_bad_choice_is_named(command, endpoint, out, monkeypatch, extra, cause):
    monkeypatch.delenv("MEM0_API_KEY", raising=False)
    code, printed = command(*extra)
    assert code == 1
    assert cause in printed
    assert not out.exists()


def test_faults_for_none_of_the_questions_are_refused(command, endpoint, tmp_path):
    texts = dict.fromkeys(("f1", "f2", "j1", "j2", "correction"), "Paris")
    path = tmp_path / "faults.jsonl"
    path.write_text(json.dumps({"conversation": "1", "qa": 0, "fault": "factual", **texts}))
    code, printed = command("--faults", path)
    assert (code, endpoint.served) == (1, [])
    assert "No fault in" in printed


@pytest.mark.parametrize("name", ["run", "probe", "qa"])
def test_paid_calls_need_leave(arguments, endpoint, capsys, name):
    assert main([name, *arguments[:-1]]) == 1
    assert "--allow-provider-calls" in capsys.readouterr().err
    assert not endpoint.counts


def test_a_folder_serves_one_run_at_a_time(command, endpoint, out):
    with claimed(out):
        assert "Another run" in command()[1]


def test_preflight_and_plan_call_nothing(command, endpoint, monkeypatch):
    monkeypatch.setenv("MECLEAR_JUDGE_BASE_URL", f"http://me:{KEY}@127.0.0.1:9/v1")
    code, printed = command("preflight")
    assert code == 1
    assert "Set MECLEAR_JUDGE_API_KEY" in printed  # The shared key is not sent elsewhere.
    monkeypatch.setenv("MECLEAR_JUDGE_API_KEY", KEY)
    assert command("preflight")[0] == 0
    assert "total" in command("plan")[1]
    assert not endpoint.counts


def test_the_paper_profile_needs_hybrid_search_or_a_declaration(command, monkeypatch):
    monkeypatch.setattr("eval.locomo.preflight._HYBRID", ("absent_spacy",))
    code, printed = command("preflight", "--profile", "paper")
    assert code == 1
    assert "absent_spacy" in printed
    assert command("preflight", "--profile", "paper", "--without-hybrid-search")[0] == 0


def test_probe_tries_each_role_once(command, endpoint):
    endpoint.trouble = lambda role, number, text: 404 if role == "fault" else None
    code, printed = command("probe")
    assert (code, printed.count("FAILED")) == (1, 1)
    assert list(endpoint.counts.values()) == [1] * 6


@pytest.mark.parametrize("encoding", ["utf-8-sig", "utf-16"])
def test_a_profile_from_windows_reads_like_a_clean_one(tmp_path, inputs, encoding):
    (path := tmp_path / "mock.toml").write_text(PROFILE, encoding, newline="\r\n")
    assert load_profile(str(path)) == load_profile(str(inputs / "mock.toml"))


@pytest.mark.parametrize(
    ("old", "new", "cause"),
    [
        ("top_k = 2", "topk = 2", "topk"),
        ("top_k = 2", "top_k = 0", "top_k"),
        ('model = "answer"', f'model = "answer", api_key = "{KEY}"', "roles.answer.api_key"),
        (
            'model = "answer"',
            f'model = "answer", api_key_env = "{KEY}"',
            "roles.answer.api_key_env",
        ),
        ('"openai", model = "fault"', '"words"', "roles.fault.provider"),
        ("[roles]", "[roles", "TOML"),
    ],
)
def test_a_bad_profile_is_named(command, tmp_path, old, new, cause):
    (path := tmp_path / "bad.toml").write_text(PROFILE.replace(old, new))
    assert cause in command("--profile", path)[1]


def test_a_download_is_checked_and_kept(monkeypatch, home):
    def offline(url, timeout):
        raise URLError("no route")

    monkeypatch.delenv("MECLEAR_DATA", raising=False)
    monkeypatch.setattr(dataset, "urlopen", offline)
    with pytest.raises(InvalidInputError, match=f"as {home}/locomo10.json"):
        dataset.locate(None)
    monkeypatch.setattr(dataset, "urlopen", lambda url, timeout: io.BytesIO(b"[]"))
    with pytest.raises(InvalidInputError, match="SHA-256"):
        dataset.locate(None)
    monkeypatch.setattr(dataset, "SHA256", hashlib.sha256(b"[]").hexdigest())
    assert dataset.locate(None).read_bytes() == b"[]"
    monkeypatch.setattr(dataset, "urlopen", offline)
    assert dataset.locate(None) == home / "locomo10.json"
