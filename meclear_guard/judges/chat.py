"""Makes a judge of any LangChain chat model."""

import json
import re
from collections.abc import Sequence
from dataclasses import asdict, replace
from functools import cache, partial
from importlib.resources import files
from itertools import count
from typing import Any, Literal

from langchain_core.language_models import BaseChatModel
from langchain_core.messages import HumanMessage, SystemMessage
from langchain_core.runnables import Runnable, RunnableConfig

from meclear_guard.errors import InvalidInputError
from meclear_guard.judges.protocol import Question, Ruling
from meclear_guard.judges.rate_limits import wait_out
from meclear_guard.log import logger
from meclear_guard.steps import Call, Steps, awaitable, blocking, call, gather

_Answer = Literal["yes", "no", "unsure", "failed"]
_ANSWERS: dict[str, _Answer] = {"yes": "yes", "no": "no", "unsure": "unsure"}
_SCHEMA = {
    "title": "Ruling",
    "description": "The ruling on the case.",
    "type": "object",
    "properties": {
        "reason": {"type": "string", "description": "One short sentence."},
        "answer": {"type": "string", "enum": list(_ANSWERS)},
    },
    "required": ["reason", "answer"],
    "additionalProperties": False,
}
# "No idea" and "No, wait, yes" are not rulings.
_BARE = re.compile(r"\W*(?:answer\W+)?(yes|no|unsure)\b(?:\W*$|\s*[*.,:;\n—-](.*))", re.I | re.S)


class ChatJudge:
    """Asks the model one question a call, with structured output where the model has it.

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
        self._structured: Runnable[Any, Any] | None
        try:
            self._structured = model.with_structured_output(_SCHEMA, include_raw=True)
        except (NotImplementedError, TypeError, ValueError):
            self._structured = None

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
        text = json.dumps(case, ensure_ascii=False, default=str).encode(errors="replace").decode()
        messages = [SystemMessage(prompt), HumanMessage(text)]
        config: RunnableConfig = {"tags": ["nostream"], "run_name": f"judge {kind}"}
        model = self._structured or self.model
        for calls in count(1):
            try:
                reply = yield from call(
                    partial(model.invoke, messages, config),
                    partial(model.ainvoke, messages, config),
                )
            except Exception as error:
                if model is not self.model and _rejects_request(error):
                    model = self.model  # Many OpenAI-compatible servers refuse a schema.
                elif (yield from wait_out([error], calls - 1)) is not None:
                    # The error's own text can quote the request.
                    logger().warning("judge_failed", judge=self.name, cause=type(error).__name__)
                    break
            else:
                if model is self.model:
                    self._structured = None
                return self._read(reply, calls)
        return Ruling("failed", calls)

    _rule_on = blocking(_ruling)
    _arule_on = awaitable(_ruling)

    def _read(self, reply: Any, calls: int) -> Ruling:
        message, parsed = (
            (reply["raw"], reply["parsed"]) if isinstance(reply, dict) else (reply, None)
        )
        answer = _from_text(message.text) if parsed is None else _from_object(parsed)
        if answer == "failed":
            logger().warning("judge_failed", judge=self.name, cause="unreadable reply")
        return Ruling(answer, calls, (message.usage_metadata or {}).get("total_tokens", 0))


@cache
def _prompt(kind: str) -> str | None:
    """The prompt for the class `FooBar` is `prompts/foo_bar.txt`, inside the common frame."""
    folder = files(__package__) / "prompts"
    file = folder / f"{re.sub(r'(?<!^)(?=[A-Z])', '_', kind).lower()}.txt"
    if not file.is_file():
        return None
    return (folder / "_frame.txt").read_text("utf-8").format(task=file.read_text("utf-8").strip())


def _rejects_request(error: Exception) -> bool:
    return isinstance(error, NotImplementedError) or getattr(error, "status_code", 0) in (400, 422)


def _from_object(reply: Any) -> _Answer:
    answer = reply.get("answer") if isinstance(reply, dict) else None
    return _ANSWERS.get(str(answer).strip().lower(), "failed")


def _from_text(text: str) -> _Answer:
    text = text.rpartition("</think>")[2]
    if "{" in text:
        try:
            return _from_object(json.loads(text[text.index("{") : text.rfind("}") + 1]))
        except ValueError:
            return "failed"
    match = _BARE.match(text)
    if not match or re.search(r"\b(yes|unsure|no(?! \w))\b", match[2] or "", re.I):
        return "failed"
    return _ANSWERS.get(match[1].lower(), "failed")
