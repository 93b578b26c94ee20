from typing import Any

from django import forms
from django.utils.translation import gettext_lazy as _

from labeling.tables.models import TableImport
from labeling.tables.services import LONGEST_ANSWER
from labeling.tables.sheets import MAX_ROWS
from webapp.forms import Form

MOST_BUTTONS = 3


class UploadForm(Form):
    file = forms.FileField(
        label=_("CSV or Excel file"), widget=forms.FileInput({"accept": ".csv,.tsv,.txt,.xlsx,.xls"})
    )
    source = forms.CharField(
        label=_("Lab or program that made it"),
        help_text=_("Optional. Your choices are remembered under this name for its next file."),
        max_length=100,
        required=False,
        widget=forms.TextInput({"list": "sources", "autocomplete": "off"}),
    )


class MappingForm(Form):
    """Its fields follow from what was found in the file, and hold what the preview was made with."""

    revision = forms.IntegerField(widget=forms.HiddenInput)
    sheet = forms.ChoiceField(label=_("Sheet"), required=False)
    header_row = forms.IntegerField(label=_("Header in row"), min_value=1, max_value=MAX_ROWS, required=False)

    def __init__(self, table_import: TableImport, data: Any) -> None:
        mapping, layout = table_import.mapping, table_import.layout
        chosen = {"sheet": mapping.get("sheet", ""), "header_row": mapping.get("header_row")}
        super().__init__(data, initial={"revision": table_import.revision, **chosen})
        self.fields["header_row"].widget.attrs["placeholder"] = layout.get("header_row", "")
        sheets = [("", _("All that hold such a table")), *((name, name) for name in layout.get("sheets", []))]
        self.fields["sheet"].choices = sheets  # type: ignore[attr-defined]

        meanings = [
            ("", _("Not imported")),
            *((field.key, field.label) for field in table_import.importer.fields),
        ]
        self._columns = {f"column-{index}": each for index, each in enumerate(layout.get("columns", []))}
        for name, column in self._columns.items():
            self.fields[name] = forms.ChoiceField(
                label=column["name"], choices=meanings, initial=column["field"], required=False
            )
        self._questions = {f"answer-{index}": each for index, each in enumerate(table_import.questions)}
        for name, question in self._questions.items():
            self.fields[name] = _answer_field(question)

    def columns(self) -> list[tuple[dict[str, Any], forms.BoundField]]:
        return [(column, self[name]) for name, column in self._columns.items()]

    def questions(self) -> list[tuple[dict[str, Any], forms.BoundField]]:
        """Those that hold up the import come first."""
        pairs = [(question, self[name]) for name, question in self._questions.items()]
        return sorted(pairs, key=lambda pair: pair[0]["answer"] is not None)

    def choices(self) -> dict[str, Any]:
        sent = self.cleaned_data
        return {
            "sheet": sent["sheet"],
            "header_row": sent["header_row"],
            "columns": {column["name"]: sent[name] for name, column in self._columns.items()},
            "answers": {question["key"]: sent[name] for name, question in self._questions.items()},
        }


def _answer_field(question: dict[str, Any]) -> forms.Field:
    shared = {"label": question["text"], "initial": question["answer"], "required": False}
    options = list(question["options"].items())
    if not options:
        box = forms.TextInput({} if question["answer"] is None else {"placeholder": _("Optional")})
        return forms.CharField(max_length=LONGEST_ANSWER, widget=box, **shared)
    if len(options) <= MOST_BUTTONS:
        return forms.ChoiceField(choices=options, widget=forms.RadioSelect, **shared)
    return forms.ChoiceField(choices=[("", _("Choose…")), *options], **shared)
