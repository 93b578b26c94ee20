from datetime import date, datetime
from typing import Any

from django.utils import timezone
from drf_spectacular.utils import extend_schema_field
from rest_framework import serializers

from labeling.footage.models import Frame
from labeling.herd.events import MAX_EVENTS, MAX_NOTE_LENGTH
from labeling.herd.models import Camera, CameraView, HerdEvent, Identifier, Pen, Pig, PigMerge, Placement
from labeling.herd.moves import MAX_MOVES
from labeling.herd.periods import Boundary
from labeling.herd.pigs import PIG_FIELDS
from labeling.herd.places import MAX_REGIONS
from webapp.hormones.api import DateOrTimeField
from webapp.rest.fields import FarmRow, ModelSerializer, RowId

DAY_OR_TIME = "A date alone if the time is not known."


@extend_schema_field(str)
class BoundaryField(DateOrTimeField):
    """The start or the end of a period."""

    def __init__(self, edge: str, **options: Any) -> None:
        self.edge = edge
        super().__init__(**{"required": False, "allow_null": True, "help_text": DAY_OR_TIME, **options})

    def get_attribute(self, period: Any) -> Any:
        boundary: Boundary = getattr(period, self.edge)
        return boundary.when(timezone.get_current_timezone())

    def to_representation(self, when: date | datetime) -> str:
        return super().to_representation(when) if isinstance(when, datetime) else when.isoformat()


class PenSerializer(ModelSerializer):
    class Meta:
        model = Pen
        fields = ["id", "name"]


class CameraSerializer(ModelSerializer):
    class Meta:
        model = Camera
        fields = ["id", "name", "pen"]


class PigSerializer(ModelSerializer):
    rfid = serializers.CharField(max_length=60, required=False, allow_blank=True)
    pen = FarmRow(queryset=Pen.objects.all(), required=False, allow_null=True)
    stall = serializers.CharField(max_length=20, required=False, allow_blank=True)
    since = BoundaryField(
        "start", write_only=True, help_text="When her new place, or a change of tag, counts from."
    )

    class Meta:
        model = Pig
        fields = ["id", *PIG_FIELDS, "since", "removed_at", "merged_into"]
        read_only_fields = ["removed_at", "merged_into"]


class WearingSerializer(serializers.Serializer):
    tag = serializers.CharField(max_length=60, help_text="An ear tag, an electronic tag or a notch.")
    at = BoundaryField("start", help_text="A time or a day. Without it, now.")


class IdentifierSerializer(ModelSerializer):
    value = serializers.CharField(max_length=60)
    since = BoundaryField("start")
    until = BoundaryField("end")

    class Meta:
        model = Identifier
        fields = ["id", "pig", "kind", "value", "ear", "since", "until", "reason"]
        read_only_fields = ["pig", "kind"]


class NewIdentifierSerializer(IdentifierSerializer):
    replaces = FarmRow(queryset=Identifier.objects.all(), required=False, allow_null=True)

    class Meta(IdentifierSerializer.Meta):
        fields = ["pig", "kind", "value", "ear", "since", "replaces", "reason"]
        read_only_fields = []


class PlacementSerializer(ModelSerializer):
    since = BoundaryField("start")
    until = BoundaryField("end", read_only=True)

    class Meta:
        model = Placement
        fields = ["id", "pig", "pen", "stall", "since", "until"]
        read_only_fields = ["pig"]
        validators: list[Any] = []


class MoveSerializer(serializers.Serializer):
    pig = FarmRow(queryset=Pig.objects.all())
    pen = FarmRow(queryset=Pen.objects.all(), allow_null=True, help_text="Null if it is not known.")
    stall = serializers.CharField(max_length=20, allow_blank=True, default="")


class MovesSerializer(serializers.Serializer):
    at = BoundaryField("start", required=True, allow_null=False)
    moves = MoveSerializer(many=True, max_length=MAX_MOVES)  # type: ignore[call-arg]


class RegionSerializer(serializers.Serializer):
    stall = serializers.CharField(max_length=20)
    box = serializers.ListField(
        child=serializers.FloatField(),
        min_length=4,
        max_length=4,
        help_text="x, y, width and height in `frame`.",
    )


class CameraViewSerializer(ModelSerializer):
    regions = serializers.ListField(child=RegionSerializer(), max_length=MAX_REGIONS, required=False)
    frame = FarmRow(queryset=Frame.objects.all(), required=False, allow_null=True)
    since = BoundaryField("start")
    until = BoundaryField("end", read_only=True)

    class Meta:
        model = CameraView
        fields = ["id", "camera", "pen", "stall", "regions", "frame", "since", "until"]
        read_only_fields = ["camera"]
        validators: list[Any] = []


class NewCameraViewSerializer(CameraViewSerializer):
    camera = FarmRow(queryset=Camera.objects.all())
    pen = FarmRow(queryset=Pen.objects.all(), allow_null=True, help_text="Null: it shows no stall from then.")

    class Meta(CameraViewSerializer.Meta):
        fields = ["camera", "pen", "stall", "regions", "frame", "since"]


class HerdEventSerializer(ModelSerializer):
    class Meta:
        model = HerdEvent
        fields = ["id", "pig", "kind", "finding", "at", "time_known", "until", "boar_present", "note"]


class NewEventSerializer(serializers.Serializer):
    pig = RowId(source="pig_id")
    kind = serializers.ChoiceField(HerdEvent.Kind.choices)
    finding = serializers.ChoiceField(HerdEvent.Finding.choices, allow_blank=True, default="")
    at = BoundaryField("start", required=True, allow_null=False)
    until = BoundaryField("end", help_text="The last dose of a course of treatment.")
    boar_present = serializers.BooleanField(default=False)
    note = serializers.CharField(max_length=MAX_NOTE_LENGTH, allow_blank=True, default="")


class NewEventsSerializer(serializers.Serializer):
    events = NewEventSerializer(many=True, max_length=MAX_EVENTS)  # type: ignore[call-arg]


class EnteredEventsSerializer(serializers.Serializer):
    events = HerdEventSerializer(many=True)


class MergeSerializer(ModelSerializer):
    class Meta:
        model = PigMerge
        fields = ["id", "merged", "kept", "created_at", "undone_at"]
        read_only_fields = ["undone_at"]
