from django.db.models import Prefetch, QuerySet
from rest_framework import serializers

from api.door import Call, Resource, operation
from api.fields import Amount, Currency, Day, Id, Input, Line, Shape, Text, Word, money, yes_or_no
from api.keys import Scope
from api.paging import Filters, PageQuery, page, page_of
from compliance.refusal import Refusal
from compliance.vocabulary import Method
from payments.models import Allocation, AllocationKind, Receipt, ReceiptStatus, Settlement
from payments.receipts import record_receipt, reverse_receipt

_OURS = "api:"  # so that a caller's id can never be taken for a provider's


class AllocationSerializer(Shape):
    invoice_id = Id()
    invoice_number = Text(source="invoice.number")
    kind = Word(AllocationKind, help_text="A `claim` is of a payment that the books showed first.")
    amount = Amount("receipt.currency", help_text="Negative where one was undone.")


class ReceiptSerializer(Shape):
    id = Id()
    external_id = serializers.SerializerMethodField()
    customer_id = Id(allow_null=True)
    amount = Amount()
    currency = Currency()
    received_on = Day()
    method = Word(Method, allow_null=True)
    payer = Text()
    reference = Text()
    status = Word(ReceiptStatus)
    settlement = Word(Settlement)
    allocations = AllocationSerializer(many=True)
    unallocated = Amount()
    returned = Amount(help_text="The unallocated part that went back to the payer.")
    reasoning = Text()

    def get_external_id(self, receipt: Receipt) -> str | None:
        given = receipt.external_id
        return given.removeprefix(_OURS) if given.startswith(_OURS) else None


class ReceiptQuery(PageQuery):
    customer_id = Id(required=False)
    status = Word(ReceiptStatus, required=False)
    settlement = Word(Settlement, required=False)
    unclaimed = yes_or_no()
    received_from = Day(required=False)
    received_to = Day(required=False)


class NewReceipt(Input):
    amount = Amount()
    currency = Currency()
    received_on = Day(required=False, help_text="Today, unless given.")
    payer = Line(required=False, allow_blank=True, max_length=200)
    reference = Line(
        required=False, allow_blank=True, max_length=1000, help_text="Such as invoice numbers."
    )
    customer_id = Id(required=False)
    method = Word(Method, required=False)
    external_id = Line(
        required=False, max_length=190, help_text="The same one again gives the first receipt."
    )


class Reversal(Input):
    reason = serializers.CharField(max_length=2000)


def _receipts() -> QuerySet[Receipt]:
    allocations = Allocation.objects.select_related("invoice").order_by("pk")
    return Receipt.objects.prefetch_related(Prefetch("allocations", allocations))


class Receipts(Resource):
    @operation("list_receipts", Scope.RECEIPTS_READ, page_of(ReceiptSerializer), query=ReceiptQuery)
    def get(self, call: Call) -> object:
        filters: Filters = {
            **{name: name for name in ("customer_id", "status", "settlement")},
            "unclaimed": Receipt.unclaimed(),
            "received_from": "received_on__gte",
            "received_to": "received_on__lte",
        }
        return page(call, _receipts(), filters)

    @operation(
        "record_receipt", Scope.RECEIPTS_WRITE, ReceiptSerializer, body=NewReceipt, status=201
    )
    def post(self, call: Call) -> object:
        """It is matched by the invoice numbers in its reference, else by payer and amount."""
        details = dict(call.body)
        details["amount"] = money(details, "amount", details.pop("currency"))
        if "external_id" in details:
            details["external_id"] = _OURS + details["external_id"]
        receipt = record_receipt(**details, **call.by)
        if receipt.money != details["amount"]:
            raise Refusal(f"That external id is of receipt {receipt.pk}, for {receipt.money}.")
        return _receipts().get(pk=receipt.pk)


class OneReceipt(Resource):
    @operation("get_receipt", Scope.RECEIPTS_READ, ReceiptSerializer, has_id=True)
    def get(self, call: Call) -> object:
        return _receipts().get(pk=call.id)


class Reverse(Resource):
    @operation(
        "reverse_receipt", Scope.RECEIPTS_WRITE, ReceiptSerializer, body=Reversal, has_id=True
    )
    def post(self, call: Call) -> object:
        """For one that bounced, or was a mistake. What it paid reopens, and a person is told."""
        reverse_receipt(receipt_id=Receipt.objects.get(pk=call.id).pk, **call.body, **call.by)
        return _receipts().get(pk=call.id)


ROUTES = [
    ("receipts/", Receipts),
    ("receipts/<int:id>/", OneReceipt),
    ("receipts/<int:id>/reverse/", Reverse),
]
