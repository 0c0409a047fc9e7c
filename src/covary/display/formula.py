"""Formulas, written once in a linear notation and drawn as text, MathML or LaTeX.

The notation is what one would type, with square brackets for a group that needs no
parentheses once it is set in two dimensions: `r = [S_xy]/√[S_xx·S_yy]`. It holds only
numbers and symbols, never a user's text.
"""

import re
import textwrap
from collections import deque
from html import escape
from typing import NamedTuple

_NUMBER = r"\d+(?:\.\d+)?…?(?:e-?\d+)?"
_NAME = r"(?:cov|var|atanh|tanh|df|SE|SS|x̄|[A-Za-zα-ωȳŷ])(?:_[a-z0-9]+)?"
_TOKEN = re.compile(f"{_NUMBER}|{_NAME}|.")
# A numerator that needs no parentheses: a negative number, or one sum or function.
_CLEAR_ABOVE = re.compile(rf"\((-{_NUMBER}|Σ\w|(Σ|cov)(\([^()]*\)²?)+)\)")
_RELATION = re.compile("[=≈≠<>≤≥]")
_CLOSERS = {"(": ")", "[": "]"}
_ACCENTS = {"x̄": ("x", "bar"), "ȳ": ("y", "bar"), "ŷ": ("y", "hat")}
_ACCENT_MARKS = {"bar": "‾", "hat": "^"}  # Chromium hides a macron in the letter under it.

LATEX_SYMBOLS = {
    "Σ": r"\Sigma", "α": r"\alpha", "ρ": r"\rho", "σ": r"\sigma", "·": r"\cdot", "±": r"\pm",
    "≈": r"\approx", "≠": r"\neq", "≤": r"\leq", "≥": r"\geq", "…": r"\ldots",
    **{letter: rf"\{accent}{{{base}}}" for letter, (base, accent) in _ACCENTS.items()},
}  # fmt: skip


class Token(NamedTuple):
    """A number, a name with any subscript, an operator or a space."""

    word: str

    def text(self) -> str:
        """Write Sxy and SSres as textbooks do, but s_x with its mark."""
        return self.word.replace("_", "") if self.word[0].isupper() else self.word

    def mathml(self) -> str:
        """Write the MathML element."""
        word = escape(self.word.replace("-", "−"))
        if word[0].isdigit():
            digits, _, power = word.partition("e")
            scale = f"<mo>×</mo><msup><mn>10</mn><mn>{power}</mn></msup>" if power else ""
            return f"<mrow><mn>{digits}</mn>{scale}</mrow>"
        if "_" in word:
            return f"<msub>{''.join(Token(part).mathml() for part in word.split('_'))}</msub>"
        if word in _ACCENTS:
            base, accent = _ACCENTS[word]
            return f'<mover accent="true"><mi>{base}</mi><mo>{_ACCENT_MARKS[accent]}</mo></mover>'
        if word.isalpha():
            return f'<mi mathvariant="normal">{word}</mi>' if word == "Σ" else f"<mi>{word}</mi>"
        return f"<mo>{word}</mo>" if word.strip() else ""

    def latex(self) -> str:
        """Write LaTeX for math mode."""
        word = self.word
        if word[0].isdigit():
            digits, _, power = word.replace("…", r"\ldots ").partition("e")
            return rf"{digits}\times 10^{{{power}}}" if power else digits
        if "_" in word:
            return "{}_{{{}}}".format(*(Token(part).latex().strip() for part in word.split("_")))
        if word in LATEX_SYMBOLS:
            return f"{LATEX_SYMBOLS[word]} "
        return rf"\mathrm{{{word}}}" if len(word) > 1 else word


class Row(NamedTuple):
    """Expressions side by side, perhaps in parentheses."""

    parts: tuple["Expression", ...]
    fenced: bool = False

    def text(self) -> str:
        """Write the parts in a line."""
        inside = "".join(part.text() for part in self.parts)
        return f"({inside})" if self.fenced else inside

    def mathml(self) -> str:
        """Write the MathML element."""
        inside = "".join(part.mathml() for part in self.parts)
        if not self.fenced:
            return f"<mrow>{inside}</mrow>"
        fence = "<mo>" if self._tall else '<mo stretchy="false">'
        return f"<mrow>{fence}(</mo><mrow>{inside}</mrow>{fence})</mo></mrow>"

    def latex(self) -> str:
        """Write LaTeX for math mode."""
        inside = " ".join("".join(part.latex() for part in self.parts).split())
        if not self.fenced:
            return inside
        return rf"\left({inside}\right)" if self._tall else f"({inside})"

    @property
    def _tall(self) -> bool:
        return any(isinstance(p, Ratio) or (isinstance(p, Row) and p._tall) for p in self.parts)


