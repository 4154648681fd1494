"""Documents with tables and formulas: their `blocks`, and a writer for each format."""

from abc import ABC, abstractmethod

from mltrees._util.messages import InputError, listing
from mltrees.teach.document import as_html, as_latex, as_markdown, as_text
from mltrees.teach.document.blocks import Section

WRITERS = {
    "text": as_text.write,
    "markdown": as_markdown.write,
    "latex": as_latex.write,
    "html": as_html.write,
}


class Typeset(ABC):
    """Anything that has a document: it prints as text, and Jupyter shows it typeset."""

    @abstractmethod
    def document(self) -> Section:
        """Its wording, in no format."""

    def format(self, form: str = "text") -> str:
        """It all as text, markdown, latex or html."""
        if form not in WRITERS:
            raise InputError(f"there is no format {form!r}; choose {listing(WRITERS)}")
        return WRITERS[form](self.document())

    def __repr__(self) -> str:
        return self.format().rstrip("\n")

    def _repr_html_(self) -> str:
        return f"<style>{as_html.stylesheet()}</style>{as_html.fragment([self.document()])}"
