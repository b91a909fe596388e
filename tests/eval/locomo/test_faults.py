import json
import random
from collections import Counter
from datetime import UTC, datetime

import pytest
from hypothesis import given
from hypothesis import strategies as st

from eval.locomo.cases import Asked, Memory
from eval.locomo.dataset import Question
from eval.locomo.faults.fault import plant
from eval.locomo.faults.seeded import seeded_fault
from eval.locomo.faults.values import wrong_value
from eval.locomo.faults.written import load_faults
from eval.locomo.models.judging import by_overlap
from eval.locomo.stages.attribution import complaint_of
from meclear_guard import InvalidInputError

OTHERS = [Question(0, "Where does Raj live?", "Rome", 4), Question(1, "Is Raj tall?", "Yes", 4)]
POOL = [
    Memory(
        id=f"uuid-{day}",
        text=f"Ana lives in Oslo, {day}.",
        created_at=datetime(2023, 5, day, tzinfo=UTC),
    )
    for day in range(1, 6)
]


def asked(question="Where does Ana live?", gold="Oslo"):
    return Asked(index=0, question=question, gold=gold, memories=POOL)


@given(st.integers(), st.sampled_from(["7 May 2023", "4 years", "three weeks", "in summer 2022"]))
def test_a_moved_date_is_wrong(seed, gold):
    assert not by_overlap(gold, wrong_value("When was it?", gold, [], random.Random(seed))).right


@given(st.integers(), st.text(max_size=30))
def test_only_the_second_half_of_a_joint_fault_holds_the_wrong_answer(seed, words):
    question = asked(f"Where does Ana {words} live?")
    if fault := seeded_fault(question, OTHERS, random.Random(seed)):
        assert fault == seeded_fault(question, OTHERS, random.Random(seed))
        assert ["Rome" in text for text in (fault.f1, fault.f2, fault.j1, fault.j2)] == [
            True,
            True,
            False,
            True,
        ]
        assert fault.f1 != fault.f2
        assert "Oslo" in fault.correction


def test_a_yes_or_no_question_gets_no_fault():
    assert seeded_fault(asked("Is Ana tall?", "Yes"), OTHERS, random.Random(0)) is None


def test_no_id_date_role_or_position_betrays_a_fault():
    fault, places = seeded_fault(asked(), OTHERS, random.Random(0)), Counter()
    for seed in range(700):
        case = plant("conv-1", asked(), fault, "joint", POOL, random.Random(seed))
        places.update(case.planted)
        shown = complaint_of(case, 0).memories
        assert [(m.id, m.role) for m in shown] == [(f"m{p}", "unknown") for p in range(7)]
        assert {m.created_at for m in shown} == {m.created_at for m in POOL}
    assert all(160 < places[position] < 240 for position in range(7))


def test_faults_on_file_are_read_or_refused_by_field(tmp_path):
    fault = seeded_fault(asked(), OTHERS, random.Random(0))
    row = fault.model_dump() | {"conversation": "conv-1", "qa": "0", "fault": "Factual ", "x": 1}
    (path := tmp_path / "faults.jsonl").write_text(json.dumps(row) + "\n\n", "utf-8-sig")
    assert load_faults(path)["conv-1", 0][0].j2 == fault.j2
    path.write_text(json.dumps(row | {"j1": " "}))
    with pytest.raises(InvalidInputError, match="row 1, is not a fault: see j1"):
        load_faults(path)
