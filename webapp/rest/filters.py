from django import forms
from django_filters import Filter


class IdFilter(Filter):
    """By a row's id. Unlike a choice of rows, it says nothing about whether another farm has that id."""

    field_class = forms.IntegerField
