from covary.display.document import Check, Checks, Detail, Document, Paragraph
from covary.display.terminal import plain_text


def test_checks_show_their_outcome_without_colour():
    checks = Checks([Check("One", True, "a"), Check("Second", False, "b"), Check("3", None, "c")])
    assert plain_text(Document("", [checks])) == "✓ One     a\n✗ Second  b\n? 3       c"


def test_a_terminal_shows_what_stands_in_for_a_detail():
    detail = Detail(lambda: [Paragraph("long")], instead=[Paragraph("short")])
    assert plain_text(Document("", [detail])) == "short"
