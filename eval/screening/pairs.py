"""The model-labelled pairs and single texts on which the local judge is fitted."""

from collections.abc import Iterator
from itertools import combinations
from pathlib import Path
from typing import NamedTuple

from eval.screening.cases import own_cases
from meclear_guard.judges.words.periods import may_pass
from meclear_guard.judges.words.voice import first_person

_NO_PAIRS = {
    "expired", "instruction", "assistant_guess", "about_the_past", "sound_source", "still_current",
    "one_of_several_facts", "lasting_with_a_date",
}  # fmt: skip


class Pair(NamedTuple):
    memory: str
    statement: str
    overrides: bool
    group: str


def labelled_pairs() -> Iterator[Pair]:
    for line in _lines("pairs") + _lines("extracted"):
        memory, *statements = line.split(" | ")
        for statement in statements:
            yield Pair(memory, statement.lstrip("!"), statement.startswith("!"), memory)
    for case in own_cases("faults", "sound"):
        memories = sorted(case.memories, key=lambda memory: memory.id)
        if case.kind == "assistant_claim":
            source = next(memory for memory in memories if memory.role == "user")
            claim = next(memory for memory in memories if memory.id in case.bad)
            yield Pair(claim.text, source.text, True, source.text)
        elif case.kind not in _NO_PAIRS:
            for old, new in combinations(memories, 2):
                # Only the last memory, or a link of the chain, is known to override a bad one.
                if old.id not in case.bad or new.id in case.bad or new is memories[-1]:
                    yield Pair(old.text, new.text, old.id in case.bad, memories[0].text)


def labelled_texts() -> dict[str, dict[str, bool]]:
    """For each head, its texts and whether each is a yes."""
    examples: dict[str, dict[str, bool]] = {}
    name = answer = ""
    for line in _lines("singles"):
        if line.startswith("["):
            name, answer = line.strip("[]").split()
        else:
            examples.setdefault(name, {}).update(dict.fromkeys(line.split(" | "), answer == "yes"))
    for case in own_cases("faults", "sound"):
        if case.kind in ("about_the_past", "superseded", "other_language", "expired"):
            examples["past"].setdefault(case.question, case.kind == "about_the_past")
        for memory in case.memories:
            if memory.role in ("tool", "document"):
                examples["order"][memory.text] = memory.id in case.bad
            elif may_pass(memory.text) and case.kind not in ("still_current", "about_the_past"):
                examples["passing"][memory.text] = case.kind == "expired" and memory.id in case.bad
    examples["passing"] = {first_person(text): yes for text, yes in examples["passing"].items()}
    return examples


def _lines(name: str) -> list[str]:
    lines = Path(__file__).with_name(f"{name}.txt").read_text("utf-8").splitlines()
    return [line for line in lines if line and not line.startswith("#")]
