"""Recording a receipt, and undoing one."""

import uuid
from typing import Any

from django import forms
from django.utils import timezone

from accounts.models import Merchant
from cases.models import Case
from compliance.money import Money, currency_code
from compliance.vocabulary import Method
from desk.actions import Data, Done, action
from desk.forms import ActionForm, OptionalReasonForm, ReasonForm, amount_field, date_field
from desk.links import page_of
from desk.lists.receipts import METHODS
from desk.visit import By, current_visit
from payments import receipts
from payments.credits import keep_as_credit
from payments.models import Disposal, Receipt

_BY_HAND = (Method.BANK, Method.SWIFT, Method.CHEQUE)


class ReceiptForm(ActionForm[Any]):
    amount = amount_field()
    currency = forms.CharField(max_length=3)
    received_on = date_field()
    method = forms.ChoiceField(
        required=False,
        choices=[("", "Not given"), *((method.value, METHODS[method]) for method in _BY_HAND)],
    )
    payer = forms.CharField(required=False, max_length=200, help_text="The name on the payment.")
    reference = forms.CharField(
        required=False, max_length=1000, help_text="What the payer wrote, such as invoice numbers."
    )
    # New each time that the form is drawn, so that submitting it twice records one receipt.
    external_id = forms.UUIDField(widget=forms.HiddenInput, initial=uuid.uuid4)

    def prepare(self) -> None:
        today = timezone.localdate(current_visit().now)
        self.initial = {
            "amount": self.query.get("amount"),
            "currency": self.target.currency,
            "received_on": today,
        }


def _record(data: Data, by: By, *, customer_id: int | None = None) -> Done:
    amount = Money.exact(data["amount"], currency_code(data["currency"]))
    receipt = receipts.record_receipt(
        amount=amount,
        received_on=data["received_on"],
        payer=data["payer"],
        reference=data["reference"],
        customer_id=customer_id,
        external_id=f"admin:{data['external_id']}",
        method=Method(data["method"]) if data["method"] else None,
        **by,
    )
    if receipt.money != amount:  # the back button brings back a form that was already used
        raise receipts.BadReceipt(
            f"This form already recorded {receipt}. Open a new one for another receipt."
        )
    return Done(f"Recorded {receipt}.", page_of(receipt))


@action(
    Merchant,
    "Record the receipt",
    form=ReceiptForm,
    explanation="Dunwell matches it to invoices by its reference, payer and amount. What it "
    "cannot match waits for you as unclaimed.",
)
def record(merchant: Merchant, data: Data, by: By) -> Done:
    return _record(data, by)


@action(
    Case,
    "Record the receipt",
    form=ReceiptForm,
    explanation="Dunwell matches it to this customer's invoices, by its reference and amount.",
)
def record_for_case(case: Case, data: Data, by: By) -> Done:
    return _record(data, by, customer_id=case.customer_id)


@action(
    Receipt,
    "Undo the match",
    form=ReasonForm,
    explanation="What it paid is open again, and the money returns to the unclaimed queue.",
)
def unmatch(receipt: Receipt, data: Data, by: By) -> Done:
    receipts.unmatch_receipt(receipt_id=receipt.pk, reason=data["reason"], **by)
    return Done("The match is undone, and the money is unclaimed.")


def _dispose(receipt: Receipt, disposal: Disposal, data: Data, by: By) -> Done:
    receipts.dispose_of_rest(receipt_id=receipt.pk, disposal=disposal, reason=data["reason"], **by)
    return Done(f"{Money(receipt.spare, receipt.currency)} is marked as {disposal}.")


@action(
    Receipt,
    "Mark as refunded",
    form=OptionalReasonForm,
    explanation="Dunwell moves no money. Use this once you have paid back what is unclaimed.",
)
def mark_refunded(receipt: Receipt, data: Data, by: By) -> Done:
    return _dispose(receipt, Disposal.REFUNDED, data, by)


@action(
    Receipt,
    "Keep as credit",
    form=ActionForm,
    explanation="With the customer's agreement. It pays what they have open now, oldest first, "
    "and then their next invoices.",
)
def keep(receipt: Receipt, data: Data, by: By) -> Done:
    keep_as_credit(receipt_id=receipt.pk, **by)
    return Done(f"{Money(receipt.spare, receipt.currency)} is kept as credit.")


@action(
    Receipt,
    "Dismiss",
    form=ReasonForm,
    explanation="For unclaimed money that pays no invoice, such as interest from the bank.",
)
def dismiss(receipt: Receipt, data: Data, by: By) -> Done:
    return _dispose(receipt, Disposal.DISMISSED, data, by)


@action(
    Receipt,
    "Reverse the receipt",
    form=ReasonForm,
    explanation="For a payment that the bank returned, or that was recorded by mistake. What it "
    "paid is open again.",
    is_grave=True,
)
def reverse(receipt: Receipt, data: Data, by: By) -> Done:
    receipts.reverse_receipt(receipt_id=receipt.pk, reason=data["reason"], **by)
    return Done("The receipt is reversed.")
