"""Each rule for a business owner: why it matters, and the question to ask when it is in doubt."""

from dataclasses import dataclass

from auditor.rules.catalogue import RULES


@dataclass(frozen=True, slots=True)
class Explanation:
    title: str
    why: str
    question: str  # stands in for the title when the outcome is review


def explain(rule: str) -> Explanation:
    """A stored finding may outlive its rule."""
    title = RULES[rule].title if rule in RULES else rule
    return Explanation(title, *EXPLANATIONS.get(rule, ("", "Is this image as it should be?")))


EXPLANATIONS = {
    "expired-offer": (
        "Customers may expect an offer that has ended, or think that the site is not kept up.",
        "Is this offer still running?",
    ),
    "fact-conflict": (
        "Customers are told two different things, and may act on the wrong one.",
        "Do the details in this image agree with those given elsewhere?",
    ),
    "image-of-text": (
        "Words in a picture blur when enlarged, and cannot be copied or translated.",
        "Would these words serve better as real text?",
    ),
    "keyword-only-in-image": (
        "A phrase that you want to be found for is not in the text that search engines read.",
        "Should this search phrase also be in the page's text?",
    ),
    "label-not-in-name": (
        "People who browse by voice say the words they see, and this control does not answer.",
        "Is this link or button named by the words that it shows?",
    ),
    "low-contrast-text": (
        "Faint lettering is hard to read with weak eyesight, or on a phone in sunlight.",
        "Do these words stand out enough from their background?",
    ),
    "product-overlay": (
        "Google's shopping listings may turn down a product photo with wording added to it.",
        "Was this wording added to the product photo?",
    ),
    "stale-alt": (
        "People who use a screen reader still hear what the earlier image said.",
        "Does the alt text still match this image?",
    ),
    "text-not-in-alt": (
        "People who use a screen reader never hear what this image says.",
        "Does the alt text say enough of what this image says?",
    ),
    "text-not-on-page": (
        "Search engines rely on a page's text, and may miss words that are only in a picture.",
        "Should these words also be in the page's text?",
    ),
    "text-too-small": (
        "Visitors on a phone have to zoom in to read it.",
        "Can these words be read on a phone?",
    ),
    "untranslated-image": (
        "Some visitors get this image in a language that they did not choose.",
        "Does this image need a version in each language?",
    ),
    "broken-image": (
        "Visitors see a gap or a broken icon where a picture should be.",
        "Does this image load for visitors?",
    ),
    "generic-filename": (
        "A descriptive file name gives image search a small extra clue.",
        "Could this file have a more descriptive name?",
    ),
    "junk-alt": (
        "A screen reader reads out something meaningless in place of the picture.",
        "Does this alt text describe the image?",
    ),
    "long-alt": (
        "A screen reader reads alt text in one go, so a long one is tiring to follow.",
        "Could this alt text be shorter?",
    ),
    "missing-dimensions": (
        "The page jumps about as the picture loads.",
        "Is room kept for this image while it loads?",
    ),
    "missing-name": (
        "Screen readers and search engines are told nothing about this picture.",
        "Does this image need alt text?",
    ),
    "not-indexable": (
        "The picture is unlikely to appear in Google's image search.",
        "Should this image be open to image search?",
    ),
    "oversized-file": (
        "Large files slow the page, above all on a mobile connection.",
        "Could this file be smaller?",
    ),
    "redundant-alt": (
        "People who use a screen reader hear the same words twice.",
        "Does this alt text add anything to the text beside it?",
    ),
    "stuffed-alt": (
        "A list of keywords helps no listener, and search engines may take it for spam.",
        "Does this alt text read as a description?",
    ),
    "unnamed-link": (
        "People who use a screen reader cannot tell where this link leads.",
        "Is it clear where this link leads?",
    ),
    "wrong-size": (
        "Visitors download far more than their screen shows, which slows the page.",
        "Is this image larger than it needs to be?",
    ),
    "profile-fact-conflict": (
        "People who find you on Google are told two different things.",
        "Do the details here agree with your listing and your site?",
    ),
    "profile-text-not-on-site": (
        "Your profile shows something that people cannot find on your site.",
        "Should your site also say what this photo says?",
    ),
    "profile-overlay": (
        "Google prefers photos with little added text.",
        "Would this photo work with less text on it?",
    ),
    "profile-photo-spec": (
        "Google may turn down a photo outside its limits, or show it poorly.",
        "Is this photo within Google's limits?",
    ),
}
