from rest_framework import serializers

from labeling.annotations.models import FoundObject
from labeling.footage.models import Frame
from labeling.herd.models import Pig
from labeling.hormones.exposure import note_results_seen
from labeling.review import timeline
from labeling.review.models import Review
from labeling.staging.bands import bands_of
from labeling.staging.records import cycle_of
from webapp.footage.links import crop_url
from webapp.hormones.api import ResultSerializer
from webapp.staging.serializers import BandSerializer, ChartEventSerializer


class ReviewSerializer(serializers.ModelSerializer):
    revision = serializers.UUIDField(write_only=True, help_text="The revision that the reviewer looked at.")
    reviewer = serializers.CharField(source="reviewer.name", read_only=True)

    class Meta:
        model = Review
        fields = ["revision", "verdict", "comment", "reviewer", "created_at"]


class SightingSerializer(serializers.Serializer):
    frame = serializers.IntegerField(source="frame_id")
    task = serializers.CharField(source="frame.task")
    at = serializers.DateTimeField(source="frame.taken_at")
    label = serializers.CharField()  # type: ignore[assignment]
    crop_url = serializers.SerializerMethodField()

    def get_crop_url(self, found: FoundObject) -> str:
        return crop_url(found.frame, found.box)


class LabelledSightingSerializer(SightingSerializer):
    state = serializers.ChoiceField(Frame.State.choices, source="frame.state")
    side = serializers.CharField()
    origin = serializers.CharField()


class PredictedSightingSerializer(SightingSerializer):
    score = serializers.FloatField()
    model = serializers.IntegerField(source="prediction.model_id")
    model_name = serializers.CharField(source="prediction.model.name")


class HormonesSerializer(serializers.Serializer):
    pig = serializers.IntegerField()
    time_zone = serializers.CharField()
    simulated = serializers.BooleanField()
    results = ResultSerializer(many=True)
    bands = BandSerializer(many=True, help_text="Her stage along time. Between them it is unknown.")
    events = ChartEventSerializer(many=True)

    def to_representation(self, pig: Pig) -> dict[str, object]:
        member, cycle = self.context["member"], cycle_of(pig)
        note_results_seen(member, [pig.pk])
        return super().to_representation(
            {
                "pig": pig.pk,
                "time_zone": pig.farm.time_zone,
                "simulated": pig.farm.simulated,
                "results": timeline.results_of(pig),
                "bands": bands_of(cycle),
                "events": cycle.events,
                "labels": timeline.seen_by(member, timeline.labels_of(pig)),
                "predictions": timeline.seen_by(member, timeline.predictions_of(pig)),
                "undated": lambda: timeline.frames_of(pig).filter(taken_at=None).count(),
            }
        )


class TimelineSerializer(HormonesSerializer):
    labels = LabelledSightingSerializer(many=True)
    predictions = PredictedSightingSerializer(many=True)
    undated = serializers.IntegerField(help_text="Her frames that have no time, and so no place on the axis.")
