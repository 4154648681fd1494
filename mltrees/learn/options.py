"""The settings of the one learner, and the presets that name well-known sets of them."""

from collections.abc import Mapping
from dataclasses import dataclass
from numbers import Integral, Real
from typing import Any, Literal, TypedDict, get_args

from mltrees._util.messages import InputError, check_keywords, listing
from mltrees._util.text import spell_number
from mltrees.learn.criteria import CRITERIA

SplitRule = Literal["multiway", "binary"]
NumericRule = Literal["threshold", "median"]
MissingRuleName = Literal["fractional", "by-class", "value", "mode", "drop"]
EmptyBranches = Literal["keep", "drop"]
PruneMethod = Literal[
    "none", "greedy", "bottom-up", "pessimistic", "cost-complexity", "chi-square", "pre"
]
PruneCost = Literal["impurity", "error"]
ThresholdRule = Literal["gain", "ratio"]
PresetName = Literal["id3", "cart", "c45"]

LARGEST = 2**63

CRITERION_ALIASES = {
    "gain": "entropy",
    "id3": "entropy",
    "gain_ratio": "gain-ratio",
    "variance": "squared-error",
    "squared_error": "squared-error",
}

CHOICES: dict[str, tuple[str, ...]] = {
    "criterion": tuple(CRITERIA),
    "splits": get_args(SplitRule),
    "numeric": get_args(NumericRule),
    "threshold_by": get_args(ThresholdRule),
    "missing": get_args(MissingRuleName),
    "empty_branches": get_args(EmptyBranches),
    "prune": get_args(PruneMethod),
    "prune_cost": get_args(PruneCost),
    "preset": get_args(PresetName),
}

OVER = {
    "depth": "max_depth",
    "leaves": "alpha",
    "alpha": "alpha",
    "min-leaf": "min_leaf",
    "confidence": "confidence",
    "significance": "significance",
    "size": "",
}
"""What `tune --over` takes, and the option that each varies."""

PRESETS: dict[str, dict[str, Any]] = {
    "id3": {"criterion": "entropy"},
    "cart": {"criterion": "gini", "splits": "binary"},
    "c45": {
        "criterion": "gain-ratio",
        "min_leaf": 2,
        "min_gain": 0,
        "cut_penalty": True,
        "gain_guard": True,
        "collapse": True,
        "c45_rules": True,
        "prune": "pessimistic",
        "raise_": True,
    },
}

# An option, the setting that it depends on, and the values of that setting that give it a meaning.
DEPENDENCIES = (
    ("gain_guard", "criterion", tuple(name for name in CRITERIA if CRITERIA[name].is_ratio)),
    ("threshold_by", "criterion", tuple(name for name in CRITERIA if CRITERIA[name].is_ratio)),
    ("threshold_by", "numeric", ("threshold",)),
    ("significance", "prune", ("chi-square",)),
    ("raise_", "prune", ("bottom-up", "pessimistic")),
    ("confidence", "prune", ("pessimistic",)),
    ("alpha", "prune", ("cost-complexity",)),
    ("prune_cost", "prune", ("cost-complexity",)),
    ("cut_penalty", "numeric", ("threshold",)),
    ("subset_penalty", "splits", ("binary",)),
)

NEED_CLASSES: dict[str, tuple[str, ...] | None] = {
    "preset": ("c45",),
    "missing": ("by-class",),
    "prune": ("pessimistic", "chi-square"),
    **dict.fromkeys(("collapse", "c45_rules", "class_weight")),
}
"""The options, or their values, that mean nothing for regression."""


class Growing(TypedDict, total=False):
    """The keywords that set `Options`. None means the preset's value, or else the default."""

    preset: str | None
    criterion: str | None
    splits: str | None
    numeric: str | None
    missing: str | None
    no_reuse: bool | None
    min_split: float | None
    min_leaf: float | None
    max_depth: int | None
    min_gain: float | None
    empty_branches: str | None
    cut_penalty: bool | None
    subset_penalty: bool | None
    gain_guard: bool | None
    collapse: bool | None
    c45_rules: bool | None
    prune: str | None
    raise_: bool | None
    confidence: float | None
    alpha: float | None
    prune_cost: str | None
    seed: int | None
    max_leaves: int | None
    max_features: float | str | None
    root: str | None
    threshold_by: str | None
    significance: float | None
    class_weight: str | Mapping[Any, float] | None


