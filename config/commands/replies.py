"""Replies, and the ways that they arrive."""

from textwrap import indent, shorten

import click

from accounts import clock
from config.commands.invocation import Invocation, command, count
from ledger.actor import OPERATOR
from ledger.tenancy import current_merchant_id
from outreach.models import Mailbox, Reply, ReplyStatus
from outreach.replies.addresses import logging_address
from outreach.replies.effects import describe
from outreach.replies.mailbox import set_mailbox


@command("replies")
@click.option("--all", "everything", is_flag=True, help="Those that were dealt with, too.")
def replies(call: Invocation, everything: bool) -> None:
    found = Reply.objects.select_related("customer").defer("quoted").order_by("pk")
    listed = list(found if everything else found.exclude(status=ReplyStatus.DONE))

    def show() -> None:
        for reply in listed:
            read_as = f": {describe(reply.reading)}" if reply.reading else ""
            click.secho(f"{reply} ({reply.customer or 'no customer'}){read_as}", bold=True)
            click.echo(indent(shorten(reply.text, 400), "    "))
        click.echo(f"{count(len(listed), 'message')}.")

    data = [
        {
            "id": str(reply.pk),
            "customer": reply.customer.name if reply.customer else None,
            "type": reply.type,
            "sender": reply.sender,
            "subject": reply.subject,
            "text": reply.text,
            "status": reply.status,
            "reading": reply.stored_reading,
        }
        for reply in listed
    ]
    call.answer(data, show)


@command("mailbox")
@click.option("--connect", is_flag=True, help="Asks for imaps://user:password@host/INBOX.")
@click.option("--disconnect", is_flag=True)
def mailbox(call: Invocation, connect: bool, disconnect: bool) -> None:
    """The address is asked for, or read from standard input, to keep it out of shell history."""
    if connect or disconnect:
        url = click.prompt("Mailbox", hide_input=True, err=True) if connect else None
        set_mailbox(url=url, actor=OPERATOR, now=clock.now())
    stored, log_to = Mailbox.objects.first(), logging_address(current_merchant_id())
    lines = ["A mailbox is connected." if stored else "No mailbox is connected."]
    if log_to:
        lines.append(f"Replies come to the inbound domain. Copy your own mail to {log_to}")
    read_at = stored.read_at.isoformat() if stored and stored.read_at else None
    data = {"connected": bool(stored), "read_at": read_at, "logging_address": log_to or None}
    call.answer(data, "\n".join(lines))
