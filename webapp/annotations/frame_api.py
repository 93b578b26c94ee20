"""What the API offers under one frame for labelling it."""

from typing import Any

from django.shortcuts import get_object_or_404
from django.utils.translation import gettext as _
from drf_spectacular.utils import extend_schema
from rest_framework import status
from rest_framework.decorators import action
from rest_framework.exceptions import NotAuthenticated
from rest_framework.request import Request
from rest_framework.response import Response

from labeling.annotations.flags import clear_flag, flag_frame
from labeling.annotations.labels import latest_beside, restore_revision, save_label
from labeling.annotations.queue import note_presence
from labeling.annotations.second_readings import revisions_seen_by
from labeling.herd.stalls import sows_shown
from labeling.review.services import review_label
from labeling.review.timeline import earlier_eyes
from webapp.annotations.serializers import (
    ConflictSerializer,
    FlagSerializer,
    PresenceSerializer,
    RestoreSerializer,
    RevisionSerializer,
    SaveSerializer,
    StallSerializer,
)
from webapp.rest.views import FarmViewSet
from webapp.review.serializers import LabelledSightingSerializer, ReviewSerializer


class FrameLabelling(FarmViewSet):
    @extend_schema(responses=RevisionSerializer(many=True), filters=False)
    @action(detail=True)
    def labels(self, request: Request, **_path: Any) -> Response:
        """Every revision of the frame's label, the newest first."""
        page = self.paginate_queryset(revisions_seen_by(self.member, self.get_object()))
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
        detail = _("Someone else saved this frame first. Both versions have been kept.")
        conflict = ConflictSerializer(
            {"detail": detail, "yours": revision, "theirs": latest_beside(revision)}
        )
        return Response(conflict.data, status.HTTP_409_CONFLICT)

    @extend_schema(request=ReviewSerializer, responses={201: ReviewSerializer})
    @action(detail=True, methods=["post"])
    def reviews(self, request: Request, **_path: Any) -> Response:
        """Accept the frame's label, or send it back with a comment."""
        review = review_label(self.member, self.get_object(), **self.sent(ReviewSerializer))
        return Response(ReviewSerializer(review).data, status.HTTP_201_CREATED)

    @extend_schema(request=RestoreSerializer, responses={201: RevisionSerializer})
    @action(detail=True, methods=["post"])
    def restore(self, request: Request, **_path: Any) -> Response:
        """Make an earlier revision's shapes the label again, as a new revision."""
        frame, sent = self.get_object(), self.sent(RestoreSerializer)
        old = get_object_or_404(revisions_seen_by(self.member, frame), uuid=sent["revision"])
        revision = restore_revision(self.member, old, based_on=sent["based_on"])
        return Response(RevisionSerializer(revision).data, status.HTTP_201_CREATED)

    @extend_schema(request=FlagSerializer, responses={204: None})
    @action(detail=True, methods=["post"])
    def flag(self, request: Request, **_path: Any) -> Response:
        """Set the frame aside with a comment. It leaves the queues until it is finished or cleared."""
        flag_frame(self.member, self.get_object(), comment=self.sent(FlagSerializer)["flag"])
        return Response(status=status.HTTP_204_NO_CONTENT)

    @extend_schema(responses={204: None})
    @flag.mapping.delete
    def unflag(self, request: Request, **_path: Any) -> Response:
        """Clear the frame's flag."""
        clear_flag(self.member, self.get_object())
        return Response(status=status.HTTP_204_NO_CONTENT)

    @extend_schema(request=None, responses=PresenceSerializer)
    @action(detail=True, methods=["post"])
    def presence(self, request: Request, **_path: Any) -> Response:
        """Say that you have the frame open, and learn who else has."""
        return Response({"others": note_presence(self.member, self.get_object())})

    @extend_schema(responses=StallSerializer(many=True), filters=False)
    @action(detail=True, pagination_class=None)
    def stalls(self, request: Request, **_path: Any) -> Response:
        """The regions of the frame that are stalls, each with the sow who stood there."""
        regions = [shown for shown in sows_shown(self.get_object()) if shown.box]
        return Response(StallSerializer(regions, many=True).data)

    @extend_schema(responses=LabelledSightingSerializer(many=True), filters=False)
    @action(detail=True, pagination_class=None)
    def earlier(self, request: Request, **_path: Any) -> Response:
        """The same sow's labelled eyes before this frame, the latest first."""
        eyes = earlier_eyes(self.member, self.get_object())
        return Response(LabelledSightingSerializer(eyes, many=True).data)
