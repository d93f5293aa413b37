from hypothesis import given
from hypothesis import strategies as st

from auditor.pipeline.corrections import corrected
from tests.rules.builders import reading

LINES = st.lists(st.sampled_from(["Sale", "40% off", "Open daily", "Call us now"]), max_size=5)


@given(read=LINES, typed=LINES)
def test_a_correction_reads_as_it_was_typed(read, typed):
    result = corrected(reading(*read, confidence=0.4), "\r\n\r\n".join(typed))

    assert result.text == "\n".join(typed)
    assert all(word.confidence == 1 for word in result.words())


def test_a_corrected_word_keeps_its_outline():
    misread = reading("Summer sale", "4O% off")

    result = corrected(misread, "Summer sale\n40% off")

    assert [w.vertices for w in result.words()] == [w.vertices for w in misread.words()]
