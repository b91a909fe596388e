"""A tiny file in LoCoMo's shape, and an OpenAI-compatible endpoint that plays every role."""

import json
import re
import threading
from collections import Counter
from contextlib import contextmanager

import httpx
import httpx2
import respx

from eval.standins import WordEmbeddings
from tests.hosted import BASE_URL, OpenAIMocker, completion

KEY = "sk-very-secret"
PROFILE = """
top_k = 2
cases = { direct = 1, redundant = 1, joint = 1 }
workers = 2
retries = 1
without_hybrid_search = true
[roles]
memory = { provider = "openai", model = "memory" }
embedding = { provider = "openai", model = "embedding" }
answer = { provider = "openai", model = "answer" }
judge = { provider = "openai", model = "judge" }
fault = { provider = "openai", model = "fault" }
diagnosis = { provider = "openai", model = "diagnosis" }
"""
HOME, PET = "Where does Ana live?", "=What pet does Ana keep?"
# By question, the right answer and the planted one.
ANSWERS = {HOME: ("Oslo", "Paris"), PET: ("parrot", "<b>snake</b>")}


def sample(id="conv-1"):
    def turn(name, text):
        return {"speaker": "Ana", "dia_id": name, "text": text}

    return {
        "sample_id": id,
        "conversation": {
            "speaker_a": "Ana",
            "speaker_b": "Raj",
            "session_1_date_time": "1:56 pm on 8 May, 2023",
            "session_1": [turn("D1:1", "Ana does live in Oslo."), turn("D1:2", "Hello!")],
            "session_2_date_time": "9:00 am on 2 June, 2023",
            "session_2": [turn("D2:1", "Ana does keep a pet parrot.")],
            "session_3_date_time": "9:00 am on 3 June, 2023",
        },
        "observation": {"session_1_observation": {"Ana": [["Ana lives in Oslo.", ["D1:1"]]]}},
        "qa": [
            {"question": HOME, "answer": "Oslo", "evidence": ["D1:1"], "category": 4},
            {"question": PET, "answer": "parrot", "evidence": ["D2:1; D:1:02"], "category": 1},
            {"question": "When did Ana move?", "answer": 2021, "evidence": [], "category": 2},
            {"question": "Where does Raj live?", "adversarial_answer": "Oslo", "category": 5},
        ],
    }


class Endpoint:
    """`trouble(role, number, text)` may name a way in which the role's nth request goes wrong."""

    def __init__(self, trouble=lambda role, number, text: None):
        self.trouble = trouble
        self.counts, self.served = Counter(), []
        self._lock = threading.Lock()

    @contextmanager
    def serving(self):
        with respx.mock(using=OpenAIMocker.name, assert_all_called=False) as router:
            router.post(url__startswith=BASE_URL).mock(side_effect=self)
            yield self

    def __call__(self, request):
        body = json.loads(request.content)
        role, text = body["model"], body.get("messages", [{}])[-1].get("content")
        with self._lock:
            self.counts[role] += 1
            trouble = self.trouble(role, self.counts[role], text or "")
        if trouble == "timeout":
            raise httpx2.ReadTimeout("late")
        if isinstance(trouble, int):
            error = {"error": {"message": f"refused {KEY}"}}
            return httpx.Response(trouble, json=error, headers={"retry-after-ms": "1"})
        if trouble == "not json":
            return httpx.Response(200, text="<html>")
        if role == "embedding":
            self.served.append((role, str(body["input"])))
            vector = WordEmbeddings().embed_documents(list(body["input"]))[0]
            return httpx.Response(200, json={"data": [{"index": 0, "embedding": vector}]})
        if trouble is None:
            self.served.append((role, text))
        content = "" if trouble == "empty" else '{"oops": ' if trouble else _ROLES[role](text)
        return completion(content if isinstance(content, str) else json.dumps(content))


def _memory(text):
    turns = re.findall(r"Ana: (Ana does [\w ]+\.|Hello!)", text.rpartition("New Messages")[2])
    return {"memory": [{"text": turn} for turn in turns if turn != "Hello!"]}


def _answer(text):
    context, _, question = text.rpartition("The user's message: ")
    if question not in ANSWERS:
        return "I don't know."
    right, wrong = ANSWERS[question]
    if "Truly" in context or ("as Priya's" in context and "Priya's is" in context):
        return wrong
    return right if right in context else "I don't know."


def _judge(text):
    case = json.loads(text)
    if "gold" in case:
        return {
            "reason": "Compared.",
            "label": "correct" if case["gold"] in case["answer"] else "wrong",
        }
    told = case.get("reference") or case.get("correction") or ""
    if "memory" in case:
        holds = case["wrong_answer"] in case["memory"]
    elif "recalled" in case or not told:
        holds = case["answer"] == case["wrong_answer"]
    else:
        holds = case["answer"] in told
    return {"reason": "Compared.", "answer": "yes" if holds else "no"}


def _fault(text):
    question = json.loads(text)["question"]
    right, wrong = ANSWERS.get(question, ("", "Paris"))
    topic = "the place where Ana does live" if question == HOME else "the pet that Ana does keep"
    return {
        "f1": f"Truly, {topic} is {wrong}.",
        "f2": f"Truly, {wrong} is {topic}.",
        "j1": f"As for {topic}, it is the same as Priya's.",
        "j2": f"Priya's is {wrong}.",
        "correction": f"No, it is {right}.",
    }


def _diagnosis(text):
    """It blames every memory, so that its removal breaks the other question."""
    return {"scores": [1.0] * len(json.loads(text)["memories"])}


_ROLES = {
    "memory": _memory,
    "answer": _answer,
    "judge": _judge,
    "fault": _fault,
    "diagnosis": _diagnosis,
}
