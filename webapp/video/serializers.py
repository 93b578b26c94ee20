import math
from datetime import datetime
from typing import Any

from django.urls import reverse
from rest_framework import serializers

from labeling.video import receiving
from labeling.video.models import Clip, SetAsideFrame
from labeling.video.previews import current_preview
from webapp.rest.fields import ModelSerializer


class Number(serializers.FloatField):
    def to_internal_value(self, data: Any) -> float:
        if not math.isfinite(number := super().to_internal_value(data)):
            self.fail("invalid")
        return number


class ClockReading(serializers.DateTimeField):
    def enforce_timezone(self, value: datetime) -> datetime:
        """It is read in the camera's zone, not the farm's."""
        return value


class ClipSerializer(ModelSerializer):
    piece_bytes = serializers.SerializerMethodField(help_text="The length of each piece but the last.")
    stalled = serializers.BooleanField(
        source="is_stalled", read_only=True, help_text="Its job failed or was cancelled."
    )
    kept = serializers.IntegerField(read_only=True, help_text="The frames that it has now.")

    class Meta:
        model = Clip
        read_only_fields = [
            *("state", "job", "preview_job", "problem", "received", "same_as", "has_file", "file_expires_at"),
            *("format", "width", "height", "seconds", "clock_reading", "time_origin", "sampling"),
            *("looked_at", "alike", "flawed", "duplicates", "broke_at"),
        ]
        fields = [
            *("id", "task", "path", "size", "fingerprint", "camera", "pig", "started_at", "created_at"),
            *("piece_bytes", "stalled", "kept", *read_only_fields),
        ]
        extra_kwargs = {
            "path": {"help_text": "With its folders, which may hold the date."},
            "fingerprint": {"help_text": "Any text by which to know the same file again, such as a hash."},
            "started_at": {"help_text": "When sent, it counts only if the file does not say so itself."},
        }

    def get_piece_bytes(self, clip: Clip) -> int:
        return receiving.PIECE_BYTES


class ClipCorrectionSerializer(ModelSerializer):
    clock_reading = ClockReading(help_text="What its camera's clock showed at the start.")

    class Meta:
        model = Clip
        fields = ["camera", "pig", "started_at", "clock_reading"]


class OffsetSerializer(serializers.Serializer):
    offset = serializers.IntegerField(min_value=0, help_text="The clip's `received`.")


class PreviewStartSerializer(serializers.Serializer):
    start = Number(default=0, help_text="Seconds into the video.")


class PreviewPictureSerializer(serializers.Serializer):
    number = serializers.IntegerField(min_value=0, max_value=10**6, default=0)


class PreviewSampleSerializer(serializers.Serializer):
    seconds = serializers.FloatField()
    flaw = serializers.CharField(allow_null=True)
    kept_by = serializers.ListField(child=serializers.FloatField(), help_text="The thresholds that keep it.")
    thumbnail_url = serializers.CharField()


class PreviewSerializer(serializers.Serializer):
    thresholds = serializers.ListField(child=serializers.FloatField())
    samples = PreviewSampleSerializer(many=True)


class ThresholdSerializer(serializers.Serializer):
    threshold = Number(required=False, help_text="Without it, the camera's.")


class ClipTakenBackSerializer(serializers.Serializer):
    removed = serializers.IntegerField()


class RetentionSerializer(serializers.Serializer):
    days = serializers.IntegerField()


class SetAsideFrameSerializer(serializers.ModelSerializer):
    reason = serializers.CharField(help_text="damaged, black or blurred")

    class Meta:
        model = SetAsideFrame
        fields = ["id", "clip", "seconds", "reason", "frame"]


def preview_of(clip: Clip) -> dict[str, Any]:
    preview = current_preview(clip) or {"job": None, "thresholds": [], "samples": []}
    address = reverse("api:clip-preview-picture", args=[clip.farm_id, clip.pk])
    samples = [
        sample | {"thumbnail_url": f"{address}?number={number}&v={preview['job']}"}
        for number, sample in enumerate(preview["samples"])
    ]
    return {"thresholds": preview["thresholds"], "samples": samples}
