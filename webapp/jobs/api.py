from typing import Any

from drf_spectacular.utils import extend_schema
from rest_framework import mixins, serializers
from rest_framework.decorators import action
from rest_framework.request import Request
from rest_framework.response import Response

from labeling.jobs.models import Job
from labeling.jobs.services import cancel_job, retry_job
from webapp.rest.views import FarmViewSet


class JobSerializer(serializers.ModelSerializer):
    loss = serializers.FloatField(allow_null=True)
    model = serializers.IntegerField(source="model.pk", allow_null=True, help_text="What a retraining made.")

    class Meta:
        model = Job
        fields = [
            *("id", "kind", "task", "state", "phase", "progress", "seconds_left", "loss", "error"),
            *("model", "created_at", "finished_at"),
        ]


class JobViewSet(mixins.ListModelMixin, mixins.RetrieveModelMixin, FarmViewSet):
    """Background work: uploads, retraining, pre-labelling and exports."""

    queryset = Job.objects.select_related("model")
    serializer_class = JobSerializer
    filterset_fields = ["kind", "task", "state"]

    @extend_schema(request=None)
    @action(detail=True, methods=["post"])
    def cancel(self, request: Request, **_path: Any) -> Response:
        """Stop a job that is waiting or running."""
        cancel_job(self.member, job := self.get_object())
        return self.answer(job)

    @extend_schema(request=None)
    @action(detail=True, methods=["post"])
    def retry(self, request: Request, **_path: Any) -> Response:
        """Start a failed or cancelled job again."""
        retry_job(self.member, job := self.get_object())
        return self.answer(job)
