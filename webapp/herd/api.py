from typing import Any

from django.db.models import QuerySet
from django.shortcuts import get_object_or_404
from django_filters import rest_framework as filters
from drf_spectacular.utils import OpenApiParameter, extend_schema, extend_schema_view
from rest_framework import mixins
from rest_framework.decorators import action
from rest_framework.request import Request
from rest_framework.response import Response

from labeling.accounts.models import Farm
from labeling.herd.models import Camera, Pen, Pig
from labeling.herd.pigs import PIG_FIELDS, find_pigs, in_pen, save_pig
from labeling.herd.places import save_camera, save_pen
from labeling.herd.wearers import Wearers
from webapp.herd.serializers import CameraSerializer, PenSerializer, PigSerializer, WearingSerializer
from webapp.rest.filters import IdFilter
from webapp.rest.protocol import ByName
from webapp.rest.views import FarmViewSet
from webapp.review.serializers import HormonesSerializer, TimelineSerializer


def surviving_pig(farm: Farm, pk: int) -> Pig:
    """Labels may still name a pig that has been merged into another."""
    pig = get_object_or_404(Pig.with_merged, farm=farm, pk=pk)
    pig = pig.merged_into or pig
    pig.farm = farm
    return pig


class HerdViewSet(mixins.ListModelMixin, mixins.RetrieveModelMixin, FarmViewSet):
    pagination_class = ByName
    editable: list[str]
    save: Any

    def create(self, request: Request, **_path: Any) -> Response:
        return self.created(self.save(self.member, **self.sent()))

    def partial_update(self, request: Request, **_path: Any) -> Response:
        row = self.get_object()
        return self.answer(self.save(self.member, row, **self.changed(row, self.editable)))


class PenViewSet(HerdViewSet):
    """The farm's pens."""

    queryset = Pen.objects.all()
    serializer_class = PenSerializer
    editable = ["name"]
    save = staticmethod(save_pen)


class CameraViewSet(HerdViewSet):
    """The farm's cameras."""

    queryset = Camera.objects.all()
    serializer_class = CameraSerializer
    editable = ["name", "pen"]
    save = staticmethod(save_camera)


class PigFilter(filters.FilterSet):
    pen = IdFilter(
        field_name="placements__pen",
        method=lambda pigs, _name, pen: in_pen(pigs, pen),
        help_text="Where she is now.",
    )
    provisional = filters.BooleanFilter()
    removed = filters.BooleanFilter("removed_at", "isnull", exclude=True)


@extend_schema_view(
    list=extend_schema(
        parameters=[OpenApiParameter("search", description="Part of any tag that she has worn.")]
    )
)
class PigViewSet(HerdViewSet):
    """The farm's pigs. `name` is her ear tag's number. A merged pig's id stands for the one kept."""

    queryset = Pig.objects.all()
    serializer_class = PigSerializer
    filterset_class = PigFilter
    editable = PIG_FIELDS
    save = staticmethod(save_pig)

    def get_queryset(self) -> QuerySet[Pig]:
        if self.action == "list" and hasattr(self, "member"):
            return find_pigs(self.member.farm, self.request.query_params.get("search", ""))
        return super().get_queryset()

    def get_object(self) -> Pig:
        return surviving_pig(self.member.farm, self.kwargs["pk"])

    def retrieve(self, request: Request, *_args: Any, **path: Any) -> Response:
        pig = self.get_object()
        merged = {} if pig.pk == path["pk"] else {"id": path["pk"], "merged_into": pig.pk}
        return Response({**self.get_serializer(pig).data, **merged})

    @extend_schema(parameters=[WearingSerializer])
    @action(detail=False, filterset_class=None, pagination_class=None)
    def wearing(self, request: Request, **_path: Any) -> Response:
        """The pig that wore a number at a time."""
        asked = WearingSerializer(data=request.query_params)
        asked.is_valid(raise_exception=True)
        tag, at = asked.validated_data["tag"], asked.validated_data.get("at")
        return self.answer(Pig(pk=Wearers(self.member.farm).pig_id(tag, at)))

    @action(detail=True, serializer_class=HormonesSerializer)
    def hormones(self, request: Request, **_path: Any) -> Response:
        """Her lab results, in order of draw."""
        return Response(self.get_serializer(self.get_object()).data)

    @action(detail=True, serializer_class=TimelineSerializer)
    def timeline(self, request: Request, **_path: Any) -> Response:
        """Her lab results, people's labels and models' predictions, each in order of time."""
        return Response(self.get_serializer(self.get_object()).data)
