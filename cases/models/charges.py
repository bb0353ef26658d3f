from enum import StrEnum

from django.db import models

from accounts.models import MerchantOwned, choices
from cases.models.customers import Customer
from cases.models.invoices import Invoice
from compliance.interest import DayCount


class Ground(StrEnum):
    NONE = "none"
    CONTRACT = "contract"
    STATUTE = "statute"


class ChargeBasis(MerchantOwned):
    """An owner's word on why charges are due. The one with no customer is the default."""

    customer = models.OneToOneField(Customer, null=True, on_delete=models.PROTECT, related_name="+")
    ground = models.CharField(max_length=10, choices=choices(Ground))
    statute = models.CharField(max_length=40, blank=True)
    term = models.JSONField(null=True, help_text="The contract's late fee, as it was confirmed.")
    fee = models.JSONField(null=True, help_text="A one-off fee that it agrees besides interest.")
    fee_days = models.JSONField(default=list, help_text="The days late on which a fee falls.")
    day_count = models.CharField(max_length=10, choices=choices(DayCount))
    since = models.DateField(help_text="Invoices that were paid before this are left alone.")

    class Meta:
        constraints = [
            models.UniqueConstraint(
                fields=["merchant"], condition=models.Q(customer=None), name="one_default_basis"
            )
        ]


class EnteredRate(MerchantOwned):
    """For days that the shipped table lacks. Of two that overlap, the later entry counts."""

    table = models.CharField(max_length=40)
    first = models.DateField()
    last = models.DateField()
    percent = models.DecimalField(max_digits=7, decimal_places=4)
    source = models.CharField(max_length=200)


class Waiver(MerchantOwned):
    """Nothing more is ever charged on this invoice."""

    invoice = models.OneToOneField(Invoice, on_delete=models.PROTECT, related_name="waiver")
    dated = models.DateField()
