"""What a payment is matched against."""

from collections import defaultdict
from collections.abc import Iterable, Mapping
from datetime import date

from cases.names import bare_name, lookalikes
from payments.matching.references import NumberIndex
from payments.matching.values import Fall, Item


class Book:
    def __init__(self, *, items: Iterable[Item], falls: Iterable[Fall], names: Mapping[int, str]):
        self.names = names
        self.bare_names = {pk: bare_name(name) for pk, name in names.items()}
        self._by_bare_name: dict[str, list[int]] = defaultdict(list)
        for pk, bare in self.bare_names.items():
            self._by_bare_name[bare].append(pk)
        oldest_first = sorted(items, key=lambda item: (item.due or date.max, item.id))
        self.numbers = NumberIndex(oldest_first)
        self._items: dict[tuple[int, str], list[Item]] = defaultdict(list)
        for item in oldest_first:
            self._items[item.customer_id, item.currency].append(item)
        self._falls: dict[tuple[int, str], list[Fall]] = defaultdict(list)
        for fall in falls:
            self._falls[fall.item.customer_id, fall.item.currency].append(fall)

    def items_of(self, customer_id: int, currency: str) -> list[Item]:
        return self._items.get((customer_id, currency), [])

    def falls_of(self, customer_id: int, currency: str) -> list[Fall]:
        return self._falls.get((customer_id, currency), [])

    def customers_named(self, payer: str) -> list[int]:
        """Those with this name, but for case, accents, punctuation and legal form."""
        alike = self._by_bare_name.get(bare_name(payer), []) if payer else []
        return [pk for pk in alike if self.names[pk].casefold() == payer.casefold()] or alike

    def customers_suggested_by(self, *, payer: str, reference: str) -> list[int]:
        """Everyone whose money this might be."""
        named = [item.customer_id for m in self.numbers.mentions(reference) for item in m.items]
        alike = lookalikes(payer or reference, self.bare_names)
        return list(dict.fromkeys([*self.customers_named(payer), *named, *alike]))
