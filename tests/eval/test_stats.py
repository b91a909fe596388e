import math

from eval.stats import estimate


def test_the_interval_of_independent_cases_is_near_the_binomial_one():
    figure = estimate([0, 1] * 200, [(i, 0) for i in range(400)])
    assert figure.value == 0.5
    assert 0.09 < figure.high - figure.low < 0.11


def test_cases_that_move_together_widen_the_interval():
    figure = estimate([0, 1] * 200, [(i % 4, i) for i in range(400)])
    assert figure.high - figure.low > 0.5


def test_totals_give_a_micro_average():
    assert estimate([1, 1], [(0, 0), (0, 1)], totals=[1, 3]).value == 0.5


def test_nothing_measured_is_not_a_zero():
    figure = estimate([], [])
    assert math.isnan(figure.value)
    assert figure.text() == "n/a"
