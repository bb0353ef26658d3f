"""What the steps' forms have in common."""

from functools import cached_property, wraps

from django.http import HttpRequest, HttpResponseBase

from accounts.models import Merchant
from desk.door import View
from desk.forms import ActionForm
from ledger.tenancy import current_merchant_id
from portal.setup_steps import Place, place_of


class StepForm(ActionForm[Merchant]):
    step = ""  # the name of its page

    @cached_property
    def place(self) -> Place:
        return place_of(self.step)


def of_this_merchant(view: View) -> View:
    """Serves an action about the merchant at an address that has no id."""

    @wraps(view)
    def found(request: HttpRequest) -> HttpResponseBase:
        return view(request, pk=current_merchant_id())

    del vars(found)["model"]
    return found
