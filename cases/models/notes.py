from django.db import models

from accounts.models import MerchantOwned, User
from cases.models.customers import Customer


class Note(MerchantOwned):
    """What a member wrote down about a customer, or about a call that they made themselves."""

    customer = models.ForeignKey(Customer, on_delete=models.PROTECT, related_name="notes")
    author = models.ForeignKey(User, null=True, on_delete=models.PROTECT, related_name="+")
    is_call = models.BooleanField(default=False)
    text = models.TextField()
    written_at = models.DateTimeField()
