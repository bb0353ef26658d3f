"""Sets up a merchant, in a dry run, from nothing but an export."""

from collections import Counter
from dataclasses import dataclass, replace
from datetime import datetime
from pathlib import Path

from django.db import transaction

from accounts.merchants import create_merchant
from accounts.models import Member, Merchant
from accounts.policies import change_policy, current_policies
from cases.books import confirm_books
from cases.models import Books
from intake.importing import Imported, ImportOptions, ImportRefused, import_file
from intake.readers.recognise import read_file
from intake.readers.values import ReadOptions, Receivables
from ledger.actor import OPERATOR
from ledger.tenancy import merchant_scope

OWNER = "owner@demo.example"


@dataclass(frozen=True)
class Demo:
    merchant: Merchant
    imported: Imported


@transaction.atomic
def set_up_demo(path: Path, options: ImportOptions, *, timezone: str, now: datetime) -> Demo:
    """Run again for the same company, it takes the file as that demo's new books."""
    export = read_file(path, ReadOptions(columns=options.columns, date_order=options.date_order))
    if not isinstance(export, Receivables):
        raise ImportRefused(f"{path.name} is not an export of receivables, which a demo needs.")
    name = export.company[:200] or "Your Company"
    currencies = Counter(item.outstanding.currency for item in export.items) or Counter(["USD"])
    merchant = _earlier_demo(name) or create_merchant(
        name=name,
        email=OWNER,
        timezone=timezone,
        currency=currencies.most_common(1)[0][0],
        actor=OPERATOR,
        now=now,
    )
    with merchant_scope(merchant.pk):
        options = replace(options, replace_layout=True)
        imported = import_file(path=path, options=options, actor=OPERATOR, now=now)
        change_policy(values={"draft_without_address": True}, actor=OPERATOR, now=now)
        age = (now.astimezone(merchant.zone).date() - Books.objects.get().fresh_on).days
        if age > current_policies().general.books_fresh_days:
            confirm_books(actor=OPERATOR, now=now)
            imported.notes.append(
                f"The export is {age} days old. The demo treats it as fresh; "
                "real chasing would wait for a new one."
            )
    return Demo(merchant, imported)


def _earlier_demo(name: str) -> Merchant | None:
    """Never one that has been made real, by going live or by a sending address of its own."""
    demos = Member.objects.across_merchants().filter(user__email=OWNER).values("merchant_id")
    return Merchant.objects.filter(pk__in=demos, name=name, email=OWNER, live_since=None).first()
