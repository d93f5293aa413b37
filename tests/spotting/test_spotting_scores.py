from benchmarks.spotting_scores import errors, tally


def word(text, left, right, ignore=False):
    box = [(left, 0), (right, 0), (right, 10), (left, 10)]
    return {"text": text, "polygon": box, "line": box, "ignore": ignore}


def test_word_f1_ignores_case_punctuation_and_place_but_end_to_end_needs_the_place():
    read, labels = [word("SALE!", 0, 40), word("sale", 50, 90)], [word("Sale", 200, 240)]

    assert +tally(read, labels) == {"matched": 1, "spare": 1}
    assert +tally(read, labels, min_iou=0.5) == {"spare": 2, "missing": 1}


def test_a_word_over_an_ignored_region_does_not_count():
    assert not +tally([word("blur", 0, 40)], [word("###", 0, 50, ignore=True)])


def test_errors_are_sorted_by_kind():
    labels = [word("to", 0, 9), word("go", 10, 20), word("open", 30, 50), word("tea", 60, 70)]
    read = [word("togo", 0, 20), word("op", 30, 39), word("en", 40, 50), word("tee", 60, 70)]

    kinds = errors([*read, word("C", 90, 99)], [*labels, word("cake", 200, 240)])

    assert [kind for kind, *_ in kinds] == "merged merged split misread missed false".split()  # noqa: SIM905
