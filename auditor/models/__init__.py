from auditor.models.audits import Audit
from auditor.models.clients import Client, Site
from auditor.models.findings import Finding, Place, Track
from auditor.models.hosts import HostTurn
from auditor.models.images import Correction, Image, ImageFile, Reading
from auditor.models.pages import ImageUse, Page
from auditor.models.people import Attempt, User
from auditor.models.rejudging import Rejudging
from auditor.models.triage import TriageStep
from auditor.models.trials import Trial

__all__ = [
    "Attempt",
    "Audit",
    "Client",
    "Correction",
    "Finding",
    "HostTurn",
    "Image",
    "ImageFile",
    "ImageUse",
    "Page",
    "Place",
    "Reading",
    "Rejudging",
    "Site",
    "Track",
    "TriageStep",
    "Trial",
    "User",
]
