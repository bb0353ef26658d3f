from drf_spectacular.types import OpenApiTypes
from drf_spectacular.utils import extend_schema_field
from rest_framework import serializers

from api.door import Call, Resource, operation
from api.fields import Id, Input, Line, Shape, Text, Word
from api.keys import Scope
from api.paging import PageQuery, page, page_of
from api.parsing import Upload
from intake.importing import ImportOptions
from intake.models import ImportStatus
from intake.uploads import import_jobs, queue_import


class ImportSerializer(Shape):
    id = Id()
    name = serializers.CharField()
    status = Word(ImportStatus, help_text="Poll until it is `done` or `failed`.")
    kind = Text(source="result.kind", help_text="What it was read as, such as `receivables`.")
    counts = serializers.DictField(
        child=serializers.IntegerField(), source="result.counts", default=dict
    )
    notes = serializers.ListField(
        child=serializers.CharField(), source="result.notes", default=list
    )
    receipt_ids = serializers.ListField(
        child=Id(), source="result.receipts", default=list, help_text="A statement's credits."
    )
    error = Text(help_text="Why it failed. Then nothing was stored.")
    created_at = serializers.DateTimeField()
    ended_at = serializers.DateTimeField(allow_null=True)


class ImportQuery(PageQuery):
    status = Word(ImportStatus, required=False)


@extend_schema_field(OpenApiTypes.BINARY)
class File(serializers.FileField):
    pass


class NewImport(Input):
    file = File()
    partial = serializers.BooleanField(  # type: ignore[assignment]
        default=False, help_text="Close nothing that it leaves out."
    )
    skip_bad_rows = serializers.BooleanField(default=False)
    replace_layout = serializers.BooleanField(
        default=False, help_text="Let an export in another layout replace the books."
    )
    date_order = Word(["dmy", "mdy"], required=False)
    customer = Line(required=False, max_length=200, help_text="Whose contract or invoice it is.")


class Imports(Resource):
    parser_classes = [Upload]

    @operation("list_imports", Scope.IMPORTS_READ, page_of(ImportSerializer), query=ImportQuery)
    def get(self, call: Call) -> object:
        return page(call, import_jobs(), {"status": "status"})

    @operation("start_import", Scope.IMPORTS_WRITE, ImportSerializer, body=NewImport, status=202)
    def post(self, call: Call) -> object:
        """Any file that Dunwell reads: an export, contacts, a bank statement, a contract, an
        invoice or an email. A full export closes the invoices that it does not list."""
        options = dict(call.body)
        file = options.pop("file")
        return queue_import(
            name=file.name,
            content=file.read(),
            options=ImportOptions(**options),
            confirm_first=False,
            **call.by,
        )


class OneImport(Resource):
    @operation("get_import", Scope.IMPORTS_READ, ImportSerializer, has_id=True)
    def get(self, call: Call) -> object:
        return import_jobs().get(pk=call.id)


ROUTES = [("imports/", Imports), ("imports/<int:id>/", OneImport)]
