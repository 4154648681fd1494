"""Fitting what the lines say into a tree.

Nearly every program prints a node, then each branch with all that is under it. So only the path
down to the last node is ever open, and each phrase either tells more of that node or starts
another branch of a node above it. Depth says which; where it does not, the names do.
"""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, field, replace
from typing import Any, NamedTuple

from mltrees.data.numbers import is_number
from mltrees.formats.lines import Line, quotation
from mltrees.formats.phrases import Counts, Phrase, Test, Unclear, Word
from mltrees.formats.vocabulary import Convention, Keyword, Role, Vocabulary, keyword_of

REST = Test(None, "else", ())
"""The branch for whatever a node's other branches leave over."""


class Statement(NamedTuple):
    """What one entry of an outline says, and the least depth of any small talk just before it."""

    depth: int
    phrases: list[Phrase]
    line: Line
    number: int | None = None
    title_depth: int | None = None


@dataclass(eq=False)
class Draft:
    """A node as it was printed.

    Attributes:
        depth: That of the statement with the branch that leads here.
        own_depth: That of the first statement to say anything of the node itself.
        branch_depth: That of its branches, once one has started a statement.
        mentions: How often its attribute has been named on its own, at the depth `named_at`.
        question: The test that its branches answer with yes and no, if they do.
    """

    line: Line
    depth: int = -1
    number: int | None = None
    own_depth: int | None = None
    branch_depth: int | None = None
    attribute: str | None = None
    mentions: int = 0
    named_at: int = 0
    question: Test | None = None
    label: Word | None = None
    counts: Counts | None = None
    branches: list[tuple[Test, "Draft"]] = field(default_factory=list)

    @property
    def is_leaf(self) -> bool:
        return not (self.branches or self.attribute) and bool(self.label or self.counts)

    @property
    def is_blank(self) -> bool:
        """Whether nothing has been said of it but its counts, or a word that means nothing."""
        return not (self.branches or self.attribute or (self.label and self.label.roles))

    @property
    def is_empty(self) -> bool:
        return not (self.branches or self.attribute or self.label or self.counts)

    @property
    def is_full(self) -> bool:
        """Whether its branches leave nothing over."""
        signs = [test.sign for test, _ in self.branches[-3:]]
        sides = {sign[0] for sign in signs}
        return "else" in signs or (len(signs) == 2 and sides in ({"<", ">"}, {"=", "!"}))

    def breadth_first(self) -> list["Draft"]:
        drafts = [self]
        for draft in drafts:
            drafts += [child for _, child in draft.branches]
        return drafts


class Misfit(Exception):
    """A statement cannot be the next in this tree."""


