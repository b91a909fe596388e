import itertools
import random
from statistics import fmean

import numpy as np
import pytest

from eval.attribution.games import PAPER_STRUCTURES, load_games
from eval.attribution.trials import play
from meclear_guard.attribution.paper import sample_orders, shapley_values


@pytest.mark.parametrize("seed", range(3))
def test_shapley_values_match_shapiqs_exact_ones(home_of, seed):
    shapiq = pytest.importorskip("shapiq")
    generator, ids = random.Random(seed), "abcde"
    subsets = [frozenset(s) for n in range(5) for s in itertools.combinations(range(5), n)]
    right = {subset for subset in subsets if generator.random() < 0.5}

    def game(matrix):
        return np.array([float(frozenset(np.flatnonzero(row)) in right) for row in matrix])

    solved = shapiq.ExactComputer(n_players=5, game=game)("SV", order=1)
    exact = [solved[(p,)] for p in range(5)]
    every_order = [list(order) for order in itertools.permutations(range(5))]
    assert shapley_values(every_order, right.__contains__) == pytest.approx(exact)

    home = home_of(
        lambda shown: "Oslo" if frozenset(map(ids.index, shown)) in right else "Paris",
        **{id: id for id in ids},
    )
    found = home.diagnose(method="shapley", permutations=2000, seed=seed)
    assert [-found.scores[id] for id in ids] == pytest.approx(exact, abs=0.05)


def test_fewer_permutations_are_the_first_of_more():
    assert sample_orders(6, 4, seed=1) == sample_orders(6, 16, seed=1)[:4] != sample_orders(6, 4, 2)


def test_leave_one_out_misses_paraphrases_and_meclear_finds_them(home_of):
    home = home_of(lambda ids: "Paris" if ids & {"a", "b"} else "Oslo", a="1", b="2", c="3")
    alone, full = home.diagnose(method="loo"), home.diagnose(method="meclear")
    assert (alone.verdict, alone.blamed) == ("inconclusive", set())
    assert (full.verdict, full.cleared, full.structure) == ("recovered", {"a", "b"}, "redundant")


def test_meclear_clears_the_shortest_prefix_and_replays_each_subset_once(home_of):
    home = home_of(lambda ids: "Paris" if {"a", "b"} <= ids else "Oslo", a="1", b="2", c="3")
    found = home.diagnose(method="meclear")
    assert (found.blamed, len(found.cleared), found.structure) == ({"a", "b"}, 1, "joint")
    confirmations = 1
    assert found.replays == len(set(map(tuple, home.shown))) + confirmations


def test_meclear_matches_an_independent_run_on_the_recorded_games(data):
    games = [game for game in load_games(data) if game.structure in PAPER_STRUCTURES]
    trials = [play(game, "reference", method="meclear") for game in games]
    assert fmean(t.exact for t in trials) == pytest.approx(0.651, abs=0.07)
    assert fmean(t.recovered for t in trials) == pytest.approx(0.953, abs=0.04)
    assert fmean(t.found.replays for t in trials) == pytest.approx(55.4, abs=3)
