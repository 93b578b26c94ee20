from django.contrib import messages
from django.http import HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404, redirect, render
from django.urls import reverse
from django.utils.http import content_disposition_header
from django.utils.translation import gettext as _

from labeling.accounts.models import Member
from labeling.accounts.roles import Action
from labeling.tables import services
from labeling.tables.kinds import Content, importer_for
from labeling.tables.models import TableImport
from labeling.tables.report import Verdict, verdict_names
from webapp.access import farm_button, farm_page
from webapp.forms import posted, refusals_shown_on
from webapp.paging import page_of
from webapp.tables.forms import MappingForm, UploadForm


def _content(request: HttpRequest) -> Content:
    return Content(asked) if (asked := request.GET.get("content", "")) in Content.values else Content.RESULTS


def _find(member: Member, pk: int) -> TableImport:
    return get_object_or_404(TableImport.objects.select_related("job", "created_by"), farm=member.farm, pk=pk)


@farm_page(Action.VIEW)
def imports(request: HttpRequest, member: Member) -> HttpResponse:
    content = _content(request)
    importer = importer_for(content)
    form = UploadForm(posted(request), request.FILES or None)
    if form.is_valid():
        with refusals_shown_on(form):
            started = services.start_import(member, content=content, **form.cleaned_data)
            return redirect("table-import", member.farm_id, started.pk)
    earlier = services.list_imports(member).filter(content=content)
    context = {
        "content": content,
        "contents": Content.choices,
        "hint": importer.hint,
        "may_import": member.may[importer.needs],
        "form": form,
        "sources": earlier.exclude(source="").order_by("source").values_list("source", flat=True).distinct(),
        "page": page_of(request, earlier, size=20),
    }
    return render(request, "tables/imports.html", context)


@farm_page(Action.VIEW)
def example(request: HttpRequest, member: Member) -> HttpResponse:
    content = _content(request)
    disposition = content_disposition_header(True, f"{content}-example.csv") or ""
    text = importer_for(content).example.encode("utf-8-sig")
    return HttpResponse(text, content_type="text/csv", headers={"Content-Disposition": disposition})


@farm_page(Action.VIEW)
def one_import(request: HttpRequest, member: Member, pk: int) -> HttpResponse:
    table_import = services.open_import(member, _find(member, pk))
    if request.method == "POST" and request.POST.get("revision") != str(table_import.revision):
        messages.error(request, _("Someone changed how this file is read. Check the new preview."))
        return redirect(request.path)
    form = MappingForm(table_import, posted(request))
    if form.is_valid():
        with refusals_shown_on(form):
            if "import" in request.POST and not form.has_changed():
                services.confirm_import(member, table_import, revision=form.cleaned_data["revision"])
            else:
                services.choose_mapping(member, table_import, **form.choices())
                if "import" in request.POST:
                    messages.info(request, _("Your choices changed, so check the new preview first."))
            return redirect(request.path)
    counts, names = table_import.counts, verdict_names()
    order = [Verdict.LEFT_OUT, Verdict.CHANGE, Verdict.ADD, Verdict.SAME]
    context = {
        "table_import": table_import,
        "form": form,
        "figures": [(names[verdict], counts[verdict]) for verdict in Verdict if counts],
        "sections": [
            (verdict, names[verdict], counts[verdict], table_import.lines[verdict])
            for verdict in order
            if counts.get(verdict)
        ],
        "records": "results" if table_import.content == Content.RESULTS else "pigs",
    }
    return render(request, "tables/import.html", context)


@farm_button(Action.VIEW)
def undo(request: HttpRequest, member: Member, pk: int) -> None:
    services.undo_import(member, _find(member, pk))


@farm_button(Action.VIEW)
def discard(request: HttpRequest, member: Member, pk: int) -> HttpResponse:
    services.discard_import(member, table_import := _find(member, pk))
    return redirect(reverse("table-imports", args=[member.farm_id], query={"content": table_import.content}))
