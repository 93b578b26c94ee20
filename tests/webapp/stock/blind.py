import uuid

from django.utils import timezone

from labeling.blind.models import BlindBatch, BlindReading
from labeling.blind.statistics import ANSWERS


def add_rows(admin, rows, name):
    owner = {"farm": admin.farm}
    batch = BlindBatch.objects.create(
        **owner, name=name, size=1, choice={"pen": name}, created_by=admin.user, closed_at=timezone.now()
    )
    batch.readers.add(admin.user)
    item = batch.items.create(frame=rows.frame, pig=rows.pig, shape_id=uuid.uuid4(), box=[10, 10, 20, 12])
    BlindReading.objects.create(**owner, uuid=uuid.uuid4(), item=item, reader=admin.user, stage=ANSWERS[0])
    return {"blind_batch": batch}
