"""Random graphics as HTML. An element of class "p" is a paragraph; source order is reading order.

A row of a price list or timetable is one paragraph, with any description under it.
"""

from collections.abc import Callable, Iterable
from random import Random

from training.wording import DAYS, Writer

SEEN_FONTS: tuple[str, ...] = (
    "DejaVu Sans",
    "DejaVu Sans Mono",
    "Liberation Sans",
    "Liberation Serif",
    "Roboto",
)
SEEN_FONTS += ("Noto Sans", "Noto Serif", "Open Sans", "Open Sans Condensed")
UNSEEN_FONTS = ("Lato", "DejaVu Serif", "Noto Serif Display", "Liberation Sans Narrow")


class Design:
    """One page's palette, type and spacing, and the boxes that layouts are built from."""

    def __init__(self, random: Random, fonts: tuple[str, ...]) -> None:
        self.random = random
        self.write = Writer(random)
        self.between, self.count, self.pick = random.uniform, random.randint, random.choice
        self.body_font, self.display_font = random.choices(fonts, k=2)
        light, dark = (85, 100), (0, 32)
        paper, ink = (light, dark) if self.chance(0.6) else (dark, light)
        self.paper, self.panel = self._colour(paper), self._colour(paper)
        self.ink = self._colour(ink)
        self.accent = self._colour(ink) if self.chance(0.6) else self.ink
        self.leading = self.between(1.1, 1.65)
        self.space = self.between(0.6, 1.8)
        self.align = self.pick(("left", "left", "left", "center", "center", "right"))

    def _colour(self, lightness: tuple[int, int]) -> str:
        return f"hsl({self.count(0, 359)} {self.count(0, 90)}% {self.count(*lightness)}%)"

    def chance(self, probability: float) -> bool:
        return self.random.random() < probability

    def maybe(self, probability: float, html: str) -> str:
        return html if self.chance(probability) else ""

    def display(self, smallest: float, largest: float) -> str:
        return (
            f"font:{self.pick((400, 700, 700))} {self.between(smallest, largest)}em/"
            f"{self.between(0.85, 1.3)} '{self.display_font}';color:{self.accent};"
            f"letter-spacing:{self.pick((0, 0, 0, 0.05, 0.12))}em;"
        )

    def stack(self, parts: Iterable[str], gap: float | None = None, css: str = "") -> str:
        gap = self.space if gap is None else gap
        return box("".join(parts), f"display:flex;flex-direction:column;gap:{gap}em;{css}")

    def columns(self, parts: Iterable[str], css: str = "") -> str:
        cells = "".join(box(part, "flex:1") for part in parts)
        return box(cells, f"display:flex;gap:{self.between(1.5, 5)}em;{css}")

    def titled(self, body: str) -> str:
        align = self.pick((self.align, "center"))
        title = paragraph(self.write.heading(), f"{self.display(1.3, 2.8)}text-align:{align}")
        note = paragraph(self.pick((self.write.sentence, self.write.site))(), f"text-align:{align}")
        return self.stack([self.maybe(0.75, title), body, self.maybe(0.3, note)], self.space + 0.3)

    def button(self) -> str:
        css = f"display:inline-block;padding:.5em 1em;background:{self.ink};color:{self.paper}"
        return box(paragraph(self.write.name(3), css))

    def page(self, body: str, width: float) -> str:
        return box(
            body,
            f"font:{self.count(14, 24)}px/{self.leading} '{self.body_font}';width:{width}em;"
            f"min-width:min-content;padding:{self.between(1, 3)}em;text-align:{self.align};"
            f"color:{self.ink};background:{self.paper}",
        )


def box(html: str, css: str = "") -> str:
    return f'<div style="{css}">{html}</div>'


def paragraph(html: str, css: str = "") -> str:
    return f'<div class="p" style="{css}">{html}</div>'


def row(*cells: str, css: str = "") -> str:
    return box("".join(cells), f"display:flex;gap:.8em;align-items:baseline;text-align:left;{css}")


