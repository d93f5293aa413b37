"""A tried image, without a worker."""

from auditor import previews
from auditor.models.work import State


def finished_trial(file, owner):
    """As if the owner had handed in this audited file."""
    values = {
        "state": State.DONE,
        "packed_result": file.reading.packed_characters,
        "preview": previews.preview(file.image_id, previews.SMALL),
    }
    return owner.trials.get_or_create(name=file.text[:255], defaults=values)[0]
