"""What every part of the API shares: the token check, bodies and paging."""

from typing import Annotated, Any

from django.core.exceptions import ValidationError
from django.db.models import QuerySet
from django.forms import BaseForm
from django.http import HttpRequest, JsonResponse
from ninja import Field, Schema
from ninja.errors import HttpError
from ninja.pagination import PaginationBase, paginate
from ninja.security import HttpBearer
from pydantic import BaseModel, ConfigDict

from auditor import links
from auditor.models import ApiToken, User

PAGE_SIZE, LARGEST_PAGE = 50, 200
POLL_SECONDS = 1

Id = Annotated[int, Field(ge=1, lt=2**63)]


class Token(HttpBearer):
    """Puts the token's holder in place of whoever a cookie names."""

    def authenticate(self, request: HttpRequest, token: str) -> User | None:
        if not (person := ApiToken.objects.holder(token.strip())):
            return None
        if request.method != "GET" and not person.may_change:
            raise HttpError(403, "A client viewer's token can only read.")
        request.user = person
        return person


class Body(BaseModel):
    """A misspelt field is refused, where ignoring it would look like success."""

    model_config = ConfigDict(extra="forbid", allow_inf_nan=False, str_max_length=10_000)


class Pending(Schema):
    url: str = Field(description="Ask here again, after the seconds in Retry-After.")


class Paging(PaginationBase):
    class Input(Schema):
        page: int = Field(1, ge=1, le=10**9)
        page_size: int = Field(PAGE_SIZE, ge=1, le=LARGEST_PAGE)

    class Output(Schema):
        count: int = Field(description="On all pages together.")
        next: str | None = Field(description="The next page's address.")
        items: list[Any]

    def paginate_queryset(
        self, queryset: QuerySet, pagination: Input, request: HttpRequest, **params: Any
    ) -> dict[str, Any]:
        count, end = queryset.count(), pagination.page * pagination.page_size
        start = end - pagination.page_size
        query = request.GET.copy()
        query["page"] = str(pagination.page + 1)
        following = links.absolute(request, f"{request.path}?{query.urlencode()}")
        return {
            "count": count,
            "next": following if end < count else None,
            "items": queryset[start:end] if start < count else [],
        }


paged = paginate(Paging)


def pending(request: HttpRequest, path: str) -> JsonResponse:
    url = links.absolute(request, path)
    headers = {"Location": url, "Retry-After": POLL_SECONDS}
    return JsonResponse({"url": url}, status=202, headers=headers)


def checked(form: BaseForm) -> dict[str, Any]:
    """The dashboard's forms also decide what the API takes."""
    if not form.is_valid():
        raise ValidationError(form.errors.as_data())
    return form.cleaned_data


def administrator(person: User) -> User:
    if not person.is_administrator:
        raise HttpError(403, "Only an administrator can do this.")
    return person
