"""What Stripe's own pages show the customer."""

from collections.abc import Collection

from cases.models import Invoice, InvoiceKind

_LANGUAGES = frozenset(
    "ar bg cs da de el en en-GB es es-419 et fi fil fr fr-CA hi-IN hr hu id it ja ko lt lv ms mt "
    "nb nl pl pt pt-BR ro ru sk sl sv th tr vi zh zh-HK zh-TW".split()
)
_MOST_NUMBERS = 5


def stripe_locale(locale: str) -> str:
    """From one such as `de_AT`. Stripe refuses any that it does not have."""
    parts = locale.replace("-", "_").split("_")
    choices = (f"{parts[0]}-{parts[-1]}", parts[0])
    return next((choice for choice in choices if choice in _LANGUAGES), "auto")


def describe(merchant_name: str, invoice_ids: Collection[int]) -> str:
    """Only a name and numbers, so that it reads the same in any language."""
    invoices = Invoice.objects.filter(pk__in=invoice_ids).exclude(kind=InvoiceKind.BALANCE)
    numbers = list(invoices.order_by("due", "pk").values_list("number", flat=True))
    shown = ", ".join(filter(None, numbers[:_MOST_NUMBERS]))
    if len(numbers) > _MOST_NUMBERS:
        shown += f" +{len(numbers) - _MOST_NUMBERS}"
    return (f"{merchant_name[:100]}: {shown}" if shown else merchant_name)[:250]
