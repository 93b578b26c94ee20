from typing import Any

from django.db.models import QuerySet
from drf_spectacular.utils import OpenApiParameter, extend_schema, extend_schema_view
from rest_framework import mixins, serializers
from rest_framework.decorators import action
from rest_framework.request import Request
from rest_framework.response import Response

from labeling.herd.models import Camera, Pen, Pig
from labeling.herd.pigs import PIG_FIELDS, find_pigs, save_pig
from labeling.herd.places import save_camera, save_pen
from webapp.rest.fields import FarmRow, ModelSerializer
from webapp.rest.protocol import ByName
from webapp.rest.views import FarmViewSet
from webapp.review.serializers import HormonesSerializer, TimelineSerializer


class HerdViewSet(mixins.ListModelMixin, mixins.RetrieveModelMixin, FarmViewSet):
    pagination_class = ByName
    editable: list[str]
    save: Any

    def create(self, request: Request, **_path: Any) -> Response:
        return self.created(self.save(self.member, **self.sent()))

    def partial_update(self, request: Request, **_path: Any) -> Response:
        row = self.get_object()
        return self.answer(self.save(self.member, row, **self.changed(row, self.editable)))


class PenSerializer(ModelSerializer):
    class Meta:
        model = Pen
        fields = ["id", "name"]


class PenViewSet(HerdViewSet):
    """The farm's pens."""

    queryset = Pen.objects.all()
    serializer_class = PenSerializer
    editable = ["name"]
    save = staticmethod(save_pen)


class CameraSerializer(ModelSerializer):
    class Meta:
        model = Camera
        fields = ["id", "name", "pen"]


class CameraViewSet(HerdViewSet):
    """The farm's cameras."""

    queryset = Camera.objects.all()
    serializer_class = CameraSerializer
    editable = ["name", "pen"]
    save = staticmethod(save_camera)


class PigSerializer(ModelSerializer):
    rfid = serializers.CharField(max_length=40, required=False, allow_blank=True)
    pen = FarmRow(queryset=Pen.objects.all(), required=False, allow_null=True)
    stall = serializers.CharField(max_length=20, required=False, allow_blank=True)

    class Meta:
        model = Pig
        fields = ["id", *PIG_FIELDS]


@extend_schema_view(
    list=extend_schema(
        parameters=[OpenApiParameter("search", description="Part of any tag that she has worn.")]
    )
)
class PigViewSet(HerdViewSet):
    """The farm's pigs. `name` is the number on her ear tag."""

    queryset = Pig.objects.all()
    serializer_class = PigSerializer
    editable = PIG_FIELDS
    save = staticmethod(save_pig)

    def get_queryset(self) -> QuerySet[Pig]:
        if self.action == "list" and hasattr(self, "member"):
            return find_pigs(self.member.farm, self.request.query_params.get("search", ""))
        return super().get_queryset().select_related("farm")

    @action(detail=True, serializer_class=HormonesSerializer)
    def hormones(self, request: Request, **_path: Any) -> Response:
        """Her lab results, in order of draw."""
        return Response(self.get_serializer(self.get_object()).data)

    @action(detail=True, serializer_class=TimelineSerializer)
    def timeline(self, request: Request, **_path: Any) -> Response:
        """Her lab results, people's labels and models' predictions, each in order of time."""
        return Response(self.get_serializer(self.get_object()).data)
