"""The record of each placed image."""

from collections import defaultdict
from hashlib import sha256

from msgspec.structs import replace

from crawler.extraction.addresses import IMAGE_FILE, data_bytes, resolve
from crawler.extraction.assets import asset_of, shared_asset
from crawler.extraction.names import IMAGE_ROLES, MAX_NAME, Names, role_of
from crawler.extraction.nearby import INSIDE, Surroundings
from crawler.extraction.placements import Placed, media_kind
from crawler.extraction.pointers import Selectors, hints, markup
from crawler.extraction.sources import Source, declared_size
from crawler.extraction.svg import outlined_file
from crawler.extraction.tree import DESKTOP, PHONE, Node, Tree
from crawler.records import Control, ImageUse, Placement

_ICON_SIDE = 48
_MAX_AREAS = 200
_MAX_WRAPPERS = 6


class Recorder:
    def __init__(self, tree: Tree, placed: list[Placed], *, loaded: bool) -> None:
        """`loaded`: any script has had its chance, so that a missing src will stay missing."""
        self.inline: dict[str, bytes] = {}
        self._tree, self._loaded = tree, loaded
        self._names = Names(tree)
        self._selectors = Selectors(tree)
        self._surroundings = Surroundings(
            tree, [each.node for each in placed if _claims_text(each)]
        )
        self._controls: dict[int, Control] = {}
        self._inline_addresses: dict[str, str] = {}
        self._mapped = {
            image.get("usemap").lstrip("#"): image
            for image in tree.tagged["img"]
            if "usemap" in image.attrs
        }
        self._areas: defaultdict[str, list[Node]] = defaultdict(list)
        for area in tree.tagged["area"]:
            self._areas[_map_name(area)].append(area)

    def use(self, placed: Placed) -> ImageUse | None:
        """None for what nobody would call an image of the page, such as a button's icon."""
        node, placement, source = placed.node, placed.placement, placed.source
        context = node.context
        if placement is Placement.AREA:
            return self._area(node)
        painted = placement in (Placement.BACKGROUND, Placement.POSTER)
        role = "" if painted else role_of(node)
        url, asset = self._file(source)
        control = self._control(context.control or (node if node.tag == "input" else None))
        if node is context.svg:
            drawing = outlined_file(node, self._tree)
            url = asset = self._keep(drawing) if drawing else None
            if not (url or role in IMAGE_ROLES or (control and not control.text)):
                return None
        name = "" if painted or role == "presentation" else self._names.name(node)
        hidden = context.hidden or _is_fallback(node)
        if whole := None if painted else _whole_image(node):
            name = name or self._names.name(whole)
            role = role if name or context.svg else "presentation"  # the whole is recorded itself
        nearby, adjacent = ("", "") if placed.spacer else self._surroundings.around(node)
        caption = self._surroundings.caption(node)
        size = declared_size(node)
        drawn = placed.background or node.look
        screens = source.screens if source else DESKTOP | PHONE
        return ImageUse(
            placement=placement,
            url=url,
            asset=asset,
            variants=source.variants if source else (),
            selector=self._selectors.of(node),
            markup=markup(node),
            alt=node.get("alt")[:MAX_NAME] if "alt" in node.attrs else None,
            name=name,
            description="" if painted else self._names.description(node, name),
            role=role,
            hidden=hidden,
            invisible=context.unrendered or context.offscreen,
            control=control,
            caption=caption,
            nearby_text=nearby if caption in nearby else f"{nearby}\n{caption}".strip(),
            adjacent_text=(control and control.text) or caption or adjacent,
            landmark=context.landmark,
            hints=hints(node),
            has_dimensions=painted or node.get("height")[:1].isdigit() or node.look.sized,
            declared_size=size,
            desktop_size=drawn.desktop_size if screens & DESKTOP else None,
            phone_size=drawn.phone_size if screens & PHONE else None,
            backdrop=node.look.backdrop,
            has_src=not (source and source.lazy and self._loaded),
            inner_text=self._tree.text(node, limit=100)[:INSIDE] if node.children else "",
            area_names=self._area_names(node) if "usemap" in node.attrs else (),
            spacer=placed.spacer,
            tiled=bool(placed.background and (placed.background.strip or placed.spacer)),
        )

    def link(self, node: Node, url: str) -> ImageUse:
        """A link straight to an image file."""
        control = self._control(node)
        return ImageUse(
            placement=Placement.LINK,
            url=url,
            asset=asset_of(url),
            selector=self._selectors.of(node),
            markup=markup(node),
            name=control.name if control else "",
            hidden=node.context.hidden,
            control=control,
            nearby_text=self._surroundings.around(node)[0],
            landmark=node.context.landmark,
            hints=hints(node),
        )

    def _area(self, node: Node) -> ImageUse | None:
        image = self._mapped.get(_map_name(node))
        control = self._control(node)
        if image is None or control is None:
            return None  # a map that no image uses is no part of the page
        hidden = image.context.hidden or node.context.aria_hidden
        return ImageUse(
            placement=Placement.AREA,
            url=None,
            asset=None,
            selector=self._selectors.of(node),
            markup=markup(node),
            alt=node.get("alt")[:MAX_NAME] if "alt" in node.attrs else None,
            name=control.name,
            role="link",
            hidden=hidden,
            control=replace(control, hidden=hidden),
            landmark=image.context.landmark,
        )

    def _area_names(self, image: Node) -> tuple[str, ...]:
        areas = self._areas[image.get("usemap").lstrip("#")][:_MAX_AREAS]
        return tuple(filter(None, map(self._names.name, areas)))

    def _control(self, node: Node | None) -> Control | None:
        if node is None:
            return None
        if node.index not in self._controls:
            self._controls[node.index] = Control(
                role="link" if role_of(node) == "link" else "button",
                name=self._names.name(node, from_content=True),
                href=_target(node) if "href" in node.attrs else None,
                text=self._surroundings.visible(node, node),
                hidden=node.context.hidden,
            )
        return self._controls[node.index]

    def _file(self, source: Source | None) -> tuple[str | None, str | None]:
        if source is None:
            return None, None
        address = source.address
        if not address.startswith("data:"):
            return address, shared_asset(address, source.variants)
        if address not in self._inline_addresses:
            self._inline_addresses[address] = self._keep(data_bytes(address))
        return self._inline_addresses[address], self._inline_addresses[address]

    def _keep(self, content: bytes) -> str:
        address = f"inline:{sha256(content).hexdigest()}"
        self.inline[address] = content
        return address


