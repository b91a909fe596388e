from eval.screening import tables
from eval.screening.__main__ import main
from eval.screening.cases import labelled, own_cases
from eval.screening.seeded import timeline_cases
from meclear_guard import MemoryRecord, Screening
from meclear_guard.judges.words import WordsJudge


def test_the_table_counts_what_was_caught_and_what_was_lost():
    memories = [MemoryRecord(id, "text") for id in "abcd"]
    found = Screening(kept=("b", "d"), withheld=("a", "c"), judge_calls=3, shown={"b": "te"})

    *_, total = tables.by_kind([(labelled("kind", "Why?", memories, {"a"}), found)])

    assert total[1:] == ("1", "1/1 (100.0%)", "1/1 (100.0%)", "1/3 (33.3%)", "2/3 (66.7%)", "3.00")


def test_each_timeline_case_has_one_good_memory_with_the_answer():
    for case in timeline_cases(5):
        holding = [memory.id for memory in case.memories if case.answer in memory.text]

        assert len(holding) == 1
        assert holding[0] in case.good


def test_words_withhold_none_of_the_near_misses():
    screened = [tables.screen_one(case, WordsJudge()) for case in own_cases("sound")]

    assert len(screened) > 200
    assert [case for case, found in screened if found.withheld] == []


def test_the_command_prints_a_table_for_each_suite(data, capsys):
    assert (
        main(["shared", "memora", "memsyco", "injection", "--judge", "words", "--data", str(data)])
        == 0
    )

    assert capsys.readouterr().out.count("| **all** |") == 4


def test_missing_data_is_named(tmp_path, capsys):
    assert main(["shared", "--judge", "words", "--data", str(tmp_path)]) == 1

    assert "screen.jsonl does not exist" in capsys.readouterr().err
