"""Classify findings as signs or risk factors, values as normal, and hypotheses as the absence of disease.

`pack.yaml` can declare each of these. Where it does not, as in a learned or wrapped pack, they follow from the names.
"""

import re
from functools import lru_cache

from argxai.io.names import normalize_name_cached
from argxai.schema.base import Value
from argxai.schema.input_terms import join_input_terms, list_input_terms
from argxai.schema.spec import Finding, HypothesisSpec, PackSpec

_NORMAL_STATE_NAMES = frozenset(
    {"absent", "notpresent", "no", "n", "false", "0", "none", "never", "normal", "negative", "neg"}
    | {*list_input_terms("false"), *list_input_terms("normal")}
)
_RISK_FACTOR_PATTERN = re.compile(
    r"\b(age|sex|gender|female|male|race|ethnicity|smok(er|es|ing)|history|hx|demographics?|risk factors?"
    rf"|{join_input_terms('risk_factor_patterns')})\b"
)
_RISK_FACTOR_GROUP_PATTERN = re.compile(r"demographics?|riskfactors?")
_ABSENCE_PATTERN = re.compile(
    r"^((no|not|non|without) .*|none|normal|norm|healthy|well|controls?|negative|absent"
    rf"|{join_input_terms('absence_patterns')})$"
)
# These denote the absence of the other class only if there are two: of three stages, 0 may be a disease.
_NEGATIVE_CLASS_PATTERN = re.compile(r"^(class |outcome )?(0|-1)$|^(benign|alive|survived|survival|low)$")


@lru_cache(maxsize=4096)
def _split_words(name: str) -> str:
    """Return an identifier in lower case, with spaces in place of underscores and camel case boundaries."""
    return " ".join(re.sub(r"_|(?<=\w)-|(?<=[a-z])(?=[A-Z])", " ", name).casefold().split())


def is_risk_factor(finding: Finding) -> bool:
    """Return whether a finding is a demographic or a risk factor, and so no sign of a present disease.

    Args:
        finding: Supplies `risk_factor`, or else the id and group from which it is inferred.
    """
    if finding.risk_factor is not None:
        return finding.risk_factor
    return bool(
        _RISK_FACTOR_PATTERN.search(_split_words(finding.id))
        or _RISK_FACTOR_GROUP_PATTERN.fullmatch(normalize_name_cached(finding.group or ""))
    )


def is_normal_value(finding: Finding, value: Value) -> bool:
    """Return whether a value means that the sign is absent, or the result normal.

    Args:
        finding: Supplies `normal_states`, or else the names and aliases of the states.
        value: A state, or a number. Of numbers, only a 0 at the lower end of the finding's range is normal.
    """
    if not finding.states:
        return value == 0 and finding.range is not None and finding.range[0] == 0
    if finding.normal_states is not None:
        return value in finding.normal_states
    aliases = finding.state_aliases.get(str(value), ())
    # A code with a label means what the label says.
    names = aliases if aliases and str(value).isdecimal() else (str(value), *aliases)
    return not _NORMAL_STATE_NAMES.isdisjoint(map(normalize_name_cached, names))


def find_normal_state(finding: Finding) -> str | None:
    """Return the state that the answer "none of them" sets, or None unless there is exactly one normal state.

    Args:
        finding: Any finding. One that is a number has no such state.
    """
    states = [] if finding.cuts else [state for state in finding.states if is_normal_value(finding, state)]
    return states[0] if len(states) == 1 else None


def is_present_sign(finding: Finding, value: Value) -> bool:
    """Return whether a known finding is neither a risk factor nor absent or normal.

    Args:
        finding: The finding's specification.
        value: Its state or number in the case.
    """
    return not (is_risk_factor(finding) or is_normal_value(finding, value))


def denotes_absence(hypothesis: HypothesisSpec, hypothesis_count: int) -> bool:
    """Return whether a hypothesis is the absence of disease, such as "healthy".

    Args:
        hypothesis: Supplies `absence`, or else the id from which it is inferred.
        hypothesis_count: The number of hypotheses that compete, including this one.
    """
    if hypothesis.absence is not None:
        return hypothesis.absence
    name = _split_words(hypothesis.id)
    is_negative_class = _NEGATIVE_CLASS_PATTERN.search(name) or normalize_name_cached(name) in _NORMAL_STATE_NAMES
    return bool(_ABSENCE_PATTERN.search(name) or (hypothesis_count == 2 and is_negative_class))


def requires_present_sign(spec: PackSpec, hypothesis_id: str) -> bool:
    """Return whether a hypothesis is a diagnosis, and neither the absence of disease nor a side of a threshold.

    Args:
        spec: Supplies the hypotheses and the cut-offs.
        hypothesis_id: A hypothesis or subtype id.
    """
    rival_count = len(spec.hypotheses) if spec.mode == "exclusive" and hypothesis_id in spec.hypothesis_ids else 0
    is_risk = hypothesis_id in spec.cutoffs or (spec.decision is not None and rival_count == 2)
    return not (is_risk or denotes_absence(spec.hypothesis_by_id[hypothesis_id], rival_count))
