from typing import Any

from django.http import HttpResponse
from django.utils.http import content_disposition_header
from django.utils.translation import gettext as _
from drf_spectacular.utils import extend_schema
from rest_framework import mixins, status
from rest_framework.decorators import action
from rest_framework.exceptions import NotAuthenticated
from rest_framework.request import Request
from rest_framework.response import Response
from rest_framework.serializers import BaseSerializer

from inference.errors import InputError
from labeling.blind.batches import close_batch, delete_batch, make_batch, progress_of
from labeling.blind.crops import blind_crop
from labeling.blind.models import BlindBatch
from labeling.blind.reading import Answer, eyes_for, item_for, record_readings
from labeling.blind.report import report_of
from labeling.blind.table import readings_csv
from labeling.errors import RefusedError
from webapp.blind.forms import batch_arguments
from webapp.blind.serializers import (
    BlindAnswersSerializer,
    BlindBatchSerializer,
    BlindEyeSerializer,
    BlindEyesSerializer,
    BlindReportSerializer,
    BlindStateSerializer,
    NewBlindBatchSerializer,
)
from webapp.rest.views import FarmViewSet


class BlindBatchViewSet(mixins.ListModelMixin, mixins.RetrieveModelMixin, FarmViewSet):
    """Shuffled eyes to be staged with nothing else in sight. Nothing is revealed until closing."""

    queryset = BlindBatch.objects.prefetch_related("readers")
    serializer_class = BlindBatchSerializer

    def get_serializer(self, *args: Any, **options: Any) -> BaseSerializer:
        batches = args[0] if options.get("many") else args
        progress = progress_of(batches)
        for batch in batches:
            batch.progress = progress[batch.pk]
        return super().get_serializer(*args, **options)

    @extend_schema(request=NewBlindBatchSerializer)
    def create(self, request: Request, **_path: Any) -> Response:
        """Draw eyes by lot from the labelled ones for which the hormones give a stage."""
        return self.created(make_batch(self.member, **batch_arguments(self.sent(NewBlindBatchSerializer))))

    def destroy(self, request: Request, **_path: Any) -> Response:
        """Only while it has no readings."""
        delete_batch(self.member, self.get_object())
        return Response(status=status.HTTP_204_NO_CONTENT)

    @extend_schema(responses=BlindEyesSerializer)
    @action(detail=True)
    def eyes(self, request: Request, **_path: Any) -> Response:
        """For a reader: the eyes, in an order of their own."""
        batch = self.get_object()
        eyes = [{"eye": key, "answer": answer} for key, answer in eyes_for(self.member, batch).items()]
        return Response({"open": batch.closed_at is None, "eyes": eyes})

    @extend_schema(parameters=[BlindEyeSerializer], responses={(200, "image/jpeg"): bytes})
    @action(detail=True)
    def picture(self, request: Request, **_path: Any) -> HttpResponse:
        """For a reader: one eye."""
        batch, asked = self.get_object(), BlindEyeSerializer(data=request.query_params)
        asked.is_valid(raise_exception=True)
        item = item_for(self.member, batch, asked.validated_data["eye"])
        try:
            return HttpResponse(blind_crop(item), "image/jpeg")
        except InputError:  # its message names the frame's file, and that name may hold the sow or the time
            raise RefusedError(_("This eye's picture is damaged.")) from None

    @extend_schema(request=BlindAnswersSerializer, responses=BlindStateSerializer)
    @action(detail=True, methods=["post"])
    def readings(self, request: Request, **_path: Any) -> Response:
        """For a reader: hand in answers. The last for each eye counts."""
        batch, sent = self.get_object(), self.sent(BlindAnswersSerializer)
        if sent.get("reader", self.member.user_id) != self.member.user_id:
            raise NotAuthenticated(_("Someone else has logged in on this browser. Log in again."))
        answers = [Answer(**answer) for answer in sent["readings"]]
        return Response({"open": record_readings(self.member, batch, answers)})

    @extend_schema(request=None)
    @action(detail=True, methods=["post"])
    def close(self, request: Request, **_path: Any) -> Response:
        """End the reading and reveal the report. It cannot be opened again."""
        batch = self.get_object()
        close_batch(self.member, batch)
        return self.answer(batch)

    @extend_schema(responses=BlindReportSerializer)
    @action(detail=True)
    def report(self, request: Request, **_path: Any) -> Response:
        """Once it is closed: the readings against the hormones' stage."""
        return Response(BlindReportSerializer(report_of(self.member, self.get_object())).data)

    @extend_schema(responses={(200, "text/csv"): bytes})
    @action(detail=True)
    def csv(self, request: Request, **_path: Any) -> HttpResponse:
        """Once it is closed: a row for each reading. Taking it counts as opening those sows' results."""
        batch = self.get_object()
        saved_as = {"Content-Disposition": content_disposition_header(True, f"blind-batch-{batch.pk}.csv")}
        return HttpResponse(readings_csv(self.member, batch), "text/csv; charset=utf-8", headers=saved_as)
