"""Where a fix is made: in WordPress, in Shopify or in the HTML."""

import re

from auditor.rules.frame import Edit
from crawler.records import ImageUse, Placement

METADATA = frozenset({Placement.OPEN_GRAPH, Placement.JSON_LD, Placement.SITEMAP})
SHARED_LANDMARKS = {"banner": "header", "navigation": "navigation", "contentinfo": "footer"}

# WordPress writes these classes when it builds the tag from the library on each request.
FROM_LIBRARY = re.compile(r"wp-post-image|custom-logo|\battachment-[\w\-]+")
BUILDERS = {
    "elementor": "Elementor",
    "et_pb": "Divi",
    "vc_": "WPBakery",
    "fl-photo": "Beaver Builder",
}
WORDPRESS = {
    "theme": {
        Edit.NAME: "the theme's template that prints this image. It is not in the Media Library",
        Edit.COPY: "the theme's template that prints this image",
        Edit.FILE: "the theme's own files. The image is not in the Media Library",
        Edit.MARKUP: "the theme's template or stylesheet",
    },
    "library": {
        Edit.NAME: "Media > Library, in the image's Alternative Text, which the theme prints",
        Edit.COPY: "the editor of the page, post or product that shows this image",
        Edit.FILE: "Media > Library: upload the new file, then choose it in place of this one",
        Edit.MARKUP: "the theme's template that prints this image",
    },
    "block": {
        Edit.NAME: "{editor}, in the image's own Alternative Text. "
        "A change in the Media Library does not reach images that are already placed",
        Edit.COPY: "{editor}, as text beside the image or in its place",
        Edit.FILE: "{editor}: select the image and replace it",
        Edit.MARKUP: "{editor}, in the image's settings",
    },
}
SHOPIFY = {
    "code": dict.fromkeys(
        Edit, "Online Store > Themes > Edit code. The image belongs to the theme"
    ),
    "product": {
        Edit.NAME: "Products: open the product, select the image under Media and edit its alt text",
        Edit.COPY: "Products, in the product's description",
        Edit.FILE: "Products, under the product's Media",
    },
    "collection": dict.fromkeys(
        (Edit.NAME, Edit.COPY, Edit.FILE), "Products > Collections, on the collection's own page"
    ),
    "text": dict.fromkeys(
        Edit, "the text editor of the page, post or product that holds the image"
    ),
    "section": {
        Edit.NAME: "Content > Files: open the image and edit its alt text",
        Edit.COPY: "the theme editor (Online Store > Themes), as text in the image's section",
        Edit.FILE: "the theme editor (Online Store > Themes), in the image's section",
    },
}
SHOPIFY_ADDRESSES = {
    "code": re.compile(r"/t/\d+/assets/"),
    "product": re.compile(r"/products/"),
    "collection": re.compile(r"/collections/"),
    "text": re.compile(r"/articles/"),
}
NAMED_BY = {
    Placement.INLINE_SVG: "a title element inside the svg",
    Placement.ROLE_IMG: "the element's aria-label",
    Placement.OBJECT: "the object's aria-label",
    Placement.BACKGROUND: "text inside the element, since a CSS background has no alt attribute",
}


def where_to_edit(edit: Edit, use: ImageUse, cms: str) -> str:
    if use.placement in METADATA:
        return "In the page's sharing and search metadata, which the CMS or an SEO plug-in writes."
    if cms == "wordpress":
        return f"In WordPress: {_in_wordpress(edit, use)}."
    if cms == "shopify":
        return f"In Shopify: {_in_shopify(edit, use)}."
    return _in_html(edit, use)


def _in_wordpress(edit: Edit, use: ImageUse) -> str:
    if "/wp-content/themes/" in (use.url or ""):
        return WORDPRESS["theme"][edit]
    if FROM_LIBRARY.search(use.markup):
        return WORDPRESS["library"][edit]
    classes = " ".join((use.markup, *use.hints))
    builder = next((name for sign, name in BUILDERS.items() if sign in classes), "")
    if builder:
        editor = f"the page's {builder} editor"
    elif use.landmark in SHARED_LANDMARKS:
        editor = f"the site's {SHARED_LANDMARKS[use.landmark]}, under Appearance"
    elif use.placement is Placement.BACKGROUND and "style=" not in use.markup:
        return "the theme's stylesheet or its settings under Appearance"
    else:
        editor = "the page's block editor"
    return WORDPRESS["block"][edit].format(editor=editor)


def _in_shopify(edit: Edit, use: ImageUse) -> str:
    by_address = (key for key, sign in SHOPIFY_ADDRESSES.items() if sign.search(use.url or ""))
    if "rte" in use.hints:
        place = "text"
    else:
        place = next(by_address, "product" if "product" in " ".join(use.hints) else "section")
    return SHOPIFY[place].get(edit, "Online Store > Themes > Edit code, in the image's section")


def _in_html(edit: Edit, use: ImageUse) -> str:
    shared = SHARED_LANDMARKS.get(use.landmark)
    source = f"the HTML of the site's {shared}" if shared else "the page's HTML"
    if edit is Edit.NAME:
        return f"In {source}: {NAMED_BY.get(use.placement, 'the alt attribute')}."
    if edit is Edit.COPY:
        return f"In {source}, beside the image or in its place."
    if edit is Edit.FILE and use.placement is not Placement.INLINE_SVG:
        return "In the image file: replace it on the server, with any resized copies."
    if use.placement is Placement.BACKGROUND:
        return f"In {source} and the CSS that sets this background."
    return f"In {source}, on the image's element."
