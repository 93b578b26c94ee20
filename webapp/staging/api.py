from typing import Any

from drf_spectacular.utils import extend_schema
from rest_framework import status
from rest_framework.decorators import action
from rest_framework.request import Request
from rest_framework.response import Response

from labeling.herd.models import Pig
from labeling.hormones.exposure import note_results_seen
from labeling.staging.agreement import agreement_of
from labeling.staging.assays import assays_of, confirm_cut_offs
from labeling.staging.evidence import CutOffs
from labeling.staging.models import CutOffVersion
from labeling.staging.records import cycle_of
from labeling.staging.reports import report
from labeling.staging.spans import stage_span
from webapp.herd.api import surviving_pig
from webapp.rest.views import FarmViewSet
from webapp.staging import serializers


class PigStageViewSet(FarmViewSet):
    queryset = Pig.objects.all()

    def get_object(self) -> Pig:
        return surviving_pig(self.member.farm, self.kwargs["pk"])

    @extend_schema(parameters=[serializers.MomentSerializer], responses=serializers.StageSerializer)
    @action(detail=True)
    def stage(self, request: Request, **_path: Any) -> Response:
        """The stage that her hormones and herd records support at a moment."""
        pig, asked = self.get_object(), serializers.MomentSerializer(data=request.query_params)
        asked.is_valid(raise_exception=True)
        note_results_seen(self.member, [pig.pk])
        return Response(report(cycle_of(pig), asked.validated_data["at"]))

    @extend_schema(request=serializers.SpanSerializer, responses=serializers.SpanOutcomeSerializer)
    @action(detail=True, methods=["post"], url_path="stage-span")
    def stage_span(self, request: Request, **_path: Any) -> Response:
        """Stage all her readable eyes in a span of time."""
        outcome = stage_span(self.member, self.get_object(), **self.sent(serializers.SpanSerializer))
        return Response(serializers.SpanOutcomeSerializer(outcome).data)


class StagingViewSet(FarmViewSet):
    queryset = CutOffVersion.objects.all()
    pagination_class = None

    @extend_schema(responses=serializers.AssaySerializer(many=True))
    @action(detail=False)
    def assays(self, request: Request, **_path: Any) -> Response:
        """Each assay with the cut-offs in force, and their versions."""
        return Response(serializers.AssaySerializer(assays_of(self.member.farm).values(), many=True).data)

    @extend_schema(
        request=serializers.CutOffVersionSerializer, responses={201: serializers.CutOffVersionSerializer}
    )
    @assays.mapping.post
    def confirm(self, request: Request, **_path: Any) -> Response:
        """Confirm an assay's cut-offs as its next version. If they changed, a job restages the farm."""
        sent = self.sent(serializers.CutOffVersionSerializer)
        lines = CutOffs(**sent["cut_offs"])
        version = confirm_cut_offs(self.member, assay=sent["assay"], cut_offs=lines, note=sent["note"])
        return Response(serializers.CutOffVersionSerializer(version).data, status.HTTP_201_CREATED)

    @extend_schema(responses=serializers.AgreementSerializer)
    @action(detail=False)
    def agreement(self, request: Request, **_path: Any) -> Response:
        """How often labelled eyes have the hormones' firm stage."""
        return Response(serializers.AgreementSerializer(agreement_of(self.member)).data)
