from datetime import date, datetime
from typing import Any

from django.db.models import QuerySet
from drf_spectacular.utils import extend_schema
from rest_framework import mixins, serializers, status
from rest_framework.decorators import action
from rest_framework.request import Request
from rest_framework.response import Response

from labeling.errors import RefusedError
from labeling.herd.models import Pig
from labeling.hormones.draws import draws_at, history_of
from labeling.hormones.entries import MOST_WELLS
from labeling.hormones.exposure import note_results_seen
from labeling.hormones.models import LabResult
from labeling.hormones.planning import LONGEST_REASON
from labeling.hormones.services import Reading, correct_result, record_draw, withdraw_result
from labeling.hormones.units import Analyte
from labeling.hormones.values import LONGEST_TEXT
from webapp.hormones.filters import ResultFilter
from webapp.rest.fields import FarmRow, Moment
from webapp.rest.views import FarmViewSet

VALUE_HELP = "As the lab reported it: 12.5, <0.2, >40, ND, QNS, low or high."
CONFIRMED_HELP = "Take the value although it suggests the wrong unit."


def optional_text(longest: int, help_text: str | None = None) -> serializers.CharField:
    return serializers.CharField(max_length=longest, allow_blank=True, default="", help_text=help_text)


class ResultSerializer(serializers.ModelSerializer):
    reported = serializers.CharField(read_only=True)

    class Meta:
        model = LabResult
        fields = [
            *("id", "pig", "analyte", "value", "unit", "comparator"),
            *("drawn_at", "time_known", "reported", "assay", "well", "qualitative"),
        ]


class ResultRecordSerializer(ResultSerializer):
    entered_by = serializers.CharField(source="entered_by.name", default=None, allow_null=True)
    withdrawn_by = serializers.CharField(source="withdrawn_by.name", default=None, allow_null=True)

    class Meta(ResultSerializer.Meta):
        fields = [
            *ResultSerializer.Meta.fields,
            *("lab", "method", "specimen", "entered_by", "created_at", "replaces", "reason"),
            *("withdrawn_at", "withdrawn_by", "withdrawal"),
        ]


class ListedResultSerializer(ResultRecordSerializer):
    mean = serializers.FloatField(allow_null=True, help_text="Of its sample's wells; null if one is a bound.")
    cv = serializers.FloatField(allow_null=True, help_text="Their coefficient of variation, as a share.")

    class Meta(ResultRecordSerializer.Meta):
        fields = [*ResultRecordSerializer.Meta.fields, "mean", "cv"]


class ColumnSerializer(serializers.Serializer):
    analyte = serializers.ChoiceField(Analyte.choices)
    unit = serializers.CharField(max_length=LONGEST_TEXT, allow_blank=True)
    limit = optional_text(20, "The assay's lower limit, for ND and BLQ.")
    cut = optional_text(20, "Where a kit turns from low to high.")


class ReadingSerializer(ColumnSerializer):
    value = serializers.CharField(max_length=LONGEST_TEXT, help_text=VALUE_HELP)
    well = serializers.IntegerField(min_value=1, max_value=MOST_WELLS, required=False)
    confirmed = serializers.BooleanField(default=False, help_text=CONFIRMED_HELP)


class DateOrTimeField(Moment):
    def to_internal_value(self, value: Any) -> date | datetime:  # type: ignore[override]
        try:
            return date.fromisoformat(value)
        except (TypeError, ValueError):
            return super().to_internal_value(value)


class LabDetailsSerializer(serializers.Serializer):
    assay = optional_text(100, "Baselines and cut-offs go by this name.")
    lab = optional_text(100)
    method = optional_text(60)
    specimen = serializers.ChoiceField(LabResult.Specimen.choices, allow_blank=True, default="")
    reason = optional_text(LONGEST_REASON, "Needed to replace a value that is on record.")


