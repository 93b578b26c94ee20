import gc
from collections.abc import Iterator
from contextlib import contextmanager

SELDOM = 200_000  # new objects between collections
_USUAL = gc.get_threshold()


@contextmanager
def collecting_seldom() -> Iterator[None]:
    """While many lasting objects are built, the collector would spend half the time walking them again."""
    if gc.get_threshold() != _USUAL:  # an outer block, or another thread, will set it back
        yield
        return
    gc.set_threshold(SELDOM, *_USUAL[1:])
    try:
        yield
    finally:
        gc.set_threshold(*_USUAL)
