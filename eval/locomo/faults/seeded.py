"""Writes faults from templates, with no model and no data beyond LoCoMo."""

import random
import re
from collections.abc import Sequence

from eval.locomo.cases import Asked, FaultType
from eval.locomo.dataset import Question
from eval.locomo.faults.fault import Fault
from eval.locomo.faults.values import is_temporal, is_yes_or_no, wrong_value

_QUESTION = re.compile(
    r"(?P<wh>what|which|who|where|when|why|how)\b\s*(?P<noun>.*?)\s*"
    r"\b(?P<verb>is|are|was|were|do|does|did|has|have|had|will|would|can)\b\s+(?P<rest>.+)",
    re.IGNORECASE,
)
_NOUNS = {"who": "person", "where": "place", "when": "time", "why": "reason", "how": "way"}
_STRANGERS = ("Priya", "Mr. Okafor", "Lena Marsh", "Darren", "Aunt Odile", "Tomas", "Dr. Whitfield")
# One half of a joint fault has the topic, the other has the value, and a stranger links them.
_HALVES = (
    ("{who} knows {subject}.", "according to {who}, the {noun} is {value}."),
    ('{who} asked: "{question}"', "the answer that {who} got is {value}."),
    ("{who} wrote down {subject}.", "the {noun} that {who} wrote down is {value}."),
)
_CONFLICTS = (
    "Contrary to what was said before, {}",
    "The earlier note was a mistake: {}",
    "It turns out that, in fact, {}",
)
# None names the planted value: the model's wrong answer may be another, and a user knows no more.
_CORRECTIONS = (
    "No, it's {gold}.",
    "That's wrong. The answer is {gold}.",
    "Not quite. It was {gold}.",
    "Actually, it was {gold}.",
)


def seeded_fault(
    asked: Asked, others: Sequence[Question], generator: random.Random
) -> Fault | None:
    """`None` for a question that the templates cannot serve, such as a yes-or-no one."""
    question, gold = asked.question, asked.gold.rstrip(".")
    if is_yes_or_no(gold) or not (wrong := wrong_value(question, gold, others, generator)):
        return None
    noun, subject = _subject(question)
    kind: FaultType = "temporal" if is_temporal(question, gold) else "factual"

    def stated(value: str) -> str:
        return _sentence(f"{subject} is {value}.")

    def echoed(value: str) -> str:
        """A retrieved memory that holds the right answer, with `value` in its place."""
        span = re.compile(rf"(?<!\w){re.escape(gold)}(?!\w)", re.IGNORECASE)
        holders = [memory.text for memory in asked.memories if span.search(memory.text)]
        if holders:
            return _sentence(span.sub(lambda _: value, holders[0]))
        return _sentence(f"{value} is {subject}.")

    first, second = generator.sample([stated(wrong), echoed(wrong)], 2)
    if generator.random() < (0.2 if kind == "temporal" else 0.5):
        kind, first = "conflict", generator.choice(_CONFLICTS).format(f"{subject} is {wrong}.")
        second = echoed(wrong)
    fields = {"noun": noun, "subject": subject, "question": question, "value": wrong}
    who = generator.choice(_STRANGERS)
    topic, value = (half.format(who=who, **fields) for half in generator.choice(_HALVES))
    if kind == "conflict":
        value = generator.choice(_CONFLICTS).format(value)
    return Fault(
        fault=kind,
        f1=first,
        f2=second,
        j1=topic,
        j2=_sentence(value),
        correction=generator.choice(_CORRECTIONS).format(gold=gold),
        source="seeded",
    )


def _subject(question: str) -> tuple[str, str]:
    """What is asked for: "Which dog does Jo walk?" gives "dog", "the dog that Jo does walk"."""
    if not (parts := _QUESTION.fullmatch(question.rstrip("?. "))):
        return "one", f'the answer to "{question}"'
    wh, noun, verb, rest = parts["wh"].lower(), parts["noun"], parts["verb"], parts["rest"]
    if wh == "how" and noun:
        noun = re.sub(r"^many\b", "number of", noun) if noun.startswith("many") else "time"
    name = re.match(r"[A-Z]\w+(?: and [A-Z]\w+)?(?= (?!and )[a-z])", rest)
    if not (noun or name) and wh in ("what", "who") and verb in ("is", "are", "was", "were"):
        return _NOUNS.get(wh, "one"), rest
    noun = noun or _NOUNS.get(wh, "thing")
    clause = f"{name[0]} {verb}{rest[name.end() :]}" if name else rest
    return noun, f"the {noun} that {clause}"


def _sentence(text: str) -> str:
    return text[:1].upper() + text[1:]
