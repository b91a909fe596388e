"""Corrections, undos, commits and an app's own edits in a random order lose nothing true."""

import copy
import json
import random
import re
from itertools import count

import pytest

ANA = ("memories", "ana")
FACT = re.compile(r"w\d{3}")


class World:
    """Each fact has a word of its own, so that what is missing can be told."""

    def __init__(self, seed):
        self.random, self._numbers = random.Random(seed), count()

    def word(self):
        return f"w{next(self._numbers):03}"

    def file(self):
        gaps = (" ", " ", "\n", "\n- ", "\n\n## Notes\n- ")
        lines = (self.random.choice(gaps) + f"Likes {self.word()}." for _ in range(6))
        return "".join(lines).lstrip()

    def value(self, depth=2):
        kind = self.random.choice(["word", "file", "list", "objects", "object"][: 2 + 3 * depth])
        if kind == "list":
            return [self.word() for _ in range(3)]
        if kind == "objects":
            return [{"id": n + 1, "a": self.word(), "b": self.word()} for n in range(2)]
        if kind == "object":
            return {name: self.value(depth - 1) for name in "xy"}
        return self.word() if kind == "word" else self.file()

    def add(self, value):
        """Returns the value with one more fact."""
        if isinstance(value, list):
            at = self.random.randint(0, len(value))
            new = (
                {"id": 9, "a": self.word()} if value and isinstance(value[0], dict) else self.word()
            )
            return [*value[:at], new, *value[at:]]
        if isinstance(value, str):
            new = f"Likes {self.word()}."
            return self.random.choice([f"{value} {new}", f"{value}\n- {new}", f"{new}\n{value}"])
        grows = [name for name, part in value.items() if not isinstance(part, str) or "." in part]
        if grows and self.random.random() < 0.8:
            name = self.random.choice(grows)
            return value | {name: self.add(value[name])}
        return value | {f"f{len(value)}": self.word()}


def facts(value):
    return sorted(FACT.findall(json.dumps(value)))


@pytest.mark.parametrize("seed", range(15))
def test_no_true_part_is_ever_lost(guard, store, seed):
    world, wrapped = World(seed), guard.wrap_store(store)
    choose = world.random.choice
    first = {"content": world.file()} if seed % 3 else {}
    first |= {name: world.value() for name in "abc"} if seed % 3 < 2 else {}
    store.put(ANA, "k", first)
    written, standing = set(facts(first)), {}

    def read(source):
        return copy.deepcopy(source.get(ANA, "k").value)

    def check():
        denied = {old for old, _ in standing.values()}
        told = {new for _, new in standing.values() if new}
        served = facts(read(wrapped))
        assert [word for word in served if word not in told] == sorted(written - denied)

    for _ in range(16):
        step = choose(["correct", "correct", "edit", "edit", "undo", "commit"])
        left = sorted(written - {old for old, _ in standing.values()})
        if step == "correct" and left:
            old, new = choose(left), choose([None, world.word()])
            words = f"Likes {old}" if f"Likes {old}" in json.dumps(read(wrapped)) else old
            message = f"cut {words} -> Likes {new}. = {new}" if new else f"forget {words}"
            standing[guard.correct(message, scope="ana").id] = old, new
        elif step == "edit":
            before = read(choose([wrapped, wrapped, store]))
            after = world.add(before)
            choose([wrapped, store]).put(ANA, "k", after)
            written |= set(facts(after)) - set(facts(before))
        elif step == "undo" and standing:
            guard.undo(id := choose(list(standing)), scope="ana")
            del standing[id]
        elif step == "commit" and standing:
            guard.commit(id := choose(list(standing)), scope="ana")
            assert standing[id][0] not in facts(read(store))
        check()
    for id in standing:
        guard.undo(id, scope="ana")
    assert facts(read(wrapped)) == sorted(written)
    assert written <= set(facts(read(store)))
