from eval.forgetting import bystanders, costs, crashes, growth, seeded
from eval.standins import WordEmbeddings


def test_the_scan_finds_what_mem0s_delete_leaves_and_an_erasure_does_not(tmp_path, monkeypatch):
    chosen = ("Mem0's delete", "erase, with plan.kept")
    monkeypatch.setattr(seeded, "METHODS", {name: seeded.METHODS[name] for name in chosen})

    plain, erased = seeded.run(tmp_path, [0], 2, WordEmbeddings(), "words").values()

    leaks = (*seeded.SURFACES, "reworded", "resurrected")
    assert [plain[name] for name in leaks] == [1] * len(leaks)
    assert [erased[name] for name in leaks] == [0] * len(leaks)
    assert erased["kept"] == erased["unrelated"] > 0
    assert erased["believed"] == erased["complete"] == 1


def test_a_killed_removal_is_wholly_done_or_not_begun(tmp_path):
    outcomes = crashes.run(tmp_path, 3)

    assert len(outcomes) == 4
    for (_, phase), counts in outcomes.items():
        assert set(counts) == {"done" if phase == "after the commit" else "not begun"}


def test_the_check_notices_an_erasure_that_nothing_takes_up(tmp_path, monkeypatch):
    monkeypatch.setattr("meclear_guard.erasure.resuming.Resumer.start", lambda _: None)

    assert crashes.run(tmp_path, 4)["erase", "after the commit"]["broken"]


def test_growth_takes_the_whole_family_at_each_size(tmp_path):
    found = growth.run(tmp_path, 2)

    assert [(cost.descendants, cost.others) for cost in found] == [(2, 0), (20, 0), (2, 200)]


def test_the_facts_own_message_is_cut_and_no_bystander(tmp_path):
    counts = bystanders.run(tmp_path, "words", 1)

    assert (counts["own"], counts["changed"], counts["bystanders"]) == (1, 0, 9)


def test_each_cost_is_measured_at_two_sizes(tmp_path):
    assert [name for name, *_ in costs.run(tmp_path, 0.006)] == list(costs.CASES)


def test_a_threads_messages_are_read_once_however_many_checkpoints_have_them(tmp_path):
    (stored, read, *_), (more_stored, more_read, *_) = (costs.thread(tmp_path, n) for n in (3, 12))

    assert 1 < more_read / read <= 4 < more_stored / stored
