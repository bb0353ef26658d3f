"""Whose is this email? By signed address, then thread, then sender, then any plain clue."""

import re
import uuid
from collections.abc import Iterable
from contextlib import suppress
from typing import NamedTuple

from cases.models import Case, Contact, Invoice
from outreach.mail.reading import ReceivedEmail
from outreach.models import Delivery, Reply
from outreach.replies.addresses import case_named_by

# A domain that thousands share says nothing of who wrote.
_PUBLIC_MAIL = re.compile(
    r"(gmail|googlemail|yahoo|ymail|hotmail|outlook|live|msn|aol|icloud|me|mac|proton(mail)?|gmx"
    r"|web|mail|t-online|orange|wanadoo|free|qq|163|126|yandex|zoho|fastmail|comcast|att|verizon"
    r"|sbcglobal|btinternet|bigpond)\.[a-z.]+"
)
_MOST_SHARING_A_DOMAIN = 3


class Found(NamedTuple):
    customer_id: int
    case_id: int | None
    by: str


def find_senders(email: ReceivedEmail) -> list[Found]:
    """Several, where customers share an address: it may be from any, so each is paused."""
    if case := Case.objects.filter(pk=case_named_by(email.recipients) or 0).first():
        return [Found(case.customer_id, case.pk, "address")]
    if delivery := delivery_answered_by(email):
        return [Found(delivery.customer_id, delivery.draft.case_id, "thread")]
    earlier = Reply.objects.filter(message_id__in=email.thread_ids[-50:]).last()
    if earlier and earlier.customer_id:
        return [Found(earlier.customer_id, earlier.case_id, "thread")]
    return (
        customers_at([email.sender])
        or _found(_colleagues_of(email.sender), "domain")
        or _found(_owner_of_invoice_in(email.subject), "invoice")
    )


def customers_at(addresses: Iterable[str]) -> list[Found]:
    contacts = Contact.objects.filter(email__in=[address for address in addresses if address][:100])
    return _found(contacts.values_list("customer_id", flat=True), "sender")


def delivery_keys(message_ids: Iterable[str]) -> list[uuid.UUID]:
    keys = []
    for message_id in list(message_ids)[-50:]:
        with suppress(ValueError):
            keys.append(uuid.UUID(message_id.strip("<>").partition("@")[0]))
    return keys


def delivery_answered_by(email: ReceivedEmail) -> Delivery | None:
    deliveries = Delivery.objects.filter(idempotency_key__in=delivery_keys(email.thread_ids))
    return deliveries.select_related("draft").last()


def main_case_of(customer_id: int) -> int | None:
    cases = Case.objects.filter(customer_id=customer_id).order_by("-is_open", "-outstanding")
    return cases.values_list("pk", flat=True).first()


def _found(customer_ids: Iterable[int], by: str) -> list[Found]:
    return [Found(pk, main_case_of(pk), by) for pk in sorted(set(customer_ids))]


def _colleagues_of(sender: str) -> set[int]:
    domain = sender.rpartition("@")[2]
    if not domain or _PUBLIC_MAIL.fullmatch(domain):
        return set()
    colleagues = Contact.objects.filter(email__endswith=f"@{domain}")
    customer_ids = set(colleagues.values_list("customer_id", flat=True))
    return customer_ids if len(customer_ids) <= _MOST_SHARING_A_DOMAIN else set()


def _owner_of_invoice_in(subject: str) -> set[int]:
    """As when a lawyer or a trustee writes, from an address that we have never seen."""
    words = re.findall(r"\w[\w/-]{2,}\w", subject)[:50]
    numbers = [word for word in words if not re.fullmatch(r"20\d\d", word)]
    invoices = Invoice.objects.filter(number__in=numbers, outstanding__gt=0)
    customer_ids = set(invoices.values_list("case__customer_id", flat=True))
    return customer_ids if len(customer_ids) == 1 else set()
