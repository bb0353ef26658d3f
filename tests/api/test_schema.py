"""Schemathesis, in this process: no input is a 500, and each answer is as the schema says."""

import schemathesis
from django.core.cache import cache
from django.core.handlers.wsgi import WSGIHandler
from django.core.management import call_command
from django.core.signals import request_finished, request_started
from django.db import close_old_connections
from hypothesis import HealthCheck, Phase, given, settings
from hypothesis import strategies as st
from schemathesis import GenerationMode
from schemathesis.checks import not_a_server_error
from schemathesis.specs.openapi import checks

LISTED = ["customers", "invoices", "imports", "cases", "holds", "drafts", "replies", "receipts"]
CHECKS = [
    not_a_server_error,
    checks.status_code_conformance,
    checks.content_type_conformance,
    checks.response_schema_conformance,
]
schemathesis.serializer.alias("message/rfc822", "application/octet-stream")


def test_the_schema_is_valid(db, tmp_path):
    file = tmp_path / "schema.yaml"
    call_command("spectacular", "--validate", "--fail-on-warn", "--file", file)
    assert "upsert_invoices" in file.read_text()


def test_the_api_keeps_to_its_schema(world, api, fill, request):
    fill(world, api)
    real_ids = {kind: api.all(f"{kind}/")[0]["id"] for kind in LISTED}
    for signal in (request_started, request_finished):  # as Django's own test client does
        signal.disconnect(close_old_connections)
        request.addfinalizer(lambda signal=signal: signal.connect(close_old_connections))
    schema = schemathesis.openapi.from_wsgi("/api/v1/schema/", WSGIHandler())
    operations = [result.ok() for result in schema.get_all_operations()]
    done = set()
    for operation in operations:

        @settings(max_examples=12, phases=[Phase.generate], suppress_health_check=list(HealthCheck))
        @given(case=st.one_of(*(operation.as_strategy(generation_mode=m) for m in GenerationMode)))
        def attempt(case):
            cache.clear()
            real_id = real_ids.get(case.operation.path.split("/")[3])
            if real_id and str((case.path_parameters or {}).get("id")).isdigit():
                case.path_parameters["id"] = real_id
            headers = {"Authorization": f"Bearer {api.key}"}
            if case.call_and_validate(headers=headers, checks=CHECKS).status_code < 300:
                done.add(case.operation.label)

        attempt()
    assert len(done) > len(operations) / 2
    assert world.run("verify")["ok"]
