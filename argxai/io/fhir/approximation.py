"""Approximate a result that is certainly abnormal but is no valid number, so that it still raises its alerts."""

import math
from bisect import bisect_right
from decimal import Context, Decimal

from argxai.io.findings import AmbiguousBoundError, FindingsReader
from argxai.io.signs import is_normal_value
from argxai.schema.errors import CaseError
from argxai.schema.spec import Finding

_DECIMAL_CONTEXT = Context(prec=4)  # `<3` becomes 2.999


def is_abnormal_interval(finding: Finding, minimum: float, maximum: float) -> bool:
    """Return whether a numeric finding declares normal values, and the closed interval holds none of them.

    Args:
        finding: Supplies `normal_range`, or `cuts` and the normal states.
        minimum: The interval's lower end.
        maximum: Its upper end.
    """
    if finding.normal_range:
        return maximum < finding.normal_range[0] or minimum > finding.normal_range[1]
    normal_flags = [is_normal_value(finding, state) for state in finding.states] if finding.cuts else []
    first_index, last_index = bisect_right(finding.cuts, minimum), bisect_right(finding.cuts, maximum)
    return any(normal_flags) and not any(normal_flags[first_index : last_index + 1])


def approximate_result(reader: FindingsReader, finding: Finding, raw_value: object, has_unit: bool) -> float | None:
    """Return the least abnormal valid number for a bound or a result beyond `limits`, or None if there is none.

    Args:
        reader: The pack's reader.
        finding: The finding that rejected `raw_value`.
        raw_value: The result as the record gives it.
        has_unit: Whether the record states its unit. A bare number beyond `limits` may be in another unit.
    """
    try:
        number = reader.parse_value(finding.model_copy(update={"limits": (None, None)}), raw_value)
    except AmbiguousBoundError as error:
        minimum, maximum = error.interval
        number = _round_inward(minimum, maximum) if is_abnormal_interval(finding, minimum, maximum) else None
    except CaseError:
        return None
    if not isinstance(number, float) or (finding.limits[0] is not None and number < finding.limits[0]):
        return None
    if finding.limits[1] is not None and number > finding.limits[1]:
        return float(finding.limits[1]) if finding.clamp_to_maximum and has_unit else None
    return number


def _round_inward(minimum: float, maximum: float) -> float:
    """Return the finite end of a half-infinite interval. An exclusive end moves inward by one decimal step."""
    is_upper_bound = math.isinf(minimum)
    end = maximum if is_upper_bound else minimum
    threshold = Decimal(f"{end:.12g}")
    if float(threshold) == end:
        return end
    return float(threshold.next_minus(_DECIMAL_CONTEXT) if is_upper_bound else threshold.next_plus(_DECIMAL_CONTEXT))
