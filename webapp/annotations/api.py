from typing import Any

from drf_spectacular.utils import extend_schema
from rest_framework import serializers
from rest_framework.request import Request
from rest_framework.response import Response

from labeling.annotations.queue import frames_to_label, take_frames_to_label
from labeling.review.services import frames_to_review, take_frames_to_review
from webapp.annotations.serializers import QueueRequestSerializer
from webapp.footage.serializers import FRAMES_IN_DETAIL, FrameDetailSerializer
from webapp.rest.views import FarmViewSet

MODES = {
    "label": (take_frames_to_label, frames_to_label),
    "review": (take_frames_to_review, frames_to_review),
}


class QueueSerializer(serializers.Serializer):
    frames = FrameDetailSerializer(many=True)
    remaining = serializers.IntegerField()


class QueueViewSet(FarmViewSet):
    queryset = FRAMES_IN_DETAIL
    serializer_class = QueueSerializer

    @extend_schema(request=QueueRequestSerializer, responses={200: QueueSerializer})
    def create(self, request: Request, **_path: Any) -> Response:
        """Take the next frames to label or review. Nobody else is given them for ten minutes."""
        sent = self.sent(QueueRequestSerializer)
        take, waiting = MODES[sent["mode"]]
        taken = take(self.member, sent["task"], count=sent["count"], exclude=sent["exclude"])
        frames = self.get_queryset().in_bulk(taken)
        answer = {
            "frames": [frames[pk] for pk in taken],
            "remaining": waiting(self.member, sent["task"]).count(),
        }
        return Response(self.get_serializer(answer).data)
