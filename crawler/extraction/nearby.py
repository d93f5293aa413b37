"""The text that a visitor would take as belonging with an image.

It is judged from the tree and never from pixels, so that rendering a page does not change it.
"""

from bisect import bisect_left
from itertools import accumulate

from crawler.extraction.pointers import hints
from crawler.extraction.tree import Node, Tree, tidy

BEFORE, AFTER, INSIDE = 300, 700, 1500  # characters
_ENOUGH = 60  # more than a badge, a button or a slider's arrows
_ONE_THOUGHT = 500  # a block this short is taken whole, whatever headings it has
_MAX_SIBLINGS = 24
_MAX_PIECES = 300
_SELF_CONTAINED = frozenset({"li", "article", "section", "header", "footer", "aside", "main", "tr"})
_IN_FLOW = ("p", "figure")
_CAPTION_CLASSES = ("caption", "legend")


class Surroundings:
    def __init__(self, tree: Tree, pictures: list[Node]) -> None:
        """`pictures`: the elements, in order, whose images have text of their own to claim."""
        self._tree = tree
        self._pictures = [node.index for node in pictures]
        self._offsets = [0, *accumulate(map(len, map(str.strip, tree.pieces)))]
        self._captions: dict[int, Node | None] = {}

    def visible(self, node: Node, viewer: Node) -> str:
        """The text in `node` that is on show whenever `viewer` is."""
        if node.start == node.end:
            return ""
        return tidy("".join(self._gather(viewer, range(node.start, node.end), INSIDE)))

    def caption(self, image: Node) -> str:
        holder = image.context.figure or image.parent
        if holder and holder.tag in ("a", "picture"):
            holder = holder.parent
        if holder is None:
            return ""
        if holder.index not in self._captions:
            self._captions[holder.index] = self._caption_in(holder)
        caption = self._captions[holder.index]
        return self.visible(caption, image) if caption else ""

    def around(self, image: Node) -> tuple[str, str]:
        """The nearby text, and the one line of it that touches the image."""
        start, end = self._reach(image)
        by_headings = self._length(start, end) > _ONE_THOUGHT
        earlier = self._gather(image, range(image.start - 1, start - 1, -1), BEFORE, by_headings)
        before = "".join(reversed(earlier))
        after = "".join(self._gather(image, range(image.end, end), AFTER, by_headings))
        inside = self.visible(image, image)
        same_line = tidy(before.rpartition("\n")[2] + " " + after.partition("\n")[0])
        touching = same_line or tidy(after).partition("\n")[0] or tidy(before).rpartition("\n")[2]
        return tidy(("\n" if image.is_block else " ").join((before, inside, after))), touching

    def _caption_in(self, holder: Node) -> Node | None:
        if holder.tag != "figure" and self._count_pictures(holder) > 1:
            return None
        for child in holder.children:
            if isinstance(child, Node) and (
                child.tag == "figcaption"
                or any(word in child.get("class") for word in _CAPTION_CLASSES)
            ):
                return child
        return None

    def _reach(self, image: Node) -> tuple[int, int]:
        """Widens the run of pieces, level by level, until it meets another image's text."""
        start, end, branch = image.start, image.end, image
        open_before = open_after = True
        while branch.parent and (open_before or open_after):
            length = self._length(start, end)
            if length > _ONE_THOUGHT or (length and branch.tag in _SELF_CONTAINED):
                break
            if branch is image.context.margin and not _may_be_hero(image):
                break
            parent, place = branch.parent, branch.place
            if len(parent.children) > 1:
                is_unit = length >= _ENOUGH and branch.is_block and branch.tag not in _IN_FLOW
                if is_unit and self._length(parent.start, parent.end) > _ONE_THOUGHT:
                    break
                earlier = parent.children[max(0, place - _MAX_SIBLINGS) : place][::-1]
                later = parent.children[place + 1 : place + 1 + _MAX_SIBLINGS]
                rival_before = self._rival(branch, earlier) if open_before else None
                rival_after = self._rival(branch, later) if open_after else None
                # A background with text in it is a card itself.
                peers = earlier[:2] + later[:2] if branch is image else [rival_before, rival_after]
                if length and any(_alike(branch, each) for each in peers):
                    break  # one card among several
                if open_before:
                    start = rival_before.end if rival_before else parent.start
                if open_after:
                    end = rival_after.start if rival_after else parent.end
                open_before &= rival_before is None
                open_after &= rival_after is None
            branch = parent
        return start, end

    def _rival(self, branch: Node, siblings: list[Node | str]) -> Node | None:
        """The first sibling with a picture that the text from there on belongs to."""
        for sibling in siblings:
            if isinstance(sibling, str) or not self._count_pictures(sibling):
                continue
            between = self._length(min(branch.end, sibling.end), max(branch.start, sibling.start))
            # A column of text, even one with a picture in it, belongs with a column that has none.
            both_worded = all(self._length(each.start, each.end) for each in (branch, sibling))
            if between or (both_worded and _alike(branch, sibling)):
                return sibling
        return None

    def _count_pictures(self, node: Node) -> int:
        return bisect_left(self._pictures, node.last + 1) - bisect_left(self._pictures, node.index)

    def _length(self, start: int, end: int) -> int:
        return self._offsets[end] - self._offsets[start]

    def _gather(self, viewer: Node, span: range, room: int, by_headings: bool = False) -> list[str]:
        """Visible pieces along `span`, up to the heading that opens or closes their section."""
        pieces, owners = self._tree.pieces, self._tree.owners
        found: list[str] = []
        backwards = span.step < 0
        passed_heading = passed_prose = False
        for position in span[:_MAX_PIECES]:
            piece = pieces[position]
            if piece == "\n" or piece == " ":
                if room <= 0 and piece == "\n":
                    break
                found.append(piece)
                continue
            context = owners[position].context
            if (
                context.textless
                or (context.veil and not context.veil.holds(viewer))
                or (context.margin and not context.margin.holds(viewer))
            ):
                continue
            if by_headings:
                if context.heading:
                    if passed_prose and not backwards:
                        break
                    passed_heading = True
                elif passed_heading and backwards:
                    break
                else:
                    passed_prose = True
            if len(piece) > room + AFTER:  # an overlong line is cut between words
                words = piece[-AFTER:].split()[1:] if backwards else piece[:AFTER].split()[:-1]
                found.append(" ".join(words))
                break
            found.append(piece)
            room -= len(piece)
        return found


def _may_be_hero(image: Node) -> bool:
    """Whether it could be a banner in the site's header, above the heading that it repeats."""
    is_logo = image.context.control or "logo" in hints(image) or "logo" in image.get("src").lower()
    return image.context.landmark == "banner" and not is_logo


def _alike(one: Node, other: Node | str | None) -> bool:
    """Whether they are made from the same pattern, as cards or slides are."""
    if not isinstance(other, Node) or one.tag != other.tag:
        return False
    ours, theirs = one.get("class").split(), other.get("class").split()
    return ours == theirs or 2 * len(set(ours) & set(theirs)) >= max(len(ours), len(theirs))
