"""Every route. Each is also listed in tests/web/routes.py, which says who may use it."""

from django.urls import include, path

urlpatterns = [
    path("", include("auditor.views.signing_in")),
    path("", include("auditor.views.people")),
    path("", include("auditor.views.portfolio")),
    path("", include("auditor.views.clients")),
    path("", include("auditor.views.sites")),
    path("", include("auditor.views.site_settings")),
    path("", include("auditor.views.audits")),
    path("", include("auditor.views.findings")),
    path("", include("auditor.views.evidence")),
    path("", include("auditor.views.gallery")),
    path("", include("auditor.views.changes")),
    path("", include("auditor.views.schedules")),
    path("", include("auditor.views.alerts")),
    path("", include("auditor.views.retention")),
    path("", include("auditor.views.reports")),
    path("", include("auditor.views.branding")),
    path("", include("auditor.views.profile.overview")),
    path("", include("auditor.views.profile.locations")),
    path("", include("auditor.views.profile.google")),
    path("", include("auditor.views.trials")),
    path("", include("auditor.views.importing")),
    path("", include("auditor.views.api_pages")),
    path("", include("auditor.api.urls")),
    path("", include("auditor.views.monitoring")),
]
