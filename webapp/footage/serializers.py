from rest_framework import serializers

from labeling.footage.models import Frame
from labeling.review.services import can_review
from webapp.annotations.serializers import PrelabelsSerializer, RevisionSerializer
from webapp.footage.links import picture_url
from webapp.rest.fields import ModelSerializer
from webapp.review.serializers import ReviewSerializer

FRAMES_IN_DETAIL = (
    Frame.objects.select_related(
        "camera", "pig", "head__author", "head__based_on", "label", "prelabels__model", "review__reviewer"
    )
    .defer("head__based_on__shapes", "label__shapes")
    .prefetch_related("prelabels__found")
)


class FrameSerializer(ModelSerializer):
    image_url = serializers.SerializerMethodField()
    thumbnail_url = serializers.SerializerMethodField()

    class Meta:
        model = Frame
        fields = [
            *("id", "task", "name", "state", "width", "height", "image_url", "thumbnail_url"),
            *("upload", "group", "camera", "pig", "taken_at", "time_origin"),
        ]

    def get_image_url(self, frame: Frame) -> str:
        return picture_url(frame, "image")

    def get_thumbnail_url(self, frame: Frame) -> str:
        return picture_url(frame, "thumbnail")


class FrameDetailSerializer(FrameSerializer):
    camera_name = serializers.CharField(source="camera.name", allow_null=True)
    pig_name = serializers.CharField(source="pig.name", allow_null=True)
    revision = RevisionSerializer(source="head", allow_null=True)
    prelabels = PrelabelsSerializer(allow_null=True)
    review = ReviewSerializer(allow_null=True)
    can_review = serializers.SerializerMethodField()

    class Meta(FrameSerializer.Meta):
        fields = [
            *FrameSerializer.Meta.fields,
            *("camera_name", "pig_name", "revision", "prelabels", "review", "can_review"),
        ]

    def get_can_review(self, frame: Frame) -> bool:
        return can_review(self.context["member"], frame.label)


class CorrectionSerializer(ModelSerializer):
    class Meta:
        model = Frame
        fields = ["pig", "camera", "taken_at"]


class CropSerializer(serializers.Serializer):
    x = serializers.IntegerField(min_value=0, max_value=10**6)
    y = serializers.IntegerField(min_value=0, max_value=10**6)
    width = serializers.IntegerField(min_value=0, max_value=10**6)
    height = serializers.IntegerField(min_value=0, max_value=10**6)
