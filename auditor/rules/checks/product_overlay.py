from auditor.rules import gaps, roles
from auditor.rules.evidence import Role
from auditor.rules.findings import Outcome, Severity
from auditor.rules.frame import INAPPLICABLE, PASSED, Edit, Need, Rule, Score, Verdict
from auditor.rules.matching.phrases import SURE
from auditor.rules.matching.tokens import fold
from auditor.rules.roles.sight import is_watermark
from auditor.rules.roles.vocabulary import PROMOTION
from auditor.rules.subjects import Subject

FINE_PRINT = 0.02  # of the picture's height, as on the back of a label


def check(subject: Subject) -> Verdict:
    if subject.use.json_ld_property != "Product.image":
        return INAPPLICABLE
    if subject.file.chosen_role is Role.SCENE:
        return PASSED
    least = FINE_PRINT * subject.reading.height
    phrases = [phrase for phrase in gaps.wording(subject).phrases if phrase.line.height >= least]
    # An offer is often set over two lines: "20%" above "OFF".
    paragraphs: dict[int, str] = {}
    for phrase in phrases:
        paragraphs[phrase.paragraph] = f"{paragraphs.get(phrase.paragraph, '')} {phrase.text}"
    offers = tuple(p for p in phrases if PROMOTION.search(fold(paragraphs[p.paragraph])))
    marks = tuple(phrase for phrase in phrases if is_watermark(phrase.text))
    added = offers or marks
    if not added:
        return PASSED
    # An address may well be printed on the product itself; an offer hardly ever is.
    certain = (
        bool(offers)
        and all(phrase.line.confidence >= SURE for phrase in offers)
        and roles.surely_drawn(subject.file, subject.use)
    )
    kind = "promotional wording" if offers else "what looks like a watermark"
    return Verdict(
        Outcome.FAILED if certain else Outcome.REVIEW,
        f"This product image carries {kind}: {gaps.quote_lines(added)}. Google Merchant Center "
        "may turn down product images with added text.",
        prominence=max(phrase.prominence for phrase in added),
    )


RULE = Rule(
    id="product-overlay",
    title="Product image has an offer or a watermark on it",
    summary="Promotional wording or a watermark was added to a Product.image in JSON-LD.",
    source="Google Merchant Center's image requirements",
    advice="Name a clean photo as the product's image, and show the offer as text on the page.",
    severity=Severity.MEDIUM,
    score=Score.CRAWLABILITY,
    edit=Edit.FILE,
    check=check,
    needs=frozenset({Need.READING}),
    roles=frozenset(Role) - {Role.NONE},
    urgency=0.4,
)
