import json

import pytest

from eval.attribution import tables
from eval.attribution.__main__ import main
from eval.attribution.games import haystack, load_games
from eval.attribution.live import live_games
from eval.attribution.trials import calls, exact, play
from meclear_guard import ModelError, Ruling

GAME = {
    "id": "g",
    "conversation": "c",
    "structure": "direct",
    "question": "Where does Ana live?",
    "reference": "Oslo",
    "correction": "No, Oslo.",
    "memories": [
        {"id": "m0", "date": "2023-01-01", "text": "Ana lives in Paris."},
        {"id": "m1", "date": "2023-02-01", "text": "Ana moved to Oslo."},
    ],
    "guilty": ["m0"],
    "answers": ["Rome", "Paris", "Oslo"],
    "table": [0, 1, 2, 1],
}


def test_a_recorded_game_answers_by_its_table(tmp_path):
    (tmp_path / "games.jsonl").write_bytes(f"\ufeff{json.dumps(GAME)}\r\n\r\n".encode())
    (game,) = load_games(tmp_path)
    assert [game.without(ids) for ids in ([], ["m0"], ["m0", "m1"])] == ["Paris", "Oslo", "Rome"]


def test_a_game_is_played_live_only_if_it_misleads_that_model(tmp_path):
    (tmp_path / "games.jsonl").write_text(json.dumps({**GAME, "guilty": ["m0", "m1"]}))
    games = load_games(tmp_path)
    assert not list(live_games(games, lambda question, shown: "Oslo"))
    (game,) = live_games(
        games, lambda _, shown: "Paris" if games[0].memories[0] in shown else "Oslo"
    )
    assert game.guilty == {"m0"}


def test_a_failed_call_is_not_scored():
    class Broken:
        def decide(self, questions):
            return [Ruling("failed")] * len(questions)

    game = haystack(5, "joint", 0)
    with pytest.raises(ModelError, match="judge failed"):
        play(game, "correction", judge=Broken())
    with pytest.raises(ModelError, match="ZeroDivisionError"):
        play(game, "correction", (lambda question, shown: 1 / 0, "Paris"))


def test_the_command_prints_figures_beside_targets(tmp_path, capsys, monkeypatch):
    monkeypatch.setattr(tables, "_HAYSTACKS", 1)
    (tmp_path / "games.jsonl").write_text(json.dumps(GAME))
    assert main(["targets", "--no-local", "--data", str(tmp_path)]) == 0
    printed = capsys.readouterr().out
    assert "| Reference | 1 | 2.0 | 0.0 | exact, % | 100.0 [100.0, 100.0] | ≥ 93, met |" in printed
    assert "MISSED" in printed  # No search is three times cheaper than trying all four subsets.


@pytest.mark.parametrize("text", ["", '{"id": 1}', "[1]", "not json"])
def test_a_bad_file_gives_one_line(tmp_path, capsys, text):
    (tmp_path / "games.jsonl").write_text(text)
    assert main(["--data", str(tmp_path)]) == 1
    assert "games.jsonl" in capsys.readouterr().err


@pytest.mark.parametrize("structure", ["redundant", "joint"])
@pytest.mark.parametrize(("size", "most"), [(50, 25), (500, 30)])
def test_calls_grow_with_the_logarithm_of_the_memories(structure, size, most):
    trials = [play(haystack(size, structure, seed), "correction") for seed in range(3)]
    assert exact(trials, 1.0).met
    assert calls(trials, most).met


def test_the_recorded_games_meet_their_targets(data, monkeypatch):
    monkeypatch.setattr(tables, "_NOISE_SEEDS", 1)
    monkeypatch.setattr(tables, "_HAYSTACKS", 2)
    missed = [
        (setting, figure.name, figure.text())
        for setting, _, figures in tables.settings(load_games(data), local=False)
        for figure in figures
        if not figure.met
    ]
    assert not missed
