"""The judge that methods consult, and the grader that scores them."""

import re
from collections.abc import Sequence
from dataclasses import asdict, dataclass
from functools import partial
from typing import Any

from eval.locomo.dataset import NOT_MENTIONED
from eval.locomo.files import prompt
from eval.locomo.models.calls import CallFailed, Calls
from eval.locomo.models.clients import chat, chat_client, json_object
from eval.locomo.models.messages import case_messages
from eval.locomo.profile import Profile
from eval.overlap import content_words, is_right
from meclear_guard import Judge, Question, Ruling
from meclear_guard.judges import resolve_judge

_ABSTAINS = re.compile(
    r"\b(?:not (?:mentioned|known|enough)|unknown|unanswerable|no information|(?:not|n't) know)\b",
    re.IGNORECASE,
)


@dataclass(frozen=True)
class Grade:
    right: bool
    reason: str


def by_overlap(gold: str, answer: str) -> Grade:
    """Right if the answer holds 75% of the gold answer's words. No method uses this rule."""
    if gold == NOT_MENTIONED:
        declines = bool(_ABSTAINS.search(answer))
        return Grade(declines, "It declines to answer." if declines else "It does not decline.")
    wanted = content_words(gold)
    if not wanted:
        return Grade(is_right(gold, answer), "It was compared letter by letter.")
    found = len(wanted & content_words(answer))
    reason = f"It holds {found} of the gold answer's {len(wanted)} words."
    return Grade(is_right(gold, answer), reason)


class Grader:
    """A hosted judge grades too, as in the paper. Otherwise a word rule does."""

    def __init__(self, profile: Profile, calls: Calls) -> None:
        hosted = profile.roles["judge"].hosted
        self._model = chat(profile, "judge", calls, _read_grade) if hosted else None

    def __call__(self, question: str, gold: str, answer: str) -> Grade:
        if self._model is None:
            return by_overlap(gold, answer)
        messages = case_messages(prompt("grade"), question=question, gold=gold, answer=answer)
        return _read_grade(self._model.invoke(messages).text)


class RecordedJudge:
    """Each method is charged for a ruling, whether or not another has asked for it before."""

    def __init__(self, profile: Profile, inner: Judge, calls: Calls) -> None:
        self._profile, self._inner, self._calls = profile, inner, calls

    def decide(self, questions: Sequence[Question]) -> list[Ruling]:
        return [self._recorded(question) for question in questions]

    def _recorded(self, question: Question) -> Ruling:
        identity = self._profile.roles["judge"].identity()
        request = [identity, type(question).__name__, asdict(question)]
        try:
            return Ruling(**self._calls.once("judge", request, partial(self._rule, question)))
        except CallFailed:
            return Ruling("failed")

    def _rule(self, question: Question) -> dict[str, Any]:
        for _ in range(self._profile.retries + 1):
            (ruling,) = self._inner.decide([question])
            if ruling.answer != "failed":
                return asdict(ruling)
        raise CallFailed("A call of the judge role failed.")


def method_judge(profile: Profile, calls: Calls) -> Judge:
    role = profile.roles["judge"]
    if role.provider == "words":
        return resolve_judge("words")
    inner = resolve_judge(chat_client(profile, "judge") if role.hosted else "local")
    return RecordedJudge(profile, inner, calls)


def _read_grade(text: str) -> Grade:
    reply = json_object(text)
    right = {"correct": True, "wrong": False}[reply["label"].strip().lower()]
    return Grade(right, str(reply.get("reason", "")))
