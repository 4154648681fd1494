"""Making the page: grow and score a tree, gather what the script needs, and fill the template."""

import base64
import hashlib
import os
import shlex
from collections import Counter
from collections.abc import Iterator, Mapping
from dataclasses import replace
from pathlib import Path
from typing import Any, Unpack

import jinja2

from mltrees._util.files import PathLike, check_outputs, write_file
from mltrees._util.formulas import precise
from mltrees._util.messages import InputError, note, plural
from mltrees._util.text import spell_ratio
from mltrees.data.dataset import Dataset, files_of
from mltrees.data.loading import Source
from mltrees.data.summary import describe
from mltrees.draw import palette
from mltrees.draw.labels import Labels
from mltrees.draw.lettering import spell_rows
from mltrees.draw.outcomes import Outcomes, outcomes_of
from mltrees.draw.plots import figure_bytes
from mltrees.draw.style import Style
from mltrees.learn.fit import NEED_VALIDATION, Building, Fit, Inputs
from mltrees.learn.options import as_arguments
from mltrees.learn.pruning import Pruning
from mltrees.learn.training import Training
from mltrees.measure.curves import Curves
from mltrees.measure.evaluation import assess, check_one_way, evaluate
from mltrees.measure.results import Evaluation, RegressionEvaluation
from mltrees.model import build
from mltrees.report.arithmetic import arithmetic_data
from mltrees.report.choices import positions_data, rivals_data
from mltrees.report.packing import (
    attributes_data,
    pack,
    packed_rows,
    reading_data,
    target_data,
    tree_data,
)
from mltrees.report.privacy import check_anonymous
from mltrees.report.pruning import pruning_data
from mltrees.teach.document.as_html import as_typed, stylesheet
from mltrees.teach.explain.terms import Terms

SCRIPTS = (
    *("basics", "target", "cells", "trees", "layout", "canvas", "folding", "camera"),
    *("gestures", "panel", "replay", "predict", "build", "main"),
)

EDGE_LINES = 4
MAX_IMPORTANCES = 20

MAX_NODES = 300_000
MAX_BYTES = 4_500_000
"""The arithmetic gets what the trees and the rows leave of this, but at least LEAST_ROOM."""
LEAST_ROOM = 200_000

GROWN_SHARE = 0.25
"""The part of the arithmetic that goes to the grown tree, if pruning changed it."""


def write_report(
    data: Source,
    path: PathLike,
    *,
    test: "Source | float | None" = None,
    cv: int | None = None,
    valid: "Source | None" = None,
    rows: bool = True,
    colours: palette.Colours | None = None,
    **keywords: Unpack[Building],
) -> None:
    """Grow a tree, and write an interactive page about it that works offline.

    Args:
        data: The rows to grow on: whatever `load` takes.
        path: The file to write, ending in `.html`.
        test: Labelled rows to score on, or a share to hold out; by default a bundled set's own.
        cv: The number of folds to cross-validate with; 10 if there are no test rows.
        valid: Validation rows for `prune="greedy"` or `"bottom-up"`.
        rows: Whether the page carries the training rows.
        colours: The classes' colours, as for a figure.
        keywords: The reading and growing options of `build`.
    """
    files = [source for source in (data, test, valid) if isinstance(source, str | Path)]
    check_outputs([path], files, (".html", ".htm"))
    check_one_way(test=test, cv=cv)
    whole = Inputs.read(data, keywords)
    inputs, test_rows = whole.train_and_test(test)
    growing = inputs.options.keywords()
    valid_rows = inputs.pruning_rows(valid)
    tree = build(inputs.data, valid=valid_rows, **growing)
    fit = tree.fit
    assert fit is not None
    if len(fit.grown) > MAX_NODES:
        raise InputError(
            f"the grown tree has {len(fit.grown):,} nodes, and a page takes at most "
            f"{MAX_NODES:,}; make it smaller with --max-depth or --min-leaf"
        )
    if not rows:
        check_anonymous(fit)
    outcomes = outcomes_of(fit.grown, Style(colours=colours))

    given = {**inputs.reading, **growing, "valid": valid}
    how = {
        "test": test,
        "cv": cv,
        "rows": None if rows else False,
        "colours": colours,
        "output": path,
    }
    evaluation = _evaluation(inputs, fit, valid_rows, test_rows, cv)
    commands = _explain_commands(fit, data, given)
    if inputs is not whole:  # No command explains a tree that was grown on a part of the rows.
        commands = [None, None]
    checks = inputs.rows(None, "valid") if fit.valid is None else fit.valid
    curves = Curves.of(replace(fit, valid=checks), test_rows)
    report = _report_data(fit, outcomes, curves, rows)
    row_count, packs = _packs(fit, report | {"commands": commands}, rows)
    importances = Counter(tree._importances()).most_common(MAX_IMPORTANCES)
    page = _filled(
        name=file_name(inputs.data.origin.name),
        tree=tree,
        summary=describe(inputs.data),
        evaluation=evaluation,
        curves=curves,
        keys=outcomes.keys(len(fit.data.schema.classes), set()),
        importances={name: share for name, share in importances if share > 0},
        can_build=bool(report["positions"]),
        fingerprint=hashlib.sha256(packs["report"].encode()).hexdigest()[:16],
        command=command_line("report", data, given | how),
        row_count=row_count,
        packs=packs,
    )
    write_file(path, page, tree.sources + files_of(test_rows))
    if row_count:
        note(f"the page holds {plural(row_count, 'row')} of the data; --no-rows leaves them out")


