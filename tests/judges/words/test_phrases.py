"""Runs the phrases in `rulings/` and `readings.toml`.

In `rulings/`, a table is named for a kind of question and gives its fields. A list stands for each
of its values in turn. `vary` names the other fields, whose values stand under the ruling they get.
"""

import tomllib
from datetime import date
from itertools import product
from pathlib import Path

import pytest

import meclear_guard
from meclear_guard.judges import by_words
from meclear_guard.judges.signs import may_correct
from meclear_guard.judges.words.periods import last_day
from meclear_guard.judges.words.voice import first_person

HERE = Path(__file__).parent
READINGS = tomllib.loads((HERE / "readings.toml").read_text("utf-8"))
RULINGS = {"yes": {"yes"}, "no": {"no"}, "unsure": {"unsure"}, "not_yes": {"no", "unsure"}}


def listed(value):
    return value if isinstance(value, list) else [value]


def cases():
    for file in sorted(HERE.glob("rulings/*.toml")):
        for kind, tables in tomllib.loads(file.read_text("utf-8")).items():
            for table in tables:
                yield from cases_in(getattr(meclear_guard, kind), **table)


def cases_in(kind, vary, **table):
    rows = [(row, RULINGS[name]) for name in RULINGS for row in table.pop(name, [])]
    for (row, allowed), *given in product(rows, *map(listed, table.values())):
        fields = zip([*listed(vary), *table], [*listed(row), *given], strict=True)
        yield pytest.param(kind(**dict(fields)), allowed, id=f"{kind.__name__} {row}")


@pytest.mark.parametrize(("question", "allowed"), list(cases()))
def test_ruling(question, allowed):
    assert by_words(question) in allowed
    if isinstance(question, meclear_guard.Corrects):
        assert may_correct(question.message, question.answer) == (by_words(question) != "no")


@pytest.mark.parametrize(("memory", "voiced"), READINGS["first_person"].items())
def test_memories_are_put_into_the_first_person(memory, voiced):
    assert first_person(memory) == voiced


@pytest.mark.parametrize(("memory", "end"), READINGS["last_day"].items())
def test_the_end_of_a_temporary_state(memory, end):
    assert last_day(memory, date(2025, 12, 1)) == (end or None)
