"""What each role may do. Every member may look at the farm's records."""

from enum import StrEnum

from django.db import models
from django.utils.translation import gettext_lazy as _


class Role(models.TextChoices):
    ADMIN = "admin", _("Admin")
    VETERINARIAN = "veterinarian", _("Veterinarian")
    LABELLER = "labeller", _("Labeller")
    REVIEWER = "reviewer", _("Reviewer")
    VIEWER = "viewer", _("Viewer")


class Action(StrEnum):
    VIEW = "view"
    MANAGE_FARM = "manage_farm"
    EDIT_HERD = "edit_herd"
    ENTER_RESULTS = "enter_results"
    UPLOAD = "upload"
    LABEL = "label"
    REVIEW = "review"
    TRAIN = "train"
    EXPORT = "export"


ALLOWED: dict[str, set[Action]] = {
    Role.ADMIN: set(Action),
    Role.VETERINARIAN: set(Action) - {Action.MANAGE_FARM, Action.REVIEW},
    Role.LABELLER: {Action.VIEW, Action.UPLOAD, Action.LABEL},
    Role.REVIEWER: {Action.VIEW, Action.REVIEW, Action.EXPORT},
    Role.VIEWER: {Action.VIEW},
}

DESCRIPTIONS = {
    Role.ADMIN: _("everything, including members and settings"),
    Role.VETERINARIAN: _("herd, lab results, labels, retraining and exports"),
    Role.LABELLER: _("uploads and labels"),
    Role.REVIEWER: _("accepts labels or sends them back; exports"),
    Role.VIEWER: _("looks, and changes nothing"),
}
