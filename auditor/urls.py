"""Every route. Each is also listed in tests/web/routes.py, which says who may use it."""

from django.urls import include, path
from django.views.generic import RedirectView

urlpatterns = [
    path("", include("auditor.views.signing_in")),
    path("", include("auditor.views.people")),
    path("", include("auditor.views.portfolio")),
    path("", include("auditor.views.clients")),
    path("", include("auditor.views.sites")),
    path("", include("auditor.views.site_settings")),
    path("", include("auditor.views.audits")),
]

# Reserved names: delete each line when its page exists.
_reserved = RedirectView.as_view(url="/")
urlpatterns += [
    path("audits/<int:audit_id>/findings/", _reserved, name="findings"),
    path("audits/<int:audit_id>/images/", _reserved, name="gallery"),
    path("findings/<int:finding_id>/", _reserved, name="finding"),
    path("files/<int:file_id>/thumbnail/", _reserved, name="thumbnail"),
    path("clients/<int:client_id>/search/", _reserved, name="search"),
    path("try/", _reserved, name="try-image"),
]
