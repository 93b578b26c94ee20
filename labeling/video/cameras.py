"""Looking up a camera's settings."""

from labeling.accounts.models import Farm
from labeling.footage.models import Frame
from labeling.herd.models import Camera
from labeling.video.models import CameraSettings, Clip


def settings_of(farm: Farm, camera: Camera | int | None) -> CameraSettings:
    """The defaults, unsaved, for a camera that has not been set up or is not known."""
    saved = CameraSettings.objects.filter(farm=farm, camera=camera).first() if camera else None
    settings = saved or CameraSettings(camera_id=camera.pk if isinstance(camera, Camera) else camera)
    settings.farm = farm
    return settings


def takes_frames_unasked(settings: CameraSettings) -> bool:
    """Not before someone has seen its picture: its channel and clock may be set with no video here."""
    if not (settings.pk and settings.automatic):
        return False
    sampled = Clip.objects.filter(camera=settings.camera_id, sampling__isnull=False)
    return bool(settings.region or settings.clock_mask) or sampled.exists()


def picture_of(camera: Camera) -> Clip | Frame | None:
    """What to draw on: its latest video's first picture, or else its latest photo."""
    clips = Clip.objects.filter(camera=camera, state__in=Clip.OPENED).defer("preview")
    return clips.last() or Frame.objects.filter(camera=camera, clip=None).last()


def camera_on_channel(farm: Farm, channel: int | None) -> Camera | None:
    """None if several are on it, as with two recorders."""
    if channel is None:
        return None
    matching = list(CameraSettings.objects.filter(farm=farm, channel=channel).select_related("camera")[:2])
    return matching[0].camera if len(matching) == 1 else None
