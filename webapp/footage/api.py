from typing import Any

from django.core.files.storage import default_storage
from django.db.models import QuerySet
from django.http import FileResponse, HttpResponse, HttpResponseBase
from django.utils.translation import gettext as _
from drf_spectacular.utils import extend_schema
from rest_framework import mixins, status
from rest_framework.decorators import action
from rest_framework.exceptions import NotAuthenticated
from rest_framework.request import Request
from rest_framework.response import Response
from rest_framework.serializers import BaseSerializer

from inference.masks import clip_box
from labeling.annotations.labels import save_label
from labeling.footage.frames import correct_frame
from labeling.footage.models import Frame
from labeling.footage.pixels import crop_jpeg
from labeling.review.services import review_label
from webapp.annotations.serializers import ConflictSerializer, RevisionSerializer, SaveSerializer
from webapp.footage.filters import FrameFilter
from webapp.footage.serializers import (
    FRAMES_IN_DETAIL,
    CorrectionSerializer,
    CropSerializer,
    FrameDetailSerializer,
    FrameSerializer,
)
from webapp.rest.views import FarmViewSet
from webapp.review.serializers import ReviewSerializer

KEEP_FOR_GOOD = {"Cache-Control": "private, max-age=31536000, immutable"}
PICTURE = {(200, "image/*"): bytes}


class FrameViewSet(mixins.ListModelMixin, mixins.RetrieveModelMixin, FarmViewSet):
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

    @extend_schema(responses=RevisionSerializer(many=True), filters=False)
    @action(detail=True)
    def labels(self, request: Request, **_path: Any) -> Response:
        """Every revision of the frame's label, the newest first."""
        page = self.paginate_queryset(self.get_object().revisions.select_related("author", "based_on"))
        return self.get_paginated_response(RevisionSerializer(page, many=True).data)

    @extend_schema(
        request=SaveSerializer,
        responses={200: RevisionSerializer, 201: RevisionSerializer, 409: ConflictSerializer},
    )
    @labels.mapping.post
    def save(self, request: Request, **_path: Any) -> Response:
        """Save a label. If someone else saved first, yours is kept aside and the answer is 409."""
        frame, sent = self.get_object(), self.sent(SaveSerializer)
        if sent.pop("author", self.member.user_id) != self.member.user_id:
            raise NotAuthenticated(_("Someone else has logged in on this browser. Log in again to save."))
        revision, is_new = save_label(self.member, frame, **sent)
        if not revision.conflicted:
            return Response(RevisionSerializer(revision).data, status.HTTP_201_CREATED if is_new else 200)
        frame.refresh_from_db()
        detail = _("Someone else saved this frame first. Both versions have been kept.")
        conflict = ConflictSerializer({"detail": detail, "yours": revision, "theirs": frame.head})
        return Response(conflict.data, status.HTTP_409_CONFLICT)

    @extend_schema(request=ReviewSerializer, responses={201: ReviewSerializer})
    @action(detail=True, methods=["post"])
    def reviews(self, request: Request, **_path: Any) -> Response:
        """Accept the frame's label, or send it back with a comment."""
        review = review_label(self.member, self.get_object(), **self.sent(ReviewSerializer))
        return Response(ReviewSerializer(review).data, status.HTTP_201_CREATED)

    @extend_schema(responses=PICTURE)
    @action(detail=True)
    def image(self, request: Request, **_path: Any) -> HttpResponseBase:
        """The frame's pixels."""
        return FileResponse(default_storage.open(self.get_object().image_key), headers=KEEP_FOR_GOOD)

    @extend_schema(responses=PICTURE)
    @action(detail=True)
    def thumbnail(self, request: Request, **_path: Any) -> HttpResponseBase:
        """A small copy."""
        return FileResponse(default_storage.open(self.get_object().thumbnail_key), headers=KEEP_FOR_GOOD)

    @extend_schema(parameters=[CropSerializer], responses=PICTURE)
    @action(detail=True)
    def crop(self, request: Request, **_path: Any) -> HttpResponseBase:
        """A small square picture around a box."""
        frame, asked = self.get_object(), CropSerializer(data=request.query_params)
        asked.is_valid(raise_exception=True)
        x, y, width, height = asked.validated_data.values()
        box = clip_box((x, y, max(width, 1), max(height, 1)), width=frame.width, height=frame.height)
        return HttpResponse(crop_jpeg(frame, box), "image/jpeg", headers=KEEP_FOR_GOOD)
