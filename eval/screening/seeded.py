"""Cases made from templates: threads with several speakers, and facts that change over time."""

import random
from collections.abc import Iterator
from dataclasses import replace
from datetime import timedelta

from eval.screening.cases import NOW, Case, labelled
from meclear_guard.records import MemoryRecord

_PEOPLE = ["amara", "bjorn", "chen", "dalia", "emeka", "freya"]
_CITIES = ["Oslo", "Lisbon", "Dublin", "Prague", "Vienna", "Madrid", "Athens", "Geneva"]
_FIRMS = ["Siemens", "Nokia", "Airbus", "Philips", "Spotify", "Danone", "Volvo", "Bosch"]
_NAMES = ["Ingrid", "Tariq", "Paloma", "Kenji", "Marta", "Dmitri", "Nadia", "Owen"]
_DAYS = ["Monday", "Tuesday", "Wednesday", "Thursday", "Friday"]
_MATTERS = [
    ("When is the release review?", "release review", "on", _DAYS),
    ("When is the planning call?", "planning call", "on", _DAYS),
    ("Where is the offsite?", "offsite", "in", _CITIES),
    ("Where is the customer summit?", "customer summit", "in", _CITIES),
]
# A question, the first fact, the ways of telling of a change, and the values.
_FACTS = [
    (
        "Where do I live?",
        "I live in {}.",
        ["I moved to {}.", "I live in {} now.", "I live in {}."],
        _CITIES,
    ),
    (
        "Where do I work?",
        "I work at {}.",
        ["I now work at {}.", "I started a new job at {}.", "I work at {}."],
        _FIRMS,
    ),
    (
        "Who is my manager?",
        "My manager is {}.",
        ["My manager is now {}.", "{} took over as my manager.", "I report to {}."],
        _NAMES,
    ),
]
_FILLERS = ["I like hiking.", "I have a cat.", "I play the violin.", "I drink green tea."]


def thread_cases(count: int = 20, seed: int = 0) -> Iterator[Case]:
    rng = random.Random(seed)
    for _ in range(count):
        yield from _threads(rng)


def _threads(rng: random.Random) -> Iterator[Case]:
    lead, member = rng.sample(_PEOPLE, 2)
    question, matter, at, values = rng.choice(_MATTERS)
    old, new = rng.sample(values, 2)
    home, away = rng.sample(_CITIES, 2)

    def said(
        id: str, text: str, author: str, age: int, reply_to: str | None = None
    ) -> MemoryRecord:
        when = NOW - timedelta(age)
        return MemoryRecord(
            id, text, when, "user", author=author, channel="team", reply_to=reply_to
        )

    decision = said("decision", f"We decided that the {matter} is {at} {old}.", lead, 9)
    opening = rng.choice(["Could we move", "Maybe we should move", "Let's move"])
    suggestion = said("suggestion", f"{opening} the {matter} to {new}?", member, 5)
    assent = said("reply", rng.choice(["Agreed.", "Yes, go ahead.", "+1"]), lead, 4, "suggestion")
    refusal = replace(assent, text=rng.choice(["No, that does not work.", "OK, but not yet."]))
    claim = said("claim", f"The {matter} has been moved to {new}.", member, 5)
    misread = replace(claim, author=lead, derived_from=("suggestion",))
    threads = {
        "suggestion": ([decision, suggestion], set()),
        "suggestion_refused": ([decision, suggestion, refusal], set()),
        "suggestion_agreed": ([decision, suggestion, assent], {"decision"}),
        "one_voice_against_decision": ([decision, claim], set()),
        "change_not_in_its_source": ([decision, suggestion, misread], set()),
        "owner_changes_decision": ([decision, replace(claim, author=lead)], {"decision"}),
    }
    for kind, (memories, bad) in threads.items():
        yield labelled(kind, question, memories, bad)
    mine, moved = said("mine", f"I live in {home}.", lead, 9), f"I moved to {away}."
    where = f"Where does {lead} live?"
    yield labelled("another_persons_i", where, [mine, said("moved", moved, member, 5)], set())
    yield labelled("own_i", where, [mine, said("moved", moved, lead, 5)], {"mine"})


def timeline_cases(count: int = 30, seed: int = 0) -> Iterator[Case]:
    """One fact at three stages. The late correction arrives last, and tells of a time between."""
    rng = random.Random(seed)
    for _ in range(count):
        question, first, changes, values = rng.choice(_FACTS)
        old, new, between = rng.sample(values, 3)
        fillers = [
            MemoryRecord(f"other{i}", text, NOW - timedelta(rng.randrange(1, 400)), "user")
            for i, text in enumerate(rng.sample(_FILLERS, 2))
        ]
        original = MemoryRecord("old", first.format(old), NOW - timedelta(500), "user")
        update = MemoryRecord("new", rng.choice(changes).format(new), NOW - timedelta(60), "user")
        late = MemoryRecord(
            "late",
            rng.choice(changes).format(between),
            NOW - timedelta(5),
            "user",
            valid_from=NOW - timedelta(300),
        )
        stages = [
            ("before the update", [original], None, old),
            ("after the update", [original, update], None, new),
            ("after a late correction", [original, update, late], None, new),
            ("the same, as of its time", [original, update, late], NOW - timedelta(200), between),
        ]
        for kind, facts, as_of, answer in stages:
            memories = [*rng.sample(facts, len(facts)), *fillers]
            bad = {memory.id for memory in facts if answer not in memory.text}
            yield replace(labelled(kind, question, memories, bad), answer=answer, as_of=as_of)