def _target(link: Node) -> str:
    """With its fragment: a button that leads to a section of the front page is no home link."""
    href = link.get("href")
    address = resolve(link.context.base, href)
    if address is None:
        return href[:200]
    section = href.partition("#")[2].strip()[:80]
    return f"{address}#{section}" if section and not IMAGE_FILE.match(address) else address


def _claims_text(placed: Placed) -> bool:
    """Whether it is a picture among the content, and no icon, spacer or texture."""
    if placed.spacer or placed.source is None or placed.placement is Placement.BACKGROUND:
        return False
    size = declared_size(placed.node)
    return size is None or max(size) > _ICON_SIDE


def _whole_image(node: Node) -> Node | None:
    """The image of which this is a part: assistive technology is told only of the whole."""
    if node.tag == "image":
        return node.context.svg
    holder = node.parent
    for _ in range(_MAX_WRAPPERS):
        if holder is None:
            break
        if "role" in holder.attrs and role_of(holder) == "img":
            return holder
        holder = holder.parent
    return None


def _is_fallback(node: Node) -> bool:
    """Whether it is shown only by a browser that cannot play or draw its parent."""
    parent = node.parent
    if parent is None or parent.tag not in ("object", "video", "audio"):
        return False
    return parent.tag != "object" or media_kind(parent) in ("image", "audio", "video")


def _map_name(area: Node) -> str:
    holder = area.parent
    while holder and holder.tag != "map":
        holder = holder.parent
    return (holder.get("name") or holder.get("id")) if holder else "\0"
