from typing import Any

from django.utils import timezone
from django.utils.translation import gettext as _
from drf_spectacular.utils import extend_schema
from rest_framework import serializers, status
from rest_framework.decorators import action
from rest_framework.request import Request
from rest_framework.response import Response

from labeling.accounts.roles import Action
from labeling.herd.models import Pen
from labeling.hormones import prefill
from labeling.hormones.entries import MOST_WELLS, Outcome, Step, draw_instant
from labeling.hormones.models import LabResult
from labeling.hormones.rounds import (
    MOST_ROWS,
    Cell,
    Column,
    Round,
    RoundRefusedError,
    Row,
    check_round,
    save_round,
)
from labeling.hormones.units import Analyte
from labeling.hormones.values import bound_needed, in_normal_unit
from webapp.hormones.api import (
    CONFIRMED_HELP,
    VALUE_HELP,
    ColumnSerializer,
    LabDetailsSerializer,
    optional_text,
)
from webapp.rest.fields import FarmRow
from webapp.rest.views import FarmViewSet

# Longer than any value, so that a stray sentence is refused in its own cell.
LONGEST_CELL = 200


class RoundCellSerializer(serializers.Serializer):
    analyte = serializers.ChoiceField(Analyte.choices)
    value = serializers.CharField(max_length=LONGEST_CELL, allow_blank=True, help_text=VALUE_HELP)
    well = serializers.IntegerField(min_value=1, max_value=MOST_WELLS, default=1)
    confirmed = serializers.BooleanField(default=False, help_text=CONFIRMED_HELP)


class RoundRowSerializer(serializers.Serializer):
    pig = serializers.CharField(
        max_length=LONGEST_CELL, allow_blank=True, help_text="A tag she wore that day."
    )
    time = optional_text(LONGEST_CELL, "By the farm's clock, if it differs from the round's.")
    cells = serializers.ListField(child=RoundCellSerializer(), max_length=len(Analyte) * MOST_WELLS)


class RoundSerializer(LabDetailsSerializer):
    date = serializers.DateField()
    time = optional_text(
        20, "By the farm's clock, such as 07:30. Without one, a draw stands for the whole day."
    )
    columns = serializers.ListField(child=ColumnSerializer(), max_length=len(Analyte))
    rows = serializers.ListField(child=RoundRowSerializer(), max_length=MOST_ROWS)

    def validate(self, sent: dict[str, Any]) -> dict[str, Any]:
        reason = sent.pop("reason")
        sent["columns"] = [Column(**column) for column in sent["columns"]]
        if len({column.analyte for column in sent["columns"]}) < len(sent["columns"]):
            raise serializers.ValidationError({"columns": _("Give each hormone once.")})
        sent["rows"] = [
            Row(**row | {"cells": [Cell(**cell) for cell in row["cells"]]}) for row in sent["rows"]
        ]
        return {"sent": Round(**sent), "reason": reason}

    def to_internal_value(self, data: Any) -> Any:
        # The list's own limit is checked only after every row has been read.
        if isinstance(data, dict) and isinstance(data.get("rows"), list) and len(data["rows"]) > MOST_ROWS:
            raise serializers.ValidationError(
                {"rows": _("A round has at most %d rows. Import a file.") % MOST_ROWS}
            )
        return super().to_internal_value(data)


class CheckedCellSerializer(serializers.Serializer):
    outcome = serializers.ChoiceField([outcome.value for outcome in Outcome])
    message = serializers.CharField(help_text="The cause of a refusal, or the query.")
    normalised = serializers.SerializerMethodField()
    needs = serializers.SerializerMethodField(help_text="`limit` or `cut`, if it is read with one.")
    was = serializers.CharField(help_text="The value on record that it corrects.")
    result = serializers.IntegerField(source="result_id", allow_null=True)

    def get_needs(self, step: Step) -> str:
        return bound_needed(step.entry.text)

    def get_normalised(self, step: Step) -> str:
        return in_normal_unit(step.measurement) if step.measurement else ""


class ReplicatesSerializer(serializers.Serializer):
    analyte = serializers.ChoiceField(Analyte.choices)
    mean = serializers.FloatField()
    cv = serializers.FloatField()
    disagree = serializers.BooleanField()


class CheckedRowSerializer(serializers.Serializer):
    pig = serializers.IntegerField(allow_null=True)
    pig_error = serializers.CharField()
    time_error = serializers.CharField()
    cells = CheckedCellSerializer(many=True, help_text="As sent; none while the pig or time is unclear.")
    replicates = ReplicatesSerializer(many=True)


class CheckedRoundSerializer(serializers.Serializer):
    rows = CheckedRowSerializer(many=True)
    counts = serializers.DictField(child=serializers.IntegerField(), source="plan.counts")


class PrefillSerializer(serializers.Serializer):
    pen = FarmRow(queryset=Pen.objects.all(), required=False, help_text="Without it, the last round's pigs.")
    date = serializers.DateField(required=False, help_text="Of the new round. Today, if left out.")


class WornTagsSerializer(serializers.Serializer):
    tags = serializers.ListField(child=serializers.CharField())


class RoundViewSet(FarmViewSet):
    """A day's blood round: many pigs by their tags, from one lab."""

    needs = Action.ENTER_RESULTS
    queryset = LabResult.objects.none()
    serializer_class = RoundSerializer

    @extend_schema(responses={201: CheckedRoundSerializer})
    def create(self, request: Request, **_path: Any) -> Response:
        """Save all of it or none. A refusal names every cell at fault. Sending it again adds nothing."""
        try:
            saved = save_round(self.member, **self.sent())
        except RoundRefusedError as refusal:
            return Response({"detail": str(refusal), "errors": refusal.problems}, status.HTTP_400_BAD_REQUEST)
        return Response(CheckedRoundSerializer(saved).data, status.HTTP_201_CREATED)

    @extend_schema(responses=CheckedRoundSerializer)
    @action(detail=False, methods=["post"])
    def check(self, request: Request, **_path: Any) -> Response:
        """What saving would do, cell by cell. No result is stored."""
        return Response(CheckedRoundSerializer(check_round(self.member, self.sent()["sent"])).data)

    @extend_schema(parameters=[PrefillSerializer], responses=WornTagsSerializer)
    @action(detail=False)
    def pigs(self, request: Request, **_path: Any) -> Response:
        """Tags to start a round with: a pen's sows by stall, or the pigs of the last round."""
        asked = PrefillSerializer(data=request.query_params, context=self.get_serializer_context())
        asked.is_valid(raise_exception=True)
        farm, pen = self.member.farm, asked.validated_data.get("pen")
        day = asked.validated_data.get("date") or timezone.localdate()
        draw_instant(farm, day)
        pig_ids = prefill.sows_in_pen(farm, pen, day) if pen else prefill.pigs_of_last_round(farm, day)
        return Response({"tags": prefill.tags_worn(farm, pig_ids, day)})
