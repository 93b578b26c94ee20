"""Who has seen whose hormones. Blind readings by those people are reported apart."""

from collections.abc import Iterable
from itertools import islice

from django.db.models import Exists, OuterRef

from labeling.accounts.models import Member
from labeling.herd.models import Pig
from labeling.hormones.models import LabResult, ResultsSeen

PIGS_PER_QUERY = 5000


def note_results_seen(member: Member, pig_ids: Iterable[int | None]) -> None:
    """Call this wherever a sow's results, or the stage that they support, are shown or handed over.
    It is one read, and a write only the first time. A sow without results is passed over."""
    remaining = iter({pig_id for pig_id in pig_ids if pig_id})
    while some := list(islice(remaining, PIGS_PER_QUERY)):
        unseen = Pig.objects.filter(
            Exists(LabResult.objects.filter(pig=OuterRef("pk"))),
            ~Exists(ResultsSeen.objects.filter(user=member.user_id, pig=OuterRef("pk"))),
            farm=member.farm_id,
            pk__in=some,
        )
        sights = [
            ResultsSeen(farm_id=member.farm_id, user_id=member.user_id, pig_id=pig_id)
            for pig_id in unseen.order_by().values_list("pk", flat=True)
        ]
        ResultsSeen.objects.bulk_create(sights, ignore_conflicts=True)
