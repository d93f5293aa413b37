"""How long audits are kept."""

from django import forms
from django.contrib import messages
from django.db.models import Count, Sum
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect, render
from django.urls import path
from django.utils import timezone
from django.views.decorators.http import require_http_methods

from auditor import access
from auditor.models import Audit, Housekeeping, Image
from auditor.pipeline.retention import expired
from auditor.views.rendering import posted


class RetentionForm(forms.Form):
    keep_days = forms.IntegerField(
        label="Keep audits for this many days",
        required=False,
        min_value=1,
        max_value=36_500,
        help_text="Leave it empty to keep every audit.",
    )


@require_http_methods(["GET", "HEAD", "POST"])
def retention(request: HttpRequest) -> HttpResponse:
    access.administrator_or_404(request.user)
    chores, now, doomed = Housekeeping.objects.first() or Housekeeping(), timezone.now(), 0
    form = RetentionForm(posted(request), initial={"keep_days": chores.keep_days})
    if form.is_valid():
        days = form.cleaned_data["keep_days"]
        if days and request.POST.get("confirmed") != str(days):
            doomed = expired(days, now).count()
        if not doomed:
            Housekeeping.objects.update_or_create(pk=1, defaults={"keep_days": days, "due_at": now})
            messages.success(request, "Saved.")
            return redirect("retention")
    context = {
        "form": form,
        "doomed": doomed,
        "chores": chores,
        "audits": Audit.objects.aggregate(all=Count("pk"), cleared=Count("cleared_at")),
        "images": Image.objects.aggregate(count=Count("pk"), size=Sum("size", default=0)),
    }
    return render(request, "schedules/retention.html", context)


urlpatterns = [path("retention/", retention, name="retention")]