class Ratio(NamedTuple):
    """A fraction."""

    above: "Expression"
    below: "Expression"

    def text(self) -> str:
        """Write the fraction with a slash, and the parentheses that a slash needs."""
        above, below = (
            f"({part.text()})" if isinstance(part, Row) and not part.fenced else part.text()
            for part in self
        )
        if _CLEAR_ABOVE.fullmatch(above):
            above = above[1:-1]
        return f"{above} / {below}" if " " in above + below else f"{above}/{below}"

    def mathml(self) -> str:
        """Write the MathML element."""
        return f"<mfrac>{self.above.mathml()}{self.below.mathml()}</mfrac>"

    def latex(self) -> str:
        """Write LaTeX for math mode."""
        return rf"\frac{{{self.above.latex()}}}{{{self.below.latex()}}}"


class Root(NamedTuple):
    """A square root."""

    inside: "Expression"

    def text(self) -> str:
        """Write the root with parentheses in place of its bar."""
        return f"√({self.inside.text()})"

    def mathml(self) -> str:
        """Write the MathML element."""
        return f"<msqrt>{self.inside.mathml()}</msqrt>"

    def latex(self) -> str:
        """Write LaTeX for math mode."""
        return rf"\sqrt{{{self.inside.latex()}}}"


class Square(NamedTuple):
    """A second power."""

    base: "Expression"

    def text(self) -> str:
        """Write the power with a raised 2."""
        return f"{self.base.text()}²"

    def mathml(self) -> str:
        """Write the MathML element."""
        return f"<msup>{self.base.mathml()}<mn>2</mn></msup>"

    def latex(self) -> str:
        """Write LaTeX for math mode."""
        return f"{self.base.latex()}^2"


Expression = Token | Row | Ratio | Root | Square


class Formula(NamedTuple):
    r"""Lines of working, each split at its first relation so that they can be lined up there.

    >>> slope = Formula.of("m = S_xy/S_xx", "= [-15.4]/26.8")
    >>> print(slope.as_text())
    m = Sxy/Sxx
      = -15.4/26.8
    >>> Formula.of("s = √[1/2]").as_latex()
    '\\begin{aligned}\ns &= \\sqrt{\\frac{1}{2}}\n\\end{aligned}'
    """

    lines: tuple[tuple[Row, Row], ...]

    @classmethod
    def of(cls, *lines: str) -> "Formula":
        """Read lines of notation. One that starts with its relation carries on the last."""
        return cls(tuple(map(_sides, lines)))

    def as_text(self, width: int = 80) -> str:
        """Return the lines as text, breaking any that are too long at their spaces."""
        margin = max(_columns(left.text()) for left, _ in self.lines)
        margin = margin if margin <= width // 2 else 0  # Lining up would leave no room.
        wrapper = textwrap.TextWrapper(
            width,
            subsequent_indent=" " * (margin + 5),
            break_long_words=False,
            break_on_hyphens=False,
        )
        return "\n".join(
            wrapper.fill(f"{' ' * (margin - _columns(left.text()))}{left.text()} {right.text()}")
            for left, right in self.lines
        )

    def as_mathml(self) -> str:
        """Return a `math` element, which is safe to put in a page as it is."""
        rows = "".join(
            f"<mtr><mtd>{left.mathml()}</mtd><mtd>{right.mathml()}</mtd></mtr>"
            for left, right in self.lines
        )
        rows = re.sub("([=≈]</mo>)<mo>", r'\1<mo form="prefix">', rows)  # A sign, so set it close.
        table = f'<mtable displaystyle="true" columnalign="right left">{rows}</mtable>'
        return f'<math display="block">{table}</math>'

    def as_latex(self) -> str:
        """Return an `aligned` environment, for display math."""
        rows = " \\\\\n".join(f"{left.latex()} &{right.latex()}" for left, right in self.lines)
        return f"\\begin{{aligned}}\n{rows}\n\\end{{aligned}}"


def _columns(text: str) -> int:
    return len(text) - text.count("\N{COMBINING MACRON}")


def _sides(line: str) -> tuple[Row, Row]:
    cut = found.start() if (found := _RELATION.search(line)) else 0
    left, right = (deque(_TOKEN.findall(side.strip())) for side in (line[:cut], line[cut:]))
    return Row(_parts(left)), Row(_parts(right))


def _parts(tokens: deque[str], closer: str | None = None) -> tuple[Expression, ...]:
    parts: list[Expression] = []
    while tokens and tokens[0] != closer:
        if tokens[0] == "/":
            tokens.popleft()
            parts.append(Ratio(parts.pop(), _operand(tokens)))
        else:
            parts.append(_operand(tokens))
    if closer:
        tokens.popleft()
    return tuple(parts)


def _operand(tokens: deque[str]) -> Expression:
    word = tokens.popleft()
    operand: Expression
    if word == "√":
        operand = Root(_operand(tokens))
    elif word in _CLOSERS:
        parts = _parts(tokens, _CLOSERS[word])
        alone = word == "[" and len(parts) == 1 and not isinstance(parts[0], Ratio)
        operand = parts[0] if alone else Row(parts, fenced=word == "(")
    else:
        operand = Token(word)
    if tokens and tokens[0] == "²":
        tokens.popleft()
        return Square(operand)
    return operand
