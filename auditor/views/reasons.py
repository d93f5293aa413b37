"""What an audit did not read, counted by reason."""

from collections import Counter
from dataclasses import dataclass

from auditor.reports.reasons import LABELS, label

__all__ = ["LABELS", "label", "skipped"]


@dataclass(frozen=True, slots=True)
class Skipped:
    reason: str
    label: str
    count: int
    is_gap: bool  # something that visitors see may have gone unchecked


def skipped(counts: Counter[str], harmless: tuple[str, ...]) -> list[Skipped]:
    rows = [
        Skipped(reason, label(reason), count, reason not in harmless)
        for reason, count in counts.most_common()
        if reason
    ]
    return sorted(rows, key=lambda row: not row.is_gap)
