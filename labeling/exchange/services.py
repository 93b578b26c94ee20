from django.core.files.storage import default_storage
from django.db import transaction
from django.db.models import QuerySet
from django.utils.translation import gettext as _

from labeling.accounts.models import Member
from labeling.accounts.roles import Action
from labeling.errors import RefusedError
from labeling.exchange.models import Export
from labeling.footage.models import Frame
from labeling.history.services import record
from labeling.jobs.kinds import Kind
from labeling.jobs.services import enqueue


def frames_to_export(export: Export) -> QuerySet[Frame]:
    states = [Frame.State.ACCEPTED] if export.accepted_only else Frame.FINISHED
    return Frame.objects.filter(farm=export.farm, task=export.task, state__in=states)


@transaction.atomic
def start_export(
    member: Member, *, task: str, accepted_only: bool = False, with_images: bool = True
) -> Export:
    member.require(Action.EXPORT)
    export = Export(farm=member.farm, task=task, accepted_only=accepted_only, with_images=with_images)
    if not frames_to_export(export).exists():
        raise RefusedError(
            _("No label for this task has been accepted yet.")
            if accepted_only
            else _("No frame for this task has been labelled yet.")
        )
    export.job = enqueue(member.farm, Kind.EXPORT, by=member.user, task=task)
    export.save()
    record(member, "export.started", export, task=task)
    return export


@transaction.atomic
def delete_export(member: Member, export: Export) -> None:
    member.require(Action.EXPORT, export)
    record(member, "export.deleted", export)
    key = export.key
    export.job.delete()
    transaction.on_commit(lambda: default_storage.delete(key))
