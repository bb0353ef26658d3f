"""Which ledger rows become events. These names and payloads are a promise; the ledger's are not."""

import json
from datetime import UTC, datetime
from typing import NamedTuple

from ledger.models import Decision


class Event(NamedTuple):
    meaning: str
    actions: tuple[str, ...]
    about: str = ""  # the payload holds this thing's id


EVENTS = {
    "books.updated": Event(
        "An export or an upsert was stored", ("import.receivables", "invoices.entered")
    ),
    "draft.created": Event("A draft was written", ("draft.written",), "draft"),
    "draft.approved": Event("A draft was approved", ("draft.approved",), "draft"),
    "draft.rejected": Event("A draft was rejected", ("draft.rejected",), "draft"),
    "draft.sent": Event("A message left", ("delivery.sent",), "draft"),
    "reply.received": Event("A reply arrived", ("reply.received",), "reply"),
    "reply.read": Event("A reply was read", ("reply.read", "reply.corrected"), "reply"),
    "hold.placed": Event("A hold was placed", ("hold.placed",), "hold"),
    "hold.lifted": Event("A hold was lifted", ("hold.lifted",), "hold"),
    "receipt.cleared": Event("Money arrived", ("receipt.matched",), "receipt"),
    "receipt.changed": Event(
        "A receipt was assigned, unmatched or restored",
        ("receipt.assigned", "receipt.unmatched", "receipt.return_undone"),
        "receipt",
    ),
    "receipt.returned": Event(
        "Money went back", ("receipt.reversed", "receipt.returned"), "receipt"
    ),
    "policy.changed": Event("The policy changed", ("policy.changed",)),
}
TYPE_OF = {action: name for name, event in EVENTS.items() for action in event.actions}


def body_of(row: Decision, *, live_since: datetime | None) -> str:
    """Ids only: a receiver asks the API for the rest, and no name sits in the log."""
    name = TYPE_OF[row.action]
    ids = {"customer_id": row.customer_id, "case_id": row.case_id}
    if about := EVENTS[name].about:
        ids[f"{about}_id"] = (row.facts | row.output).get(about)
    data = {
        "sequence": row.sequence,
        "dry_run": live_since is None or row.at < live_since,
        **{field: str(pk) if pk else None for field, pk in ids.items()},
    }
    return json.dumps({"type": name, "timestamp": row.at.astimezone(UTC).isoformat(), "data": data})
