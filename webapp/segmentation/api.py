from typing import Any

from drf_spectacular.utils import extend_schema
from rest_framework import serializers, status
from rest_framework.decorators import action
from rest_framework.request import Request
from rest_framework.response import Response

from inference.segmentation.prompts import MAX_CLICKS
from labeling.accounts.roles import Action
from labeling.footage.models import Frame
from labeling.segmentation.services import Segment, State, ask_for_frame, segment_frame
from webapp.annotations.serializers import MaskSerializer, box_field
from webapp.rest.views import FarmViewSet


class PromptSerializer(serializers.Serializer):
    points = serializers.ListField(
        child=serializers.ListField(child=serializers.FloatField(), min_length=3, max_length=3),
        max_length=MAX_CLICKS,
        required=False,
        help_text="Every click so far: x, y, and 1 for on the pig or 0 for off it.",
    )
    box = box_field(required=False, allow_null=True)
    mask = MaskSerializer(
        required=False, allow_null=True, help_text="A shape to repair, as it was before these clicks."
    )


class SegmentSerializer(serializers.Serializer):
    mask = MaskSerializer()
    score = serializers.FloatField(help_text="The IoU that the model expects of its mask.")


class ReadinessSerializer(serializers.Serializer):
    state = serializers.ChoiceField(State.choices)
    detail = serializers.CharField()


class UnavailableSerializer(serializers.Serializer):
    detail = serializers.CharField()
    errors = serializers.DictField()  # type: ignore[assignment]


class SegmentViewSet(FarmViewSet):
    queryset = Frame.objects.all()
    serializer_class = ReadinessSerializer
    needs = Action.LABEL

    @action(detail=True)
    def segment(self, request: Request, **_path: Any) -> Response:
        """Get the frame ready for click-to-mask, and say whether it is."""
        return Response(ReadinessSerializer(ask_for_frame(self.member, self.get_object())).data)

    @extend_schema(
        request=PromptSerializer,
        responses={200: SegmentSerializer, 202: ReadinessSerializer, 503: UnavailableSerializer},
    )
    @segment.mapping.post
    def click(self, request: Request, **_path: Any) -> Response:
        """Make or repair a mask from clicks or a box, in the frame's pixels. After 202, send it again."""
        answer = segment_frame(self.member, self.get_object(), **self.sent(PromptSerializer))
        if isinstance(answer, Segment):
            return Response(SegmentSerializer(answer).data)
        if answer.state == State.UNAVAILABLE:
            return Response({"detail": answer.detail, "errors": {}}, status.HTTP_503_SERVICE_UNAVAILABLE)
        return Response(ReadinessSerializer(answer).data, status.HTTP_202_ACCEPTED)
