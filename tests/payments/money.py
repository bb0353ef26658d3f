"""Short ways to make money move."""

import uuid

from compliance.money import Money
from compliance.vocabulary import Method
from payments.cheques import Batch, Cheque, record_batch
from payments.collecting import record_collected
from payments.models import Receipt, ReturnCause
from payments.receipts import reverse_receipt
from payments.returns import return_money, undo_return
from tests.world import HARBOR


def usd(dollars):
    return Money(round(dollars * 100), "USD")


def collect(world, dollars, *numbers, key="pi_1", customer=HARBOR, method=Method.CARD, **details):
    return record_collected(
        customer_id=world.customer(customer).pk,
        amount=usd(dollars),
        method=method,
        external_id=key,
        received_on=details.pop("received_on", world.today),
        invoice_ids=[world.invoice(number).pk for number in numbers],
        now=world.now,
        **details,
    )


def give_back(world, receipt, dollars, cause="refund", *, key="re_1"):
    return return_money(
        receipt_id=receipt.pk,
        amount=usd(dollars).minor,
        cause=ReturnCause(cause),
        external_id=key,
        reason="",
        **world.by_operator,
    )


def get_back(world, key="re_1"):
    undo_return(external_id=key, reason="", **world.by_operator)


def reverse(world, receipt):
    reverse_receipt(receipt_id=receipt.pk, reason="", **world.by_operator)


def deposit(world, *rows, key=None, **details):
    """Each row is a payer, a cheque number, dollars and a memo."""
    cheques = [Cheque(payer, number, usd(dollars), memo) for payer, number, dollars, memo in rows]
    batch = Batch(key or str(uuid.uuid4()), world.today, cheques, **details)
    return record_batch(batch=batch, **world.by_operator)


def received_net():
    """Dollars that are still here."""
    here = Receipt.objects.filter(status="cleared")
    return sum(receipt.amount - receipt.returned for receipt in here) / 100
