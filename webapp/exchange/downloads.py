from django.http import FileResponse

from labeling.accounts.models import Member
from labeling.exchange.models import Export
from labeling.exchange.services import open_export

BLOCK_BYTES = 2**20


def download_of(member: Member, export: Export) -> FileResponse:
    response = FileResponse(open_export(member, export), as_attachment=True, filename=export.file_name)
    response.block_size = BLOCK_BYTES
    return response
