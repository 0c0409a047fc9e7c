"""Write a document of words, tables and formulas as Markdown."""

import re

from covary.display.characters import printable
from covary.display.document import Document, Facts, Heading, Node, Paragraph, Table, Text
from covary.display.formula import Formula
from covary.display.spelling import spell

# What could start markup, HTML, math, a citation, an emoji or a bare link anywhere in a line.
_MARKUP = re.compile(r"[\\`*_\[\]<>|$&~^#{}@]|:(?=\S)|(?<=www)\.", re.IGNORECASE)
_LIST_MARK = re.compile(r"^(\d*)([-+.)=])")
_EMPHASIS = {"lead": "**", "note": "*"}


def markdown(document: Document) -> str:
    """Return Markdown with pipe tables and `$$` formulas. Users' text stays text."""
    return "\n\n".join([f"# {_text(document.title)}", *map(_block, document.nodes)]) + "\n"


def _block(node: Node) -> str:
    match node:
        case Heading(text):
            return f"## {_text(text)}"
        case Paragraph(text, tone):
            mark = _EMPHASIS.get(tone, "")
            return mark + _LIST_MARK.sub(r"\1\\\2", _text(text)) + mark
        case Facts(facts):
            return "\n".join(f"- **{_text(label)}** {_text(text)}" for label, text in facts)
        case Formula():
            return f"$$\n{node.as_latex()}\n$$"
        case Table(header, rows, text_columns):
            rule = [":--" if place < text_columns else "--:" for place in range(len(header))]
            top, *body = ([_text(cell) for cell in row] for row in (header, *rows))
            return "\n".join(f"| {' | '.join(row)} |" for row in (top, rule, *body))
    raise TypeError(node)


def _text(text: Text) -> str:
    return _MARKUP.sub(r"\\\g<0>", printable(spell(text)).strip())