class DrawSerializer(LabDetailsSerializer):
    pig = FarmRow(queryset=Pig.objects.all())
    drawn_at = DateOrTimeField(source="drawn", help_text="A date alone if the time is not known.")
    readings = serializers.ListField(child=ReadingSerializer(), max_length=len(Analyte) * MOST_WELLS)


class ResultCorrectionSerializer(serializers.Serializer):
    reason = serializers.CharField(max_length=LONGEST_REASON)
    value = serializers.CharField(max_length=LONGEST_TEXT, required=False, help_text=VALUE_HELP)
    unit = serializers.CharField(max_length=LONGEST_TEXT, required=False)
    pig = FarmRow(queryset=Pig.objects.all(), required=False)
    drawn_at = DateOrTimeField(source="drawn", required=False)
    assay = serializers.CharField(max_length=100, allow_blank=True, required=False)
    bound = optional_text(20, "The limit for ND, or a kit's cut.")
    confirmed = serializers.BooleanField(default=False, help_text=CONFIRMED_HELP)


class EnteredSerializer(serializers.Serializer):
    results = ResultRecordSerializer(many=True)


class ResultViewSet(mixins.ListModelMixin, FarmViewSet):
    """Lab results, one for each well. `value` and `unit` are normalised; `reported` is what the lab wrote."""

    queryset = LabResult.objects.select_related("entered_by", "withdrawn_by")
    serializer_class = ListedResultSerializer
    filterset_class = ResultFilter

    def filter_queryset(self, queryset: QuerySet[Any, Any]) -> QuerySet[Any, Any]:
        return (
            super().filter_queryset(queryset.filter(withdrawn_at=None)) if self.action == "list" else queryset
        )

    def paginate_queryset(self, queryset: Any) -> Any:
        results = super().paginate_queryset(queryset) or []
        draws = draws_at(self.member.farm, [(result.pig_id, result.drawn_at) for result in results])
        levels = {well.pk: level for draw in draws for level in draw.levels for well in level.wells}
        for result in results:
            level = levels.get(result.pk)
            result.mean, result.cv = (level.mean, level.cv) if level else (None, None)
        note_results_seen(self.member, (result.pig_id for result in results))
        return results

    @extend_schema(request=DrawSerializer, responses={201: EnteredSerializer})
    def create(self, request: Request, **_path: Any) -> Response:
        """Enter the results of one blood sample, all or none. Sending them again adds nothing."""
        sent = self.sent(DrawSerializer)
        readings = [Reading(**reading) for reading in sent.pop("readings")]
        try:
            results = record_draw(self.member, **sent, readings=readings)
        except RefusedError:
            note_results_seen(self.member, [sent["pig"].pk])  # it may quote what is on record
            raise
        return self._entered(results, status.HTTP_201_CREATED)

    def destroy(self, request: Request, **_path: Any) -> Response:
        """Withdraw a wrong result. It stays in the farm's history."""
        withdraw_result(self.member, self.get_object())
        return Response(status=status.HTTP_204_NO_CONTENT)

    @extend_schema(request=ResultCorrectionSerializer, responses={201: ResultRecordSerializer})
    @action(detail=True, methods=["post"])
    def correct(self, request: Request, **_path: Any) -> Response:
        """Replace it by a result that differs in what is sent. The old one stays in its history."""
        replacement = correct_result(self.member, self.get_object(), **self.sent(ResultCorrectionSerializer))
        return Response(ResultRecordSerializer(replacement).data, status.HTTP_201_CREATED)

    @extend_schema(responses=EnteredSerializer)
    @action(detail=True)
    def history(self, request: Request, **_path: Any) -> Response:
        """Its sample's wells, with all that they replaced or became, the latest first."""
        return self._entered(history_of(self.get_object()), status.HTTP_200_OK)

    def _entered(self, results: list[LabResult], code: int) -> Response:
        note_results_seen(self.member, (result.pig_id for result in results))
        return Response(EnteredSerializer({"results": results}).data, code)
