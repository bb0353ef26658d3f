"""Charging a saved card after a spoken mandate. It is a plan of one instalment, due today."""

from collections.abc import Sequence
from datetime import datetime

from cases.promises import record_plan
from cases.snapshot import Snapshot
from compliance.vocabulary import Method
from ledger.actor import CUSTOMER
from ledger.lock import merchant_lock
from payments.stripe.accounts import current_account, methods_of
from payments.stripe.mandates import BadMandate, agree_to_mandate
from payments.stripe.models import Mandate, MandateStatus


def saved_card(snapshot: Snapshot) -> Mandate | None:
    """One saved for an earlier plan. A debit by phone would need a recording (PAY-ACH)."""
    account, allowed = current_account(), snapshot.policy.payment_methods
    if Method.CARD not in methods_of(account, snapshot.case.currency) or Method.CARD not in allowed:
        return None
    theirs = Mandate.objects.filter(account=account, plan__case=snapshot.case, method=Method.CARD)
    return theirs.exclude(agreed_at=None).order_by("pk").last()


@merchant_lock()
def charge_by_word(
    snapshot: Snapshot,
    *,
    amount: int,
    invoice_ids: Sequence[int],
    signer: str,
    text: str,
    now: datetime,
) -> None:
    """The sweep then makes the charge, once."""
    if (card := saved_card(snapshot)) is None:
        raise BadMandate("Their card is no longer saved.")
    plan = record_plan(
        case_id=snapshot.case.pk,
        instalments=[(snapshot.today, amount)],
        invoice_ids=invoice_ids,
        actor=CUSTOMER,
        now=now,
    )
    plan.reminded_for = snapshot.today
    plan.save(update_fields=["reminded_for"])
    mandate = Mandate.objects.create(
        merchant_id=card.merchant_id,
        account_id=card.account_id,
        plan=plan,
        status=MandateStatus.SAVED,
        stripe_customer_id=card.stripe_customer_id,
        payment_method_id=card.payment_method_id,
        method=card.method,
        last4=card.last4,
        started_at=now,
    )
    agree_to_mandate(mandate_id=mandate.pk, signer=signer, text=text, now=now)
