from django.db import transaction
from django.utils.translation import gettext as _

from labeling import events
from labeling.accounts.models import Farm, Member
from labeling.accounts.roles import Action, Role
from labeling.errors import RefusedError
from labeling.history.services import record
from labeling.jobs.kinds import Kind
from labeling.jobs.services import enqueue
from labeling.storage import delete_folder, farm_key


@transaction.atomic
def open_sample_herd(member: Member) -> Farm:
    """The admin's sample herd, made if they have none. It is a farm of its own, so nothing mixes."""
    member.require(Action.MANAGE_FARM)
    member.farm.lock()
    if existing := Farm.objects.filter(simulated=True, member__user=member.user).first():
        return existing
    farm = Farm.objects.create(
        name=_("Sample herd"), time_zone=member.farm.time_zone, simulated=True, works_alone=True
    )
    admin = Member.objects.create(farm=farm, user=member.user, roles=[Role.ADMIN])
    record(admin, "farm.created", farm)
    enqueue(farm, Kind.SAMPLE, by=member.user)
    return farm


@transaction.atomic
def remove_sample_herd(member: Member) -> None:
    member.require(Action.MANAGE_FARM)
    if not member.farm.simulated:
        raise RefusedError(_("Only the sample herd can be removed."))
    farm_id = member.farm_id
    # Jobs first: once their rows are locked, no worker can add to the farm while it is being deleted.
    member.farm.job_set.update(lease=None)
    member.farm.delete()
    transaction.on_commit(lambda: delete_folder(farm_key(farm_id)))
    events.publish(farm_id, "members")
