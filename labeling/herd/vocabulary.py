"""Kinds of tag and of event. They stand apart from the models, for the commands that need no database."""

from django.db import models
from django.utils.translation import gettext_lazy as _


class TagKind(models.TextChoices):
    VISUAL = "visual", _("Ear tag")
    RFID = "rfid", _("Electronic tag")
    NOTCH = "notch", _("Ear notch")


class EventKind(models.TextChoices):
    WEANING = "weaning", _("Weaning")
    BOAR_CONTACT = "boar-contact", _("Boar contact")
    BACK_PRESSURE = "back-pressure", _("Back-pressure test")
    INSEMINATION = "insemination", _("Insemination")
    PREGNANCY_CHECK = "pregnancy-check", _("Pregnancy check")
    FARROWING = "farrowing", _("Farrowing")
    TREATMENT = "treatment", _("Treatment")
    REMOVAL = "removal", _("Removal")


class Finding(models.TextChoices):
    STANDING = "standing", _("Stood")
    NOT_STANDING = "not-standing", _("Did not stand")
    PREGNANT = "pregnant", _("Pregnant")
    NOT_PREGNANT = "not-pregnant", _("Not pregnant")
    CYSTS = "cysts", _("Cysts suspected")
    ALTRENOGEST = "altrenogest", _("Altrenogest")
    INDUCTION = "induction", _("eCG, hCG or GnRH")
    OTHER = "other", _("Other")
    CULLED = "culled", _("Culled")
    DIED = "died", _("Died")
    SOLD = "sold", _("Sold or transferred")


FINDINGS: dict[str, list[Finding]] = {
    EventKind.BACK_PRESSURE: [Finding.STANDING, Finding.NOT_STANDING],
    EventKind.PREGNANCY_CHECK: [Finding.PREGNANT, Finding.NOT_PREGNANT, Finding.CYSTS],
    EventKind.TREATMENT: [Finding.ALTRENOGEST, Finding.INDUCTION, Finding.OTHER],
    EventKind.REMOVAL: [Finding.CULLED, Finding.DIED, Finding.SOLD],
}
NEEDS_FINDING = {EventKind.BACK_PRESSURE, EventKind.PREGNANCY_CHECK, EventKind.TREATMENT}