def article(d: Design) -> str:
    heading_css = d.display(1.15, 1.8)
    body_css = d.maybe(0.2, "text-align:justify;") + d.maybe(0.1, "font-style:italic")

    def column() -> str:
        parts = []
        for _ in range(d.count(1, 3)):
            parts.append(d.maybe(0.4, paragraph(d.write.heading(6), heading_css)))
            parts.append(paragraph(d.write.prose(), body_css))
        return d.stack(parts)

    count = d.count(1, 3)
    return d.page(d.titled(d.columns(column() for _ in range(count))), count * d.between(13, 26))


def _pitch(d: Design) -> str:
    stress = f"font-size:{d.between(0.7, 1.5)}em;" + d.maybe(0.5, f"color:{d.ink}")
    stressed = d.maybe(0.15, box(d.write.heading(2), stress))
    parts = [
        d.maybe(0.3, paragraph(d.write.name(), d.display(0.8, 1.2))),
        paragraph(d.write.heading(6) + stressed, d.display(1.6, 4)),
        d.maybe(0.25, paragraph(f"{d.write.figure()} {d.write.name(1)}", d.display(2, 5))),
        d.maybe(0.8, paragraph(d.pick((d.write.prose(2), d.write.sentence(), d.write.name(9))))),
        d.maybe(0.5, d.button()),
        d.maybe(
            0.3,
            paragraph(d.pick((d.write.site, d.write.phone, d.write.prose))(), "font-size:.75em"),
        ),
    ]
    return d.stack(parts, d.between(0.2, 1.6))


def banner(d: Design) -> str:
    count = d.pick((1, 1, 2))
    pitches = d.columns((_pitch(d) for _ in range(count)), d.maybe(0.6, "align-items:center"))
    return d.page(pitches, count * d.between(10, 30))


def menu(d: Design) -> str:
    style = d.random.choices(("far", "near", "under", "first"), (12, 2, 2, 1))[0]
    described, prices = d.pick((0, 0, 0.6, 1)), d.pick((1, 1, 1, 1, 2, 3))
    name_css, price_css = (d.maybe(0.4, d.display(1, 1.25)) for _ in range(2))
    price_css += (
        f"white-space:nowrap;min-width:3.5em;text-align:{d.pick(('left', 'right', 'right'))}"
    )
    note_css = f"font-size:{d.between(0.7, 1)}em;{d.maybe(0.4, 'font-style:italic;')}"
    note_css += d.maybe(style == "far", "text-align:left;padding-right:4em")
    leader = box("", "flex:1;" + d.maybe(0.3, "border-bottom:2px dotted"))
    gap = d.between(0.5, 1.6) if described or style == "under" else d.between(0, 1.3)
    heading_css, sectioned = d.display(1.1, 1.8), d.chance(0.6)

    def dish() -> str:
        name = box(d.write.name(), name_css)
        price = "".join(box(d.write.price(), price_css) for _ in range(prices))
        note = d.maybe(described, box(d.write.sentence(3, 11), note_css))
        if style == "under":
            return paragraph(name + note + box(d.write.price()), "text-align:center")
        cells = {"far": (name, leader, price), "near": (name, price), "first": (price, name)}
        return paragraph(row(*cells[style]) + note, "text-align:left")

    def section() -> str:
        heading = d.maybe(sectioned, paragraph(d.write.heading(2), heading_css))
        return d.stack([heading, d.stack([dish() for _ in range(d.count(2, 6))], gap)], gap + 0.3)

    count, sections = d.pick((1, 1, 2, 2, 2, 3)), d.pick((1, 1, 2)) if sectioned else 1
    columns = (d.stack([section() for _ in range(sections)], gap + 1) for _ in range(count))
    return d.page(d.titled(d.columns(columns)), count * (d.between(14, 30) + 4 * (prices - 1)))


