from copy import copy
from typing import Any

from django.db.models import Prefetch
from rest_framework import serializers

from labeling.annotations.models import PredictedObject
from labeling.annotations.second_readings import blind_reading
from labeling.footage.bulk import MAX_FRAMES, BulkAction
from labeling.footage.models import Frame
from labeling.review.services import can_review
from webapp.annotations.serializers import FlagSerializer, PrelabelsSerializer, RevisionSerializer
from webapp.footage.links import picture_url
from webapp.rest.fields import ModelSerializer, RowId
from webapp.review.serializers import ReviewSerializer

FRAMES_IN_DETAIL = (
    Frame.objects.select_related(
        "camera",
        "pig",
        "head__author",
        "head__based_on",
        "label",
        "prelabels__model",
        "review__reviewer",
        "flagged_by",
    )
    .defer("head__based_on__shapes", "label__shapes")
    .prefetch_related(Prefetch("prelabels__found", PredictedObject.objects.select_related("verdict")))
)


class FrameSerializer(ModelSerializer):
    image_url = serializers.SerializerMethodField()
    thumbnail_url = serializers.SerializerMethodField()

    class Meta:
        model = Frame
        fields = [
            *("id", "task", "name", "state", "width", "height", "image_url", "thumbnail_url"),
            *("upload", "clip", "clip_seconds", "group", "camera", "pig", "taken_at", "time_origin"),
        ]

    def get_image_url(self, frame: Frame) -> str:
        return picture_url(frame, "image")

    def get_thumbnail_url(self, frame: Frame) -> str:
        return picture_url(frame, "thumbnail")


class FrameDetailSerializer(FrameSerializer):
    camera_name = serializers.CharField(source="camera.name", allow_null=True)
    pig_name = serializers.CharField(source="pig.name", allow_null=True)
    time_origin_name = serializers.CharField(source="get_time_origin_display")
    revision = RevisionSerializer(source="head", allow_null=True)
    prelabels = PrelabelsSerializer(allow_null=True)
    review = ReviewSerializer(allow_null=True)
    can_review = serializers.SerializerMethodField()
    flag = FlagSerializer(source="*", allow_null=True)
    second_reading = serializers.SerializerMethodField(
        help_text="You are giving a second opinion, so nothing of the first is shown."
    )

    class Meta(FrameSerializer.Meta):
        fields = [
            *FrameSerializer.Meta.fields,
            *(
                "camera_name",
                "pig_name",
                "time_origin_name",
                "revision",
                "prelabels",
                "review",
                "can_review",
                "flag",
                "second_reading",
            ),
        ]

    def to_representation(self, frame: Frame) -> dict[str, Any]:
        if reading := blind_reading(self.context["member"], frame):
            frame = copy(frame)
            frame.head, frame.label, frame.prelabels, frame.review = reading.head, None, None, None
            frame.state = Frame.State.STARTED if reading.head else Frame.State.WAITING
        detail = super().to_representation(frame)
        return detail if frame.flagged_by else detail | {"flag": None}

    def get_second_reading(self, frame: Frame) -> bool:
        return blind_reading(self.context["member"], frame) is not None

    def get_can_review(self, frame: Frame) -> bool:
        return can_review(self.context["member"], frame.label)


class CorrectionSerializer(ModelSerializer):
    class Meta:
        model = Frame
        fields = ["pig", "camera", "taken_at"]


class BulkSerializer(CorrectionSerializer):
    frames = serializers.ListField(child=RowId(), max_length=MAX_FRAMES)
    action = serializers.ChoiceField(BulkAction.choices)

    class Meta(CorrectionSerializer.Meta):
        fields = ["frames", "action", *CorrectionSerializer.Meta.fields]


class AppliedSerializer(serializers.Serializer):
    applied = serializers.IntegerField()


class CropSerializer(serializers.Serializer):
    x = serializers.IntegerField(min_value=0, max_value=10**6)
    y = serializers.IntegerField(min_value=0, max_value=10**6)
    width = serializers.IntegerField(min_value=0, max_value=10**6)
    height = serializers.IntegerField(min_value=0, max_value=10**6)
