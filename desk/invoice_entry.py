"""A person adds one invoice by hand."""

from django import forms

from accounts.merchants import current_merchant
from cases.models import Customer
from compliance.money import Money, currency_code
from desk.actions import Data, Done, action
from desk.door import Page
from desk.forms import ActionForm, amount_field, date_field
from desk.links import page_of
from desk.visit import By
from intake.entering import add_invoice


class InvoiceForm(ActionForm[Customer]):
    number = forms.CharField(
        label="Invoice number", max_length=100, help_text="Exactly as your books have it."
    )
    amount = amount_field(label="Amount outstanding")
    currency = forms.CharField(max_length=3)
    issued = date_field(label="Issued on", required=False)
    due = date_field(label="Due on")

    def prepare(self) -> None:
        case = self.target.cases.order_by("-is_open", "pk").first()
        self.initial = {"currency": (case or current_merchant()).currency}


@action(
    Customer,
    "Add an invoice",
    form=InvoiceForm,
    explanation=(
        "Put it in your books too. If your next full export lists this number, the two become "
        "one invoice. If it does not, Dunwell closes this one and stops chasing it."
    ),
)
def enter_invoice(customer: Customer, data: Data, by: By) -> Done:
    amount = Money.exact(data["amount"], currency_code(data["currency"]))
    invoice = add_invoice(
        customer_id=customer.pk,
        number=data["number"],
        amount=amount,
        issued=data["issued"],
        due=data["due"],
        **by,
    )
    return Done(f"Invoice {invoice} was added, for {amount}.", page_of(invoice))


PAGES: list[Page] = [("customers/<int:pk>/invoice/", enter_invoice, "customer-invoice")]
