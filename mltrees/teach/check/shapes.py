"""Faults in how a split is formed, whatever its score."""

from collections.abc import Iterable
from itertools import groupby

from mltrees._util.messages import listing
from mltrees._util.text import spell_word
from mltrees.data.schema import Attribute
from mltrees.learn.options import Options
from mltrees.teach.check.findings import Finding, Kind
from mltrees.teach.check.names import word_for
from mltrees.teach.check.student_tree import MISSING, NO_BRANCH, StudentNode
from mltrees.tree.conditions import Above, AtMost

VALUES_SHOWN = 8


def reuse(student_node: StudentNode, attribute: Attribute, options: Options) -> Finding | None:
    """The fault, if any, in testing an attribute that is tested above."""
    again = f"{spell_word(attribute.name)} is tested above this node"
    if options.no_reuse:
        return Finding(Kind.REUSE, f"{again}, and --no-reuse allows one test on a path.")
    # If it still divides the rows, the slip was above: that split left some values together.
    if options.splits == "multiway" and not attribute.is_numeric and len(student_node.values) < 2:
        return Finding(Kind.REUSE, f"{again}, so it cannot divide these rows.")
    return None


def malformed(student_node: StudentNode, attribute: Attribute, options: Options) -> Finding | None:
    """The fault, if any, in how the branches share out the values that are present."""
    if reason := _wrong_kind(student_node, attribute, options):
        return Finding(Kind.SHAPE, reason)
    if NO_BRANCH in student_node.branches:
        pairs = zip(student_node.values, student_node.branches, strict=True)
        lost = _rows_with(attribute, (value for value, branch in pairs if branch == NO_BRANCH))
        return Finding(Kind.MISSING_BRANCH, f"No branch takes {lost}.")
    if student_node.doubled:
        doubled = _rows_with(attribute, sorted(set(student_node.doubled)))
        return Finding(Kind.OVERLAP, f"More than one branch takes {doubled}.")
    return None


def _wrong_kind(student_node: StudentNode, attribute: Attribute, options: Options) -> str | None:
    name, has_missing = spell_word(attribute.name), student_node.values[-1:] == [MISSING]
    if has_missing and options.missing != "value":
        return (
            f"It has a branch for missing values, but under --missing {options.missing} a missing "
            "value is no category. "
            "If it should be one, check with --missing value."
        )
    if attribute.is_numeric:
        return _not_a_threshold(student_node, name, has_missing)
    taken = [branch for branch in student_node.branches if branch != NO_BRANCH]
    if options.splits == "binary" and len(set(taken)) > 2:
        return (
            f"It splits {name} {len(set(taken))} ways, but a split must have two branches. "
            "If each value should have its own, check with --splits multiway."
        )
    if options.splits == "binary" or len(set(taken)) == len(taken):
        return None
    if isinstance(student_node.children[0].condition, AtMost | Above):
        return (
            f"It splits {name}, which is read as categories that each need a branch. "
            "If it should be split at a threshold, check without --preset id3 or --categorical."
        )
    return (
        f"It sends several values of {name} down one branch, but each needs its own. "
        "If splits should have two branches, check with --splits binary."
    )


def _not_a_threshold(student_node: StudentNode, name: str, has_missing: bool) -> str | None:
    """Branches such as `x=0` and `x=1` are a threshold, if they divide the rows like one."""
    of_numbers = student_node.branches[: len(student_node.branches) - has_missing]
    stretches = [branch for branch, _ in groupby(of_numbers) if branch != NO_BRANCH]
    if len(stretches) > 2:
        return (
            f"{name} is numeric, so it needs one threshold and two branches. If its numbers "
            "should be "
            "categories, check with --categorical or --preset id3."
        )
    if has_missing and student_node.branches[-1] in stretches:
        return f"The rows with a missing value in {name} need a branch of their own."
    return None


def _rows_with(attribute: Attribute, values: Iterable[float]) -> str:
    words = listing((spell_word(word_for(attribute, value)) for value in values), VALUES_SHOWN)
    return f"the rows whose {spell_word(attribute.name)} is {words}"
