from django.contrib import messages
from django.db.models import Q
from django.db.models.functions import Coalesce
from django.http import HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404, redirect, render
from django.utils.translation import gettext as _

from labeling.accounts.models import Member
from labeling.accounts.roles import Action
from labeling.blind.batches import batches_left_to_read
from labeling.herd.models import Pen, Pig
from labeling.hormones.draws import Level, history_of
from labeling.hormones.exposure import note_results_seen
from labeling.hormones.models import LabResult
from labeling.hormones.prefill import usual_settings
from labeling.hormones.rounds import MOST_ROWS
from labeling.hormones.services import QueriedError, correct_result, standing_results, withdraw_result
from labeling.hormones.units import UNITS
from webapp.access import farm_button, farm_page
from webapp.forms import posted, refusals_shown_on
from webapp.hormones.filters import ResultFilter
from webapp.hormones.forms import CorrectionForm
from webapp.hormones.listing import draws_page
from webapp.paging import page_of

READING = ("GET", "HEAD")


def _warning_to_reader(request: HttpRequest, member: Member) -> HttpResponse | None:
    """For pages that show many sows at once, where one stray click would spoil a whole batch."""
    if batch := batches_left_to_read(member).order_by("pk").last():
        if "anyway" in request.GET:
            request.session[f"results-despite-{batch.pk}"] = True
        if f"results-despite-{batch.pk}" not in request.session:
            return render(request, "blind/before_results.html", {"batch": batch})
    return None


@farm_page(Action.VIEW, methods=READING)
def results(request: HttpRequest, member: Member) -> HttpResponse:
    if warning := _warning_to_reader(request, member):
        return warning
    chosen = ResultFilter(request.GET, standing_results(member.farm))
    context = {"filters": chosen.form, "page": draws_page(request, member, chosen.qs)}
    return render(request, "hormones/results.html", context)


@farm_page(Action.VIEW, methods=READING)
def corrections(request: HttpRequest, member: Member) -> HttpResponse:
    if warning := _warning_to_reader(request, member):
        return warning
    withdrawn = Q(withdrawn_at__isnull=False, withdrawal__in=[LabResult.Withdrawal.WRONG, ""])
    rows = LabResult.objects.filter(Q(replaces__isnull=False) | withdrawn, farm=member.farm)
    rows = rows.select_related("pig", "entered_by", "withdrawn_by", "replaces__pig")
    page = page_of(request, rows.order_by(Coalesce("withdrawn_at", "created_at").desc(), "-pk"))
    shown = [*page, *(row.replaces for row in page if row.replaces)]
    note_results_seen(member, (row.pig_id for row in shown))
    return render(request, "hormones/corrections.html", {"page": page})


@farm_page(Action.VIEW)
def result(request: HttpRequest, member: Member, pk: int) -> HttpResponse:
    result = get_object_or_404(LabResult.objects.select_related("pig", "farm"), farm=member.farm, pk=pk)
    if request.method == "POST":
        member.require(Action.ENTER_RESULTS)
    form = CorrectionForm(result, posted(request))
    is_queried = False
    if form.is_valid():
        with refusals_shown_on(form):
            try:
                replacement = correct_result(member, result, **form.changes(member.farm))
            except QueriedError:
                is_queried = True
                raise
            messages.success(request, _("The result has been corrected."))
            return redirect("result", member.farm_id, replacement.pk)
    if not is_queried:
        del form.fields["confirmed"]
    history = history_of(result)
    note_results_seen(member, (row.pig_id for row in history))
    sample = result.pig_id, result.drawn_at, result.assay
    wells = [
        row for row in history if not row.withdrawn_at and (row.pig_id, row.drawn_at, row.assay) == sample
    ]
    context = {"result": result, "form": form, "history": history, "level": Level(wells)}
    return render(request, "hormones/result.html", context)


@farm_button(Action.ENTER_RESULTS)
def withdraw(request: HttpRequest, member: Member, pk: int) -> None:
    withdraw_result(member, get_object_or_404(LabResult, farm=member.farm, pk=pk))
    messages.success(request, _("The result has been withdrawn."))


@farm_page(Action.ENTER_RESULTS, methods=READING)
def blood_round(request: HttpRequest, member: Member) -> HttpResponse:
    asked = ResultFilter(request.GET, LabResult.objects.none()).form
    asked.is_valid()
    usual = usual_settings(member.farm)
    context = {
        "pig": Pig.objects.filter(farm=member.farm, pk=asked.cleaned_data.get("pig") or 0).first(),
        "pens": Pen.objects.filter(farm=member.farm),
        "usual": usual,
        "analytes": [(analyte, list(units), usual[f"{analyte}_unit"]) for analyte, units in UNITS.items()],
        "assays": standing_results(member.farm).order_by("assay").values_list("assay", flat=True).distinct(),
        "specimens": LabResult.Specimen.choices,
        "most_rows": MOST_ROWS,
    }
    return render(request, "hormones/round.html", context)
