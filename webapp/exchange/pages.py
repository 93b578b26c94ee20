from typing import Any

from django import forms
from django.contrib import messages
from django.http import HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404, redirect, render
from django.utils.translation import gettext_lazy as _

from labeling.accounts.models import Member
from labeling.accounts.roles import Action
from labeling.errors import RefusedError
from labeling.exchange.models import Export
from labeling.exchange.selection import dataset_title, dataset_versions
from labeling.exchange.services import delete_export, open_export, start_export
from labeling.vocabulary import Task
from webapp.access import farm_button, farm_page
from webapp.exchange.filters import narrowed_by
from webapp.forms import Form, posted, refusals_shown_on
from webapp.paging import page_of

HINTS = {
    Export.Format.COCO: _("Keeps everything, and can be uploaded again. For MMDetection and most tools."),
    Export.Format.YOLO: _("For Ultralytics. A mask becomes its box."),
    Export.Format.YOLO_SEGMENTS: _("For Ultralytics; ear tags only. It cannot hold holes or separate parts."),
    Export.Format.VOC: _("For LabelImg. A mask becomes its box."),
    Export.Format.CSV: _("For spreadsheets and statistics: a row for each eye or pig."),
}


class ExportForm(Form):
    task = forms.ChoiceField(label=_("Task"), choices=Task.choices, widget=forms.RadioSelect)
    accepted_only = forms.BooleanField(label=_("Only labels that a reviewer accepted"), required=False)
    with_images = forms.BooleanField(label=_("Include the images"), required=False, initial=True)
    with_hormones = forms.BooleanField(
        label=_("Include the hormone stage of each eye"),
        help_text=_("Downloading it counts as seeing those sows' results, for your blind readings."),
        required=False,
        initial=True,
    )

    def __init__(self, *args: Any, is_of_a_dataset: bool, **options: Any) -> None:
        super().__init__(*args, **options)
        if is_of_a_dataset:
            del self.fields["task"], self.fields["accepted_only"]


@farm_page(Action.EXPORT)
def exports(request: HttpRequest, member: Member) -> HttpResponse:
    """The query string says what of: a `dataset`, the frame browser's filters, or else everything."""
    versions = {str(version.pk): version for version in dataset_versions(member.farm)}
    dataset = versions.get(request.GET.get("dataset", ""))
    form = ExportForm(
        posted(request), initial={"task": request.GET.get("task")}, is_of_a_dataset=bool(dataset)
    )
    try:
        if request.GET.get("dataset") and not dataset:
            raise RefusedError(str(_("There is no such dataset version.")))
        narrowing, problem = narrowed_by(request.GET, member, request), ""
    except RefusedError as error:
        narrowing, problem = {}, str(error)
    if not problem and form.is_valid():
        with refusals_shown_on(form):
            chosen = request.POST.get("format", Export.Format.COCO)
            start_export(member, format=chosen, dataset=dataset, **narrowing, **form.cleaned_data)
            return redirect(f"{request.get_full_path()}#exports")
    earlier = Export.objects.filter(farm=member.farm).defer(*Export.LONG_FIELDS).order_by("-pk")
    context = {
        "form": form,
        "formats": HINTS.items(),
        "versions": [(version, dataset_title(version)) for version in versions.values()],
        "dataset": dataset,
        "selection": narrowing.get("selection"),
        "problem": problem,
        "page": page_of(request, earlier.select_related("job__created_by"), size=20),
    }
    return render(request, "exchange/exports.html", context)


@farm_page(Action.EXPORT, methods=("GET",))
def download(request: HttpRequest, member: Member, pk: int) -> HttpResponse:
    """On the way to the API's download, so that a refusal shows on the page."""
    try:
        open_export(member, get_object_or_404(Export, farm=member.farm, pk=pk)).close()
    except RefusedError as error:
        messages.error(request, str(error))
        return redirect("exports", member.farm_id)
    return redirect("api:export-download", member.farm_id, pk)


@farm_button(Action.EXPORT)
def delete(request: HttpRequest, member: Member, pk: int) -> None:
    delete_export(member, get_object_or_404(Export, farm=member.farm, pk=pk))