@dataclass(frozen=True)
class Options:
    """How a tree is grown and pruned. Make one with `Options.of`, which checks the settings."""

    preset: PresetName | None = None
    criterion: str = "entropy"
    splits: SplitRule = "multiway"
    numeric: NumericRule = "threshold"
    missing: MissingRuleName = "fractional"
    no_reuse: bool = False
    min_split: float = 2
    min_leaf: float = 1
    max_depth: int | None = None
    min_gain: float | None = None
    empty_branches: EmptyBranches = "keep"
    cut_penalty: bool = False
    subset_penalty: bool = False
    gain_guard: bool = False
    collapse: bool = False
    c45_rules: bool = False
    prune: PruneMethod = "none"
    raise_: bool = False
    confidence: float = 0.25
    alpha: float | None = None
    prune_cost: PruneCost = "impurity"
    seed: int = 0
    max_leaves: int | None = None
    max_features: float | str | None = None
    root: str | None = None
    threshold_by: ThresholdRule = "gain"
    significance: float = 0.05
    class_weight: str | None = None  # "balanced", or as in "Yes=5,No=1"

    @classmethod
    def of(cls, /, **keywords: Any) -> "Options":
        """The preset's settings, overridden by those given.

        >>> Options.of(preset="cart", criterion="gain").keywords()
        {'preset': 'cart', 'criterion': 'entropy'}
        """
        check_keywords(keywords, Growing.__annotations__, "growing")
        given = {name: _checked(name, value) for name, value in keywords.items()}
        given = {name: value for name, value in given.items() if value is not None}
        settings = vars(cls()) | PRESETS.get(given.get("preset", ""), {}) | given
        for name, needed, values in DEPENDENCIES:
            if settings[needed] in values:
                continue
            if given.get(name, False) is not False:
                raise InputError(f"{flag(name)} needs {flag(needed)} {' or '.join(values)}")
            settings[name] = getattr(cls, name)  # The preset's choice lapses.
        options = cls(**settings)
        if CRITERIA[options.criterion].is_for_numbers:
            options._refuse_what_needs_classes()
        for name in ("cut_penalty", "subset_penalty"):
            if settings[name] and not CRITERIA[options.criterion].is_in_bits:
                raise InputError(
                    f"{flag(name)} is in bits, so it has no meaning with --criterion "
                    f"{options.criterion}; choose another or add {flag('no_' + name)}"
                )
        if settings["preset"] == "id3" and (settings["cut_penalty"] or "numeric" in given):
            raise InputError(
                "--preset id3 makes no thresholds, so it takes no --numeric or --cut-penalty"
            )
        return options

    @classmethod
    def for_target(cls, is_regression: bool, keywords: Mapping[str, Any]) -> "Options":
        """As `of`, but a numeric target is scored by squared error unless a criterion is given."""
        if is_regression and keywords.get("criterion") is None:
            keywords = {**keywords, "criterion": "squared-error"}
        return cls.of(**keywords)

    def _refuse_what_needs_classes(self) -> None:
        for name, values in NEED_CLASSES.items():
            if (value := getattr(self, name)) and (values is None or value in values):
                raise InputError(
                    f"{' '.join(as_arguments(name, value))} needs classes, and this target is a "
                    "number; leave it out, or give --task classification"
                )

    def keywords(self) -> dict[str, Any]:
        """Keywords from which `Options.of` makes these options again; defaults are left out."""
        preset = PRESETS.get(self.preset or "", {})
        lapsed = [name for name, on, values in DEPENDENCIES if getattr(self, on) not in values]
        return {
            name: value
            for name, value in vars(self).items()
            if name not in lapsed and value != preset.get(name, getattr(Options, name))
        }

    @property
    def all_categorical(self) -> bool:
        """Whether numbers are treated as categories, as ID3 does."""
        return self.preset == "id3"

    @property
    def tolerance(self) -> float:
        """Scores or weights this close are tied."""
        return 1e-6 if self.c45_rules else 1e-9


def flag(name: str) -> str:
    """An option as the command line spells it."""
    return "--" + name.strip("_").replace("_", "-")


def check_not_growing(keywords: Mapping[str, Any]) -> None:
    """Refuse options that were given beside a finished tree."""
    if given := [flag(name) for name, value in keywords.items() if value is not None]:
        raise InputError(f"--model is already grown, so it takes no {listing(given)}")


def as_arguments(name: str, value: object) -> list[str]:
    """The words that set an option on the command line.

    >>> as_arguments("raise_", False), as_arguments("min_leaf", 2.0)
    (['--no-raise'], ['--min-leaf', '2'])
    """
    if isinstance(value, bool):
        return [flag(name if value else f"no_{name}")]
    return [flag(name), spell_number(value) if isinstance(value, float) else str(value)]


def _checked(name: str, value: Any) -> Any:
    """The value in its plain Python format, if the option can take it."""
    if value is None:
        return None
    if name in CHOICES:
        choice = CRITERION_ALIASES.get(str(value), value) if name == "criterion" else value
        if choice not in CHOICES[name]:
            raise InputError(f"{flag(name)} cannot be {value!r}; choose {listing(CHOICES[name])}")
        return str(choice)
    if isinstance(getattr(Options, name), bool):
        if value not in (True, False):
            raise InputError(f"{flag(name)} is True or False, not {value!r}")
        return bool(value)

    if name == "class_weight" and isinstance(value, Mapping):
        return ",".join(f"{label}={weight}" for label, weight in value.items())
    if name in ("root", "class_weight") or (name == "max_features" and value in ("sqrt", "log2")):
        return str(value)

    whole = name in ("max_depth", "seed", "max_leaves")
    is_number = isinstance(value, Integral if whole else Real)
    if not (is_number and 0 <= value < (LARGEST if whole else 1e300)):
        kind = "a whole number" if whole else "a number"
        raise InputError(f"{flag(name)} must be {kind}, 0 or more, not {value!r}")
    if name == "confidence" and not 0 < float(value) <= 0.5:
        raise InputError(f"--confidence must be above 0 and at most 0.5, not {value!r}")
    if name in ("max_leaves", "max_features", "significance") and not value:
        raise InputError(f"{flag(name)} must be above 0")
    if name == "significance" and float(value) >= 1:
        raise InputError(f"--significance is a probability, such as 0.05, not {value!r}")
    return int(value) if isinstance(value, Integral) else float(value)
