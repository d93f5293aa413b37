from datetime import datetime, timedelta

from hypothesis import given
from hypothesis import strategies as st

from auditor.reports import charts


def weeks(count):
    return [datetime(2026, 1, 1) + timedelta(weeks=number) for number in range(count)]


def test_no_line_is_drawn_across_an_audit_without_a_score():
    (line,) = charts.score_chart(weeks(4), {"accessibility": [50, None, 75, 100]}).lines

    assert [(point.x, point.y) for point in line.points] == [(12.5, 50), (62.5, 25), (87.5, 0)]
    assert [(start.value, end.value) for start, end in line.segments] == [(75, 100)]


@given(st.lists(st.tuples(st.integers(0, 10**6), st.integers(0, 50)), max_size=30))
def test_bars_stay_in_the_plot_and_agree_with_its_scale(columns):
    series = {"high": [high for high, _ in columns], "low": [low for _, low in columns]}

    chart = charts.count_chart(weeks(len(columns)), series)

    top = chart.levels[-1][1]
    assert len(chart.dates) <= charts.MOST_DATES
    assert sum(bar.value for bar in chart.bars) == sum(map(sum, columns))
    for bar in chart.bars:
        assert 0 <= bar.x <= 100 - bar.width
        assert 0 <= bar.y <= 100.02 - bar.height
        assert abs(bar.height - 100 * bar.value / top) < 0.01


@given(st.lists(st.integers(0, 100), min_size=2, max_size=10))
def test_a_sparkline_fits_and_rises_with_the_score(values):
    line = charts.sparkline(weeks(len(values)), values)

    assert all(0 <= point.y <= 100 for point in line.points)
    assert all((start.y > end.y) == (start.value < end.value) for start, end in line.segments)
