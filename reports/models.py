from django.db import models

from accounts.models import MerchantOwned


class DailyFigures(MerchantOwned):
    """The dashboard's figures in one currency. They can always be worked out again."""

    currency = models.CharField(max_length=3)
    revision = models.CharField(max_length=80, help_text="The day and the ledger's last hash.")
    figures = models.JSONField()

    class Meta:
        verbose_name_plural = "daily figures"
        constraints = [
            models.UniqueConstraint(fields=["merchant", "currency"], name="one_set_of_figures")
        ]
