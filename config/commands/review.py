"""Reviewing drafts."""

from textwrap import indent
from typing import Any

import click

from accounts import clock
from compliance.refusal import Refusal
from config.commands.invocation import Invocation, command, count
from ledger.actor import OPERATOR
from outreach.drafts import waiting_drafts
from outreach.models import Draft
from outreach.review import Reviewed, approve_drafts, reject_drafts
from outreach.revising import instruct_revision

DRAFT_ID = click.IntRange(1, 2**62)


def _draft_json(draft: Draft) -> dict[str, Any]:
    return {
        "id": str(draft.pk),
        "customer": draft.case.customer.name,
        "channel": draft.channel,
        "kind": draft.kind,
        "stage": draft.stage or draft.kind,
        "to": draft.facts.to,
        "subject": draft.subject,
        "body": draft.body,
        "reasoning": draft.reasoning,
        "changes": draft.changes,
        "engine": draft.engine,
        "tone_coach": draft.stored_review,
        "attachments": [attachment.name for attachment in draft.facts.attachments],
    }


@command("drafts")
def drafts(call: Invocation) -> None:
    waiting = waiting_drafts(now=clock.now()).select_related("case__customer").order_by("pk")
    listed = [_draft_json(draft) for draft in waiting.iterator()]

    def show() -> None:
        for draft in listed:
            click.secho(f"Draft {draft['id']}: {draft['stage']}, {draft['customer']}", bold=True)
            click.echo(" ".join([draft["reasoning"], *draft["changes"]]))
            head = (
                f"To: {', '.join(draft['to']) or '(no address yet)'}\nSubject: {draft['subject']}"
            )
            click.echo(indent(f"\n{head}\n\n{draft['body']}", "    "))
        click.echo(f"{count(len(listed), 'draft')} waiting.")

    call.answer(listed, show)


@command("approve")
@click.argument("ids", metavar="[ID]...", nargs=-1, type=DRAFT_ID)
@click.option("--all", "everything", is_flag=True, help="Every waiting draft that may go.")
def approve(call: Invocation, ids: tuple[int, ...], everything: bool) -> None:
    """They leave with the next tick that falls in the customer's writing hours."""
    if bool(ids) == everything:
        raise Refusal("Give either draft ids or --all.")
    now = clock.now()
    chosen = ids or list(waiting_drafts(now=now).order_by("pk").values_list("pk", flat=True))
    result = approve_drafts(draft_ids=chosen, all_or_none=bool(ids), actor=OPERATOR, now=now)
    _report(call, result, "approved", all_or_none=bool(ids))


@command("reject")
@click.argument("ids", metavar="ID...", nargs=-1, required=True, type=DRAFT_ID)
@click.option("--reason", default="", help="For the ledger.")
def reject(call: Invocation, ids: tuple[int, ...], reason: str) -> None:
    result = reject_drafts(
        draft_ids=ids, reason=reason, all_or_none=True, actor=OPERATOR, now=clock.now()
    )
    _report(call, result, "rejected", all_or_none=True)


@command("revise")
@click.argument("draft_id", metavar="ID", type=DRAFT_ID)
@click.argument("instruction")
def revise(call: Invocation, draft_id: int, instruction: str) -> None:
    """For example: dunwell revise 12 "warmer, and mention the reorder" """
    draft = instruct_revision(
        draft_id=draft_id, instruction=instruction, actor=OPERATOR, now=clock.now()
    )
    shown = f"Draft {draft.pk} replaces {draft_id}. {' '.join(draft.changes)}\n\n{draft.body}"
    call.answer(_draft_json(draft), shown)


def _report(call: Invocation, result: Reviewed, verb: str, *, all_or_none: bool) -> None:
    refusals = [f"Draft {pk}: {reason}" for pk, reason in result.refused.items()]
    if refusals and all_or_none:
        raise Refusal("\n".join([*refusals, f"Nothing was {verb}."]))
    call.answer(
        {verb: list(map(str, result.done)), "refused": result.refused},
        "\n".join([*refusals, f"{count(len(result.done), 'draft')} {verb}."]),
    )
