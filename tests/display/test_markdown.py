import pytest
from markdown_it import MarkdownIt

import covary
from covary.display.document import Document, Heading, Paragraph, Table
from covary.display.markdown import markdown


@pytest.mark.parametrize(
    "name",
    [
        "<script>a</script>",
        "*a* _b_ `c`",
        "[a](b) ![c](d)",
        "a|b",
        "# a",
        "- a",
        "1. a",
        "&amp; \\",
    ],
)
def test_names_stay_text(name):
    document = Document(name, [Heading(name), Paragraph(name), Table([name], [[name]])])
    blocks = MarkdownIt("commonmark").enable("table").parse(markdown(document))
    spans = [[(s.type, s.content) for s in block.children] for block in blocks if block.children]
    assert spans == [[("text", name)]] * 5
    assert not any("list" in block.type for block in blocks)


def test_steps_have_tables_and_formulas_and_no_math_from_names():
    text = covary.steps("$a$", "b", data={"$a$": [3, 5, 7], "b": [1, 6, 8]}).to_markdown()
    assert "| Sum | 15 | 15 | 89 | 83 | 101 |" in text
    assert "$$\n\\begin{aligned}\nn &= 3" in text
    assert r"x is \$a\$." in text
