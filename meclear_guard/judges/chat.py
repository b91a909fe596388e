"""Makes a judge of any LangChain chat model."""

import json
import re
from collections.abc import Sequence
from dataclasses import asdict, replace
from functools import cache, partial
from importlib.resources import files
from typing import Any, Literal

from langchain_core.language_models import BaseChatModel

from meclear_guard.errors import InvalidInputError
from meclear_guard.judges.asking import ask, note_failure
from meclear_guard.judges.protocol import Question, Ruling
from meclear_guard.steps import Call, Steps, awaitable, blocking, gather

_Answer = Literal["yes", "no", "unsure", "failed"]
_ANSWERS: dict[str, _Answer] = {"yes": "yes", "no": "no", "unsure": "unsure"}
# "No idea" and "No, wait, yes" are not rulings.
_BARE = re.compile(r"\W*(?:answer\W+)?(yes|no|unsure)\b(?:\W*$|\s*[*.,:;\n—-](.*))", re.I | re.S)


class ChatJudge:
    """Asks the model one question a call.

    Args:
        model: Any LangChain chat model.
        concurrency: The most calls that one batch of questions has under way at a time.
    """

    def __init__(self, model: BaseChatModel, *, concurrency: int = 4) -> None:
        if concurrency < 1:
            raise InvalidInputError(f"concurrency must be at least 1, not {concurrency}.")
        label = getattr(model, "model_name", None) or getattr(model, "model", None)
        self.name = label if isinstance(label, str) else type(model).__name__
        self.model = model
        self._concurrency = concurrency

    def _decide(self, questions: Sequence[Question]) -> Steps[list[Ruling]]:
        """Return one ruling for each question, in order. Equal questions share a call."""
        distinct = list(dict.fromkeys(questions))
        calls = [Call(partial(self._rule_on, q), partial(self._arule_on, q)) for q in distinct]
        outcomes = yield from gather(calls, limit=self._concurrency)
        found = {
            question: Ruling("failed") if isinstance(outcome, Exception) else outcome
            for question, outcome in zip(distinct, outcomes, strict=True)
        }
        rulings = []
        for question in questions:
            rulings.append(found[question])
            found[question] = replace(found[question], calls=0, tokens=0)
        return rulings

    decide = blocking(_decide)
    adecide = awaitable(_decide)

    def _ruling(self, question: Question) -> Steps[Ruling]:
        kind = type(question).__name__
        if (prompt := _prompt(kind)) is None:
            return Ruling("unsupported")
        case = {name: value for name, value in asdict(question).items() if value is not None}
        text, calls, tokens = yield from ask(self.model, prompt, case, f"judge {kind}")
        answer = _from_text(text) if text else "failed"
        if text and answer == "failed":
            note_failure(f"judge {kind}", "unreadable reply")
        return Ruling(answer, calls, tokens)

    _rule_on = blocking(_ruling)
    _arule_on = awaitable(_ruling)


@cache
def _prompt(kind: str) -> str | None:
    """The prompt for the class `FooBar` is `prompts/foo_bar.txt`, inside the common frame."""
    folder = files(__package__) / "prompts"
    file = folder / f"{re.sub(r'(?<!^)(?=[A-Z])', '_', kind).lower()}.txt"
    if not file.is_file():
        return None
    return (folder / "_frame.txt").read_text("utf-8").format(task=file.read_text("utf-8").strip())


def _from_object(reply: Any) -> _Answer:
    answer = reply.get("answer") if isinstance(reply, dict) else None
    return _ANSWERS.get(str(answer).strip().lower(), "failed")


def _from_text(text: str) -> _Answer:
    if "{" in text:
        try:
            return _from_object(json.loads(text[text.index("{") : text.rfind("}") + 1]))
        except ValueError:
            return "failed"
    match = _BARE.match(text)
    if not match or re.search(r"\b(yes|unsure|no(?! \w))\b", match[2] or "", re.I):
        return "failed"
    return _ANSWERS.get(match[1].lower(), "failed")
