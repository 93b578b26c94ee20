"""Pre-labels put straight into a running site's database, for tests that have no need of training."""

from inference import masks

STORE = """
from labeling.annotations.models import PredictedObject, Prediction
from labeling.events import publish
from labeling.footage.models import Frame
from labeling.jobs.models import Job
from labeling.training.models import DatasetVersion, ModelVersion

frames = list(Frame.objects.filter(pk__in=found))
owner = {"farm": frames[0].farm, "task": frames[0].task}
job = Job.objects.create(**owner, kind="train", state="done")
dataset = DatasetVersion.objects.create(
    **owner, job=job, train_frames=0, test_frames=0, left_out_frames=0, train_groups=[], test_groups=[]
)
number = ModelVersion.objects.filter(**owner).count() + 1
model = ModelVersion.objects.create(
    **owner, job=job, dataset=dataset, number=number, settings={}, seed=0, seen_groups=[]
)
for frame in frames:
    frame.prelabels = Prediction.objects.create(farm=frame.farm, frame=frame, model=model)
    for fields in found[frame.pk]:
        PredictedObject.objects.create(
            prediction=frame.prelabels, frame=frame, pig=frame.pig, probabilities={}, **fields
        )
    frame.save(update_fields=["prelabels"])
publish(model.farm_id, "prelabels", task=model.task)
"""


def add_prelabels(site, found):
    """`found` maps ids of one task's frames to objects, each with a label, score, box and perhaps a mask."""
    site.run_python(f"found = {found!r}\n{STORE}")


def proposed_pig(pixels, score=0.9):
    mask = masks.encode(pixels)
    return {"label": "tagged", "score": score, "box": list(masks.bounding_box(mask)), "mask": mask}
