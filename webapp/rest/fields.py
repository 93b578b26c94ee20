"""Serializer fields that keep to the farm, and to values that the database can hold."""

from datetime import datetime
from typing import Any

from django.db import models
from django.db.models import QuerySet
from rest_framework import serializers

from webapp.converters import MAX_ID


class RowId(serializers.IntegerField):
    def __init__(self, **options: Any) -> None:
        super().__init__(min_value=1, max_value=MAX_ID, **options)


class FarmRow(serializers.PrimaryKeyRelatedField):
    """The id of one of this farm's rows."""

    def get_queryset(self) -> QuerySet[Any]:
        rows: Any = super().get_queryset()
        return rows.filter(farm=self.context["member"].farm)

    def to_internal_value(self, data: Any) -> Any:
        return super().to_internal_value(RowId().run_validation(data))


class Moment(serializers.DateTimeField):
    def enforce_timezone(self, value: datetime) -> datetime:
        try:
            return super().enforce_timezone(value)
        except OverflowError:
            self.fail("overflow")


class ModelSerializer(serializers.ModelSerializer):
    serializer_related_field = FarmRow
    serializer_field_mapping = {
        **serializers.ModelSerializer.serializer_field_mapping,
        models.DateTimeField: Moment,
    }
