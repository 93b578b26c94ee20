from dataclasses import asdict

from django.contrib import messages
from django.http import HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404, redirect, render
from django.utils.translation import gettext as _
from django.utils.translation import ngettext

from labeling.accounts.models import Member
from labeling.accounts.roles import Action
from labeling.footage.models import Frame
from labeling.herd.pigs import find_pigs
from labeling.jobs.kinds import Kind
from labeling.jobs.models import Job
from labeling.staging.agreement import against_hormones, agreement_of
from labeling.staging.assays import Assay, assays_of, confirm_cut_offs
from labeling.staging.evidence import assay_key
from labeling.staging.spans import stage_span
from webapp.access import farm_page
from webapp.forms import posted, refusals_shown_on
from webapp.review.charts import timeline_context
from webapp.staging.forms import CutOffsForm, SpanForm


@farm_page(Action.VIEW, methods=("GET", "HEAD"))
def staging(request: HttpRequest, member: Member) -> HttpResponse:
    restaging = Job.objects.filter(farm=member.farm, kind=Kind.RESTAGE).order_by("pk").last()
    to_review = Frame.objects.filter(farm=member.farm, state=Frame.State.LABELLED)
    context = {
        "assays": assays_of(member.farm).values(),
        "agreement": agreement_of(member),
        "disputed": against_hormones(member.user, to_review).count(),
        "job": restaging if restaging and restaging.state != Job.State.DONE else None,
    }
    return render(request, "staging/staging.html", context)


@farm_page(Action.ENTER_RESULTS)
def cut_offs(request: HttpRequest, member: Member) -> HttpResponse:
    name = request.GET.get("assay", "").replace("\0", "")[:100]
    assay = assays_of(member.farm).get(assay_key(name), Assay(name))
    form = CutOffsForm(
        posted(request), initial=asdict(assay.cut_offs) | {"ignored": not assay.cut_offs.usable}
    )
    if form.is_valid():
        with refusals_shown_on(form):
            confirm_cut_offs(
                member, assay=assay.name, cut_offs=form.cut_offs(), note=form.cleaned_data["note"]
            )
            messages.success(request, _("The cut-offs have been confirmed."))
            return redirect("staging", member.farm_id)
    return render(request, "staging/cut_offs.html", {"assay": assay, "form": form})


@farm_page(Action.ENTER_RESULTS)
def span(request: HttpRequest, member: Member, pk: int) -> HttpResponse:
    """What would change is shown first, and only that span can then be confirmed."""
    pig = get_object_or_404(find_pigs(member.farm), pk=pk)
    form, preview, asked = SpanForm(posted(request)), None, ""
    if form.is_valid():
        asked = " ".join(request.POST.get(name, "") for name in ("since", "until", "stage"))
        with refusals_shown_on(form):
            preview = stage_span(member, pig, **form.cleaned_data, dry_run=True)
            if request.POST.get("confirm") == asked:
                done = stage_span(member, pig, **form.cleaned_data)
                count = done.changed + done.prelabels
                message = ngettext("%d eye has been staged.", "%d eyes have been staged.", count)
                messages.success(request, message % count)
                return redirect("pig", member.farm_id, pig.pk)
    context = {"pig": pig, "form": form, "preview": preview, "asked": asked, **timeline_context(pig)}
    return render(request, "staging/span.html", context)
