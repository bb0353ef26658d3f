"""The one shape of every operation: a scope, checked input, the merchant's scope, a use case."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass
from datetime import datetime
from typing import Any, TypedDict

from drf_spectacular.utils import OpenApiParameter, OpenApiResponse, extend_schema
from rest_framework.request import Request
from rest_framework.response import Response
from rest_framework.views import APIView

from accounts import clock
from accounts.models import Merchant, Role
from api import idempotency
from api.access import key_of
from api.errors import ErrorSerializer
from api.fields import Input, Shape
from api.keys import Scope
from api.models import ApiKey
from ledger.actor import Actor
from ledger.tenancy import merchant_scope
from outreach.tasks import wake

_ID = OpenApiParameter("id", str, "path", pattern="^[0-9]{1,18}$")
_IDEMPOTENCY = OpenApiParameter(
    idempotency.HEADER,
    str,
    "header",
    pattern=idempotency.PATTERN,
    description="A repeat within 24 hours changes nothing, and gets the first response.",
)


class By(TypedDict):
    actor: Actor
    now: datetime


@dataclass(frozen=True, slots=True)
class Call:
    merchant: Merchant
    id: int  # in the path
    query: Mapping[str, Any]
    body: Any
    by: By

    @property
    def now(self) -> datetime:
        return self.by["now"]


class Resource(APIView):
    http_method_names = ["get", "post", "patch", "delete", "head"]

    @property
    def default_response_headers(self) -> dict[str, str]:
        return {"Allow": ", ".join(self.allowed_methods), "Cache-Control": "no-store"}


def operation(
    name: str,
    scope: Scope,
    returns: type[Shape],
    *,
    query: type[Input] = Input,
    body: type[Input] | Mapping[str, Any] | None = None,
    status: int = 200,
    has_id: bool = False,
) -> Callable[[Callable[[Any, Call], object]], Callable[..., Response]]:
    """`body` is a serializer, or the schema by media type of one that the method checks itself."""
    writes = scope.role != Role.VIEWER

    def decorate(perform: Callable[[Any, Call], object]) -> Callable[..., Response]:
        def handle(view: Resource, request: Request, id: int = 0) -> Response:
            key, now = key_of(request), clock.now()
            by = By(actor=Actor.key(key.pk, role=scope.role), now=now)

            def run() -> Response:
                asked = _checked(query, request.query_params.dict())
                sent = _checked(body, request.data) if isinstance(body, type) else request.data
                result = perform(view, Call(key.merchant, id, asked, sent, by))
                return Response(returns(result, context={"now": now}).data, status)

            with merchant_scope(key.merchant_id):
                if key.used_on != now.date():
                    ApiKey.objects.filter(pk=key.pk).update(used_on=now.date())
                if not writes:
                    return run()
                try:
                    return idempotency.once(request, run, now=now)
                finally:
                    wake(key.merchant_id)  # a refusal too can leave a case due

        vars(handle)["scope"] = scope
        about = " ".join((perform.__doc__ or "").split())
        parameters: list[Any] = [query] * (query is not Input) + [_ID] * has_id
        return extend_schema(
            operation_id=name,
            summary=name.replace("_", " ").capitalize(),
            description=f"{about}\n\nScope: `{scope}`.".strip(),
            parameters=parameters + [_IDEMPOTENCY] * writes,
            request=body,
            responses={
                status: OpenApiResponse(returns, "Accepted." if status == 202 else "Done."),
                "4XX": OpenApiResponse(ErrorSerializer, "It was refused. `error.code` says why."),
            },
        )(handle)

    return decorate


def _checked(shape: type[Input], data: object) -> Any:
    serializer = shape(data=data)
    serializer.is_valid(raise_exception=True)
    return serializer.validated_data
