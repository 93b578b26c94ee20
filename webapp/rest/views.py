"""The base of every API view under a farm."""

from typing import Any

from django.db.models import QuerySet
from rest_framework import serializers, status, viewsets
from rest_framework.request import Request
from rest_framework.response import Response

from labeling.accounts.models import Member
from labeling.accounts.roles import Action
from webapp.access import enter_farm


class ViewSet(viewsets.GenericViewSet):
    lookup_value_converter = "id"

    def sent(self, kind: type[serializers.BaseSerializer] | None = None, **options: Any) -> dict[str, Any]:
        """The request's body, checked by the view's own serializer unless another is named."""
        context = self.get_serializer_context()
        serializer = (kind or self.get_serializer_class())(data=self.request.data, context=context, **options)
        serializer.is_valid(raise_exception=True)
        return dict(serializer.validated_data)

    def answer(self, row: Any, code: int = status.HTTP_200_OK) -> Response:
        """The row as it now stands."""
        return Response(self.get_serializer(self.get_queryset().get(pk=row.pk)).data, code)

    def created(self, row: Any) -> Response:
        return self.answer(row, status.HTTP_201_CREATED)


class FarmViewSet(ViewSet):
    """Sees only the member's farm. Reading takes `needs`; operations check their own permission."""

    needs = Action.VIEW
    member: Member

    def initial(self, request: Request, *args: Any, **arguments: Any) -> None:
        super().initial(request, *args, **arguments)
        self.member = enter_farm(request.user, arguments["farm_id"])
        self.member.require(self.needs)

    def get_queryset(self) -> QuerySet[Any]:
        rows = super().get_queryset()
        return rows.none() if hasattr(self, "swagger_fake_view") else rows.filter(farm=self.member.farm)

    def get_serializer_context(self) -> dict[str, Any]:
        return {**super().get_serializer_context(), "member": getattr(self, "member", None)}

    def changed(self, row: Any, fields: list[str]) -> dict[str, Any]:
        """For PATCH: the row's present values, overlaid with those sent."""
        return {name: getattr(row, name) for name in fields} | self.sent(partial=True)
