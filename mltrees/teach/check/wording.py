"""Verdicts as terminal text. Names come last on a line, so that long ones upset no columns."""

from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence
from typing import TYPE_CHECKING

from mltrees._util.messages import listing, plural
from mltrees._util.terminal import hanging
from mltrees._util.text import spell_weight, spell_word
from mltrees.learn.options import Options, as_arguments
from mltrees.teach.check.findings import Choice

if TYPE_CHECKING:
    from mltrees.teach.check.verdicts import Fault, Marks, Verdict

STATUSES = ("right", "wrong", "unreadable")

FAULTS_SHOWN = 10
CONDITIONS_SHOWN = 8


def headline(verdict: "Verdict") -> str:
    if verdict.problem:
        return f"{verdict.name} cannot be read: {verdict.problem}"
    if not verdict.faults:
        return f"{verdict.name} is right ({plural(verdict.nodes, 'node')})"
    return f"{verdict.name} is wrong at {len(verdict.faults):,} of {plural(verdict.nodes, 'node')}"


def feedback(verdict: "Verdict", details: bool) -> str:
    return ("\n\n" if verdict.faults else "\n").join(
        [_faults(verdict, details), _basis(verdict.options)]
    )


def summary(marks: "Marks", details: bool) -> str:
    if details:
        parts = [_faults(verdict, details) for verdict in marks]
    else:
        parts = ["\n".join(hanging(_in_brief(one), f"{one.status:<12}") for one in marks)]
    tallies = Counter(cause for verdict in marks for cause in verdict.causes)
    causes = [f"Likely cause of {count:,}: {cause}." for cause, count in tallies.most_common()]
    return "\n\n".join([*parts, "\n".join([f"{totals(marks)}.", *causes, _basis(marks.options)])])


def totals(marks: "Marks") -> str:
    counts = (f"{count:,} {status}" for status in STATUSES if (count := marks.count(status)))
    return f"{plural(len(marks), 'submission')}: {', '.join(counts)}"


def in_one_line(fault: "Fault") -> str:
    """A fault for a cell of a spreadsheet."""
    choices = [f" {role.capitalize()}: {split} ({scores})." for role, scores, split in _rows(fault)]
    return f"Node {fault.node}, {fault.kind}: {fault.reason}{''.join(choices)}"


def _faults(verdict: "Verdict", details: bool) -> str:
    lines = [hanging(headline(verdict) + ".")]
    if verdict.causes:
        causes = ", or ".join(verdict.causes)
        lines.append(hanging(f"Likely cause: {causes}. That gives exactly this tree."))
    shown = len(verdict.faults) if details else FAULTS_SHOWN
    for fault in verdict.faults[:shown]:
        lines += ["", *_in_full(fault, details, with_causes=not verdict.causes)]
    if rest := verdict.faults[shown:]:
        lines += ["", f"And {len(rest):,} more, which --details shows in full:"]
        lines += [hanging(group, "  ") for group in _by_kind(rest, 10)]
    return "\n".join(lines)


def _in_full(fault: "Fault", details: bool, with_causes: bool) -> Iterator[str]:
    path, half = fault.path, CONDITIONS_SHOWN // 2
    if len(path) > CONDITIONS_SHOWN and not details:
        path = (*path[:half], f"{len(path) - 2 * half:,} more", *path[-half:])
    yield hanging(f"Node {fault.node}: {fault.kind}")
    yield hanging(" and ".join(path) or "the root", "  path    ")
    counts = (f"{spell_word(name)} {spell_weight(n)}" for name, n in fault.counts.items())
    yield hanging(listing(counts) or "none", "  rows    ")
    for role, scores, split in _rows(fault):
        yield hanging(split, f"  {role:<8}{scores}  ")
    yield hanging(fault.reason, "  ")
    if with_causes and fault.causes:
        yield hanging(f"This choice would come of {', or of '.join(fault.causes)}.", "  ")


def _rows(fault: "Fault") -> list[tuple[str, str, str]]:
    """The chosen and the best split, with as many places as it takes to tell their scores apart."""
    places = 4
    if fault.chosen and fault.best:
        pairs = zip(fault.chosen[1:], fault.best[1:], strict=True)
        gaps = [abs(own - best) for own, best in pairs if own is not None and best is not None]
        while any(1e-9 < gap < 10**-places for gap in gaps):
            places += 1
    choices = (("chosen", fault.chosen), ("best", fault.best))
    return [(role, _scores(choice, places), choice.split) for role, choice in choices if choice]


def _scores(choice: Choice, places: int) -> str:
    gain = f"gain {choice.gain:.{places}f}"
    return gain if choice.gain_ratio is None else f"{gain}, ratio {choice.gain_ratio:.{places}f}"


def _in_brief(verdict: "Verdict") -> str:
    if verdict:
        return verdict.name
    return f"{verdict.name}: {verdict.problem or '; '.join(_by_kind(verdict.faults, 3))}"


def _by_kind(faults: Sequence["Fault"], most: int) -> list[str]:
    nodes = defaultdict(list)
    for fault in faults:
        nodes[fault.kind].append(fault.node)
    return [
        f"{kind} at {'node' if len(numbers) == 1 else 'nodes'} {listing(numbers, most)}"
        for kind, numbers in nodes.items()
    ]


def _basis(options: Options) -> str:
    """The algorithm that was assumed, since a forgotten option makes every tree wrong."""
    stated = ({} if options.preset else {"criterion": options.criterion}) | options.keywords()
    words = [word for name, value in stated.items() for word in as_arguments(name, value)]
    return hanging(f"Judged by {' '.join(words)}.")
