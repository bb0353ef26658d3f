"""The check of a file before anything of it is stored."""

from dataclasses import replace
from datetime import date
from typing import Any

from django import forms
from django.forms import BoundField

from accounts.models import Role
from desk.actions import Data, Done, action
from desk.forms import ActionForm
from desk.links import url
from desk.visit import By
from intake import uploads
from intake.importing import ImportOptions, ImportRefused
from intake.models import ImportJob, ImportStatus
from intake.readers.bank.vocabulary import STATEMENT
from intake.readers.vocabulary import CONTACTS, RECEIVABLES
from portal.import_words import KINDS, field_label, for_a_page

_COLUMN = "column-"
_VOCABULARIES = {"contacts": CONTACTS, "statement": STATEMENT}
_ALWAYS_SHOWN = {
    "contacts": ("customer", "email", "name"),
    "statement": ("date", "amount", "payer", "reference"),
    "": ("customer", "number", "outstanding", "due", "issued", "email"),
}


def findings(job: ImportJob) -> dict[str, Any]:
    """The job's result, ready to show."""
    found: dict[str, Any] = job.result
    return found | {
        "kind_name": KINDS.get(found.get("kind", ""), ""),
        "as_of": date.fromisoformat(found["as_of"]) if found.get("as_of") else None,
        "notes": [for_a_page(note) for note in found.get("notes", [])],
        "summary": for_a_page(found.get("summary", "")),
        "error": for_a_page(job.error),
        "first_rows": [
            list(zip(found["headings"], row, strict=True)) for row in found.get("first_rows", [])
        ],
    }


class CheckForm(ActionForm[ImportJob]):
    page = "portal/import_check"

    again = forms.BooleanField(required=False)
    extent = forms.ChoiceField(
        label="What does this file list?",
        required=False,
        widget=forms.RadioSelect,
        choices=[
            ("full", "Everything that is open. An invoice that is not in it is closed."),
            ("partial", "Only some invoices. Leave the others as they are."),
        ],
    )
    replace_layout = forms.BooleanField(
        required=False,
        label="Replace my books with this file",
        help_text="It has another layout than your last export. Whatever it does not list is "
        "closed.",
    )
    skip_bad_rows = forms.BooleanField(
        required=False,
        label="Skip these rows, and import the rest",
        help_text="An invoice that Dunwell already has from such a row is held, not closed.",
    )
    date_order = forms.ChoiceField(
        label="Order of dates",
        required=False,
        choices=[
            ("", "As Dunwell read them"),
            ("dmy", "Day first: 01/02 is 1 February"),
            ("mdy", "Month first: 01/02 is January 2"),
        ],
    )
    customer = forms.CharField(
        label="Whose is it?", max_length=200, help_text="Their name or id, as in your books."
    )

    def prepare(self) -> None:
        self.found, self.options = findings(self.target), ImportOptions(**self.target.options)
        found, options = self.found, self.options
        self.is_waiting = self.target.status == ImportStatus.TO_CHECK
        self.is_read = "rows" in found
        remarks = " ".join([*found["notes"], self.target.error])
        is_asked = {
            "extent": found.get("has_books"),
            "replace_layout": found.get("is_another_layout"),
            "skip_bad_rows": found.get("problem_count"),
            "date_order": options.date_order or "are ambiguous" in remarks or "--date" in remarks,
            "customer": found.get("needs_customer"),
        }
        self.fields = {name: f for name, f in self.fields.items() if is_asked.get(name, True)}
        self.initial = {
            "extent": "partial" if options.partial else "full",
            "replace_layout": options.replace_layout,
            "skip_bad_rows": options.skip_bad_rows,
            "date_order": options.date_order or "",
        }
        self._add_columns()

    def _add_columns(self) -> None:
        found = self.found
        self.kind = self.query.get("as") or found.get("kind", "")
        self.is_another_kind = self.kind != found.get("kind", "")
        self.as_read = {} if self.is_another_kind else found.get("columns", self.options.columns)
        self.first = [*_ALWAYS_SHOWN.get(self.kind, _ALWAYS_SHOWN[""]), *self.as_read]
        headers = [*found.get("headers", []), *filter(None, self.as_read.values())]
        choices = [("", "Not in this file"), *((h, h) for h in dict.fromkeys(headers))]
        vocabulary = _VOCABULARIES.get(self.kind, RECEIVABLES) if headers else {}
        for field in dict.fromkeys([*self.first, *vocabulary]):
            if field in vocabulary:
                self.fields[_COLUMN + field] = forms.ChoiceField(
                    label=field_label(field),
                    required=False,
                    choices=choices,
                    initial=self.as_read.get(field, ""),
                )

    def main_columns(self) -> list[BoundField]:
        return [self[_COLUMN + field] for field in self._columns() if field in self.first]

    def other_columns(self) -> list[BoundField]:
        return [self[_COLUMN + field] for field in self._columns() if field not in self.first]

    def _columns(self) -> list[str]:
        return [name.removeprefix(_COLUMN) for name in self.fields if name.startswith(_COLUMN)]

    def clean(self) -> dict[str, Any]:
        data = self.cleaned_data
        chosen = {f: data.get(_COLUMN + f, "") for f in self._columns() if _COLUMN + f in self.data}
        changes = {f: header for f, header in chosen.items() if header != self.as_read.get(f, "")}
        earlier = {f: h for f, h in self.options.columns.items() if f in self._columns()}
        options = replace(
            self.options,
            partial=data.get("extent") == "partial",
            replace_layout=bool(data.get("replace_layout")),
            skip_bad_rows=bool(data.get("skip_bad_rows")),
            columns=earlier | changes,
            date_order=data.get("date_order") or None,
            customer=data.get("customer"),
        )
        reads_differently = changes or options.date_order != self.options.date_order
        again = bool(data.get("again") or reads_differently or not self.is_read)
        if not again:
            self._insist(options)
        return {"options": options, "again": again}

    def _insist(self, options: ImportOptions) -> None:
        if "skip_bad_rows" in self.fields and not options.skip_bad_rows:
            self.add_error(None, "Some rows cannot be read. Skip them, or correct the file.")
        if "replace_layout" in self.fields and not options.replace_layout:
            self.add_error(None, "This file would replace your books. Tick the box to confirm.")


@action(ImportJob, "Check the file", form=CheckForm, role=Role.APPROVER)
def check(job: ImportJob, data: Data, by: By) -> Done:
    if job.status != ImportStatus.TO_CHECK:
        raise ImportRefused("That file is no longer waiting to be checked.")
    queue = uploads.read_again if data["again"] else uploads.confirm_import
    queue(job_id=job.pk, options=data["options"], **by)
    message = "Reading it again." if data["again"] else "The import has started."
    return Done(message, url("import-job", job.pk))


@action(ImportJob)
def abandon(job: ImportJob, data: Data, by: By) -> Done:
    uploads.abandon_import(job_id=job.pk, **by)
    return Done(f"{job} was discarded. Nothing of it was stored.", url("import"))
