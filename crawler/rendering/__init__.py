"""Pages as Chromium shows them."""

from typing import TYPE_CHECKING, Any

if TYPE_CHECKING:
    from crawler.rendering.renderer import Renderer

__all__ = ["Renderer"]


def __getattr__(name: str) -> Any:
    # Set-up imports `chromium` from this package before any library is installed.
    if name != "Renderer":
        raise AttributeError(name)
    from crawler.rendering.renderer import Renderer

    return Renderer
