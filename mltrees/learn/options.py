"""The settings of the one learner, and the presets that name well-known sets of them."""

from dataclasses import asdict, dataclass
from numbers import Integral, Real
from typing import Any, Literal, TypedDict, get_args

from mltrees._util.messages import InputError, check_keywords, listing
from mltrees._util.text import spell_number
from mltrees.learn.criteria import CRITERIA

SplitKind = Literal["multiway", "binary"]
NumericRule = Literal["threshold", "median"]
MissingRuleName = Literal["fractional", "by-class", "value", "mode", "drop"]
EmptyBranches = Literal["keep", "drop"]
PruneMethod = Literal["none", "greedy", "bottom-up", "pessimistic", "cost-complexity"]
PresetName = Literal["id3", "cart", "c45"]

LARGEST = 2**63

CRITERION_ALIASES = {"gain": "entropy", "id3": "entropy", "gain_ratio": "gain-ratio"}

CHOICES: dict[str, tuple[str, ...]] = {
    "criterion": tuple(CRITERIA),
    "splits": get_args(SplitKind),
    "numeric": get_args(NumericRule),
    "missing": get_args(MissingRuleName),
    "empty_branches": get_args(EmptyBranches),
    "prune": get_args(PruneMethod),
    "preset": get_args(PresetName),
}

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
    ("raise_", "prune", ("bottom-up", "pessimistic")),
    ("confidence", "prune", ("pessimistic",)),
    ("alpha", "prune", ("cost-complexity",)),
    ("cut_penalty", "numeric", ("threshold",)),
)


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
    gain_guard: bool | None
    collapse: bool | None
    c45_rules: bool | None
    prune: str | None
    raise_: bool | None
    confidence: float | None
    alpha: float | None
    seed: int | None


@dataclass(frozen=True)
class Options:
    """How a tree is grown and pruned. Make one with `Options.of`, which checks the settings."""

    preset: PresetName | None = None
    criterion: str = "entropy"
    splits: SplitKind = "multiway"
    numeric: NumericRule = "threshold"
    missing: MissingRuleName = "fractional"
    no_reuse: bool = False
    min_split: float = 2
    min_leaf: float = 1
    max_depth: int | None = None
    min_gain: float | None = None
    empty_branches: EmptyBranches = "keep"
    cut_penalty: bool = False
    gain_guard: bool = False
    collapse: bool = False
    c45_rules: bool = False
    prune: PruneMethod = "none"
    raise_: bool = False
    confidence: float = 0.25
    alpha: float | None = None
    seed: int = 0

    @classmethod
    def of(cls, /, **keywords: Any) -> "Options":
        """The preset's settings, overridden by those given.

        >>> Options.of(preset="cart", criterion="gain").keywords()
        {'preset': 'cart', 'criterion': 'entropy'}
        """
        check_keywords(keywords, Growing.__annotations__, "growing")
        given = {name: _checked(name, value) for name, value in keywords.items()}
        given = {name: value for name, value in given.items() if value is not None}
        settings = asdict(cls()) | PRESETS.get(given.get("preset", ""), {}) | given
        for name, needed, values in DEPENDENCIES:
            if settings[needed] in values:
                continue
            if given.get(name, False) is not False:
                raise InputError(f"{flag(name)} needs {flag(needed)} {' or '.join(values)}")
            settings[name] = getattr(cls, name)  # The preset's choice lapses.
        if settings["cut_penalty"] and not CRITERIA[settings["criterion"]].is_in_bits:
            raise InputError(
                "C4.5's threshold penalty is in bits, so it has no meaning with "
                f"--criterion {settings['criterion']}; choose another or add --no-cut-penalty"
            )
        if settings["preset"] == "id3" and (settings["cut_penalty"] or "numeric" in given):
            raise InputError(
                "--preset id3 makes no thresholds, so it takes no --numeric or --cut-penalty"
            )
        return cls(**settings)

    def keywords(self) -> dict[str, Any]:
        """Keywords from which `Options.of` makes these options again; defaults are left out."""
        preset = PRESETS.get(self.preset or "", {})
        lapsed = [name for name, on, values in DEPENDENCIES if getattr(self, on) not in values]
        return {
            name: value
            for name, value in asdict(self).items()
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

    whole = name in ("max_depth", "seed")
    is_number = isinstance(value, Integral if whole else Real)
    if not (is_number and 0 <= value < LARGEST):
        kind = "a whole number" if whole else "a number"
        raise InputError(f"{flag(name)} must be {kind}, 0 or more, not {value!r}")
    if name == "confidence" and not 0 < float(value) <= 0.5:
        raise InputError(f"--confidence must be above 0 and at most 0.5, not {value!r}")
    return int(value) if isinstance(value, Integral) else float(value)
