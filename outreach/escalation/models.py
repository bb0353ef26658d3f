from django.db import models

from accounts.models import MerchantOwned
from cases.models import Case, Customer


class Intent(MerchantOwned):
    """What an owner means to do if the debt stays unpaid. A letter names nothing else."""

    case = models.OneToOneField(Case, on_delete=models.PROTECT, related_name="+")
    steps = models.JSONField(default=list)
    invoice_ids = models.JSONField(default=list, help_text="It lapses once these are all paid.")
    recorded_at = models.DateTimeField()


class PostalAddress(MerchantOwned):
    customer = models.OneToOneField(Customer, on_delete=models.PROTECT, related_name="+")
    text = models.TextField()


class OwnReminder(MerchantOwned):
    """A member's word that the merchant reminded the customer in writing, outside Dunwell."""

    case = models.ForeignKey(Case, on_delete=models.PROTECT, related_name="+")
    sent_on = models.DateField()
    invoice_ids = models.JSONField(default=list)

    class Meta:
        constraints = [models.UniqueConstraint(fields=["case", "sent_on"], name="one_own_a_day")]
