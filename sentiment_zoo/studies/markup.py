"""A document of paragraphs and tables, as Markdown, as LaTeX or in the terminal."""

import re
from collections.abc import Sequence
from typing import NamedTuple

from sentiment_zoo.console import print_table


class Grid(NamedTuple):
    names: Sequence[str]
    rows: Sequence[Sequence[str]]


Document = Sequence[str | Grid]

_LATEX = {
    **{mark: f"\\{mark}" for mark in "&%$#_{}"},
    "\\": r"\textbackslash{}",
    "~": r"\textasciitilde{}",
    "^": r"\textasciicircum{}",
    "<": r"\textless{}",
    ">": r"\textgreater{}",
    "±": r"$\pm$",
}


def as_markdown(title: str, document: Document) -> str:
    def escape(text: str) -> str:
        # An underscore inside a word, and a bracket that opens no link, are already plain text.
        return re.sub(r"[\\`*|<&]|\](?=[(\[])|\b_|_\b", r"\\\g<0>", " ".join(text.split()))

    def table(grid: Grid) -> str:
        lines = [grid.names, ["---"] * len(grid.names), *grid.rows]
        return "\n".join(f"| {' | '.join(map(escape, line))} |" for line in lines)

    parts = (table(part) if isinstance(part, Grid) else escape(part) for part in document)
    return "\n\n".join([f"# {escape(title)}", *parts]) + "\n"


def as_latex(title: str, document: Document) -> str:
    """For `\\input`, with the booktabs and adjustbox packages."""

    def escape(text: str) -> str:
        return text.translate(str.maketrans(_LATEX))

    def table(grid: Grid) -> str:
        header, *body = (
            " & ".join(map(escape, line)) + r" \\" for line in [grid.names, *grid.rows]
        )
        opening = (
            rf"\adjustbox{{max width=\linewidth}}{{\begin{{tabular}}{{{'l' * len(grid.names)}}}"
        )
        return "\n".join(
            [opening, r"\toprule", header, r"\midrule", *body, r"\bottomrule", r"\end{tabular}}"]
        )

    parts = (table(part) if isinstance(part, Grid) else escape(part) for part in document)
    body = "\n\n\\medskip\n".join(parts)
    return f"\\begin{{table}}\n\\caption{{{escape(title)}}}\n{body}\n\\end{{table}}\n"


def print_document(title: str, document: Document) -> None:
    print(title)
    for part in document:
        if isinstance(part, Grid):
            print_table(*part)
        else:
            print(part)
