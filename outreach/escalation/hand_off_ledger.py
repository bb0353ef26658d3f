"""A case's ledger rows, in a form whose hashes a stranger can work out again."""

import json
from collections.abc import Sequence
from datetime import UTC
from typing import Any

from django.db.models import OuterRef, Q, Subquery

from cases.models import Case
from ledger.chain import HASHED_FIELDS
from ledger.models import Decision
from outreach.escalation.hand_off_messages import without_secrets
from outreach.models import Reply
from payments.models import Allocation, Receipt

METHOD = f"""\
How to check these ledger rows

rows.jsonl holds one JSON object on each line. To work out a row's hash:

1. Make a JSON array of these values of the row, in this order:
   {", ".join(["previous_hash", "at", *HASHED_FIELDS])}
2. Write it with no spaces, with the keys of every object sorted, with each
   character outside ASCII as a \\u escape, and with numbers as the row has them.
   In Python: json.dumps(values, sort_keys=True, separators=(",", ":"))
3. Take the SHA-256 of that text. In lower-case hex, it is the row's "hash".

"previous_hash" is the hash of the row before it in the merchant's whole ledger.
Where "sequence" jumps, the rows between are about something else, and are left out.
Amounts are in the currency's smallest unit, such as cents.

A row's words (names, and the reasons given) are kept apart from it, and are not in
this file. "text_digest" is their salted digest.

A row marked "withheld" also concerns another customer, as when one payment was split,
or it holds a secret. Only its place in the chain is given, so it cannot be checked here.

The ledger also records drafts that were never sent, and what was rehearsed in a dry run.
The chronology, not the ledger, says what reached the customer.

The hashes have no key. They show a change by anyone who did not also work out every
later hash again. They do not prove when a row was written.
"""


def ledger_files(case: Case) -> dict[str, bytes]:
    before = Decision.objects.filter(sequence=OuterRef("sequence") - 1).values("hash")
    theirs = Decision.objects.filter(
        Q(case_id=case.pk) | Q(case_id=None), customer_id=case.customer_id
    )
    rows = list(theirs.annotate(previous_hash=Subquery(before)).order_by("sequence"))
    shared = _shared_with_others(rows, case)
    lines = [json.dumps(_exported(row, row.previous_hash or "", shared)) + "\n" for row in rows]
    return {"ledger/README.txt": METHOD.encode(), "ledger/rows.jsonl": "".join(lines).encode()}


def _exported(row: Decision, previous_hash: str, shared: dict[str, set[int]]) -> dict[str, Any]:
    link = {
        "sequence": row.sequence,
        "at": row.at.astimezone(UTC).isoformat(),
        "action": row.action,
        "previous_hash": previous_hash,
        "hash": row.hash,
    }
    whole = link | {name: getattr(row, name) for name in HASHED_FIELDS}
    text = json.dumps(whole)
    is_shared = any(_named(row, kind) in ids for kind, ids in shared.items())
    return link | {"withheld": True} if is_shared or without_secrets(text) != text else whole


def _shared_with_others(rows: Sequence[Decision], case: Case) -> dict[str, set[int]]:
    """Receipts and replies that were split with another customer, or turned out to be theirs."""
    receipts, replies = ({_named(row, kind) for row in rows} for kind in ("receipt", "reply"))
    ours = Receipt.objects.filter(pk__in=receipts, customer_id=case.customer_id)
    split = Allocation.objects.filter(receipt__in=ours).exclude(
        invoice__case__customer_id=case.customer_id
    )
    only_ours = ours.exclude(pk__in=split.values("receipt_id")).values_list("pk", flat=True)
    moved = Reply.objects.filter(pk__in=replies).exclude(customer_id=case.customer_id)
    return {
        "receipt": receipts - {0, *only_ours},
        "reply": set(moved.values_list("pk", flat=True)),
    }


def _named(row: Decision, kind: str) -> int:
    pk = row.facts.get(kind, row.output.get(kind))
    return pk if isinstance(pk, int) else 0
