"""Customers' details and contacts."""

from typing import Any

from django import forms

from cases import customers
from cases.models import Contact, ContactRole, Customer
from compliance.vocabulary import Label
from desk import cells
from desk.actions import Data, Done, action
from desk.forms import ActionForm, FieldsForm, reason_field
from desk.visit import By
from outreach.labels import choose_label
from outreach.phone.consents import set_phone_contact


class AddressForm(ActionForm[Any]):
    email = forms.EmailField()
    name = forms.CharField(required=False, max_length=200, help_text="Messages greet them by it.")


class ContactForm(AddressForm):
    field_order = ("email", "phone")

    email = forms.EmailField(required=False)
    phone = forms.CharField(
        required=False,
        max_length=40,
        widget=forms.TextInput({"type": "tel"}),
        help_text="Nobody is called or texted until you record their consent.",
    )
    role = forms.ChoiceField(
        initial=ContactRole.TO.value,
        widget=forms.RadioSelect,
        choices=[
            (ContactRole.TO.value, "To: gets every message"),
            (ContactRole.COPY.value, "Copy: is copied on every message"),
            (ContactRole.ESCALATION.value, "Escalation: is copied on firm reminders"),
        ],
    )

    def clean(self) -> None:
        if not (self.errors or self.cleaned_data["email"] or self.cleaned_data["phone"]):
            self.add_error("email", "Give an email address, a phone number or both.")


@action(Customer, "Add the contact", form=ContactForm)
def add_contact(customer: Customer, data: Data, by: By) -> Done:
    who = {"email": data["email"], "name": data["name"], "role": ContactRole(data["role"])}
    if data["phone"]:
        contact = set_phone_contact(customer_id=customer.pk, phone=data["phone"], **who, **by)
    else:
        contact = customers.set_contact(customer_id=customer.pk, **who, **by)
    return Done(f"{contact} is a contact of {customer}.")


@action(
    Contact,
    "Remove the contact",
    form=ActionForm,
    explanation="Nothing more goes to this address, and an import does not bring it back.",
    is_grave=True,
)
def remove_contact(contact: Contact, data: Data, by: By) -> Done:
    customers.remove_contact(contact_id=contact.pk, **by)
    return Done(f"{contact} is removed.")


class LabelForm(ActionForm[Customer]):
    label = forms.ChoiceField(
        widget=forms.RadioSelect,
        choices=[
            *((label.value, cells.words(label)) for label in Label),
            ("investigator", "Let the Investigator choose, from the last six months"),
        ],
    )
    reason = reason_field()

    def prepare(self) -> None:
        customer = self.target
        self.initial = {"label": customer.label if customer.label_is_chosen else "investigator"}


@action(
    Customer,
    "Change the label",
    form=LabelForm,
    explanation="The label bears on the route and the tone. One that a person chooses stays.",
)
def change_label(customer: Customer, data: Data, by: By) -> Done:
    label = None if data["label"] == "investigator" else Label(data["label"])
    choose_label(customer_id=customer.pk, label=label, reason=data["reason"], **by)
    if label is None:
        return Done("The Investigator chooses the label again.")
    return Done(f"{customer} is labelled: {cells.words(label).lower()}.")


class DetailsForm(FieldsForm):
    names = customers.DETAILS


@action(
    Customer,
    "Save the details",
    form=DetailsForm,
    explanation="They decide the writing hours, the holidays, and which laws the guard applies.",
)
def change_details(customer: Customer, data: Data, by: By) -> Done:
    customers.change_customer(customer_id=customer.pk, values=data, **by)
    return Done("The details are saved.")
