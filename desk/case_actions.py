"""What a person may do to a case and its invoices."""

from django import forms

from accounts.models import Role
from cases import customers, entries
from cases.models import Case, Invoice
from compliance.money import Money
from compliance.vocabulary import Route
from desk.actions import Data, Done, action
from desk.forms import ActionForm, ReasonForm, amount_field, reason_field
from desk.visit import By


class RouteForm(ActionForm[Case]):
    route = forms.ChoiceField(
        widget=forms.RadioSelect,
        choices=[
            (Route.LITE.value, "Lite: a friendly and a firm reminder, then it is left to you"),
            (Route.IN_SPOT.value, "In spot: the full cadence"),
            (Route.ATTORNEY.value, "Attorney: no automatic contact"),
            ("rules", "Let the rules choose, by the amount overdue"),
        ],
    )
    reason = reason_field()

    def prepare(self) -> None:
        self.initial = {"route": self.target.chosen_route or "rules"}


@action(Case, "Re-route", form=RouteForm, explanation="A route that a person chooses stays.")
def reroute(case: Case, data: Data, by: By) -> Done:
    route = None if data["route"] == "rules" else Route(data["route"])
    customers.choose_route(case_id=case.pk, route=route, reason=data["reason"], **by)
    if route is None:
        return Done("The rules choose the route again.")
    return Done(f"The case is on the {route.replace('_', ' ')} route.")


@action(
    Case,
    "Replace the pay link",
    form=ActionForm,
    explanation="For a link that reached the wrong person. The link in every message already "
    "sent stops working.",
    is_grave=True,
)
def replace_pay_link(case: Case, data: Data, by: By) -> Done:
    customers.replace_pay_link(case_id=case.pk, **by)
    return Done("The pay link is replaced.")


class WriteOffForm(ReasonForm):
    def prepare(self) -> None:
        case = self.target.case
        self.figure = f"{case.money(self.target.outstanding)} owed by {case.customer}"


@action(
    Invoice,
    "Write off",
    form=WriteOffForm,
    explanation="All that is outstanding on this invoice is written off, and it is no longer "
    "chased. This cannot be undone. Write it off in your books too.",
    role=Role.OWNER,
    is_grave=True,
)
def write_off(invoice: Invoice, data: Data, by: By) -> Done:
    entries.write_off(invoice_id=invoice.pk, reason=data["reason"], **by)
    return Done(f"{invoice.case.money(invoice.outstanding)} of {invoice} is written off.")


class CreditForm(WriteOffForm):
    field_order = ["amount"]
    amount = amount_field()


@action(
    Invoice,
    "Give the credit",
    form=CreditForm,
    explanation="It comes off this invoice at once. Enter it against the same invoice in your "
    "books, and it is not counted twice.",
    role=Role.OWNER,
)
def credit(invoice: Invoice, data: Data, by: By) -> Done:
    amount = Money.exact(data["amount"], invoice.case.currency)
    entries.give_credit(invoice_id=invoice.pk, amount=amount.minor, reason=data["reason"], **by)
    return Done(f"{amount} is taken off {invoice}.")


@action(Invoice)
def earmark(credit: Invoice, data: Data, by: By) -> Done:
    customers.earmark_credit(invoice_id=credit.pk, earmarked=True, **by)
    return Done(f"{credit} is earmarked, and no longer reduces what the case asks for.")


@action(Invoice)
def release(credit: Invoice, data: Data, by: By) -> Done:
    customers.earmark_credit(invoice_id=credit.pk, earmarked=False, **by)
    return Done(f"{credit} reduces what the case asks for again.")
