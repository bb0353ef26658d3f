from email.message import EmailMessage

from rest_framework import serializers

from agents.replies.values import Intent, Signal
from api.door import Call, Resource, operation
from api.fields import Day, Id, Input, Line, Shape, Text, Word, free_text
from api.keys import Scope
from api.paging import PageQuery, page, page_of
from api.parsing import RawEmail
from outreach.mail.reading import EmailType, UnreadableEmail, read_email
from outreach.models import Reply, ReplyStatus
from outreach.replies.receiving import receive


class ReadingSerializer(Shape):
    intent = Word(Intent)
    signals = serializers.ListField(child=Word(Signal))
    date = Day(allow_null=True, help_text="Of the payment that was promised or made.")
    amount = Text(help_text="The sum that it names, as a decimal string.")
    invoice_numbers = serializers.ListField(child=serializers.CharField())
    confidence = serializers.FloatField()


class ReplySerializer(Shape):
    id = Id()
    customer_id = Id(allow_null=True)
    case_id = Id(allow_null=True)
    currency = Text(source="case.currency")
    type = Word(EmailType)
    status = Word(ReplyStatus)
    sender = free_text()
    subject = free_text()
    text = free_text(help_text="Without quoted mail.")
    reading = ReadingSerializer(allow_null=True)
    written_at = serializers.DateTimeField()
    received_at = serializers.DateTimeField()


class ReceivedSerializer(Shape):
    results = ReplySerializer(many=True, help_text="One for each customer whom it concerns.")


class ReplyQuery(PageQuery):
    customer_id = Id(required=False)
    status = Word(ReplyStatus, required=False)
    type = Word(EmailType, required=False)


class NewReply(Input):
    sender = serializers.EmailField(max_length=254, help_text="It tells whose reply this is.")
    subject = Line(default="", allow_blank=True, max_length=500)
    text = serializers.CharField(max_length=200_000)


def _received(raw: bytes, call: Call) -> object:
    return {"results": receive(read_email(raw), **call.by)}


class Replies(Resource):
    @operation("list_replies", Scope.REPLIES_READ, page_of(ReplySerializer), query=ReplyQuery)
    def get(self, call: Call) -> object:
        replies = Reply.objects.select_related("case").defer("quoted")
        return page(call, replies, {name: name for name in ("customer_id", "status", "type")})

    @operation("post_reply", Scope.REPLIES_WRITE, ReceivedSerializer, body=NewReply, status=202)
    def post(self, call: Call) -> object:
        """The customer is paused at once, and the reply is read in a moment. One from an unknown
        sender goes to a person."""
        message = EmailMessage()
        try:
            message["From"], message["Subject"] = call.body["sender"], call.body["subject"]
            message["Date"] = call.now
            message.set_content(call.body["text"])
            raw = message.as_bytes()
        except ValueError:
            raise UnreadableEmail("The sender or subject cannot stand in an email.") from None
        return _received(raw, call)


class Email(Resource):
    parser_classes = [RawEmail]

    @operation(
        "post_email",
        Scope.REPLIES_WRITE,
        ReceivedSerializer,
        body={RawEmail.media_type: {"type": "string", "format": "binary"}},
        status=202,
    )
    def post(self, call: Call) -> object:
        """A whole email as it arrived, which may be a bounce. The same one again adds nothing."""
        return _received(call.body or b"", call)


class OneReply(Resource):
    @operation("get_reply", Scope.REPLIES_READ, ReplySerializer, has_id=True)
    def get(self, call: Call) -> object:
        return Reply.objects.get(pk=call.id)


ROUTES = [("replies/", Replies), ("replies/email/", Email), ("replies/<int:id>/", OneReply)]
