"""Which of these amounts add up to that one?"""

from collections.abc import Sequence

_MOST_SUMS = 20_000


def subsets_adding_to(target: int, amounts: Sequence[int]) -> list[tuple[int, ...]] | None:
    """Up to two answers, as indexes, the earliest first. None where there are too many to try.

    Answers that differ only by swapping equal amounts count as one.
    """
    one_sign = all(a > 0 for a in amounts) or all(a < 0 for a in amounts)
    ways: dict[int, list[tuple[int, ...]]] = {0: [()]}
    for index, amount in enumerate(amounts):
        for total, subsets in [(total, list(subsets)) for total, subsets in ways.items()]:
            if one_sign and abs(total + amount) > abs(target):
                continue
            known = ways.setdefault(total + amount, [])
            for subset in subsets:
                longer = (*subset, index)
                if not known or (len(known) == 1 and _differ(known[0], longer, amounts)):
                    known.append(longer)
        if len(ways) > _MOST_SUMS:
            return None
    return [subset for subset in ways.get(target, []) if subset]


def _differ(one: tuple[int, ...], other: tuple[int, ...], amounts: Sequence[int]) -> bool:
    return sorted(amounts[i] for i in one) != sorted(amounts[i] for i in other)
