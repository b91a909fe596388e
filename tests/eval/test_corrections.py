import json

import pytest

from eval.corrections import __main__ as command
from eval.corrections.suites import SUITES
from meclear_guard import GuardWarning
from tests.fakes import word_index
from tests.hosted import BASE_URL, openai_api

FORGETTING = {
    "facts": ["User lives in Paris.", "User drinks tea."],
    "mutations": [["supersede", "user city", "User moved to Oslo."]],
    "query": "Where does the user live?",
    "must_not_contain": ["Paris"],
}


@pytest.fixture
def main(tmp_path, monkeypatch):
    """The development row can be passed, and the held-out one cannot."""
    monkeypatch.setattr(command, "LocalEmbeddings", lambda: word_index()["embed"])
    rows = [FORGETTING | {"must_contain": [city]} for city in ("Oslo", "Rome")]
    (tmp_path / "outside").mkdir()
    (tmp_path / "outside/forgeteval.jsonl").write_text("\n".join(map(json.dumps, rows)))
    folders = ["--data", str(tmp_path), "--out", str(tmp_path / "out")]
    return lambda *arguments: command.main([*arguments, *folders])


def test_the_parts_are_reported_apart_and_a_second_run_plays_nothing(main, tmp_path, capsys):
    for _ in range(2):
        assert main("forgeteval", "--judge", "words") == 0
        assert "| told of a correction ↑ | 1 of 1 | 0 of 1 |" in capsys.readouterr().out

    assert (tmp_path / "out/forgeteval.jsonl").read_text().count("key") == 2


def test_a_hosted_judge_that_fails_is_counted_apart_and_asked_again(main, tmp_path, capsys):
    hosted = ("--judge", BASE_URL, "--model", "big", "--part", "development")

    with openai_api(lambda messages: "") as requests, pytest.warns(GuardWarning):
        assert main("forgeteval", *hosted) == 1

    assert requests[0]["model"] == "big"
    assert "The judge failed on 1" in capsys.readouterr().out
    assert not (tmp_path / "out/forgeteval.jsonl").exists()


@pytest.mark.parametrize(
    ("arguments", "cause"),
    [
        (["sgd"], "does not exist"),
        (["sdg"], "no suite sdg"),
        (["--judge", "gpt"], "base URL"),
        (["--limit", "0"], "positive"),
    ],
)
def test_bad_input_is_one_line(main, arguments, cause, capsys):
    with pytest.raises(SystemExit):
        main(*arguments)
    assert cause in capsys.readouterr().err


def test_no_held_out_message_is_also_a_development_one():
    cases = SUITES["messages"].cases(None)
    held, tuned = (
        {(case["answer"], case["message"]) for case in cases if case["held_out"] == part}
        for part in (True, False)
    )

    assert len(held) >= 100
    assert not held & tuned
