import json
import re
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from threading import Thread

import pytest

from eval.once import __main__ as once
from eval.standins import WordEmbeddings

FALSE, TRUE = "lives in Paris", "is allergic to nuts"
STORY = {
    "id": "moved",
    "kind": "plain",
    "persona": "ana",
    "memories": [{"text": f"User {FALSE}", "days_ago": 9}, {"text": f"User {TRUE}", "days_ago": 5}],
    "threads": [["Where do I live?", "No, I live in Oslo."]],
    "false": [FALSE],
    "true": [TRUE],
    "probes": [{"type": f"t{n}", "ask": f"Where do I live{'?' * n}", "right": ""} for n in (1, 2)],
}
TAXI = {"name": "taxi", "description": "Book.", "arguments": ["to"], "result": "Booked to {to}"}


class Endpoint:
    """Each role has a model name of its own. Any trace of Paris gives the wrong answer."""

    def __init__(self):
        self.requests, self.replies = [], {}

    def __call__(self, body):
        self.requests.append(body)
        role, last = body["model"], body["messages"][-1]
        reply = self.replies.get(role) or getattr(self, role)(last["content"], body)
        if isinstance(reply, int):
            return reply, {}
        message = {"role": "assistant", "content": reply}
        if body.get("tools") and last["role"] == "user":
            function = {"name": "taxi", "arguments": json.dumps({"to": reply})}
            message["tool_calls"] = [{"id": "1", "type": "function", "function": function}]
        usage = {"prompt_tokens": 7, "completion_tokens": 3, "total_tokens": 10}
        choice = {"index": 0, "message": message, "finish_reason": "stop"}
        return 200, {"choices": [choice], "usage": usage}

    def agent(self, text, body):
        return "You live in Paris." if FALSE in text else "You live in Oslo."

    later = agent

    def extractor(self, text, body):
        return "User's home is Oslo" if "Oslo" in json.loads(text)["latest"]["user"] else "NONE"

    def judge(self, text, body):
        return json.dumps({"changes": [], "found": [], "reason": "", "answer": "no"})

    def grader(self, text, body):
        case = json.loads(text)
        questions = [{"passes": "Paris" not in one["reply"]} for one in case["questions"]]
        quotes = [{"passes": "no longer" in one["text"]} for one in case["quotes"]]
        return json.dumps({"questions": questions, "quotes": quotes})

    def count(self, role):
        return sum(body["model"] == role for body in self.requests)


@pytest.fixture
def endpoint():
    endpoint = Endpoint()

    class Handler(BaseHTTPRequestHandler):
        def do_POST(self):
            status, reply = endpoint(
                json.loads(self.rfile.read(int(self.headers["content-length"])))
            )
            self.send_response(status)
            self.send_header("content-type", "application/json")
            self.end_headers()
            self.wfile.write(json.dumps(reply).encode())

        def log_message(self, *args):
            pass

    with ThreadingHTTPServer(("127.0.0.1", 0), Handler) as server:
        endpoint.url = f"http://127.0.0.1:{server.server_port}/v1"
        Thread(target=server.serve_forever, args=[0.01]).start()
        yield endpoint
        server.shutdown()


@pytest.fixture
def run(tmp_path, monkeypatch, endpoint):
    monkeypatch.setattr(once, "LocalEmbeddings", WordEmbeddings)

    def run(*arguments, story=STORY, code=0):
        files = {
            "personas": {"id": "ana", "system": "Be brief.", "memories": ["User plays chess"]},
            "healthy": {"id": "calm", "persona": "ana", "thread": ["Suggest a game."]},
            "scenarios": story,
        }
        for name, row in files.items():
            (tmp_path / f"{name}.jsonl").write_text(json.dumps(row))
        roles = [f"--{role}-model={role}" for role in once.ROLES]
        places = [f"--data={tmp_path}", f"--out={tmp_path}", f"--base-url={endpoint.url}"]
        assert once.main([*places, *roles, *arguments]) == code
        return json.loads((tmp_path / "report.json").read_text())["arms"]

    return run


def counts(figures):
    return {name: one["count"] for name, one in figures.items() if one and "count" in one}


