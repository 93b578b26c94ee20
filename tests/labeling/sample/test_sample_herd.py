import pytest

from labeling.accounts.models import Farm
from labeling.annotations.models import LabelledObject
from labeling.errors import RefusedError
from labeling.footage.counts import count_frames
from labeling.sample.services import open_sample_herd, remove_sample_herd
from labeling.storage import farm_key, local_path
from labeling.vocabulary import classes_of
from tests.farm import add_frame, work


def test_the_sample_herd_is_a_farm_of_its_own_that_leaves_nothing_behind(admin):
    own_frame = add_frame(admin.farm)
    sample = open_sample_herd(admin)
    work()
    assert sample.simulated
    assert open_sample_herd(admin) == sample
    assert all(counts.waiting and counts.labelled >= 10 for counts in count_frames(sample).values())
    assert set(LabelledObject.objects.values_list("label", flat=True)) >= {*classes_of("eyes"), "tagged"}
    assert LabelledObject.objects.filter(label="tag-lost").values("pig").distinct().count() == 2

    with pytest.raises(RefusedError):
        remove_sample_herd(admin)
    folder = local_path(farm_key(sample.pk))
    remove_sample_herd(sample.member_set.get())
    assert Farm.objects.get() == admin.farm
    assert not folder.exists()
    assert local_path(own_frame.image_key).exists()
