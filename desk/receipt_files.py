"""Statements in, CSV out, and a member's choice of notices."""

from dataclasses import astuple

from django import forms
from django.http import HttpRequest, HttpResponse

from accounts.models import Member, Merchant, NoticeLanguage, Role
from compliance.refusal import Refusal
from desk.actions import Data, Done, action
from desk.door import Page
from desk.downloads import spreadsheet
from desk.forms import ActionForm, date_field
from desk.links import url
from desk.pages import about, merchant_context, show
from desk.receipt_actions import keep
from desk.visit import By, current_visit
from intake.importing import ImportOptions, import_statement
from intake.readers.sheets import MAX_BYTES
from ledger.models import Decision, DecisionText
from payments.exporting import HEADER, book_rows
from payments.receipt_notices import choose_notices

_SIZE_LIMIT = f"{MAX_BYTES // 1024**2} MB"
# The importer's advice names the command line's options.
_OPTIONS = {
    "use --skip-bad-rows": "choose to skip such rows",
    "use --date-order": "choose the order of dates",
    "--date-order": "the order of dates",
}


class StatementForm(ActionForm[Merchant]):
    file = forms.FileField(help_text="CSV, Excel, OFX, camt or MT940, as your bank exports it.")
    date_order = forms.ChoiceField(
        label="Order of dates",
        required=False,
        choices=[("", "Work it out"), ("dmy", "Day first"), ("mdy", "Month first")],
    )
    skip_bad_rows = forms.BooleanField(label="Skip rows that cannot be read", required=False)

    def clean_file(self) -> tuple[str, bytes]:
        file = self.cleaned_data["file"]
        if file.size > MAX_BYTES:
            raise forms.ValidationError(f"A statement is limited to {_SIZE_LIMIT}.")
        return file.name, file.read()


@action(
    Merchant,
    "Import the statement",
    form=StatementForm,
    explanation="Each credit becomes a receipt and is matched to invoices. Lines that an earlier "
    "statement held, and deposits of cheques that you entered, add nothing.",
)
def upload_statement(merchant: Merchant, data: Data, by: By) -> Done:
    name, content = data["file"]
    options = ImportOptions(
        skip_bad_rows=data["skip_bad_rows"], date_order=data["date_order"] or None
    )
    try:
        import_statement(name=name, content=content, options=options, **by)
    except Refusal as refusal:
        advice = str(refusal)
        for option, words in _OPTIONS.items():
            advice = advice.replace(option, words)
        raise Refusal(advice) from refusal
    return Done("The statement is imported.", url("merchant-last-statement", merchant.pk))


@about(Merchant)
def last_statement(request: HttpRequest, merchant: Merchant) -> HttpResponse:
    imported = Decision.objects.filter(action="import.statement").order_by("sequence").last()
    text = DecisionText.objects.filter(decision=imported).first() if imported else None
    context = {
        "title": "The last statement",
        "imported": imported,
        "file": text.personal.get("file") if text else "",
        "notes": text.reasoning if text else "",
    }
    return show(request, "desk/receipt_statement", context | merchant_context())


class PeriodForm(forms.Form):
    first = date_field(label="From", required=False)
    last = date_field(label="To", required=False)


@about(Merchant)
def export(request: HttpRequest, merchant: Merchant) -> HttpResponse:
    form = PeriodForm(request.GET if request.GET.keys() & {"first", "last"} else None)
    if form.is_valid():
        try:
            rows = book_rows(**form.cleaned_data)
        except Refusal as refusal:
            form.add_error("last", str(refusal))
        else:
            name = "-".join(["receipts", *(str(day) for day in form.cleaned_data.values() if day)])
            return spreadsheet(name, HEADER, map(astuple, rows))
    context = {"title": "Export receipts", "form": form}
    return show(request, "desk/receipt_export", context | merchant_context())


class NoticesForm(ActionForm[Merchant]):
    heading = "Your emails"

    wants_digest = forms.BooleanField(
        label="Send me the daily digest",
        required=False,
        help_text="At about 08:00, and only when there is something to say.",
    )
    language = forms.ChoiceField(
        label="When money arrives, email me",
        help_text="A statement or a batch of cheques gives one summary.",
        widget=forms.RadioSelect,
        choices=[
            (NoticeLanguage.ENGLISH.value, "In English"),
            (NoticeLanguage.CHINESE.value, "In Chinese (简体中文)"),
            (NoticeLanguage.BOTH.value, "In both"),
            (NoticeLanguage.OFF.value, "Not at all"),
        ],
    )

    def prepare(self) -> None:
        member = Member.objects.get(user_id=current_visit().user_id)
        self.initial = {"language": member.receipt_notices, "wants_digest": member.wants_digest}


@action(
    Merchant,
    "Choose your emails",
    form=NoticesForm,
    explanation="This is for you alone. Urgent pages and security notices cannot be turned off.",
    role=Role.VIEWER,
)
def set_notices(merchant: Merchant, data: Data, by: By) -> Done:
    language = NoticeLanguage(data["language"])
    choose_notices(language=language, wants_digest=data["wants_digest"], **by)
    return Done("Your choice is saved.")


PAGES: list[Page] = [
    ("receipts/<int:pk>/keep/", keep, "receipt-keep"),
    ("receipts/statement/<int:pk>/", upload_statement, "merchant-statement"),
    ("receipts/statement/<int:pk>/last/", last_statement, "merchant-last-statement"),
    ("receipts/export/<int:pk>/", export, "merchant-receipts-csv"),
    ("merchants/<int:pk>/notices/", set_notices, "merchant-notices"),
]
