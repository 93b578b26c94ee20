from typing import Any

from django.core.files.storage import default_storage
from django.db.models import QuerySet
from django.http import FileResponse, HttpResponse, HttpResponseBase
from drf_spectacular.utils import extend_schema
from rest_framework import mixins
from rest_framework.decorators import action
from rest_framework.request import Request
from rest_framework.response import Response
from rest_framework.serializers import BaseSerializer

from inference.masks import clip_box
from labeling.footage.bulk import apply_to_frames
from labeling.footage.frames import correct_frame
from labeling.footage.models import Frame
from labeling.footage.pixels import crop_jpeg, shown_key
from webapp.annotations.frame_api import FrameLabelling
from webapp.footage.filters import FrameFilter
from webapp.footage.links import KEEP_FOR_GOOD
from webapp.footage.serializers import (
    FRAMES_IN_DETAIL,
    AppliedSerializer,
    BulkSerializer,
    CorrectionSerializer,
    CropSerializer,
    FrameDetailSerializer,
    FrameSerializer,
)

PICTURE = {(200, "image/*"): bytes}


class FrameViewSet(mixins.ListModelMixin, mixins.RetrieveModelMixin, FrameLabelling):
    """Pictures to label, with their latest label, pre-labels and review."""

    queryset = Frame.objects.all()
    filterset_class = FrameFilter

    def get_queryset(self) -> QuerySet[Frame]:
        if self.action in {"retrieve", "partial_update"}:
            self.queryset = FRAMES_IN_DETAIL
        return super().get_queryset()

    def get_serializer_class(self) -> type[BaseSerializer]:
        return FrameSerializer if self.action == "list" else FrameDetailSerializer

    def filter_queryset(self, queryset: QuerySet[Any, Any]) -> QuerySet[Any, Any]:
        return super().filter_queryset(queryset) if self.action == "list" else queryset

    @extend_schema(request=CorrectionSerializer)
    def partial_update(self, request: Request, **_path: Any) -> Response:
        """Correct its pig, camera or time. A time without an offset is the farm's."""
        sent = self.sent(CorrectionSerializer, partial=True)
        return self.answer(correct_frame(self.member, self.get_object(), **sent))

    @extend_schema(request=BulkSerializer, responses=AppliedSerializer)
    @action(detail=False, methods=["post"])
    def bulk(self, request: Request, **_path: Any) -> Response:
        """Do one thing to many frames. To set a pig, camera or time, also send that field."""
        sent = self.sent(BulkSerializer)
        frames = self.get_queryset().filter(pk__in=sent.pop("frames"))
        return Response({"applied": apply_to_frames(self.member, frames, **sent)})

    @extend_schema(responses=PICTURE)
    @action(detail=True)
    def image(self, request: Request, **_path: Any) -> HttpResponseBase:
        """The frame's pixels, with its camera's clock blacked out."""
        return FileResponse(default_storage.open(shown_key(self.get_object())), headers=KEEP_FOR_GOOD)

    @extend_schema(responses=PICTURE)
    @action(detail=True)
    def thumbnail(self, request: Request, **_path: Any) -> HttpResponseBase:
        """A small copy."""
        key = shown_key(self.get_object(), thumbnail=True)
        return FileResponse(default_storage.open(key), headers=KEEP_FOR_GOOD)

    @extend_schema(parameters=[CropSerializer], responses=PICTURE)
    @action(detail=True)
    def crop(self, request: Request, **_path: Any) -> HttpResponseBase:
        """A small square picture around a box."""
        frame, asked = self.get_object(), CropSerializer(data=request.query_params)
        asked.is_valid(raise_exception=True)
        x, y, width, height = asked.validated_data.values()
        box = clip_box((x, y, max(width, 1), max(height, 1)), width=frame.width, height=frame.height)
        return HttpResponse(crop_jpeg(frame, box), "image/jpeg", headers=KEEP_FOR_GOOD)
