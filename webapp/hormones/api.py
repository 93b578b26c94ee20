from datetime import date, datetime
from typing import Any

from django_filters import rest_framework as filters
from drf_spectacular.utils import extend_schema
from rest_framework import mixins, serializers, status
from rest_framework.request import Request
from rest_framework.response import Response

from labeling.herd.models import Pig
from labeling.hormones.models import LabResult
from labeling.hormones.services import Reading, record_draw, withdraw_result
from labeling.hormones.units import Analyte
from webapp.rest.fields import FarmRow, Moment
from webapp.rest.filters import IdFilter
from webapp.rest.views import FarmViewSet


class ResultSerializer(serializers.ModelSerializer):
    reported = serializers.CharField(read_only=True)

    class Meta:
        model = LabResult
        fields = [
            *("id", "pig", "analyte", "value", "unit", "comparator"),
            *("drawn_at", "time_known", "reported", "assay"),
        ]


class ReadingSerializer(serializers.Serializer):
    analyte = serializers.ChoiceField(Analyte.choices)
    value = serializers.CharField(max_length=20, help_text="As the lab reported it: 12.5, <0.2 or >40.")
    unit = serializers.CharField(max_length=20)


class DateOrTimeField(Moment):
    def to_internal_value(self, value: Any) -> date | datetime:  # type: ignore[override]
        try:
            return date.fromisoformat(value)
        except (TypeError, ValueError):
            return super().to_internal_value(value)


class DrawSerializer(serializers.Serializer):
    pig = FarmRow(queryset=Pig.objects.all())
    drawn_at = DateOrTimeField(help_text="A date alone if the time is not known.")
    assay = serializers.CharField(max_length=100, allow_blank=True, default="")
    readings = serializers.ListField(child=ReadingSerializer(), max_length=30)


class EnteredSerializer(serializers.Serializer):
    results = ResultSerializer(many=True)


class ResultFilter(filters.FilterSet):
    pig = IdFilter()
    analyte = filters.ChoiceFilter(choices=Analyte.choices)


class ResultViewSet(mixins.ListModelMixin, FarmViewSet):
    """Lab results. `value` and `unit` are normalised; `reported` is what the lab wrote."""

    queryset = LabResult.objects.filter(withdrawn_at=None)
    serializer_class = ResultSerializer
    filterset_class = ResultFilter

    @extend_schema(request=DrawSerializer, responses={201: EnteredSerializer})
    def create(self, request: Request, **_path: Any) -> Response:
        """Enter the results of one blood sample, all or none. Sending them again adds nothing."""
        sent = self.sent(DrawSerializer)
        readings = [Reading(**reading) for reading in sent["readings"]]
        results = record_draw(
            self.member, sent["pig"], drawn=sent["drawn_at"], readings=readings, assay=sent["assay"]
        )
        return Response(EnteredSerializer({"results": results}).data, status.HTTP_201_CREATED)

    def destroy(self, request: Request, **_path: Any) -> Response:
        """Withdraw a wrong result. It stays in the farm's history."""
        withdraw_result(self.member, self.get_object())
        return Response(status=status.HTTP_204_NO_CONTENT)
