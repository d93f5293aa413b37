"""Deleting sites and clients of any size."""

from django.db import transaction
from django.db.models import QuerySet

from auditor.models import Client, Finding, ImageFile, ImageUse, Page, Place, Site
from auditor.models.bulk import batches
from auditor.models.work import State


def delete_client(client: Client) -> None:
    for site in client.sites.all():
        delete_site(site)
    client.delete()


def delete_site(site: Site) -> None:
    """In small transactions: one cascade would load every row and keep the workers waiting."""
    with transaction.atomic():
        # Should this be interrupted, an audit that has lost its findings must not look clean.
        site.audits.settle(State.CANCELLED, error="The site is being deleted.")
        ImageFile.objects.filter(audit__site=site).unfinished().settle(State.CANCELLED)
        Site.objects.filter(pk=site.pk).update(current_audit=None)
    _delete(Place.objects.filter(finding__audit__site=site))
    _delete(Finding.objects.filter(audit__site=site))
    _delete(ImageUse.objects.filter(page__audit__site=site))
    _delete(Page.objects.filter(audit__site=site))
    _delete(ImageFile.objects.filter(audit__site=site))
    _delete(site.tracks.all())
    site.delete()


def _delete(rows: QuerySet) -> None:
    for batch in batches(rows.values_list("pk", flat=True)):
        rows.model.objects.filter(pk__in=batch).only("pk").delete()
