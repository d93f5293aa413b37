"""The menus, services and offers that a photo shows and no page of the site states."""

import re
from dataclasses import dataclass

from auditor.rules import gaps
from auditor.rules.evidence import Role
from auditor.rules.facts.finder import find_facts, label_words
from auditor.rules.facts.kinds import Kind, cues
from auditor.rules.matching import Copy, Gap, Phrase
from auditor.rules.matching.elsewhere import SiteCopy
from auditor.rules.matching.phrases import terms_of
from auditor.rules.matching.terms import Term, weight_of
from auditor.rules.matching.tokens import fold, is_number
from auditor.rules.matching.wording import NOTICEABLE
from auditor.rules.profile.photos import Location, Photo, is_own_word, names_the_business, shown_by
from auditor.rules.profile.stated import site_prices
from auditor.rules.roles.sight import ROW_END
from auditor.rules.roles.vocabulary import PROMOTION
from auditor.rules.subjects import Site

FEWEST_SERVICES = 3  # lines; fewer are a name and a slogan
# Whether these are right is the business of profile-fact-conflict.
PARTICULARS = frozenset({Kind.PHONE, Kind.ADDRESS, Kind.EMAIL, Kind.HOURS})
_HEADING = cues(
    "menu services treatments we_(?:offer|do|provide) speciali[sz](?:e|ing) leistungen speisekarte "
    "servicios prestations"
)
_PROSE = cues(r"we us our you your is are thanks? happy merry welcome ^(?:to|for|of|and|in|the)")
_CALL_TO_ACTION = cues(r"[a-z]+_(?:now|today|online|here|more) sign_up")
_WEB_ADDRESS = re.compile(r"www\.|\w\.(?:com|net|org)\b|@\w", re.IGNORECASE)


@dataclass(frozen=True, slots=True)
class Unstated:
    phrases: tuple[Phrase, ...]
    gap: Gap
    certain: bool  # False: not every page that might state them was tried
    surely_on_offer: bool  # False: a list or a text that may be about something else


def unstated_in(photo: Photo) -> Unstated | None:
    if photo.file.reading is None or photo.role in (Role.NONE, Role.LOGO):
        return None
    words = gaps.wording(photo)
    phrases = [phrase for phrase in words.phrases if _is_about_the_trade(phrase, photo)]
    if not _offers_something(photo, phrases):
        return None
    whole = words.gap(term for phrase in phrases for term in phrase.terms)
    gap, certain = photo.site.derived(_site_copy).left_by_all(whole)
    missing = tuple(
        phrase
        for phrase in phrases
        if _lacks_its_words(gap, phrase) and not _is_priced_on_site(phrase, photo)
    )
    on_offer = {phrase.paragraph for phrase in phrases if _is_on_offer(phrase)}
    lacking = weight_of(term for phrase in missing for term in phrase.terms)
    noticeable = lacking >= NOTICEABLE * weight_of(whole.terms)
    if missing and (noticeable or any(phrase.paragraph in on_offer for phrase in missing)):
        return Unstated(missing, gap, certain, _is_surely_on_offer(photo, phrases))
    return None


def wanted_terms(location: Location) -> dict[str, tuple[Term, ...]]:
    """The site's tracked keywords, and the listing's services without their prices."""
    services = (service.partition(":")[0].strip() for service in location.listing.services)
    return {name: terms_of(name) for name in (*location.business.keywords, *services)}


def words_of(photo: Photo) -> Copy:
    return Copy(" ".join(phrase.text for phrase in gaps.wording(photo).phrases))


def wanted_in(photo: Photo) -> list[str]:
    read = words_of(photo)
    wanted = photo.location.derived(wanted_terms)
    return [name for name, terms in wanted.items() if read.mentions(terms)]


def never_mentioned(site: Site, wanted: dict[str, tuple[Term, ...]]) -> set[str]:
    left = set(wanted)
    for page in site.evidence.pages() if left else ():
        copy = Copy("\n".join((page.title, *page.headings, page.copy)))
        if not (left := {name for name in left if not copy.mentions(wanted[name])}):
            break
    return left


def _is_about_the_trade(phrase: Phrase, photo: Photo) -> bool:
    location = photo.location
    words = label_words(phrase.text)
    if (words and words <= label_words(location.business.name)) or _WEB_ADDRESS.search(phrase.text):
        return False
    is_particular = any(one.kind in PARTICULARS for one in find_facts(phrase.text, location.locale))
    return not is_particular and (bool(words) or _is_on_offer(phrase))


def _offers_something(photo: Photo, phrases: list[Phrase]) -> bool:
    """The signs of a street belong to other people, unless the photo names the business."""
    is_a_list = photo.role is Role.DOCUMENT or photo.entry.category == "MENU"
    if not (is_a_list or photo.derived(is_own_word) or names_the_business(photo)):
        return False
    if is_a_list or _is_surely_on_offer(photo, phrases):
        return True
    items = [phrase for phrase in phrases if not _PROSE.search(phrase.text)]
    return photo.role is not Role.SCENE and len(items) >= FEWEST_SERVICES


def _is_surely_on_offer(photo: Photo, phrases: list[Phrase]) -> bool:
    is_headed = len(phrases) > FEWEST_SERVICES and _HEADING.search(fold(photo.reading.text))
    return bool(is_headed or any(map(_is_on_offer, phrases)) or photo.derived(wanted_in))


def _is_on_offer(phrase: Phrase) -> bool:
    return _promotes(phrase) or bool(ROW_END.search(phrase.text))


def _promotes(phrase: Phrase) -> bool:
    return bool(PROMOTION.search(_CALL_TO_ACTION.sub("", fold(phrase.text))))


def _lacks_its_words(gap: Gap, phrase: Phrase) -> bool:
    is_an_offer = _promotes(phrase)
    terms = [term for term in phrase.terms if is_an_offer or not is_number(term.token)]
    return bool(terms) and 2 * weight_of(gap.terms.intersection(terms)) > weight_of(terms)


def _is_priced_on_site(phrase: Phrase, photo: Photo) -> bool:
    """A dish that the site lists at another price is a conflict, and not left unstated."""
    if Kind.PRICE not in photo.derived(shown_by).kinds:
        return False
    priced = find_facts(phrase.text, photo.location.locale)
    name = priced[0].label if priced else label_words(phrase.text)
    return name in photo.site.derived(site_prices)


def _site_copy(site: Site) -> SiteCopy:
    worded = (image for image in site.images.values() if image.guess.role is not Role.NONE)
    return SiteCopy(
        ((page.url, f"{page.title}\n{page.copy}") for page in site.evidence.pages()),
        (image.derived(gaps.wording_of) for image in worded),
    )
