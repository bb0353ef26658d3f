from itertools import combinations

from hypothesis import given
from hypothesis import strategies as st

from cases.sums import subsets_adding_to


@given(st.integers(-20, 20), st.lists(st.integers(-9, 9).filter(bool), max_size=7))
def test_it_tells_no_answer_from_one_and_from_several(target, amounts):
    answers = {
        tuple(sorted(subset))
        for size in range(1, len(amounts) + 1)
        for subset in combinations(amounts, size)
        if sum(subset) == target
    }

    found = subsets_adding_to(target, amounts)

    assert all(sum(amounts[index] for index in subset) == target for subset in found)
    if target:
        assert len(found) == min(len(answers), 2)


def test_it_gives_up_rather_than_try_millions_of_sums():
    assert subsets_adding_to(2**39, [2**n for n in range(40)]) is None
