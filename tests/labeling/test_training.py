import pytest
from django.utils import timezone

from labeling.errors import RefusedError
from labeling.footage.frames import correct_frame
from labeling.footage.models import Frame
from labeling.herd.pigs import save_pig
from labeling.jobs.models import Job
from labeling.jobs.runner import claim
from labeling.jobs.services import cancel_job
from labeling.training import services
from labeling.training.datasets import freeze_dataset
from labeling.training.models import ModelVersion
from tests.farm import add_frame, add_model, eye, label, upload_files, work
from tests.pictures import new_jpeg


def label_sows(vet, sows, frames_each=2):
    for number in range(sows):
        sow = save_pig(vet, name=f"S{number}")
        for _ in range(frames_each):
            label(vet, add_frame(vet.farm, pig=sow, taken_at=timezone.now()), eye())


def freeze(vet, **options):
    job = services.start_training(vet, task="eyes", **options)
    dataset = freeze_dataset(claim(job.pk))
    cancel_job(vet, job)
    return dataset


def test_a_dataset_is_split_by_sow_and_stays_as_it_was_frozen(vet):
    label_sows(vet, 5)
    label(vet, add_frame(vet.farm), eye(), finished=False)
    dataset = freeze(vet)
    assert (dataset.train_frames, dataset.test_frames, dataset.animals_unseen) == (8, 2, True)
    assert dataset.items.filter(side="test").values("frame__pig").distinct().count() == 1
    item = dataset.items.first()
    label(vet, item.frame, eye("unreadable"))
    item.refresh_from_db()
    assert item.revision.shapes[0]["label"] == "mid-estrus"


def test_a_training_frame_renamed_to_a_test_sow_is_left_out_and_counted(vet):
    label_sows(vet, 5)
    first = freeze(vet)
    learnt, tested = (first.items.filter(side=side).first().frame for side in ("train", "test"))
    correct_frame(vet, learnt, pig=tested.pig)
    second = freeze(vet)
    assert second.left_out_frames == 1
    assert not second.items.filter(frame=learnt).exists()


@pytest.mark.parametrize(
    ("sows", "options", "split"), [(2, {}, "too-few-groups"), (5, {"all_frames": True}, "not-wanted")]
)
def test_without_a_test_set_every_frame_is_learnt(vet, sows, options, split):
    label_sows(vet, sows)
    dataset = freeze(vet, **options)
    assert (dataset.split, dataset.train_frames, dataset.test_frames) == (split, 2 * sows, 0)


def test_retraining_needs_labels_and_runs_once_at_a_time(vet):
    with pytest.raises(RefusedError, match="Label some frames first"):
        services.start_training(vet, task="eyes")
    label_sows(vet, 1)
    services.start_training(vet, task="eyes")
    with pytest.raises(RefusedError, match="already being retrained"):
        services.start_training(vet, task="eyes")


def test_one_model_serves_each_task_and_repeated_requests_share_a_job(vet):
    first, second, tags = add_model(vet.farm), add_model(vet.farm), add_model(vet.farm, "tags")
    for model in (first, tags, second):
        services.put_in_service(vet, model)
    assert set(ModelVersion.objects.filter(in_service=True)) == {second, tags}
    assert sorted(Job.objects.filter(kind="prelabel").values_list("task", flat=True)) == ["eyes", "tags"]


def test_a_trained_model_prelabels_only_its_own_farms_waiting_frames(vet, stranger):
    label_sows(vet, 2)
    waiting, started, theirs = add_frame(vet.farm), add_frame(vet.farm), add_frame(stranger.farm)
    label(vet, started, eye(), finished=False)
    services.start_training(vet, task="eyes", minutes=0.1)
    work()
    model = ModelVersion.objects.get()
    assert (model.scores, model.in_service) == (None, False)

    services.put_in_service(vet, model)
    new = upload_files(vet, "eyes", {"new.jpg": new_jpeg()}).frames.get()
    assert set(Frame.objects.filter(prelabels__model=model)) == {waiting, new}
    assert not theirs.predictions.exists()
    services.take_out_of_service(vet, model)
    assert not Frame.objects.exclude(prelabels=None).exists()
    assert model.predictions.count() == 2
