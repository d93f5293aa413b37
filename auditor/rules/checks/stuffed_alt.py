import re
from collections import Counter

from auditor.rules.facts.finder import label_words
from auditor.rules.findings import Outcome, Severity
from auditor.rules.frame import INAPPLICABLE, PASSED, Edit, Rule, Score, Verdict
from auditor.rules.names import announced_name, transcribes
from auditor.rules.subjects import Subject, Threshold
from auditor.rules.wording import quoted

PHRASES = Threshold("stuffed-alt.phrases", 4, "Fewest short phrases that make a keyword list")
REPEATS = Threshold("stuffed-alt.repeats", 3, "Fewest uses of one word in such a list")
SEPARATOR = re.compile(r"[,|;、，]| [-–/] ")
LONGEST_KEYWORD = 5  # words
SENTENCE_WORDS = re.compile(r"\b(?:a|an|the|and|with|of|is|are|und|mit|et|avec|y|con)\b", re.I)


def check(subject: Subject) -> Verdict:
    name = announced_name(subject.use)
    if name.count(" ") < 3 and not SEPARATOR.search(name):
        return INAPPLICABLE
    phrases = SEPARATOR.split(name)
    least = subject.limit(PHRASES)
    is_list = len(phrases) >= least and all(len(one.split()) <= LONGEST_KEYWORD for one in phrases)
    words = name.lower().split()
    is_run = len(words) - len(set(words)) >= least
    if not (is_list or is_run) or SENTENCE_WORDS.search(name) or transcribes(subject):
        return PASSED
    counts = Counter(word for written in words for word in label_words(written))
    word, times = max(sorted(counts.items()), key=lambda pair: pair[1], default=("", 0))
    if times >= subject.limit(REPEATS):
        message = (
            f"The alt text {quoted(name)} is a list of keywords, with {quoted(word)} {times} times."
        )
        return Verdict(Outcome.FAILED, message)
    if is_list and len(phrases) >= 1.5 * least:
        message = f"The alt text {quoted(name)} reads as a list of keywords."
        return Verdict(Outcome.REVIEW, message, severity=Severity.LOW)
    return PASSED


RULE = Rule(
    id="stuffed-alt",
    title="Alt text is a list of keywords",
    summary="The name is a list of short phrases that the image does not show. It fails when a "
    "word keeps coming back; a long list without repeats is put up for review.",
    source="Google's image SEO guide",
    advice="Replace the list with one plain sentence about the image.",
    severity=Severity.MEDIUM,
    score=Score.CRAWLABILITY,
    edit=Edit.NAME,
    check=check,
    thresholds=(PHRASES, REPEATS),
    urgency=0.3,
)
