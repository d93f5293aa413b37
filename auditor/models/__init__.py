from auditor.models.alerts import Channel, Delivery
from auditor.models.audits import Audit
from auditor.models.clients import Client, Site
from auditor.models.findings import Finding, Place, Track
from auditor.models.hosts import HostTurn
from auditor.models.images import Correction, Image, ImageFile, Reading
from auditor.models.pages import ImageUse, Page
from auditor.models.people import Attempt, User
from auditor.models.profiles import (
    GoogleConnection,
    Location,
    ProfileItem,
    ProfileSync,
    Upload,
    UploadedPhoto,
)
from auditor.models.rejudging import Rejudging
from auditor.models.reports import Branding, Export, ReportNotes, ShareLink
from auditor.models.schedules import Housekeeping, Schedule
from auditor.models.tokens import ApiToken
from auditor.models.triage import TriageStep
from auditor.models.trials import Trial

__all__ = [
    "ApiToken",
    "Attempt",
    "Audit",
    "Branding",
    "Channel",
    "Client",
    "Correction",
    "Delivery",
    "Export",
    "Finding",
    "GoogleConnection",
    "HostTurn",
    "Housekeeping",
    "Image",
    "ImageFile",
    "ImageUse",
    "Location",
    "Page",
    "Place",
    "ProfileItem",
    "ProfileSync",
    "Reading",
    "Rejudging",
    "ReportNotes",
    "Schedule",
    "ShareLink",
    "Site",
    "Track",
    "TriageStep",
    "Trial",
    "Upload",
    "UploadedPhoto",
    "User",
]
