from collections.abc import Collection

from django.utils.translation import gettext as _

from labeling.accounts.models import Member
from labeling.herd.models import Pig
from labeling.herd.provisional import remove_unused_pigs


def remove_added_pigs(member: Member, pig_ids: Collection[int], **only: bool) -> list[str]:
    """Returns a sentence for each that has to stay."""
    remove_unused_pigs(member, Pig.objects.filter(pk__in=pig_ids, **only))
    message = _("%s stays, since she has been changed or has other records.")
    return [message % pig.name for pig in Pig.with_merged.filter(pk__in=pig_ids)]
