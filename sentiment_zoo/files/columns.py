"""Choosing which of a table's columns hold the texts and the labels, or else asking."""

from dataclasses import dataclass

from sentiment_zoo.errors import InputError
from sentiment_zoo.files import evidence, names
from sentiment_zoo.files.class_names import is_class_name
from sentiment_zoo.files.names import Kind, is_named, plain_name

_CLEAR_LEAD = 2  # by which a column's language must beat that of its rivals
_NAME_OUTWEIGHS = 4  # a lead of up to this, by a column whose name says nothing
_FEW_CLASSES = 10


@dataclass(frozen=True)
class Columns:
    """Some rows of a table as strings, by column. With no header, the names are 1, 2, ..."""

    source: str
    names: list[str]
    cells: list[list[str]]

    def find(self, name: str, flag: str) -> int:
        """The column with this name, or this number."""
        for spell in (str.strip, plain_name):
            matches = [at for at, other in enumerate(self.names) if spell(other) == spell(name)]
            if len(matches) == 1:
                return matches[0]
        if name.isdecimal() and 1 <= int(name) <= len(self.names):
            return int(name) - 1
        raise self._question(f"{self.source} has no one column {name!r}", flag)

    def choose_texts(self) -> int:
        """The column with clearly the most varied language. A name such as 评论 breaks a tie."""
        columns = dict(enumerate(self.cells))
        free = [at for at in columns if not evidence.are_codes_or_classes(columns[at])]
        asides = self._named(free, names.ASIDES, names.PEOPLE)
        if len(columns) == 1:
            return 0
        if len(columns) == 2 and len(free) == 1 and not asides:
            return free[0]
        scores = {at: evidence.language_score(columns[at]) for at in free if at not in asides}
        prose = [at for at in scores if scores[at] and evidence.are_sentences(columns[at])]
        named = self._named(list(scores), names.TEXTS)
        for at in named or prose:
            rivals = [other for other in named or scores if other != at]
            leads = all(scores[at] > _CLEAR_LEAD * scores[other] for other in rivals)
            # What repeats may be the post under discussion, however its column is named.
            allowance = 1 if evidence.repeat(evidence.filled(columns[at])) else _NAME_OUTWEIGHS
            if leads and all(scores[other] <= allowance * scores[at] for other in prose):
                return at
        problem = f"Cannot tell which column of {self.source} holds the texts"
        raise self._question(problem, "--text_column")

    def choose_labels(self, text_column: int) -> int:
        """The one column of classes that has the strongest kind of evidence for being labels."""
        if len(self.names) == 1:
            raise InputError(
                f"{self.source} has one column, and labels need another. "
                "Separate the two with a tab or an ASCII comma: spaces do not count."
            )
        others = [at for at, name in enumerate(self.names) if not is_named(name, names.PREDICTIONS)]
        cells = {at: evidence.filled(self.cells[at]) for at in others if at != text_column}
        few = [at for at in cells if 0 < len(set(cells[at])) <= _FEW_CLASSES]
        classes = [at for at in cells if at in few or evidence.repeat(cells[at])]
        # Any flag or count could be 0 and 1, so bare numbers count only in a narrow table.
        unexplained = [at for at in few if len(cells) <= (2 if self.names[at].isdecimal() else 1)]
        for found in (
            self._named(classes if len(cells) > 1 else list(cells), names.LABELS),
            self._named(classes, names.LIKE_LABELS),
            [at for at in few if all(map(is_class_name, set(cells[at])))],
            self._named(few, names.RATINGS),
            [at for at in unexplained if _are_class_numbers(cells[at], self.names[at])],
        ):
            if len(found) == 1:
                return found[0]
            if found:
                problem = f"Cannot tell which column of {self.source} holds the labels"
                raise self._question(problem, "--label_column")
        raise self._question(f"Found no labels in {self.source}", "--label_column")

    def _named(self, among: list[int], *kinds: Kind) -> list[int]:
        return [at for at in among if is_named(self.names[at], *kinds)]

    def _question(self, problem: str, flag: str) -> InputError:
        shown = (
            f"{name!r} ({next(filter(None, cells), '')[:12]!r})"
            for name, cells in zip(self.names, self.cells, strict=True)
        )
        return InputError(f"{problem}. Its columns: {', '.join(shown)}. Name one with {flag}.")


def _are_class_numbers(cells: list[str], name: str) -> bool:
    """Under a name that says nothing, only -1, 0 and 1 will do. A row's number never does."""
    numbers = {cell.removesuffix(".0") for cell in cells}
    if numbers <= {"-1", "0", "1"}:
        return True
    return name.isdecimal() and len(numbers) < len(cells) and numbers <= set("0123456789")
