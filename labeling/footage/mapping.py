"""The step at which a person matches an upload's classes and lets it in."""

from typing import Any

from django.db import transaction

from labeling.accounts.models import Member
from labeling.accounts.roles import Action
from labeling.footage.choices import settle_choices, unmatched_error
from labeling.footage.inspection import contents_of
from labeling.footage.models import Upload
from labeling.footage.uploads import advance, expect_state, lock_upload
from labeling.history.services import apply_changes, record
from labeling.jobs.kinds import Kind


def map_classes(member: Member, upload: Upload, **chosen: Any) -> Upload:
    """`chosen` holds any of the fields of `Choices`; the rest are as suggested."""
    member.require(Action.UPLOAD, upload)
    upload = expect_state(Upload.objects.get(pk=upload.pk), Upload.State.MAPPING)
    choices = settle_choices(upload, contents_of(upload), **chosen)
    for name, _count in upload.classes:
        if name not in choices.class_map:
            raise unmatched_error(upload, name)
    with transaction.atomic():
        upload = expect_state(lock_upload(upload), Upload.State.MAPPING)
        apply_changes(upload, mapped_by=member.user, **vars(choices))
        record(member, "upload.mapped", upload, **vars(choices))
        return advance(upload, Upload.State.INGESTING, Kind.INGEST)
