from django.db import models

from accounts.models import MerchantOwned


class ColumnMapping(MerchantOwned):
    """A person's correction of which column is which, for files with these headers."""

    headers_key = models.CharField(max_length=200)
    columns = models.JSONField()

    class Meta:
        constraints = [
            models.UniqueConstraint(fields=["merchant", "headers_key"], name="one_mapping_per_file")
        ]
