from auditor.rules.drafts import LONGEST_ALT, draft_alt, draft_html
from tests.rules.builders import line, reading


def test_a_menu_in_two_columns_becomes_a_heading_and_a_table():
    menu = reading(
        line("Lunch", top=0, height=80),
        line("Fish & chips", top=100),
        line("Pea soup ....", top=160),
        line("£12.50", left=600, top=102),
        line("6", left=600, top=161),
        line("Sat 9am - 5pm", top=220),
    )

    assert draft_html(menu).splitlines() == [
        "<h2>Lunch</h2>",
        "<table>",
        '  <tr><th scope="row">Fish &amp; chips</th><td>£12.50</td></tr>',
        '  <tr><th scope="row">Pea soup</th><td>6</td></tr>',
        '  <tr><th scope="row">Sat</th><td>9am - 5pm</td></tr>',
        "</table>",
    ]


def test_markup_in_an_image_stays_text():
    assert (
        draft_html(reading("<script>go()</script>")) == "<p>&lt;script&gt;go()&lt;/script&gt;</p>"
    )


def test_a_draft_alt_leaves_out_stray_marks_and_repeats():
    assert draft_alt(reading("Sale!", "C", "Sale!", "Ends Friday")) == "Sale! Ends Friday"


def test_a_long_draft_alt_loses_its_small_print_first():
    small_print = [
        line(f"Condition number {n} of this offer applies", height=10) for n in range(20)
    ]

    draft = draft_alt(reading(*small_print, "Half price cakes"))

    assert draft.endswith("Half price cakes")
    assert len(draft) <= LONGEST_ALT


def test_an_image_without_words_gets_no_draft():
    assert draft_alt(reading()) == draft_html(reading()) == ""
