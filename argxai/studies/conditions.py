"""Cross factors into conditions, and counterbalance their order across arms."""

from collections.abc import Mapping, Sequence
from itertools import product

from argxai.schema.errors import OptionError, suggest_name
from argxai.studies.design import CONTROL_STYLE, FACTORS, Design
from argxai.studies.replication import REPLICATION_LEVELS
from argxai.studies.study import StudyCondition

_DEFAULT_LEVELS = {"style": ["adaptive"], "audience": ["expert"], "lang": ["en"], "uncertainty": ["shown"]}
_EXPLANATION_ONLY_FACTORS = ("method", "reasons", "figure")


def resolve_levels(design: Design, has_figure: bool) -> dict[str, list[str]]:
    """Merge the design's factor levels with the defaults.

    Args:
        design: Supplies `factors`, `replication` and `control`.
        has_figure: Whether the pack defines a figure.

    Returns:
        The levels of each applicable factor, in `FACTORS` order.

    Raises:
        OptionError: If the design shows a figure that the pack lacks, or uses a style that replication mode lacks.
    """
    provided_levels = design.factors.model_dump(exclude_none=True)
    if "shown" in provided_levels.get("figure", ()) and not has_figure:
        raise OptionError(
            "factors.figure includes 'shown', but the pack has no figure.",
            field="factors.figure",
            cure="Remove the factor.",
        )
    default_levels = _DEFAULT_LEVELS | ({"figure": ["shown"]} if has_figure else {})
    default_levels |= REPLICATION_LEVELS if design.replication else {}
    levels = default_levels | {
        factor: [str(level) for level in factor_levels] for factor, factor_levels in provided_levels.items()
    }
    styles = REPLICATION_LEVELS["style"]
    if design.replication and (
        unknown_styles := [style for style in levels["style"] if style not in (*styles, CONTROL_STYLE)]
    ):
        message = f"Replication mode has no style '{unknown_styles[0]}'."
        raise OptionError(message, field="factors.style", cure=suggest_name(unknown_styles[0], styles))
    if design.control and CONTROL_STYLE not in levels["style"]:
        levels["style"] = [*levels["style"], CONTROL_STYLE]
    return {factor: levels[factor] for factor in FACTORS if factor in levels}


def cross_factors(design: Design, levels: Mapping[str, Sequence[str]]) -> list[list[StudyCondition]]:
    """Build the full factorial design, grouped by the between-subject factors.

    Args:
        design: Determines which factors are between-subject.
        levels: The levels of each factor.

    Returns:
        One list of conditions per group of raters.
    """
    between_subject_factors = [factor for factor in levels if design.is_between_subject(factor)]
    varied_factors = [factor for factor in levels if len(levels[factor]) > 1] or ["style"]
    groups: dict[tuple[str, ...], dict[str, StudyCondition]] = {}
    for combination in product(*levels.values()):
        condition_levels = dict(zip(levels, combination, strict=True))
        group = groups.setdefault(tuple(condition_levels[factor] for factor in between_subject_factors), {})
        if condition_levels["style"] == CONTROL_STYLE:
            condition_levels = {
                factor: level for factor, level in condition_levels.items() if factor not in _EXPLANATION_ONLY_FACTORS
            }
        name = ", ".join(
            _format_level(factor, condition_levels[factor]) for factor in varied_factors if factor in condition_levels
        )
        group[name] = StudyCondition(name=name, levels=condition_levels)
    # Merge control groups that differ only in a factor that does not apply to the control condition.
    return list({tuple(group): list(group.values()) for group in groups.values()}.values())


def _format_level(factor: str, level: str) -> str:
    return f"{factor} {level}" if factor in ("reasons", "uncertainty", "figure") else level


def build_williams_square(size: int) -> list[list[int]]:
    """Build a balanced Latin square (Williams, 1949).

    Each index occurs equally often at each position, and equally often directly after each other index.

    >>> build_williams_square(4)
    [[0, 1, 3, 2], [1, 2, 0, 3], [2, 3, 1, 0], [3, 0, 2, 1]]

    Args:
        size: The number of conditions.

    Returns:
        `size` permutations of `range(size)`. An odd `size` above 1 also needs each one reversed, which doubles the
        count.
    """
    first_row = [(position + 1) // 2 if position % 2 else -(position // 2) % size for position in range(size)]
    rows = [[(number + shift) % size for number in first_row] for shift in range(size)]
    return rows + [row[::-1] for row in rows] if size % 2 and size > 1 else rows


def build_schedules(case_count: int, condition_count: int, show_case_once: bool) -> list[list[tuple[int, int]]]:
    """Counterbalance cases and conditions for one group of raters. Each case advances one step in the Williams square.

    Args:
        case_count: The number of cases.
        condition_count: The number of conditions in the group.
        show_case_once: Whether an arm shows each case in one condition instead of in all.

    Returns:
        For each arm, its (case index, condition index) pairs in presentation order.
    """
    square = build_williams_square(condition_count)
    if show_case_once:
        return [[(case_index, row[case_index % condition_count]) for case_index in range(case_count)] for row in square]
    return [
        [
            (case_index, condition_index)
            for case_index in range(case_count)
            for condition_index in square[(arm_index + case_index) % len(square)]
        ]
        for arm_index in range(len(square))
    ]
