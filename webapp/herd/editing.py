"""The small page on which one record is entered or corrected."""

from collections.abc import Callable
from typing import Any

from django import forms
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect, render
from django.urls import reverse

from labeling.accounts.models import FarmOwned
from webapp.forms import refusals_shown_on


def form_page(
    request: HttpRequest,
    form: forms.BaseForm,
    save: Callable[..., Any],
    *,
    title: str,
    back: str,
    **context: Any,
) -> HttpResponse:
    """`save` is given the form's values. With `delete_url` and `delete_question`, it can be deleted."""
    if form.is_valid():
        with refusals_shown_on(form):
            save(**form.cleaned_data)
            return redirect(back)
    return render(request, "herd/edit.html", {"form": form, "title": title, "back": back, **context})


def address(name: str, row: FarmOwned) -> str:
    return reverse(name, args=[row.farm_id, row.pk])