def _week(d: Design) -> str:
    day_css = f"width:{d.between(7, 12)}em;text-align:{d.pick(('left', 'left', 'left', 'right'))};"
    day_css += d.maybe(0.4, "font-weight:700")
    time_css = "white-space:nowrap;" + d.maybe(0.5, "flex:1;text-align:right;")
    time_css += d.maybe(0.3, f"color:{d.accent}")
    colon, shifts = d.maybe(0.25, ":"), d.pick((1, 1, 1, 1, 2))
    rows = [
        row(
            box(d.write.name_case(day) + colon, day_css),
            *(box(d.write.hours(), time_css) for _ in range(shifts)),
        )
        for day in d.pick(DAYS)
    ]
    return d.stack(map(paragraph, rows), d.between(0, 1))


def hours(d: Design) -> str:
    parts = [_week(d), *d.pick(([], [], [_week(d)], [_pitch(d)], [_details(d)]))]
    d.random.shuffle(parts)
    return d.page(d.titled(d.columns(parts)), len(parts) * d.between(17, 30))


def cards(d: Design) -> str:
    heading_css, gap = d.display(1.1, 2.2), d.between(0.2, 0.9)
    css = d.maybe(0.5, f"background:{d.panel};padding:1em")
    headline = d.pick((d.write.heading, d.write.heading, d.write.figure, d.write.price))
    has_button, count = d.chance(0.3), d.count(2, 4)

    def card() -> str:
        parts = [paragraph(headline(), heading_css), paragraph(d.write.sentence(2, 14))]
        return d.stack([*parts, d.maybe(has_button, d.button())], gap, css)

    return d.page(d.titled(d.columns(card() for _ in range(count))), count * d.between(9, 16))


def bullets(d: Design) -> str:
    marker, gap = d.pick(("• ", "- ", "{}. ", "", "")), d.between(0.35, 1.2)
    item = d.pick((d.write.name, d.write.sentence))
    css = d.maybe(bool(marker), "text-align:left;padding-left:1em;text-indent:-1em")

    def column() -> str:
        items = (paragraph(marker.format(n + 1) + item(), css) for n in range(d.count(3, 6)))
        return d.stack(items, gap if marker else gap + 0.5)

    count = d.count(1, 3)
    return d.page(d.titled(d.columns(column() for _ in range(count))), count * d.between(12, 22))


def _details(d: Design) -> str:
    values = {"Phone": d.write.phone(), "Web": d.write.site(), "Address": d.write.address()}
    if d.chance(0.5):
        return d.stack(map(paragraph, values.values()))
    css = f"width:{d.between(5, 9)}em;" + d.maybe(0.5, "font-weight:700")
    colon = d.maybe(0.6, ":")
    rows = (row(box(label + colon, css), box(value)) for label, value in values.items())
    return d.stack(map(paragraph, rows), d.between(0.2, 1))


def contact(d: Design) -> str:
    layout = d.pick((d.columns, d.stack))
    return d.page(layout([_pitch(d), _details(d)]), d.between(28, 48))


def masthead(d: Design) -> str:
    links = "".join(paragraph(d.write.name(2)) for _ in range(d.count(2, 6)))
    bar = box(links, f"display:flex;white-space:nowrap;gap:{d.between(1.6, 5)}em")
    brand = paragraph(d.write.heading(2), d.display(1.2, 2.5))
    aside = d.pick((bar, bar, paragraph(d.write.phone()), paragraph(d.write.site())))
    top = box(
        brand + aside, "display:flex;gap:3em;align-items:center;justify-content:space-between"
    )
    return d.page(d.stack([top, d.maybe(0.6, _pitch(d))], d.space + 1), d.between(25, 55))


def street(d: Design) -> str:
    """Unrelated signs, as in a photo."""

    def sign() -> str:
        own = Design(d.random, (d.body_font, d.display_font))
        text = d.pick((own.write.heading,) * 4 + (own.write.figure, own.write.sentence))()
        css = f"{own.display(0.7, 2.2)}background:{own.paper};text-align:{own.align};"
        margin = f"{d.between(0.3, 4)}em {d.between(1, 5)}em"
        return paragraph(text, f"{css}max-width:{d.between(4, 12)}em;margin:{margin}")

    signs = "".join(sign() for _ in range(d.count(2, 9)))
    return d.page(box(signs, "display:flex;flex-wrap:wrap;align-items:start"), d.between(40, 70))


