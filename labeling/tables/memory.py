"""Taking up the choices that were made for a lab's last file."""

from django.db.models import QuerySet

from labeling.tables.models import TableImport
from labeling.tables.reader import Mapping, Reader

FILES_COMPARED = 20


def recall_same_file(table_import: TableImport) -> bool:
    """Read as it was then, a file that is sent again adds nothing, whatever lab is named this time."""
    if earlier := _imported(table_import).filter(sha256=table_import.sha256).first():
        table_import.mapping, table_import.remembered_from = earlier.mapping, earlier.file_name
    return earlier is not None


def recall_lab(table_import: TableImport, reader: Reader) -> None:
    """A file of no named lab is known by its columns. Units and other answers never pass between labs."""
    imported = _imported(table_import)
    earlier = imported.filter(source__iexact=table_import.source).first() if table_import.source else None
    alike = (
        each for each in imported[:FILES_COMPARED] if set(each.mapping["columns"]) == set(reader.columns)
    )
    if earlier := earlier or next(alike, None):
        is_same_lab = earlier.source.casefold() == table_import.source.casefold()
        columns = {name: key for name, key in earlier.mapping["columns"].items() if name in reader.columns}
        reader.choose(Mapping(columns=columns, answers=dict(earlier.to_remember) if is_same_lab else {}))
        table_import.remembered_from, table_import.to_remember = earlier.file_name, reader.mapping.answers


def worth_remembering(reader: Reader, remembered: dict[str, str]) -> dict[str, str]:
    answers = {
        key: each.answer
        for key, each in reader.questions.items()
        if each.remember and each.answer is not None
    }
    return remembered | reader.learnt | answers


def _imported(table_import: TableImport) -> QuerySet[TableImport]:
    imported = TableImport.objects.filter(
        farm=table_import.farm_id, content=table_import.content, state=TableImport.State.IMPORTED
    )
    return imported.only("file_name", "source", "mapping", "to_remember").order_by("-pk")
