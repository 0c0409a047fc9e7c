"""Write a document of words, tables and formulas as LaTeX that any engine compiles."""

import re

from covary.display.characters import printable
from covary.display.document import Document, Facts, Heading, Node, Paragraph, Table, Text
from covary.display.formula import LATEX_SYMBOLS, Formula
from covary.display.spelling import spell

_PREAMBLE = r"""\documentclass{article}
\usepackage[margin=2cm]{geometry}
\usepackage{amsmath}
\usepackage{iftex}
\raggedright
\setlength{\parskip}{1ex}
"""

_SPELLINGS = {
    **{character: rf"\{character}" for character in "#$%&_{}"},
    **{symbol: f"${command}$" for symbol, command in LATEX_SYMBOLS.items()},
    **{character: f"${character}$" for character in "<>|"},
    **{character: f"{{{character}}}" for character in "[*`"},  # These act on what is before them.
    "\\": r"\textbackslash{}", "~": r"\textasciitilde{}", "^": r"\textasciicircum{}",
    '"': r"\texttt{\char34}", "²": "$^2$", "√": r"$\surd$",
}  # fmt: skip
_SPECIAL = re.compile("|".join(map(re.escape, _SPELLINGS)))
_MINUS = re.compile(r"(?<![\w-])-(?=[\d( ])")
# Letters that pdfLaTeX sets in its default fonts.
_NATIVE = re.compile(
    "[ -~À-ÏÑ-ÝßàáâãäåæçèéêëìíîïñòóôõöøùúûüýÿĀāĆćČčĒēĚěĪīŁłŃńŌōŒœŘřŚśŠšŪūŹ-ž°±µ£€]"
)
_EMPHASIS = {"lead": r"\textbf", "note": r"\emph"}


def latex(document: Document) -> str:
    """Return a whole document. Users' text stays text."""
    title = rf"\section*{{{_text(document.title)}}}"
    body = "\n\n".join([title, *map(_block, document.nodes)])
    # pdfLaTeX stops at a letter that it has no glyph for, so it is told to show the code point.
    codes = sorted({f"{ord(letter):04X}" for letter in _NATIVE.sub("", body).replace("\n", "")})
    stand_ins = "".join(
        f"\\ifPDFTeX\\DeclareUnicodeCharacter{{{code}}}{{[U+{code}]}}\\fi\n" for code in codes
    )
    return f"{_PREAMBLE}{stand_ins}\\begin{{document}}\n\n{body}\n\n\\end{{document}}\n"


def _block(node: Node) -> str:
    match node:
        case Heading(text):
            return rf"\subsection*{{{_text(text)}}}"
        case Paragraph(text, tone):
            return f"{_EMPHASIS[tone]}{{{_text(text)}}}" if tone in _EMPHASIS else _text(text)
        case Facts(facts):
            return "\n\n".join(rf"\textbf{{{_text(k)}}}\quad {_text(v)}" for k, v in facts)
        case Formula():
            return f"\\nopagebreak\\hspace*{{2em}}${node.as_latex()}$"
        case Table(header, rows, text_columns):
            layout = "l" * text_columns + "r" * (len(header) - text_columns)
            top, *body = (" & ".join(map(_text, row)) + r" \\" for row in (header, *rows))
            lines = [rf"\hspace*{{2em}}\begin{{tabular}}{{{layout}}}", top, r"\hline", *body]
            return "\n".join([*lines, r"\end{tabular}"])
    raise TypeError(node)


def _text(text: Text) -> str:
    escaped = _SPECIAL.sub(lambda found: _SPELLINGS[found[0]], printable(spell(text)))
    return _MINUS.sub("$-$", escaped).replace("--", "-{}-")
