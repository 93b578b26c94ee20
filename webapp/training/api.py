from typing import Any

from drf_spectacular.utils import extend_schema
from rest_framework import mixins, serializers, status
from rest_framework.decorators import action
from rest_framework.request import Request
from rest_framework.response import Response

from inference.families import FAMILIES
from labeling.training.models import DatasetVersion, ModelVersion
from labeling.training.services import put_in_service, start_training, take_out_of_service
from labeling.vocabulary import Task
from webapp.jobs.api import JobSerializer
from webapp.rest.views import FarmViewSet


class DatasetSerializer(serializers.ModelSerializer):
    animals_unseen = serializers.BooleanField()

    class Meta:
        model = DatasetVersion
        fields = [
            *("id", "split", "train_frames", "test_frames", "left_out_frames"),
            *("train_groups", "test_groups", "animals_unseen", "frozen_at"),
        ]


class ModelVersionSerializer(serializers.ModelSerializer):
    name = serializers.CharField()
    dataset = DatasetSerializer()
    simulated = serializers.BooleanField(source="farm.simulated")

    class Meta:
        model = ModelVersion
        fields = [
            *("id", "name", "task", "number", "family", "in_service", "simulated", "scores"),
            *("dataset", "settings", "seed", "device", "job", "created_at"),
        ]


class RetrainSerializer(serializers.Serializer):
    task = serializers.ChoiceField(Task.choices)
    family = serializers.ChoiceField(list(FAMILIES), required=False)
    minutes = serializers.FloatField(required=False, help_text="By default, suited to the number of frames.")
    seed = serializers.IntegerField(min_value=0, max_value=2**31 - 1, required=False)
    all_frames = serializers.BooleanField(required=False, help_text="Spare no test set; it is not scored.")


class ModelViewSet(mixins.ListModelMixin, mixins.RetrieveModelMixin, FarmViewSet):
    """Trained models. `scores` is null for one that is not yet evaluated."""

    queryset = ModelVersion.objects.select_related("dataset", "farm")
    serializer_class = ModelVersionSerializer
    filterset_fields = ["task", "in_service"]

    @extend_schema(request=RetrainSerializer, responses={202: JobSerializer})
    def create(self, request: Request, **_path: Any) -> Response:
        """Retrain. The job names the new model once it is done."""
        job = start_training(self.member, **self.sent(RetrainSerializer))
        return Response(JobSerializer(job).data, status.HTTP_202_ACCEPTED)

    @extend_schema(request=None)
    @action(detail=True, methods=["post"])
    def service(self, request: Request, **_path: Any) -> Response:
        """Put it in service: it pre-labels waiting frames and new uploads."""
        put_in_service(self.member, model := self.get_object())
        return self.answer(model)

    @extend_schema(responses={204: None})
    @service.mapping.delete
    def leave_service(self, request: Request, **_path: Any) -> Response:
        """Take it out of service."""
        take_out_of_service(self.member, self.get_object())
        return Response(status=status.HTTP_204_NO_CONTENT)