class Assembly:
    """One tree, built a statement at a time."""

    def __init__(self, first: Statement, vocabulary: Vocabulary) -> None:
        self.vocabulary = vocabulary
        self.root = Draft(first.line)
        self.path = [self.root]
        self.root_branches: set[Test] = set()
        self.assumed: set[Convention] = set()

    def add(self, statement: Statement, next_depth: int) -> None:
        """Fit a statement in. If it does not fit, the tree is left as it was, and is closed."""
        self.statement, self.depth = statement, statement.depth
        self._before: list[tuple[Draft, dict[str, Any], int]] = []
        self.has_named = False  # Whether this statement has named an attribute on its own
        try:
            for place, phrase in enumerate(statement.phrases):
                rest = statement.phrases[place + 1 :]
                self.starts_line = place == 0
                leads_on = bool(rest) and _leads_on(phrase)
                goes_on = any(map(says_something, rest)) or (
                    leads_on and isinstance(rest[0], Counts)
                )
                self.is_followed = goes_on or next_depth > self.depth
                self._add(phrase, rest)
        except Misfit:
            for draft, fields, branch_count in reversed(self._before):
                vars(draft).update(fields)
                del draft.branches[branch_count:]
            raise
        if self.path[-1].number is None and self.path[-1].line is statement.line:
            self.path[-1].number = statement.number

    def _changing(self, draft: Draft) -> Draft:
        self._before.append((draft, vars(draft).copy(), len(draft.branches)))
        if draft.own_depth is None and self.starts_line:
            draft.own_depth = self.depth
        return draft

    def _add(self, phrase: Phrase, rest: Sequence[Phrase]) -> None:
        node = self.path[-1]
        match phrase:
            case Unclear(cause):
                raise Misfit(cause)
            case Counts():
                if not self._is_about(node):
                    node = self._second_of_two()
                self._changing(node).counts = phrase
            case Keyword.ELSE | Keyword.ELIF:
                self._else(rest[0] if rest else None, is_elif=phrase == Keyword.ELIF)
            case Test():
                self._test(phrase)
            case Word():
                self._word(phrase)

    def _is_about(self, node: Draft) -> bool:
        """Whether a phrase here can tell more of the last node, rather than of one after it."""
        if not self.starts_line or (node.is_blank and not node.counts):
            return self.depth >= node.depth or not self.starts_line or self._is_flat(node)
        if node.is_leaf and node.own_depth == self.depth and self._lone_question():
            return False
        return self.depth >= (node.depth + 1 if node.own_depth is None else node.own_depth)

    def _is_flat(self, node: Draft) -> bool:
        """With the data's names to go by, a node may stand further out than its branch."""
        return not self.vocabulary.is_open and not node.label

    # Names on their own

    def _word(self, word: Word) -> None:
        node, roles = self.path[-1], word.roles
        # With no table, only its place tells a node's own class from the next attribute.
        if not self.vocabulary.is_open:
            is_label = bool(word.after)
        elif self.starts_line:
            is_label = bool(word.after) and not self.is_followed
        else:
            is_label = bool(word.after) or word.is_number
        if is_label and Role.CLASS in roles:
            return self._label(word)
        awaits_value = node.attribute and not node.branches and not node.question
        if awaits_value and self._is_value(word, node):
            return self._branch(node, self._as_branch(word, node))
        is_new = self.starts_line and not (node.is_blank and self.depth > node.depth)
        owner = self._owner(lambda above: self._is_value(word, above)) if is_new else None
        may_be_side = word.side is not None and self.starts_line
        if may_be_side and (node.is_empty or not owner) and self._side(word):
            return None
        if owner:
            if not node.is_empty or self.depth < node.depth:
                return self._branch(owner, self._as_branch(word, owner))
            if self.vocabulary.is_open or not roles & (Role.ATTRIBUTE | Role.CLASS):
                raise self._leads_nowhere(node)
        if Role.ATTRIBUTE in roles and (self.is_followed or Role.CLASS not in roles):
            return self._attribute(str(word.text))
        if Role.CLASS in roles or (not roles and node.is_blank and not self.starts_line):
            return self._label(word)
        if roles:
            raise Misfit(f"{quotation(str(word.text))} has no attribute above it to be a value of")
        if node.is_blank and self.depth > node.depth:
            self._changing(node).label = word
        return None

    def _is_value(self, word: Word, node: Draft) -> bool:
        """Whether a word on its own is a branch, as it can be where the attribute stood alone."""
        if node.question or not node.mentions or word.after:
            return False
        if word.text is None:
            return self.is_followed
        if node.is_full:
            return False
        if self.vocabulary.is_open:
            is_under = self.starts_line and self.depth > node.named_at
            return self.is_followed and is_under and Role.VALUE in word.roles
        if (values := self.vocabulary.values_of(str(node.attribute))) is None:
            return self.starts_line and is_number(word.text.lstrip("<>="))
        if Role.VALUE in word.roles and self.vocabulary.find(word.text, values) is not None:
            return True
        # Another attribute's value is kept as one, to be reported.
        return self.starts_line and self.is_followed and word.roles == Role.VALUE

    def _as_branch(self, word: Word, node: Draft) -> Test:
        """A key such as `'<=75'` is a side of a threshold, unless it is a category's name."""
        text = word.text or ""
        sign = text[: len(text) - len(text.lstrip("<>="))]
        is_numeric = self.vocabulary.values_of(node.attribute or "") is None
        if sign.strip("=") and is_numeric and is_number(text[len(sign) :].strip()):
            return Test(node.attribute, sign, (text[len(sign) :],))
        return Test(node.attribute, "=", (word.text,))

    def _attribute(self, name: str) -> None:
        node = self.path[-1]
        # Some programs name the attribute again before each of its values.
        if self.starts_line and not (node.is_blank and self.depth >= node.depth):
            for above in reversed(self.path):
                if (
                    above.mentions
                    and above.named_at == self.depth
                    and self._same(above.attribute, name)
                ):
                    if above.mentions < len(above.branches):
                        break
                    self._changing(above).mentions += 1
                    self._return_to(above)
                    return
        if node.attribute and self._same(node.attribute, name):
            return
        if not self._is_about(node) or node.attribute:
            node = self._second_of_two()
        self._changing(node).attribute, node.mentions = name, 1
        node.named_at, self.has_named = self.depth, True

    def _label(self, word: Word) -> None:
        node = self.path[-1]
        if not self._is_about(node):
            node = self._second_of_two(word.after == Keyword.RETURN)
        old = node.label
        if self.has_named and self.vocabulary.is_open and not word.after:
            raise Misfit("a value belongs on a line of its own, under its attribute")
        if word.text is None and (old or node.attribute):
            return
        is_replaced = self.starts_line and node.own_depth is None  # It stood on the line above.
        if old and old.roles and old.text is not None and not is_replaced:
            if not word.roles or (old.after and not word.after and word.is_number):
                return
            is_same = str(old.text).casefold() == str(word.text).casefold()
            if not (is_same or (word.after and not old.after and old.is_number)):
                raise Misfit(f"it gives a node two classes, {old.text!r} and {word.text!r}")
        self._changing(node).label = word

    # Branches

    def _test(self, test: Test) -> None:
        node = self.path[-1]
        if not self.is_followed and not node.attribute and not test.is_set:
            (text,) = test.values
            if test.attribute is None and test.is_threshold:  # A class such as `>50`
                return self._label(Word(f"{test.sign}{text}", Role.CLASS))
            if test.sign == "=" and _announces_leaf(test.attribute) and self._is_about(node):
                return self._label(Word(text, Role.CLASS, Keyword.LEAF))
        if test.assumes and self.vocabulary.against == test.assumes:
            test = replace(test, sign="<")

        def takes(above: Draft) -> bool:
            if above.question or not self._same(above.attribute, test.attribute or above.attribute):
                return False
            # Under `x <= 5`, an `x <= 2` that is not indented is no other branch of the same node.
            first = above.branches[0][0] if above.branches else REST
            is_again = test.is_threshold and first.sign[0] == test.sign[0] and node.is_blank
            return not is_again and not (above.is_full and test.is_threshold)

        is_below = not self.starts_line or self.depth > node.depth
        if node.attribute and takes(node) and self._is_about(node):
            return self._branch(node, test)
        if self.starts_line and (owner := self._owner(takes)):
            if node.is_empty:
                if is_below:
                    return self._branch(node, test)
                raise self._leads_nowhere(node)
            return self._branch(owner, test)
        if node.attribute and not node.branches:
            raise self._leads_nowhere(node)
        if node.attribute or not self._is_about(node):
            node = self._second_of_two()
        return self._branch(node, test)

    def _branch(self, node: Draft, test: Test) -> None:
        if not (test.attribute or node.attribute):
            raise Misfit("this branch has no attribute; name one on the line above")
        if not test.attribute:
            test = replace(test, attribute=node.attribute)
        if node is self.root:
            if test in self.root_branches:  # Perhaps another tree starts here.
                raise Misfit("the root has this branch already")
            self.root_branches.add(test)
        has_own_line = node.label and not node.label.after and node.own_depth is not None
        if has_own_line and node.is_leaf and not node.is_blank:
            raise Misfit("a leaf cannot have branches")
        self._changing(node)
        node.attribute = node.attribute or test.attribute
        if self.starts_line:
            node.branch_depth = self.depth
        if test.assumes:
            self.assumed.add(test.assumes)
        child = Draft(self.statement.line, self.depth)
        node.branches.append((test, child))
        self._return_to(node)
        self.path.append(child)
        self.starts_line = self.has_named = False

    def _side(self, word: Word) -> bool:
        """Start the branch for one answer to a question, if one is waiting for this answer."""
        holds, node = bool(word.side), self.path[-1]
        is_placed = str(word.text).lower()[0] in "lr"
        holds ^= is_placed and self.vocabulary.against == Convention.LEFT_HOLDS
        owner = self._lone_question()
        is_first = owner and owner.branches[0][1] is node and not (node.branches or node.attribute)
        if (
            owner
            and is_first
            and self.depth >= node.depth + (not node.is_blank)
            and self.is_followed
        ):
            # What looked like its first branch was its question.
            question = first_branch = owner.branches[0][0]
            is_numeric = not self.vocabulary.values_of(str(owner.attribute))
            if is_numeric and question.sign == "=" and is_placed and not self.vocabulary.is_open:
                sign = "<" if self.vocabulary.against == Convention.AT_MOST else "<="
                question = replace(question, sign=sign, assumes=Convention.AT_MOST)
            self._changing(owner).question, owner.branches = question, []
            self.root_branches.discard(first_branch)
            owner.number, owner.counts = owner.number or node.number, owner.counts or node.counts
        else:
            owner = self._owner(lambda above: bool(above.question) and len(above.branches) == 1)
        if not (owner and owner.question):
            return False
        test = owner.question if holds else owner.question.opposite
        if any(test == taken for taken, _ in owner.branches):
            raise Misfit("a question has the same answer twice")
        self.assumed |= {Convention.LEFT_HOLDS} if is_placed else set()
        self._branch(owner, test)
        return True

    def _else(self, then: Phrase | None, is_elif: bool) -> None:
        owner = self._owner(lambda above: bool(above.branches) and not above.is_full)
        if not owner:
            raise Misfit("there is an else with no test before it")
        first = owner.branches[0][0]
        if isinstance(then, Test) and self._same(then.attribute, owner.attribute):
            is_opposite = then.sign[0] == first.opposite.sign[0] and then.values == first.values
            is_a_value = then.sign == first.sign == "=" and not self.vocabulary.is_binary(
                owner.attribute
            )
            if is_opposite or (is_elif and (is_a_value or self._is_last_value(owner, then))):
                self._return_to(owner)  # The test is this node's next branch.
                self.starts_line = False
                return
        self._branch(owner, REST)

    def _is_last_value(self, node: Draft, test: Test) -> bool:
        """Whether a second test names all the values that can be left for it."""
        if test.sign != "=" or len(node.branches) > 1:
            return False
        left = {value.casefold() for value in self.vocabulary.values_of(str(test.attribute)) or ()}
        tests = [above.branches[-1][0] for above in self.path[: self.path.index(node)]]
        for above in (one for one in tests if self._same(one.attribute, test.attribute)):
            named = {str(value).casefold() for value in above.values}
            left = left & named if above.sign == "=" else left - named
        return not left - {str(v).casefold() for v in (*node.branches[0][0].values, *test.values)}

    def _second_of_two(self, is_returned: bool = False) -> Draft:
        """Start the other branch of a test whose two branches are printed with no labels."""
        owner = self._lone_question(is_returned) if self.starts_line else None
        first = owner and owner.branches[0][1]
        is_done = first and (first.is_leaf or first.is_full or is_returned)
        if not (owner and first and is_done) or owner.mentions:
            raise Misfit("it does not fit under the lines above; check its indent")
        test = owner.branches[0][0]
        if not is_returned:
            self.assumed.add(Convention.LEFT_HOLDS)
            if self.vocabulary.against == Convention.LEFT_HOLDS:
                self._changing(owner).branches[0] = test.opposite, first
        self._branch(owner, REST)
        self.path[-1].depth, self.path[-1].own_depth = first.depth, self.depth
        self.starts_line = True
        return self.path[-1]

    def _lone_question(self, is_returned: bool = False) -> Draft | None:
        """The nearest test with one branch so far, under which a statement at this depth lies."""
        for above in reversed(self.path[:-1]):
            child = above.branches[-1][1]
            if is_returned and above.branch_depth == self.depth and not above.is_full:
                return above
            is_lone = len(above.branches) == 1 and not above.question
            is_beside = child.own_depth == self.depth
            if is_lone and (is_beside or (child is self.path[-1] and child.own_depth is None)):
                return above
            if child.depth < self.depth:
                break
        return None

    def _owner(self, takes: Callable[[Draft], bool]) -> Draft | None:
        """The nearest open node that can have another branch at this depth."""
        for above in reversed(self.path):
            if not above.branches:
                continue
            # A branch that did not start its line says little about where the next one stands.
            depth = above.branch_depth
            fits = (
                self.depth >= above.branches[0][1].depth if depth is None else depth == self.depth
            )
            is_beside_parent = depth is None and self.starts_line and self.depth == above.depth
            is_over = is_beside_parent and above.is_full
            if (fits or not self.starts_line) and not is_over and takes(above):
                return above
            if depth is not None and depth < self.depth:
                break
        return None

    def _return_to(self, node: Draft) -> None:
        while self.path[-1] is not node:
            self.path.pop()

    def _same(self, first: str | None, second: str | None) -> bool:
        if first is None or second is None:
            return False
        column = self.vocabulary.column(first)
        return column == self.vocabulary.column(second) if column else first == second

    def _leads_nowhere(self, node: Draft) -> Misfit:
        return Misfit(f"the branch on line {node.line.number} leads nowhere")


def says_something(phrase: Phrase) -> bool:
    """Whether it is more than an unknown word or some counts."""
    if isinstance(phrase, Word):
        return bool(phrase.roles) or phrase.side is not None
    return not isinstance(phrase, Counts)


def _leads_on(phrase: Phrase) -> bool:
    """Counts are a leaf after `Sunny:` or a test, and a remark after `Yes` or `class=Yes`."""
    if isinstance(phrase, Word):
        return phrase.has_colon
    return not (isinstance(phrase, Test) and _announces_leaf(phrase.attribute))


def _announces_leaf(name: str | None) -> bool:
    return name == "value" or keyword_of(name or "") == Keyword.LEAF
