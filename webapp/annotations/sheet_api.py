from typing import Any

from django.db.models import QuerySet
from django.http import HttpResponse
from drf_spectacular.utils import OpenApiParameter, extend_schema, extend_schema_view
from rest_framework import mixins, serializers
from rest_framework.decorators import action
from rest_framework.request import Request
from rest_framework.response import Response

from labeling.annotations.models import PredictedObject
from labeling.annotations.sheet import check_crops, unchecked_crops
from labeling.footage.pixels import crop_jpeg
from labeling.vocabulary import CLASSES, Task
from webapp.footage.links import KEEP_FOR_GOOD, prelabel_crop_url
from webapp.footage.serializers import AppliedSerializer
from webapp.rest.fields import RowId
from webapp.rest.views import FarmViewSet

MAX_VERDICTS = 1000


class PrelabelCropSerializer(serializers.ModelSerializer):
    image_url = serializers.SerializerMethodField()

    class Meta:
        model = PredictedObject
        fields = ["id", "frame", "label", "score", "image_url"]

    def get_image_url(self, found: PredictedObject) -> str:
        return prelabel_crop_url(found)


class VerdictSerializer(serializers.Serializer):
    id = RowId()
    label = serializers.CharField(  # type: ignore[assignment]
        allow_blank=True,
        allow_null=True,
        help_text='Its class; "" to reject it; null to take a verdict back.',
    )


class VerdictsSerializer(serializers.Serializer):
    task = serializers.ChoiceField(Task.choices)
    verdicts = serializers.ListField(child=VerdictSerializer(), max_length=MAX_VERDICTS)


@extend_schema_view(list=extend_schema(parameters=[OpenApiParameter("label", enum=list(CLASSES))]))
class CropViewSet(mixins.ListModelMixin, FarmViewSet):
    """The contact sheet: pre-labels of waiting frames whose class nobody has checked."""

    serializer_class = PrelabelCropSerializer

    def get_queryset(self) -> QuerySet[PredictedObject]:
        if not hasattr(self, "member"):
            return PredictedObject.objects.none()
        if self.action == "list":
            return unchecked_crops(self.member, self.request.query_params.get("label"))
        return PredictedObject.objects.filter(frame__farm=self.member.farm).select_related("frame")

    @extend_schema(request=VerdictsSerializer, responses={200: AppliedSerializer})
    def create(self, request: Request, **_path: Any) -> Response:
        """Confirm, change or reject pre-labels. Their frames still wait for a person to see them whole."""
        sent = self.sent(VerdictsSerializer)
        verdicts = {verdict["id"]: verdict["label"] for verdict in sent["verdicts"]}
        return Response({"applied": check_crops(self.member, sent["task"], verdicts)})

    @extend_schema(responses={(200, "image/jpeg"): bytes})
    @action(detail=True)
    def image(self, request: Request, **_path: Any) -> HttpResponse:
        """A square picture of the object. What lies outside a mask is dimmed."""
        found = self.get_object()
        return HttpResponse(
            crop_jpeg(found.frame, found.box, found.mask), "image/jpeg", headers=KEEP_FOR_GOOD
        )
