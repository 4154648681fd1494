"""The trees in a submission, as the checker holds them."""

from collections.abc import Iterator, Mapping, Sequence
from contextlib import suppress
from dataclasses import dataclass, replace
from functools import lru_cache

from mltrees._util.messages import InputError, listing
from mltrees._util.text import spell_number, spell_word
from mltrees.formats.json_model import Model
from mltrees.formats.lines import in_file
from mltrees.formats.reading import Found, NoTree, Reader, Reading
from mltrees.formats.vocabulary import Convention, Vocabulary
from mltrees.learn.node import NodeRows, Split
from mltrees.teach.check.growth import is_right
from mltrees.teach.check.judge import Judge
from mltrees.teach.check.names import NameMatcher
from mltrees.teach.check.student_tree import StudentNode, split_of
from mltrees.teach.check.submissions import Document
from mltrees.tree.conditions import Condition

MAX_TREES = 20
TEXTS_REMEMBERED = 8


@dataclass(frozen=True, eq=False)
class Attempt:
    """One tree in a document. `damage` is in what looked like another."""

    document: Document
    reading: Reading
    tree: list[StudentNode]
    matches: Mapping[str, str]
    damage: str | None = None

    @property
    def notes(self) -> list[str]:
        """All that was not read just as it was written."""
        words = [f"{own!r} as {spell_word(meant)}" for own, meant in self.matches.items()]
        rounded = [
            f"{spell_number(node.rounded_from)} at node {node.number}"
            for node in self.tree
            if node.rounded_from is not None
        ]
        return [
            *[f"Read {listing(words)}."] * bool(words),
            *[f"Took a rounded threshold for {listing(rounded, 5)}."] * bool(rounded),
            *sorted(self.reading.assumed),
        ]


class TreeFinder:
    """Finds the trees for one table, by one set of conventions."""

    def __init__(
        self, judge: Judge, renamed: Mapping[str, str], against: Convention | None = None
    ) -> None:
        schema, kind = judge.data.schema, judge.all_rows.training.split_kind
        in_two = {each.name for each in schema.attributes if kind(each) in ("subset", "ordered")}
        vocabulary = Vocabulary(schema, renamed, against=against, in_two=in_two)
        self.judge, self.names = judge, NameMatcher(judge.data, judge.options, vocabulary)
        # Where a course sets the format, the right answers are one text.
        self.read = lru_cache(TEXTS_REMEMBERED)(Reader(vocabulary, self._best_order).read)

    def attempts(self, documents: Sequence[Document]) -> list[Attempt]:
        """The different trees in some documents: at least one, or an InputError."""
        problems: list[tuple[Document, InputError]] = []
        for is_source in False, True:
            attempts: list[Attempt] = []
            for document in (one for one in documents if one.is_source == is_source):
                try:
                    attempts += self._in_document(document)
                except InputError as error:
                    problems.append((document, error))
            damaged = [
                (one, error)
                for one, error in problems
                if isinstance(one.content, str) and not isinstance(error, NoTree)
            ]
            if attempts := _without_repeats(attempts):
                damage = [in_file(one.name, str(error)) for one, error in damaged[:1]]
                return [replace(one, damage=one.damage or "".join(damage)) for one in attempts]
            if damaged:
                break
        if not problems:
            raise InputError("there is no file in it")
        if len(documents) == 1:
            raise problems[0][1]
        told = (in_file(one.name, str(error)) for one, error in (damaged or problems)[:3])
        raise InputError("; ".join(told))

    def _in_document(self, document: Document) -> Iterator[Attempt]:
        if isinstance(content := document.content, InputError):
            raise content
        found = Found([Reading(content)], []) if isinstance(content, Model) else self._read(content)
        if len(found.trees) > 50 * MAX_TREES:
            raise InputError(f"it holds {len(found.trees):,} trees")
        for reading in found.trees:
            tree = self.names.student_tree(reading)
            matches = self.names.loose_matches(reading.model.root)
            if any(word.replace(".", "").isdecimal() for word in matches):
                reading = reading._replace(assumed=reading.assumed | {Convention.CLASSES})
            yield Attempt(document, reading, tree, matches, "".join(map(str, found.damage[:1])))

    def _read(self, text: str) -> Found:
        try:
            return self.read(text)
        except InputError as error:
            # Read without the table, a tree shows which of its names the table lacks.
            try:
                reading = Reader().read(text).trees[0]
            except InputError:
                raise error from None
            if len(reading.model.root.children) > 1 and not reading.model.unknown_goes_right:
                self.names.student_tree(reading)
            raise

    def _best_order(self, path: Sequence[Condition], splits: Sequence[Sequence[Condition]]) -> int:
        """Of the splits that give the same rules, the first that is right."""
        with suppress(InputError):
            rows = self.judge.all_rows
            for condition in path:
                split = self._split(rows, [condition])
                rows = split.children[0]
            for place, conditions in enumerate(splits if rows.weight and not rows.stop else ()):
                if is_right(self._split(rows, conditions)):
                    return place
        return 0

    def _split(self, rows: NodeRows, conditions: Sequence[Condition]) -> Split:
        column = self.names.vocabulary.column(conditions[0].attribute)
        if not (column and rows.weight):
            raise InputError("no rows come here")
        node = StudentNode(attribute=column.position)
        node.children = [
            StudentNode(0, node, *self.names.branch(column.position, c)) for c in conditions
        ]
        return split_of(node, rows)


def _without_repeats(attempts: Sequence[Attempt]) -> list[Attempt]:
    """Leave out a tree that is another again, or a part of another, as a log may print."""
    if len(attempts) < 2:
        return list(attempts)
    shapes: dict[object, int] = {}
    seen: set[int] = set()
    kept = []
    for attempt in sorted(attempts, key=lambda attempt: -len(attempt.tree)):
        shape_of: dict[StudentNode, int] = {}
        for node in reversed(attempt.tree):
            below = frozenset((frozenset(c.spans), shape_of[c]) for c in node.children)
            key = (node.attribute, below) if below else node.label
            shape_of[node] = shapes.setdefault(key, len(shapes))
        if shape_of[attempt.tree[0]] not in seen:
            kept.append(attempt)
        seen.update(shape_of.values())
    if len(kept) > MAX_TREES:
        raise InputError(f"it holds {len(kept):,} different trees")
    return kept