def programme(d: Design) -> str:
    time_css = f"{d.display(1, 1.3)}flex:0 0 {d.between(4.5, 7)}em"

    form = d.pick(("{}:30", "{}.00", "{} pm", "{} May", "Sat {}", "{}"))
    described, note_css = d.pick((0, 0.6, 1)), f"font-size:{d.between(0.7, 1)}em"

    def talk(hour: int) -> str:
        note = d.maybe(described, box(d.write.sentence(2, 7), note_css))
        return paragraph(row(box(form.format(hour), time_css), box(d.write.name(6) + note)))

    count = d.count(1, 2)
    days = (d.stack(map(talk, range(9, d.count(12, 16)))) for _ in range(count))
    return d.page(d.titled(d.columns(days)), count * d.between(20, 28))


def voucher(d: Design) -> str:
    value = [paragraph(d.write.price(), d.display(3, 5)), paragraph(d.write.name(3))]
    terms = [
        paragraph(d.write.heading(5), d.display(1.4, 2)),
        paragraph(d.write.prose(2)),
        paragraph(f"Code {d.write.words(1, 1).upper()}{d.count(10, 99)}", "border:2px dashed"),
        paragraph(d.write.prose(2), "font-size:.75em"),
    ]
    stub = d.stack(value, 0.4, f"background:{d.panel};padding:1em;text-align:center")
    return d.page(d.columns([stub, d.stack(terms)], "align-items:center"), d.between(30, 46))


def testimonials(d: Design) -> str:
    quote_css, count = f"font-style:italic;font-size:{d.between(1, 1.5)}em", d.count(1, 3)

    def quote() -> str:
        author = paragraph(f"– {d.write.words(2, 2).title()}", "font-weight:700;text-align:right")
        return d.stack([paragraph(f"“{d.write.prose(2)}”", quote_css), author])

    return d.page(d.columns(quote() for _ in range(count)), count * d.between(15, 24))


def tariff(d: Design) -> str:
    """A striped table of treatments, with durations and prices."""
    padding, count = d.between(0.15, 0.7), d.count(1, 2)

    def treatment(number: int) -> str:
        cells = (
            box(d.write.name(3), "flex:1"),
            box(f"{15 * d.count(1, 6)} min", "width:5em"),
            box(d.write.price(), "width:5em;text-align:right;font-weight:700"),
        )
        stripe = (d.paper, d.panel)[number % 2]
        return paragraph(row(*cells), f"padding:{padding}em;background:{stripe}")

    tables = (d.stack(map(treatment, range(d.count(3, 8))), 0) for _ in range(count))
    return d.page(d.titled(d.columns(tables)), count * d.between(24, 32))


def timeline(d: Design) -> str:
    heading_css = d.display(1.2, 1.7)

    def step(number: int) -> str:
        parts = [paragraph(d.write.heading(), heading_css), paragraph(d.write.prose(2))]
        side = ("margin-right:52%;text-align:right", "margin-left:52%;text-align:left")
        return d.stack(parts, 0.4, side[number % 2])

    return d.page(d.titled(d.stack(map(step, range(d.count(3, 5))))), d.between(30, 46))


def specifications(d: Design) -> str:
    """A product's data sheet, beside its pitch."""
    units = ("kg", "cm", "W", "litres", "months")
    values = (d.pick((f"{d.count(2, 400)} {d.pick(units)}", d.write.name(2))) for _ in range(5))
    rows = (row(box(d.write.name(2), "flex:1"), box(value, "font-weight:700")) for value in values)
    sheet = d.stack(map(paragraph, rows), d.between(0.3, 1))
    return d.page(d.columns([_pitch(d), sheet], "align-items:center"), d.between(38, 54))


Family = Callable[[Design], str]
SEEN: tuple[Family, ...] = (article, banner, banner, menu, menu, menu, hours, cards, bullets)
SEEN += (contact, masthead, street, programme)
UNSEEN: tuple[Family, ...] = (voucher, testimonials, specifications, tariff, timeline)
