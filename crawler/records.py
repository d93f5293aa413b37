"""What a crawl learns about a page. Every address is absolute."""

from enum import StrEnum

from msgspec import Struct

Size = tuple[int, int]  # CSS pixels: width, height


class Placement(StrEnum):
    IMG = "img"  # also inside picture
    BACKGROUND = "background"  # any image set by CSS
    INLINE_SVG = "inline-svg"
    ROLE_IMG = "role-img"  # any other element with role="img"
    IMAGE_BUTTON = "image-button"
    AREA = "area"
    OBJECT = "object"
    POSTER = "poster"
    LINK = "link"  # a link straight to an image file
    OPEN_GRAPH = "open-graph"
    JSON_LD = "json-ld"
    SITEMAP = "sitemap"


class Control(Struct, frozen=True, omit_defaults=True):
    """The link or button around an image."""

    role: str  # "link" or "button"
    name: str  # its whole accessible name
    href: str | None = None
    text: str = ""  # its visible text
    hidden: bool = False  # from assistive technology


class ImageUse(Struct, frozen=True, kw_only=True, omit_defaults=True):
    placement: Placement
    # The one file to read. Inline SVG and data URIs get "inline:<sha256>"; None: there is no file.
    url: str | None
    # Shared by the resized and cache-busted addresses of one upload, and not by another crop.
    asset: str | None
    variants: tuple[str, ...] = ()  # the other addresses that the element offers
    selector: str = ""
    markup: str = ""  # shortened
    alt: str | None = None  # the attribute as written; None when absent
    name: str = ""  # the accessible name
    description: str = ""  # the accessible description
    role: str = ""  # the computed ARIA role; "presentation" for alt="" and role="none"
    hidden: bool = False  # from assistive technology, by aria-hidden or CSS
    invisible: bool = False  # from sight, as a waiting carousel slide is
    control: Control | None = None
    caption: str = ""
    nearby_text: str = ""  # visible text that a visitor would take as belonging with the image
    adjacent_text: str = ""  # the visible text that directly touches it
    landmark: str = ""  # "banner", "navigation", "main", "contentinfo", "complementary" or ""
    hints: tuple[str, ...] = ()  # lower-case class and id words of the element and close ancestors
    has_dimensions: bool = False  # room is kept for it, by attributes or CSS
    declared_size: Size | None = None
    # The size at which the whole file is drawn, even if its box crops it. Known only when rendered.
    desktop_size: Size | None = None
    phone_size: Size | None = None
    backdrop: tuple[int, int, int] | None = None  # the plain colour behind it, when rendered
    has_src: bool = True  # False: the file is named in lazy attributes alone, even after rendering
    json_ld_property: str = ""  # such as "Product.image" or "Organization.logo"
    inner_text: str = ""  # the text inside an element with a background, visible or not
    area_names: tuple[str, ...] = ()  # the names of the areas of its image map
    spacer: bool = False  # the page shows it to be a tracking pixel, spacer or sprite: not read
    tiled: bool = False  # a background that is a repeated strip or part of a sprite


class Page(Struct, frozen=True, kw_only=True, omit_defaults=True):
    url: str  # after redirects
    title: str = ""
    description: str = ""
    copy: str = ""  # the text in the HTML as served, a line for each block, without alt text
    rendered_copy: str | None = None  # the same after JavaScript; None when not rendered
    headings: tuple[str, ...] = ()
    language: str = ""
    alternates: tuple[tuple[str, str], ...] = ()  # hreflang, address
    canonical: str | None = None
    robots: tuple[str, ...] = ()  # lower-case directives for Google, from meta tags and headers
    structured_data: tuple[str, ...] = ()  # each valid JSON-LD block
    cms: str = ""  # "wordpress", "shopify" and so on
    links: tuple[str, ...] = ()
    images: tuple[ImageUse, ...] = ()
    # Why the record may lack images or copy, such as a failed rendering; "" when it is whole.
    shortfall: str = ""


class Delivery(Struct, frozen=True, kw_only=True, omit_defaults=True):
    """How an image file was served."""

    content_type: str = ""
    size: int = 0  # bytes
    robots: tuple[str, ...] = ()  # X-Robots-Tag directives for Google
    barred_to_google: bool = False  # by robots.txt, for Googlebot-Image
