"""The API's routes and its OpenAPI document."""

from collections.abc import Callable
from functools import cache
from typing import Any

from django.contrib.auth.decorators import login_not_required
from django.http import HttpRequest, HttpResponse, HttpResponseNotAllowed, JsonResponse
from django.urls import URLPattern, path, re_path, reverse
from django.views.decorators.cache import never_cache
from django.views.decorators.csrf import csrf_exempt
from django.views.decorators.http import require_safe
from ninja import NinjaAPI
from ninja.operation import Operation

from auditor.api import audits, clients, errors, findings, sites, spottings
from auditor.api.common import Token

View = Callable[..., HttpResponse]

PREFIX = "api/v1/"
_ERROR = {
    "type": "object",
    "required": ["error"],
    "properties": {"error": {"type": "string", "description": "The cause, in one line."}},
}


class Api(NinjaAPI):
    def get_openapi_operation_id(self, operation: Operation) -> str:
        return operation.view_func.__name__

    def set_default_exception_handlers(self) -> None:
        self.add_exception_handler(Exception, errors.answer)


api = Api(title="altspot", version="1", auth=Token(), urls_namespace="api", openapi_url=None)
for part in (clients, sites, audits, findings, spottings):
    api.add_router("", part.router)


@cache
def openapi() -> dict[str, Any]:
    document = dict(api.get_openapi_schema(path_prefix=f"/{PREFIX}"))
    document["components"]["schemas"]["Error"] = _ERROR
    content = {"application/json": {"schema": {"$ref": "#/components/schemas/Error"}}}
    for operations in document["paths"].values():
        for operation in operations.values():
            operation["summary"] = operation["summary"].capitalize()
            operation["responses"]["default"] = {"description": "Refused", "content": content}
    return document


@require_safe
def _document(request: HttpRequest) -> HttpResponse:
    return JsonResponse(openapi())


def _unknown(request: HttpRequest) -> HttpResponse:
    listed = reverse("api-reference")
    return errors.refusal(404, f"There is no such route. None ends in a slash; see {listed}.")


def _without_session(view: View) -> View:
    """Tokens guard these routes. No cookie is read, so there is no request to forge."""

    def respond(request: HttpRequest, **captured: Any) -> HttpResponse:
        response = view(request, **captured)
        if isinstance(response, HttpResponseNotAllowed):
            return errors.refusal(
                405, f"This route takes {response['Allow']}.", Allow=response["Allow"]
            )
        return response

    return login_not_required(csrf_exempt(never_cache(respond)))


app_name = "api"
urlpatterns = [
    *(
        path(f"{PREFIX}{route.pattern}", _without_session(route.callback), name=route.name)
        for route in api.urls[0]
        if isinstance(route, URLPattern) and route.name != "api-root"
    ),
    path(f"{PREFIX}openapi.json", _without_session(_document), name="openapi"),
    re_path(f"^{PREFIX}", _without_session(_unknown), name="unknown"),
]
