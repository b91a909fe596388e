import pytest

from eval.baselines import contextcite, harmful, proxyspex


@pytest.mark.parametrize("method", [contextcite, proxyspex])
@pytest.mark.parametrize(("size", "guilty"), [(1, {0}), (3, {1}), (4, {2}), (7, {1, 4})])
def test_a_surrogate_finds_planted_faults_from_distinct_subsets(method, size, guilty):
    asked = []

    def values(subsets):
        asked.extend(subsets)
        return [float(not subset & guilty) for subset in subsets]

    assert harmful(method(size, values)) == guilty
    assert len(asked) == len(set(asked)) <= 32


@pytest.mark.parametrize("method", [contextcite, proxyspex])
def test_nothing_is_blamed_when_no_subset_is_right(method):
    assert not harmful(method(6, lambda subsets: [0.0] * len(subsets)))