def _evaluation(
    inputs: Inputs, fit: Fit, valid: Dataset | None, test: Dataset | None, cv: int | None
) -> Evaluation | RegressionEvaluation | None:
    if test is not None and cv is None:
        return assess([(fit.tree, test)], test.schema, file_name(test.origin.name))
    if len(fit.data) < 2 and cv is None:
        return None
    return evaluate(inputs.data, cv=cv, valid=valid, **inputs.options.keywords())


def _explain_commands(fit: Fit, data: Source, given: dict[str, Any]) -> list[str | None]:
    """For the finished tree and the grown one. No command grows on what a hold-out leaves."""
    has_own = given["valid"] is not None or "valid" in fit.data.origin.parts
    held_out = fit.options.prune in NEED_VALIDATION and not has_own
    unpruned = {key: given[key] for key in given if key not in fit.options.keywords()}
    unpruned |= replace(fit.options, prune="none").keywords() | {"valid": None}
    grown = None if held_out else command_line("explain", data, unpruned)
    return [command_line("explain", data, given), grown]


def _report_data(fit: Fit, outcomes: Outcomes, curves: Curves, rows: bool) -> dict[str, Any]:
    """What the script knows of the trees."""
    schema, labels = fit.data.schema, Labels(fit.grown, fit.data, most_lines=EDGE_LINES)
    listed = range(len(schema.attributes)) if rows else set(fit.tree.splits.attribute.tolist())
    terms = Terms(Training(fit.data, fit.options))
    return {
        "attributes": attributes_data(schema, labels, listed),
        **reading_data(schema),
        "target": target_data(outcomes),
        "rowCount": len(fit.data),
        "isWeighted": labels.is_weighted or Labels(fit.tree, None).is_weighted,
        "byRatio": terms.criterion.is_ratio,
        "scoreName": terms.score,
        "trees": [tree_data(each.tree, labels) for each in _fits(fit)],
        "rivals": rivals_data(fit, labels, private=not rows),
        "pruning": pruning_data(fit, curves.pruning)
        if curves.pruning and fit.pruning.steps
        else None,
        "positions": positions_data(fit.data, fit.options, labels) if rows else None,
    }


def _fits(fit: Fit) -> list[Fit]:
    """The finished tree and, if pruning changed it, the grown one."""
    as_grown = replace(fit, pruning=Pruning.of_leaves(fit.grown, []))
    return [fit, as_grown] if fit.pruning.steps else [fit]


def _packs(fit: Fit, report: dict[str, Any], rows: bool) -> tuple[int, dict[str, str]]:
    """How many rows the page carries, and what its script reads."""
    fits = _fits(fit)
    shares = [1 - GROWN_SHARE, GROWN_SHARE] if fit.pruning.steps else [1.0]
    row_count, table = packed_rows(fit, [each.tree for each in fits]) if rows else (0, pack(None))
    packs = {"report": pack(report), "table": table}
    room = max(MAX_BYTES - sum(map(len, packs.values())), LEAST_ROOM)
    packs["arithmetic"] = pack(
        [
            arithmetic_data(each, int(share * room), share, private=not rows)
            for each, share in zip(fits, shares, strict=True)
        ]
    )
    return row_count, packs


def _filled(curves: Curves, **facts: Any) -> str:
    assets = jinja2.PackageLoader("mltrees.report", "assets")
    templates = jinja2.Environment(
        loader=assets,
        autoescape=True,
        undefined=jinja2.StrictUndefined,
        trim_blocks=True,
        lstrip_blocks=True,
    )
    templates.filters |= {"rows": spell_rows, "ratio": spell_ratio, "plural": plural}
    templates.filters |= {"as_typed": as_typed, "precise": precise}
    script = "\n".join(assets.get_source(templates, f"{name}.js")[0] for name in SCRIPTS)
    return templates.get_template("page.html").render(
        facts,
        script=script,
        script_hash=base64.b64encode(hashlib.sha256(script.encode()).digest()).decode(),
        working_style=stylesheet(),
        palette=palette,
        curves=curves,
        plot=base64.b64encode(figure_bytes(curves.plot(), "curves.svg")).decode(),
    )


FILE_OPTIONS = ("valid", "test", "output")


def command_line(command: str, data: object, keywords: Mapping[str, Any]) -> str:
    """The command that does what these keywords do.

    >>> command_line("build", "/home/me/my data.csv", {"raise_": False, "na": ("x", "y")})
    "mltrees build 'my data.csv' --no-raise --na x --na y"
    """
    words = [word for name, value in keywords.items() for word in _option(name, value)]
    return shlex.join(["mltrees", command, file_name(data), *words])


def file_name(source: object) -> str:
    """A path as it was given, or just its name if it leaves the working folder.

    >>> file_name("data/a.csv"), file_name("../me/a.csv"), file_name([{"a": "table in memory"}])
    ('data/a.csv', 'a.csv', 'DATA')
    """
    if not isinstance(source, str | os.PathLike):
        return "DATA"
    path = Path(source)
    return path.name if path.anchor or ".." in path.parts else str(os.fspath(source))


def _option(name: str, value: Any) -> Iterator[str]:
    if value is None or (name == "keep_case" and not value):
        return
    if name in FILE_OPTIONS and not isinstance(value, float):
        value = file_name(value)
    if name == "colours" and isinstance(value, Mapping):
        value = [f"{label}={colour}" for label, colour in value.items()]
    is_single = isinstance(value, str) or not hasattr(value, "__iter__")
    items = [value] if is_single else value
    for item in [",".join(map(str, items))] if name in ("names", "colours") else items:
        yield from as_arguments(name, item)
