from rest_framework import serializers

from labeling.accounts.models import Member
from labeling.blind.batches import LARGEST
from labeling.blind.models import BlindBatch
from labeling.blind.statistics import ANSWERS
from labeling.herd.models import Camera, Pen
from webapp.rest.fields import FarmRow, RowId

MOST_SECONDS = 3600


class BlindProgressSerializer(serializers.Serializer):
    user = serializers.IntegerField()
    name = serializers.CharField()
    read = serializers.IntegerField()


class BlindBatchSerializer(serializers.ModelSerializer):
    readers = BlindProgressSerializer(many=True, source="progress")

    class Meta:
        model = BlindBatch
        fields = ["id", "name", "size", "readers", "created_at", "closed_at"]


class NewBlindBatchSerializer(serializers.Serializer):
    name = serializers.CharField(max_length=100)
    size = serializers.IntegerField(min_value=1, max_value=LARGEST)
    readers = serializers.ListField(
        child=FarmRow(queryset=Member.objects.all()), max_length=100, help_text="Members."
    )
    since = serializers.DateField(required=False)
    until = serializers.DateField(required=False)
    camera = FarmRow(queryset=Camera.objects.all(), required=False)
    pen = FarmRow(queryset=Pen.objects.all(), required=False)
    even_stages = serializers.BooleanField(default=True, help_text="Draw evenly from the hormones' stages.")
    firm_only = serializers.BooleanField(default=False)
    accepted_only = serializers.BooleanField(default=False)


class BlindEyeSerializer(serializers.Serializer):
    eye = serializers.UUIDField()


class BlindOwnAnswerSerializer(BlindEyeSerializer):
    answer = serializers.ChoiceField(ANSWERS, allow_null=True, help_text="Your own, if you have given one.")


class BlindStateSerializer(serializers.Serializer):
    open = serializers.BooleanField(help_text="Answers to a closed batch are kept, but do not count.")


class BlindEyesSerializer(BlindStateSerializer):
    eyes = BlindOwnAnswerSerializer(many=True)


class BlindAnswerSerializer(BlindEyeSerializer):
    id = serializers.UUIDField(help_text="Make one up. Sending it again adds nothing.")
    answer = serializers.ChoiceField(ANSWERS, source="stage")
    seconds = serializers.FloatField(min_value=0, max_value=MOST_SECONDS, default=0)


class BlindAnswersSerializer(serializers.Serializer):
    readings = serializers.ListField(child=BlindAnswerSerializer(), max_length=LARGEST)
    reader = RowId(required=False, help_text="A user. If someone else is logged in, nothing is saved.")


class BlindScoreSerializer(serializers.Serializer):
    readings = serializers.IntegerField()
    readable = serializers.IntegerField()
    unreadable = serializers.FloatField(allow_null=True, help_text="The share of the readings.")
    sows = serializers.IntegerField()
    agreement = serializers.FloatField(allow_null=True, help_text="Among the readable readings.")
    interval = serializers.ListField(
        child=serializers.FloatField(), allow_null=True, help_text="95%, by sow."
    )
    commonest = serializers.FloatField(
        allow_null=True, help_text="What always naming that stage would score."
    )
    kappa = serializers.FloatField(allow_null=True)
    confusion = serializers.DictField(
        child=serializers.DictField(child=serializers.IntegerField()),
        help_text="Counts by the hormones' stage, then by the answer.",
    )


class BlindScoresSerializer(serializers.Serializer):
    firm = BlindScoreSerializer()
    probable = BlindScoreSerializer()


class BlindAndExposedSerializer(serializers.Serializer):
    blind = BlindScoresSerializer()
    exposed = BlindScoresSerializer(help_text="By readers who had entered or opened that sow's results.")


class BlindReaderSerializer(BlindAndExposedSerializer):
    name = serializers.CharField()


class BlindReportSerializer(BlindAndExposedSerializer):
    readers = BlindReaderSerializer(many=True)
    without_stage = serializers.IntegerField(help_text="Readings for which the hormones now give no stage.")
    late = serializers.IntegerField(help_text="Readings that came after the batch had closed.")
