"""Where in the site's CMS a fix is made."""

from auditor.rules.frame import Edit
from crawler.records import ImageUse


def where_to_edit(edit: Edit, use: ImageUse, cms: str) -> str:
    return "In the page's HTML."
