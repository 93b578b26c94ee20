"""The files that click-to-mask keeps. Each can be made again, so any may go at any time."""

import os
from collections.abc import Callable
from contextlib import suppress
from functools import lru_cache
from typing import TypeVar

from django.core.files.base import ContentFile
from django.core.files.storage import default_storage
from safetensors import SafetensorError

from inference.segmentation.decoder import Decoder
from inference.segmentation.embedding import Embedding
from labeling.footage.models import Frame
from labeling.footage.pixels import version_of
from labeling.storage import farm_key, local_path

FORMAT = 3  # raise it when the embeddings or the exported decoder change
DECODER_KEY = f"click-to-mask/decoder-{FORMAT}.safetensors"
FOLDER = "embeddings"
MAX_BYTES = 2 * 2**30  # for all farms together

Parsed = TypeVar("Parsed")


def embedding_key(frame: Frame) -> str:
    return farm_key(frame.farm_id, FOLDER, f"{version_of(frame)}-{FORMAT}.safetensors")


def keep_embedding(frame: Frame) -> bool:
    """Mark its embedding as just used, and say whether there is one."""
    try:
        os.utime(local_path(embedding_key(frame)))
    except FileNotFoundError:
        return False
    return True


def store_embedding(frame: Frame, embedding: Embedding) -> None:
    content = embedding.to_bytes()
    _shrink_to(MAX_BYTES - len(content))
    default_storage.save(embedding_key(frame), ContentFile(content))


def has_decoder() -> bool:
    return default_storage.exists(DECODER_KEY)


def store_decoder(exported: bytes) -> None:
    default_storage.save(DECODER_KEY, ContentFile(exported))


def load(frame: Frame) -> tuple[Decoder, Embedding] | None:
    """What a click on this frame needs, if it is all there."""
    if keep_embedding(frame):
        with suppress(FileNotFoundError):
            return _decoder(), _embedding(embedding_key(frame))
    return None


@lru_cache(maxsize=1)
def _decoder() -> Decoder:
    return _read(DECODER_KEY, Decoder)


@lru_cache(maxsize=8)
def _embedding(key: str) -> Embedding:
    return _read(key, Embedding.from_bytes)


def _read(key: str, parse: Callable[[bytes], Parsed]) -> Parsed:
    with default_storage.open(key) as file:
        content = file.read()
    try:
        return parse(content)
    except SafetensorError:
        default_storage.delete(key)
        raise FileNotFoundError(key) from None


def _shrink_to(size: int) -> None:
    """Remove the least recently used."""
    files = []
    for path in local_path("farms").glob(f"*/{FOLDER}/*"):
        with suppress(FileNotFoundError):  # another worker was first
            files.append((path, path.stat()))
    for path, details in sorted(files, key=lambda file: -file[1].st_mtime_ns):
        size -= details.st_size
        if size < 0:
            path.unlink(missing_ok=True)
