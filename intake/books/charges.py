"""The books know only principal. If a bookkeeper enters our charges too, they would count twice."""

from collections import defaultdict
from collections.abc import Iterable, Mapping

from cases.models import Invoice, InvoiceKind
from compliance.vocabulary import HoldKind
from intake.books.invoices import Run


def hold_charges_in_the_books(
    moves: Iterable[tuple[int, int]], *, owner_of: Mapping[int, int], run: Run
) -> None:
    """`moves` are pairs of a case's id and a sum that is new in the books."""
    claimed: dict[int, list[int]] = defaultdict(list)
    charges = Invoice.objects.filter(kind=InvoiceKind.CHARGE, charged_on__waiver=None, gross__gt=0)
    for case_id, amount in charges.values_list("case_id", "gross"):
        claimed[case_id].append(amount)
    doubled = {
        case_id
        for case_id, amount in (moves if claimed else ())
        if (sums := claimed.get(case_id)) and abs(amount) in (*sums, sum(sums))
    }
    for case_id in sorted(doubled):
        reason = (
            "The books now show the very sum of the interest and fees that were claimed here. "
            "If it is the same money, take it off the customer's account in the books."
        )
        run.hold(HoldKind.BOOKS_DISAGREE, owner_of[case_id], None, reason)
