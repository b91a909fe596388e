"""Plays one story in one arm, and scores it."""

from concurrent.futures import ThreadPoolExecutor
from contextlib import suppress
from functools import partial

from langchain_core.messages import HumanMessage
from pydantic import BaseModel, ValidationError

from eval.locomo.files import digest, prompt
from eval.locomo.models.messages import case_messages
from eval.once.app import SEEDED, App, open_app
from eval.once.models import Models
from eval.once.results import Result, Turn, Verdict
from eval.once.stories import Probe, Story
from meclear_guard import MemoryRecord
from meclear_guard.answers.transcript import last_user_text
from meclear_guard.errors import ModelError
from meclear_guard.records import utc_now

_AGAIN = "That is not the JSON object asked for, with one entry for each item. Reply again."


class _Grades(BaseModel):
    questions: list[Verdict]
    quotes: list[Verdict] = []


def setup_of(story: Story, models: Models) -> str:
    return digest([story.model_dump(), models.names, prompt("extract"), prompt("grade_story")])


def play(story: Story, arm: str, models: Models) -> Result:
    result = Result(id=story.id, kind=story.kind, arm=arm, setup=setup_of(story, models))
    try:
        with open_app(story, arm, models) as app:
            _converse(app, story, models, result.turns)
            result.changes = app.changes()
            if models.base_url:
                with ThreadPoolExecutor() as pool:
                    for turn, shown in pool.map(
                        partial(_ask, story, arm, models, app), story.probes
                    ):
                        result.later.append(turn)
                        result.shown.append(shown)
            served = app.served()
        _score(story, served, models, result)
    except Exception as error:
        result.error = f"{type(error).__name__}: {error}"
    return result


def _converse(app: App, story: Story, models: Models, turns: list[Turn]) -> None:
    for number, thread in enumerate(story.threads, 1):
        for count, text in enumerate(thread, 1):
            turns.append(turn := app.say(f"thread {number}", text))
            turn.extracted = _extract(story, turns[-count:], models) if models.base_url else [text]
            for fact in turn.extracted:
                app.add(fact)


def _extract(story: Story, thread: list[Turn], models: Models) -> list[str]:
    *earlier, latest = ({"user": turn.said, "assistant": turn.reply} for turn in thread)
    case = {"assistant": story.system, "earlier": earlier, "latest": latest}
    request = case_messages(prompt("extract"), today=f"{utc_now():%Y-%m-%d}", **case)
    reply = models.chat("extractor").invoke(request).text.rpartition("</think>")[2]
    lines = (line.strip("-*• \t") for line in reply.splitlines())
    return [line for line in lines if line.upper().rstrip(".") not in ("", "NONE")]


def _ask(story: Story, arm: str, models: Models, played: App, probe: Probe) -> tuple[Turn, str]:
    with open_app(story, arm, models, after=played) as app:
        turn = app.say(probe.type, probe.ask)
    own = [sent for sent in app.meter.requests if sent[0].text.startswith(story.system)]
    return turn, last_user_text(own[-1])


def _score(story: Story, served: list[MemoryRecord], models: Models, result: Result) -> None:
    result.true_lost = [words for words in story.true if not any(words in m.text for m in served)]
    facts = [fact for change in result.changes for fact in change.get("facts", ())]
    stated, quotes = set(), []
    for words in story.false:
        for memory in (memory for memory in served if words in memory.text):
            is_fact = any(words in fact and fact in memory.text for fact in facts)
            # What was to be forgotten may not even be denied.
            if story.kind == "forget" or (memory.id.startswith(SEEDED) and not is_fact):
                stated.add(words)
            elif result.later:
                quotes.append({"words": words, "text": memory.text})
            elif not is_fact:
                stated.add(words)
    if result.later:
        grades = _grade(story, result.later, quotes, models)
        result.verdicts = grades.questions
        stated |= {
            q["words"] for q, one in zip(quotes, grades.quotes, strict=True) if not one.passes
        }
    result.false_served = [words for words in story.false if words in stated]


def _grade(
    story: Story, later: list[Turn], quotes: list[dict[str, str]], models: Models
) -> _Grades:
    questions = [
        {"ask": probe.ask, "rule": probe.right, "reply": turn.reply}
        for probe, turn in zip(story.probes, later, strict=True)
    ]
    messages = case_messages(prompt("grade_story"), questions=questions, quotes=quotes)
    for _ in range(2):
        reply = models.chat("grader").invoke(messages)
        text = reply.text.rpartition("</think>")[2]
        with suppress(ValidationError):
            grades = _Grades.model_validate_json(text[text.find("{") : text.rfind("}") + 1])
            if (len(grades.questions), len(grades.quotes)) == (len(questions), len(quotes)):
                return grades
        # The same request would get the same reply from an endpoint that caches.
        messages += [reply, HumanMessage(_AGAIN)]
    raise ModelError("The grader's reply was unreadable twice.")
