"""Finds customers in payers' names, as banks cut them and bury them in other words."""

from bisect import bisect_left
from collections import defaultdict
from collections.abc import Mapping
from itertools import takewhile

from cases.names import bare_name, lookalikes, plain_name

_SHORTEST_CUT = 10  # letters; no bank leaves fewer
_SHORTEST_BURIED = 6
_MOST_WORDS_IN_A_NAME = 6


class PayerIndex:
    def __init__(self, names: Mapping[int, str], confirmed: Mapping[str, list[int]]) -> None:
        """`confirmed` holds, by plain name, the customers that a person said a payer pays for."""
        self._confirmed = confirmed
        self._bare_names = {pk: bare_name(name) for pk, name in names.items()}
        self._sorted = sorted((plain_name(name), pk) for pk, name in names.items())
        self._by_bare_name: dict[str, list[int]] = defaultdict(list)
        for pk, bare in self._bare_names.items():
            self._by_bare_name[bare].append(pk)

    def named(self, *, payer: str, reference: str) -> list[int]:
        """By the surest sign that there is. Several, where it fits several."""
        if not (plain := plain_name(payer)):
            return self._buried_in(reference)
        longer = self._beginning_with(plain)
        same = [pk for name, pk in longer if name == plain]
        if exact := list(dict.fromkeys([*self._confirmed.get(plain, []), *same])):
            return exact
        alike = self._by_bare_name.get(bare_name(payer), [])
        cut = [pk for _, pk in longer if len(plain) >= _SHORTEST_CUT]
        return list(dict.fromkeys([*alike, *cut])) or self._buried_in(payer)

    def resembling(self, text: str) -> list[int]:
        return lookalikes(text, self._bare_names)

    def _beginning_with(self, plain: str) -> list[tuple[str, int]]:
        start = bisect_left(self._sorted, (plain, 0))
        following = (self._sorted[n] for n in range(start, len(self._sorted)))
        return list(takewhile(lambda entry: entry[0].startswith(plain), following))

    def _buried_in(self, text: str) -> list[int]:
        """The longest name of two words or more. One word, such as "Express", is anybody's."""
        words = bare_name(text).split()
        for length in range(min(_MOST_WORDS_IN_A_NAME, len(words)), 0, -1):
            runs = {" ".join(words[n : n + length]) for n in range(len(words) - length + 1)}
            is_telling = length > 1 or length == len(words)
            found = [
                pk
                for run in sorted(runs)
                if is_telling and len(run) >= _SHORTEST_BURIED
                for pk in self._by_bare_name.get(run, [])
            ]
            if found:
                return found
        return []
