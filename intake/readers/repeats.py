"""Makes one item of each invoice, however many rows repeat it."""

from dataclasses import replace

from intake.readers.text import BadCell, quoted
from intake.readers.values import OpenItem

InvoiceKey = tuple[str, str, bool]  # customer, number, and whether it is a credit


class Repeats:
    def __init__(self, *, sums_lines: bool) -> None:
        self.sums_lines = sums_lines
        self.duplicate_rows: list[int] = []
        # Copies of a row that no number tells apart: two equal payments can both be real.
        self.twins: list[tuple[InvoiceKey | None, OpenItem]] = []
        self._invoices: dict[InvoiceKey, OpenItem] = {}
        self._loose: list[OpenItem] = []
        self._voided: list[OpenItem] = []
        self._first_rows: dict[int, int] = {}

    def add(
        self, item: OpenItem, *, fingerprint: int, is_invoice: bool, is_void: bool = False
    ) -> bool:
        """Whether the item added to the sum. `is_invoice` is false for a payment or journal."""
        if is_void:
            self._voided.append(item)
            return False
        key = None
        if item.number and is_invoice:
            is_credit = item.outstanding.minor < 0 and not self.sums_lines
            key = (item.customer_id or item.customer, item.number, is_credit)
        fingerprint = hash((fingerprint, item.customer, item.job))
        if self._first_rows.setdefault(fingerprint, item.row) != item.row:
            if key is None or self.sums_lines:
                self.twins.append((key, item))
            else:
                self.duplicate_rows.append(item.row)
            return False
        return self._merge(key, item)

    def count_twins(self) -> None:
        """For when the file's own total shows that they are real."""
        for key, item in self.twins:
            self._merge(key, item)
        self.twins = []

    def _merge(self, key: InvoiceKey | None, item: OpenItem) -> bool:
        if key is None:
            self._loose.append(item)
            return True
        first = self._invoices.setdefault(key, item)
        if first is item:
            return True
        is_alike = first.outstanding.currency == item.outstanding.currency and (
            first.due == item.due or None in (first.due, item.due)
        )
        if is_alike and self.sums_lines:
            self._invoices[key] = replace(
                first,
                outstanding=first.outstanding + item.outstanding,
                gross=first.gross + item.gross if first.gross and item.gross else first.gross,
                due=first.due or item.due,
            )
            return True
        is_alike &= first.gross == item.gross or first.gross is None or item.gross is None
        if not is_alike or first.outstanding != item.outstanding:
            raise BadCell(
                f"invoice {quoted(item.number)} is also in row {first.row} with other figures: "
                f"{_figures(first)} there, {_figures(item)} here"
            )
        return False

    def items(self, *, doubted: set[tuple[str, str]]) -> list[OpenItem]:
        """In file order, each number once for a customer, without the invoices `doubted`."""
        items = []
        taken = set(doubted)
        # An invoice has first claim on its number, before a credit or a cheque that shares it.
        for is_credit in (False, True):
            for (customer, number, credit), item in self._invoices.items():
                if credit == is_credit and (customer, number) not in doubted:
                    items.append(_numbered_once(item, taken))
        items += [_numbered_once(item, taken) for item in self._loose]
        for item in self._voided:
            if _numbered_once(item, taken) is item:
                items.append(item)
        return sorted(items, key=lambda item: item.row)


def _numbered_once(item: OpenItem, taken: set[tuple[str, str]]) -> OpenItem:
    key = (item.customer_id or item.customer, item.number)
    if item.number and key in taken:
        return replace(item, number="")
    taken.add(key)
    return item


def _figures(item: OpenItem) -> str:
    gross = f" of {item.gross.plain}" if item.gross else ""
    due = f" due {item.due}" if item.due else ""
    return f"{item.outstanding.plain}{gross} {item.outstanding.currency}{due}"
