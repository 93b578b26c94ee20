"""Django looks for an app's models here; each topic keeps its own."""

from labeling.accounts import models as accounts
from labeling.annotations import models as annotations
from labeling.blind import models as blind
from labeling.exchange import models as exchange
from labeling.footage import models as footage
from labeling.herd import models as herd
from labeling.history import models as history
from labeling.hormones import models as hormones
from labeling.jobs import models as jobs
from labeling.review import models as review
from labeling.staging import models as staging
from labeling.tables import models as tables
from labeling.training import models as training
from labeling.video import models as video

__all__ = [
    "accounts",
    "annotations",
    "blind",
    "exchange",
    "footage",
    "herd",
    "history",
    "hormones",
    "jobs",
    "review",
    "staging",
    "tables",
    "training",
    "video",
]
