from django.contrib import messages
from django.http import HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404, redirect, render
from django.utils.translation import gettext as _

from labeling.accounts.models import Member
from labeling.accounts.roles import Action
from labeling.hormones.services import record_draw, standing_results, withdraw_result
from labeling.hormones.units import UNITS
from webapp.access import farm_button, farm_page
from webapp.forms import posted, refusals_shown_on
from webapp.hormones.forms import DrawForm
from webapp.paging import page_of

# A blood round is many pigs on one day, from one lab.
CARRIED_OVER = ["date", "assay", *(f"{analyte}_unit" for analyte in UNITS)]


@farm_page(Action.VIEW)
def results(request: HttpRequest, member: Member) -> HttpResponse:
    memory = f"draw-{member.farm_id}"
    initial = {**request.session.get(memory, {}), "pig": request.GET.get("pig", "")}
    if "again" not in request.GET:
        initial.pop("date", None)
    form = DrawForm(member.farm, posted(request), initial=initial)
    if form.is_valid():
        with refusals_shown_on(form):
            sent = form.cleaned_data
            record_draw(
                member, sent["pig"], drawn=sent["drawn"], readings=form.readings(), assay=sent["assay"]
            )
            request.session[memory] = {name: str(sent[name]) for name in CARRIED_OVER}
            messages.success(request, _("The results for %s have been saved.") % sent["pig"].name)
            return redirect(f"{request.path}?again")
    form.fields["pig"].widget.attrs["autofocus"] = "again" in request.GET and not form.is_bound
    latest = standing_results(member.farm).select_related("pig", "entered_by").order_by("-pk")
    return render(request, "hormones/results.html", {"form": form, "page": page_of(request, latest)})


@farm_button(Action.ENTER_RESULTS)
def withdraw(request: HttpRequest, member: Member, pk: int) -> None:
    withdraw_result(member, get_object_or_404(standing_results(member.farm), pk=pk))
    messages.success(request, _("The result has been withdrawn."))
