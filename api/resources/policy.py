from typing import Any

from drf_spectacular.utils import extend_schema_field
from rest_framework import serializers

from accounts.policies import change_policy, current_policies
from api.door import Call, Resource, operation
from api.fields import Input, Shape
from api.keys import Scope
from cases.models import Customer
from compliance.policy import Policy


def _values_schema(*, nullable: bool) -> dict[str, Any]:
    """From the policy itself, so that a new key is documented at once."""
    kinds = {bool: "boolean", int: "integer", str: "string", list: "array", dict: "object"}
    properties = {
        name: {
            "description": Policy.model_fields[name].description or "",
            "example": default,
            "nullable": nullable or default is None,
        }
        | ({"type": kinds[type(default)]} if type(default) in kinds else {})
        | ({"items": {"type": "string"}} if isinstance(default, list) else {})
        for name, default in Policy().model_dump(mode="json").items()
    }
    return {"type": "object", "properties": properties, "additionalProperties": not nullable}


@extend_schema_field(_values_schema(nullable=False))
class Values(serializers.DictField):
    pass


@extend_schema_field(_values_schema(nullable=True))
class NewValues(serializers.DictField):
    pass


class PolicySerializer(Shape):
    version = serializers.IntegerField()
    values = Values()


class PolicyChange(Input):
    values = NewValues(help_text="Those to change. Null restores what a key inherits.")


def _policy(customer_id: int | None) -> object:
    policies = current_policies()
    values = policies.for_customer(customer_id).model_dump(mode="json")
    return {"version": policies.version, "values": values}


class GeneralPolicy(Resource):
    @operation("get_policy", Scope.POLICY_READ, PolicySerializer)
    def get(self, call: Call) -> object:
        return _policy(None)

    @operation("change_policy", Scope.POLICY_WRITE, PolicySerializer, body=PolicyChange)
    def patch(self, call: Call) -> object:
        """Each change is a new version. Legal limits cannot be passed."""
        change_policy(values=call.body["values"], **call.by)
        return _policy(None)


class CustomerPolicy(Resource):
    @operation("get_customer_policy", Scope.POLICY_READ, PolicySerializer, has_id=True)
    def get(self, call: Call) -> object:
        """The policy with this customer's exceptions."""
        return _policy(Customer.objects.get(pk=call.id).pk)

    @operation(
        "change_customer_policy",
        Scope.POLICY_WRITE,
        PolicySerializer,
        body=PolicyChange,
        has_id=True,
    )
    def patch(self, call: Call) -> object:
        customer = Customer.objects.get(pk=call.id)
        change_policy(values=call.body["values"], customer_id=customer.pk, **call.by)
        return _policy(customer.pk)


ROUTES = [("policy/", GeneralPolicy), ("customers/<int:id>/policy/", CustomerPolicy)]
