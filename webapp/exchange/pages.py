from django import forms
from django.http import HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404, redirect, render
from django.utils.translation import gettext_lazy as _

from labeling.accounts.models import Member
from labeling.accounts.roles import Action
from labeling.exchange.models import Export
from labeling.exchange.services import delete_export, start_export
from labeling.vocabulary import Task
from webapp.access import farm_button, farm_page
from webapp.forms import Form, posted, refusals_shown_on
from webapp.paging import page_of


class ExportForm(Form):
    task = forms.ChoiceField(label=_("Task"), choices=Task.choices, widget=forms.RadioSelect)
    accepted_only = forms.BooleanField(label=_("Only labels that a reviewer accepted"), required=False)
    with_images = forms.BooleanField(label=_("Include the images"), required=False, initial=True)


@farm_page(Action.EXPORT)
def exports(request: HttpRequest, member: Member) -> HttpResponse:
    form = ExportForm(posted(request))
    if form.is_valid():
        with refusals_shown_on(form):
            start_export(member, **form.cleaned_data)
            return redirect("exports", member.farm_id)
    earlier = Export.objects.filter(farm=member.farm).select_related("job").order_by("-pk")
    return render(
        request, "exchange/exports.html", {"form": form, "page": page_of(request, earlier, size=20)}
    )


@farm_button(Action.EXPORT)
def delete(request: HttpRequest, member: Member, pk: int) -> None:
    delete_export(member, get_object_or_404(Export, farm=member.farm, pk=pk))