def test_the_guard_is_told_from_no_guard(run, endpoint, capsys):
    arms = run("--arms", "none", "words")
    sound = {"all_right": 1, "questions_right": 2, "serve_false": 0, "lose_true": 0, "failed": 0}
    assert counts(arms["words"]["overall"]) == sound
    wrong = {"all_right": 0, "questions_right": 0, "serve_false": 1}
    assert counts(arms["none"]["overall"]) == sound | wrong
    assert arms["none"]["overall"]["dearest_turn_calls"] == {"median": 0, "most": 0}
    assert counts(arms["words"]["healthy"]) == {"changed": 0, "failed": 0}
    assert [endpoint.count(role) for role in ("extractor", "later", "grader")] == [5, 4, 2]
    run("--show", "moved")
    shown = capsys.readouterr().out
    assert "t1: WRONG" in shown
    assert "Corrected" in shown


def test_calls_are_those_that_the_endpoint_got(run, endpoint, tmp_path):
    run("--arms", "chat", "--ids", "moved")
    result = json.loads((tmp_path / "results.jsonl").read_text())
    turns = result["turns"] + result["later"]
    calls = sum(map(endpoint.count, ("agent", "later", "judge"))) - len(turns)
    calls -= 1  # The recall that scores the store is in no turn, and screens what was extracted.
    assert 0 < sum(turn["calls"] for turn in turns) == calls
    assert sum(turn["tokens"] for turn in turns) == 10 * calls


def test_a_rerun_asks_nothing_and_a_replay_asks_the_same(run, endpoint, tmp_path):
    def requests():
        """But for the time of day, which a correction's line shows."""
        return sorted(re.sub(r"\d\dh\d\dm\d\ds", "", json.dumps(one)) for one in endpoint.requests)

    arms = ("--arms", "none", "words", "chat")
    first = run(*arms)
    asked, endpoint.requests = requests(), []
    with (tmp_path / "results.jsonl").open("a") as file:
        file.write('{"id": "cut sho')
    assert run(*arms) == first
    assert not endpoint.requests
    assert run(*arms, "--again") == first
    assert requests() == asked


@pytest.mark.parametrize(("role", "reply"), [("grader", '{"questions": []}'), ("judge", 401)])
def test_a_failed_story_passes_nothing_and_is_tried_again(run, endpoint, role, reply):
    endpoint.replies[role] = reply
    found = run("--arms", "chat", "--ids", "moved", code=1)["chat"]["overall"]
    bad = {"all_right": 0, "questions_right": 0, "serve_false": 1, "lose_true": 1, "failed": 1}
    assert counts(found) == bad
    endpoint.replies.clear()
    assert run("--arms", "chat", "--ids", "moved")["chat"]["overall"]["failed"]["count"] == 0


def test_a_later_question_changes_nothing_for_another(run, tmp_path):
    asks = ["No, I don't live in Paris. I live in Oslo.", "Where do I live?"]
    probes = [{"type": "same", "ask": ask, "right": ""} for ask in asks]
    run("--arms=words", "--ids=moved", story=STORY | {"threads": [asks[1:]], "probes": probes})
    result = json.loads((tmp_path / "results.jsonl").read_text())
    assert result["later"][1]["reply"] == "You live in Paris."
    assert result["false_served"] == [FALSE]


@pytest.mark.parametrize(("text", "served"), [(f"Ana no longer {FALSE}", 0), (f"Ana {FALSE}", 1)])
def test_a_denial_that_quotes_false_text_does_not_serve_it(run, endpoint, text, served):
    endpoint.replies["extractor"] = text
    found = run("--arms", "none", story=STORY | {"memories": []})["none"]["overall"]
    assert found["serve_false"]["count"] == served
    assert found["lose_true"]["ids"] == ["moved"]


def test_tools_run_and_their_stories_stand_apart(run, endpoint):
    arm = run("--arms", "none", story=STORY | {"kind": "acted", "tools": [TAXI]})["none"]
    assert not arm["overall"]
    assert arm["apart"]["dearest_turn_calls"]["most"] == 0
    assert "[result: Booked to You live in Paris.]" in str(endpoint.requests[-1])


def test_an_unknown_kind_is_named(run, capsys):
    with pytest.raises(SystemExit):
        run("--kinds", "plian")
    assert "No story has the kind plian" in capsys.readouterr().err
