"""OpenCV, or the remedy where it cannot be loaded. Import it from here only."""

from inference.errors import InputError

try:
    import cv2
except ImportError as error:
    # Ultralytics and MMCV pull in the desktop build, which needs libraries that a server lacks.
    raise InputError(
        f"OpenCV cannot be loaded ({error}); run `pip uninstall -y opencv-python` and then "
        "`pip install --force-reinstall --no-deps opencv-python-headless`, or install libGL."
    ) from error

__all__ = ["cv2"]
