from collections.abc import Callable
from functools import partial
from typing import Any

from django_filters.utils import translate_validation
from drf_spectacular.utils import extend_schema
from rest_framework import serializers
from rest_framework.request import Request
from rest_framework.response import Response

from labeling.annotations.queue import count_frames_to_label, take_frames_to_label, take_frames_to_revisit
from labeling.footage.models import Frame
from labeling.review.services import frames_to_review, take_frames_to_review
from labeling.segmentation.services import prepare_frames
from labeling.vocabulary import shape_of
from webapp.annotations.serializers import QueueRequestSerializer
from webapp.footage.filters import FrameFilter
from webapp.footage.serializers import FRAMES_IN_DETAIL, FrameDetailSerializer
from webapp.rest.views import FarmViewSet


class QueueSerializer(serializers.Serializer):
    frames = FrameDetailSerializer(many=True)
    remaining = serializers.IntegerField(allow_null=True)


class QueueViewSet(FarmViewSet):
    queryset = FRAMES_IN_DETAIL
    serializer_class = QueueSerializer

    @extend_schema(request=QueueRequestSerializer, responses={200: QueueSerializer})
    def create(self, request: Request, **_path: Any) -> Response:
        """Take the next frames to label or review. Nobody else is given them for ten minutes."""
        sent = self.sent(QueueRequestSerializer)
        recount = sent.pop("recount")
        taken, count_remaining = self._take(**sent)
        if sent["mode"] == "label" and shape_of(sent["task"]) == "mask":
            prepare_frames(self.member.farm, taken)
        frames = self.get_queryset().in_bulk(taken)
        answer = {
            "frames": [frames[pk] for pk in taken],
            "remaining": count_remaining() if recount or len(taken) < sent["count"] else None,
        }
        return Response(self.get_serializer(answer).data)

    def _take(
        self, task: str, mode: str, count: int, exclude: list[int], filters: dict[str, str]
    ) -> tuple[list[int], Callable[[], int]]:
        member = self.member
        chosen = FrameFilter(filters, Frame.objects.all(), request=self.request) if filters else None
        if chosen and not chosen.is_valid():
            raise translate_validation(chosen.errors)
        among = chosen.qs if chosen else None
        if mode == "review":
            taken = take_frames_to_review(member, task, count=count, exclude=exclude, among=among)
            return taken, frames_to_review(member, task, among).count
        if chosen and chosen.asks_for_frames_outside_the_queue:
            # They stay in the selection when done, so they are gone through once, in order.
            ahead = chosen.qs.filter(farm=member.farm, task=task, pk__gt=max(exclude, default=0))
            return take_frames_to_revisit(member, ahead, count=count), ahead.count
        taken = take_frames_to_label(member, task, count=count, exclude=exclude, among=among)
        return taken, partial(count_frames_to_label, member, task, among)
