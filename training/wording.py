"""Invented text with the forms that matter to layout: case, length, digits and punctuation."""

from random import Random

WORDS = """a and the of to in for with on our your at by from all new free fresh local best daily
home made open book now call today save sale offer summer winter gift card only more every
family garden kitchen studio service repair quality delivery special classic roasted grilled
chicken salmon tomato cheese lemon garlic pepper butter cream salad soup bread coffee tea wine
colour cut finish massage facial treatment membership appointment experience professional
weekend evening morning collection available online order visit discover enjoy join learn
friendly team years trusted emergency plumbing heating dental care insurance estimate guarantee
we you is are get up off shop view details price small large house spring rolls pie""".split()  # noqa: SIM905
DAYS = (
    ("Monday", "Tuesday", "Wednesday", "Thursday", "Friday", "Saturday", "Sunday"),
    ("Mon", "Tue", "Wed", "Thu", "Fri", "Sat", "Sun"),
    ("Mon - Fri", "Saturday", "Sunday", "Bank holidays"),
    ("Mon-Thu", "Fri-Sat", "Sun"),
    ("lundi", "mardi", "mercredi", "jeudi", "vendredi", "samedi"),
)
PRICES: tuple[str, ...] = (
    "£{0}.{1}",
    "${0}.{1}",
    "{0},{1} €",
    "{0}.{1}",
    "{0}",
    "${0}",
    "€{0}",
    "from £{0}",
)
PRICES += ("Rs {0}0", "{0}0 kr", "{0}.5", "£{0}")
HOURS: tuple[str, ...] = (
    "{0}:00 - {2}:30",
    "{0}am - {1}pm",
    "{0}:30 AM – {1}:00 PM",
    "{0}-{1}",
    "{0}h - {2}h",
)
HOURS += ("{0}.00–{2}.00", "{0} am to {1} pm")
CASES = (str.title, str.title, str.capitalize, str.capitalize, str.upper, str.upper)


class Writer:
    """Keeps one house style for a page."""

    def __init__(self, random: Random) -> None:
        self.random = random
        self.heading_case, self.name_case = random.choices(CASES, k=2)
        self.price_form, self.hours_form = random.choice(PRICES), random.choice(HOURS)

    def words(self, fewest: int, most: int) -> str:
        return " ".join(self.random.choices(WORDS, k=self.random.randint(fewest, most)))

    def heading(self, most: int = 4) -> str:
        return self.heading_case(self.words(1, most))

    def name(self, most: int = 4) -> str:
        return self.name_case(self.words(1, most))

    def sentence(self, fewest: int = 4, most: int = 12) -> str:
        words = self.words(fewest, most).capitalize().split()
        for index, word in enumerate(words[:-1]):
            variants = (word, f"{word},", word.title(), self.figure())
            words[index] = self.random.choices(variants, (30, 2, 3, 1))[0]
        return " ".join(words)

    def prose(self, most: int = 3) -> str:
        sentences = (self.sentence() for _ in range(self.random.randint(1, most)))
        return ". ".join(sentences) + self.random.choice((".", ".", "!", ""))

    def price(self) -> str:
        pence = self.random.choice(("00", "50", "95", "99"))
        return self.price_form.format(self.random.randint(2, 45), pence)

    def hours(self) -> str:
        if self.random.random() < 0.15:
            return self.random.choice(("Closed", "CLOSED", "closed", "By appointment"))
        closing = self.random.randint(3, 11)
        return self.hours_form.format(self.random.randint(7, 11), closing, closing + 12)

    def figure(self) -> str:
        form = self.random.choice(("{}%", "{}", "20{}", "{}+", "${}", "{},000"))
        return form.format(self.random.randint(10, 99))

    def phone(self) -> str:
        form = self.random.choice(("0{} {} {}", "({}) {}-{}", "+44 {} {} {}", "{}-{}-{}"))
        return form.format(*(self.random.randint(10**n, 9 * 10**n) for n in (2, 2, 3)))

    def site(self) -> str:
        return (
            self.random.choice(("www.", "", "hello@")) + self.words(2, 2).replace(" ", "") + ".com"
        )

    def address(self) -> str:
        street = f"{self.random.randint(1, 400)} {self.words(1, 2).title()} Road"
        return f"{street}<br>{self.words(1, 2).title()} {self.random.randint(10000, 99999)}"
