"""Puts replies in, and reads them as a test says, whatever the reader would make of them."""

from email.message import EmailMessage

from agents.replies.values import Reading
from outreach.mail.reading import read_email
from outreach.models import Reply
from outreach.replies.handling import correct_reading
from outreach.replies.receiving import receive


def raw_email(text, *, sender="ap@harbor.example", to="", subject="Re: Invoice", attachment=""):
    message = EmailMessage()
    message["From"], message["Subject"] = sender, subject
    message["To"] = to or "owner@northwind.example"
    message.set_content(text)
    if attachment:
        message.add_attachment(b"%PDF", maintype="application", subtype="pdf", filename=attachment)
    return message.as_bytes()


def arrives(world, text, **envelope):
    (reply,) = receive(read_email(raw_email(text, **envelope)), **world.by_operator)
    return reply


def read_as(world, reply, intent, **details):
    reading = Reading(intent=intent, **details)
    correct_reading(reply_id=reply.pk, reading=reading, **world.by_operator)
    return Reply.objects.get(pk=reply.pk)
