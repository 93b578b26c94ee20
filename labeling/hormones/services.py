from dataclasses import asdict, dataclass
from datetime import date, datetime, time

from django.db import transaction
from django.db.models import QuerySet
from django.utils import timezone
from django.utils.translation import gettext as _

from labeling import events
from labeling.accounts.models import Farm, Member
from labeling.accounts.roles import Action
from labeling.errors import RefusedError
from labeling.herd.models import Pig
from labeling.history.services import record
from labeling.hormones.models import LabResult
from labeling.hormones.units import Measurement, read_measurement
from labeling.times import check_year


@dataclass(frozen=True)
class Reading:
    analyte: str
    value: str
    unit: str


def standing_results(farm: Farm) -> QuerySet[LabResult]:
    return LabResult.objects.filter(farm=farm, withdrawn_at=None)


@transaction.atomic
def record_draw(
    member: Member, pig: Pig, *, drawn: datetime | date, readings: list[Reading], assay: str = ""
) -> list[LabResult]:
    """Store the results of one blood sample, all or none. `drawn` is a date when the time is not known."""
    member.require(Action.ENTER_RESULTS, pig)
    if not readings:
        raise RefusedError(_("Enter at least one result."))
    check_year(drawn, "date")
    if isinstance(drawn, datetime):
        drawn_at, in_future = drawn, drawn > timezone.now()
    else:
        drawn_at = datetime.combine(drawn, time(12), member.farm.zone)
        in_future = drawn > timezone.localdate(timezone=member.farm.zone)
    if in_future:
        raise RefusedError(_("The draw is in the future, by the clock in %s.") % member.farm.time_zone)

    member.farm.lock()
    results = []
    for reading in readings:
        measurement = read_measurement(reading.analyte, reading.value, reading.unit)
        result, is_new = standing_results(member.farm).get_or_create(
            farm=member.farm,
            pig=pig,
            analyte=reading.analyte,
            drawn_at=drawn_at,
            assay=assay,
            defaults={
                **asdict(measurement),
                "time_known": isinstance(drawn, datetime),
                "reported_text": reading.value,
                "reported_unit": reading.unit,
                "entered_by": member.user,
            },
        )
        if is_new:
            record(member, "result.entered", result)
        elif Measurement(result.comparator, result.value, result.unit) != measurement:
            message = _("%(analyte)s for this draw is already on record as %(value)s. Withdraw that first.")
            raise RefusedError(
                message % {"analyte": result.analyte, "value": result.reported}, result.analyte
            )
        results.append(result)
    events.publish(member.farm_id, "results", pig=pig.pk)
    return results


@transaction.atomic
def withdraw_result(member: Member, result: LabResult) -> None:
    member.require(Action.ENTER_RESULTS, result)
    if standing_results(member.farm).filter(pk=result.pk).update(withdrawn_at=timezone.now()):
        record(member, "result.withdrawn", result)
        events.publish(member.farm_id, "results", pig=result.pig_id)
