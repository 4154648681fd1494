"""A document as HTML. A few style rules set its formulas, so it needs no script and no font."""

from collections.abc import Callable, Iterable
from html import escape
from importlib.resources import files

from mltrees._util.formulas import Atom, Function, Log, Ratio, Square
from mltrees._util.progress import tracked
from mltrees.teach.document.blocks import (
    Block,
    Equation,
    Paragraph,
    Picture,
    Section,
    Steps,
    Table,
    terms,
)

SYMBOLS = {"-": "\N{MINUS SIGN}", "*": "\N{MULTIPLICATION SIGN}"}


def stylesheet() -> str:
    """The rules for what `fragment` writes. They touch nothing else on a page."""
    return files(__package__).joinpath("working.css").read_text("utf-8")


def fragment(blocks: Iterable[Block], level: int = 2) -> str:
    """The blocks in one element; their top headings are of this level."""
    # The last two classes keep Jupyter from taking a value like $$$ for a formula.
    return f'<div class="working tex2jax_ignore mathjax_ignore">{_blocks(blocks, level)}</div>'


def write(document: Section) -> str:
    """A whole page."""
    return (
        '<!DOCTYPE html>\n<html lang="en">\n<meta charset="utf-8">\n'
        '<meta name="viewport" content="width=device-width, initial-scale=1">\n'
        f"<title>{escape(document.title)}</title>\n<style>\n"
        "body { font-family: sans-serif; max-width: 56em; margin: 2em auto; padding: 0 1em }\n"
        f"{stylesheet()}</style>\n{fragment([document], level=1)}\n</html>\n"
    )


def _blocks(blocks: Iterable[Block], level: int) -> str:
    return "\n".join(_block(block, level) for block in blocks)


def _block(block: Block, level: int) -> str:
    match block:
        case Section(title, blocks, minor=True):
            inside = _blocks(blocks, level + 1)
            return f"<details><summary>{escape(title)}</summary>{inside}</details>"
        case Section(title, blocks):
            inside = _blocks(tracked("Writing", blocks), level + 1)
            return f"<h{level}>{escape(title)}</h{level}>\n{inside}"
        case Paragraph(text, strong):
            return f"<p><b>{escape(text)}</b></p>" if strong else f"<p>{escape(text)}</p>"
        case Equation(name):
            pieces = ("&nbsp;".join(map(_atom, piece)) for piece in terms(block))
            spans = " ".join(f"<span>{piece}</span>" for piece in pieces)
            spans = spans.replace("(&nbsp;", "(").replace("&nbsp;)", ")")
            return f'<p class="eq">{escape(name)} {spans}</p>'
        case Table():
            return _table(block)
        case Steps(items):
            return f"<ol>{''.join(f'<li>{escape(item)}' for item in items)}</ol>"
        case Picture():
            return "<pre>" + escape("\n".join(block.outline)) + "</pre>"


def _atom(atom: Atom) -> str:
    match atom:
        case Ratio(top, bottom):  # The slash is for screen readers and the clipboard.
            return f'<span class="fr"><sup>{top}</sup><i>/</i><sub>{bottom}</sub></span>'
        case Log(str(number)):
            return f"log<sub>2</sub>({number})"
        case Log(of):
            return f"log<sub>2</sub>&thinsp;{_atom(of)}"
        case Square(of):
            return f"<big>(</big>{_atom(of)}<big>)</big><sup>2</sup>"
        case Function(name, arguments):
            return f"{name}({', '.join(map(_atom, arguments))})"
        case _:
            return SYMBOLS.get(atom, atom)


def _table(table: Table) -> str:
    def line(
        cells: Iterable[str], tag: str, kind: str = "", spell: Callable[[str], str] = escape
    ) -> str:
        starts = (f'<{tag} class="w">', f"<{tag}>")
        inside = "".join(starts[at not in table.words] + spell(c) for at, c in enumerate(cells))
        return (f'<tr class="{kind}">' if kind else "<tr>") + inside

    kinds = dict.fromkeys(table.marked, "marked")
    if table.total:
        kinds[len(table.rows) - 1] = "total"
    rows = "".join(line(row, "td", kinds.get(at, "")) for at, row in enumerate(table.rows))
    head = line(table.header, "th", spell=_by_whole_words)
    return f'<div class="wide"><table><thead>{head}<tbody>{rows}</table></div>'


def _by_whole_words(text: str) -> str:
    """A browser would otherwise break a narrow heading such as "<=50K" after its quote."""
    return " ".join(
        f"<span>{escape(word)}</span>" if '"' in word else escape(word) for word in text.split(" ")
    )
