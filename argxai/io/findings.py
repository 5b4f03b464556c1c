"""Parse and validate user-entered findings into a `Case`."""

import math
import re
from bisect import bisect_right
from collections.abc import Mapping
from copy import replace

from argxai.io.dummies import decode_dummies
from argxai.io.names import (
    AMBIGUOUS_COMMA_PATTERN,
    MAX_TEXT_LENGTH,
    NUMBER_PATTERN,
    NormalizedNameIndex,
    normalize_name,
    normalize_name_cached,
)
from argxai.io.reports import store_reports
from argxai.io.signs import find_normal_state
from argxai.io.units import UnitConversionError, convert_value
from argxai.schema.base import Value
from argxai.schema.case import Case, FindingReport
from argxai.schema.errors import CaseError, LimitError, suggest_name
from argxai.schema.input_terms import list_input_terms
from argxai.schema.spec import Finding, PackSpec

MAX_REPORTS = 20  # for one finding

TRUE_TOKENS = frozenset({"present", "yes", "true", "1", "y", *list_input_terms("true")})
FALSE_TOKENS = frozenset({"absent", "no", "false", "0", "n", *list_input_terms("false")})
UNKNOWN_TOKENS = frozenset(
    {"", "unknown", "?", "na", "n/a", "nan", "null", "n.a.", "n.d.", *list_input_terms("unknown")}
)
# For numeric findings only, because "-" can also mean negative.
MISSING_NUMBER_TOKENS = frozenset({"-", "--", "\u2013", "\u2014", ".", "nd"})
CENSORED_VALUE_PATTERN = re.compile(r"(?P<sign>[<>]=?|[≤≥])\s*(?P<number>[+-]?[\d.,]+.*)")
# A number and its unit. A unit that starts with a power of ten, as in "5 10^9/L", must be set apart by a space.
_QUANTITY_PATTERN = re.compile(
    rf"(?P<number>(?i:{NUMBER_PATTERN.pattern}))(?P<unit>\s*(?:[^\W\d_]|[%°º℃℉×*\[{{]|/[^\W\d]).*|\s+10\D.*/.*)"
)


class AmbiguousBoundError(CaseError):
    """A censored value such as "<10" does not determine a single state of its finding."""

    interval: tuple[float, float]  # the possible values, from `compute_censored_interval`


def compute_censored_interval(comparator: str, threshold: float) -> tuple[float, float]:
    """Return the inclusive (minimum, maximum) of a censored value such as "<3". One end is infinite.

    Args:
        comparator: One of `<`, `<=`, `≤`, `>`, `>=` and `≥`.
        threshold: The number after the comparator.
    """
    infinite_end = -math.inf if comparator[0] in "<≤" else math.inf
    finite_end = math.nextafter(threshold, infinite_end) if comparator in ("<", ">") else threshold
    return min(finite_end, infinite_end), max(finite_end, infinite_end)


def _list_state_aliases(finding: Finding) -> list[tuple[str, str]]:
    """Return the unambiguous (alias, state) pairs. A state with the alias "absent" also matches "no" and "none"."""
    states_by_alias = {normalize_name(state): {state} for state in finding.states}
    for state, aliases in finding.state_aliases.items():
        normalized_aliases = set(map(normalize_name, aliases))
        for alias in normalized_aliases | (
            FALSE_TOKENS - {"0"} | {"none"} if "absent" in normalized_aliases else set()
        ):
            states_by_alias.setdefault(alias, set()).add(state)
    return [(alias, min(states)) for alias, states in sorted(states_by_alias.items()) if len(states) == 1]


def _build_state_index(finding: Finding) -> NormalizedNameIndex[str]:
    names = [(state, state) for state in finding.states] + (
        _list_state_aliases(finding) if finding.state_aliases else []
    )
    if finding.cuts:  # numeric input is a measurement, never a state code
        return NormalizedNameIndex(
            (name, state) for name, state in names if not NUMBER_PATTERN.fullmatch(normalize_name(name))
        )
    states_by_key = {normalize_name(state): state for state in finding.states}
    for synonyms in (TRUE_TOKENS, FALSE_TOKENS):
        matching_states = [state for key, state in states_by_key.items() if key in synonyms]
        # On a scale of 0 to 3, "yes" must not map to 1; with states "2" and "absent", "0" must not map to "absent".
        if len(matching_states) == 1 and states_by_key.keys() <= TRUE_TOKENS | FALSE_TOKENS:
            names += [(synonym, matching_states[0]) for synonym in sorted(synonyms - states_by_key.keys())]
        elif len(matching_states) == 1 and not normalize_name(matching_states[0]).isdigit():
            names += [
                (synonym, matching_states[0])
                for synonym in sorted(synonyms - states_by_key.keys())
                if not synonym.isdigit()
            ]
    return NormalizedNameIndex(names)


class FindingsReader:
    """Parser that resolves finding names and values against a pack's specification."""

    def __init__(self, spec: PackSpec) -> None:
        """Index the pack's finding names, states and aliases.

        Args:
            spec: Supplies the findings and the source ranking.
        """
        self.spec = spec
        id_entries = [(finding.id, finding) for finding in spec.findings]
        self._finding_index = NormalizedNameIndex(
            id_entries + [(alias, finding) for finding in spec.findings for alias in finding.aliases]
        )
        self._state_indexes = {finding.id: _build_state_index(finding) for finding in spec.findings}

        self._dummy_index = NormalizedNameIndex(
            (column, (finding.id, column)) for finding in spec.findings for column in finding.dummies
        )
        self._screening_index = NormalizedNameIndex((question.id, question) for question in spec.screening)
        self._has_dummies = any(finding.dummies for finding in spec.findings)

    def is_finding_column(self, name: str) -> bool:
        """Return whether `name` identifies a finding or one of its dummy columns.

        Args:
            name: A column name, matched regardless of case and separators.
        """
        return self.match_finding(name) is not None or self._dummy_index.get(name) is not None

    def match_finding(self, name: str) -> Finding | None:
        """Return the finding that `name` identifies, or None.

        Args:
            name: A finding id or alias, matched regardless of case and separators.
        """
        return self._finding_index.get(name)

    def resolve_finding(self, name: object) -> Finding:
        """Return the finding that `name` identifies.

        Args:
            name: A finding id or alias; converted to a string.

        Raises:
            CaseError: If the pack has no such finding. The hint suggests the closest id.
        """
        if finding := self.match_finding(str(name)):
            return finding
        truncated_name = str(name)[:MAX_TEXT_LENGTH]
        hint = suggest_name(name, self.spec.finding_by_id) if self.spec.findings else "The pack defines no findings."
        raise CaseError(
            f"Pack '{self.spec.id}' has no finding '{truncated_name}'.", field=f"findings.{truncated_name}", cure=hint
        )

    def parse_value(self, finding: Finding, raw_value: object) -> Value | None:
        """Return the state or number that `raw_value` denotes, or None for unknown.

        Args:
            finding: Supplies the states, cuts, unit and limits. A number is discretized if it has cuts.
            raw_value: A scalar as entered.

        Raises:
            CaseError: If `raw_value` is not valid for `finding`.
        """
        return _discretize_value(finding, self._read_value(finding, raw_value))

    def read_report(self, finding: Finding, source: str, raw_value: object) -> FindingReport | None:
        """Return one source's report of a finding, or None if its value is unknown.

        Args:
            finding: Supplies the states, cuts, unit and limits.
            source: Who or what reports it.
            raw_value: A scalar as entered.

        Raises:
            CaseError: If `raw_value` is not valid for `finding`.
        """
        if (value := self._read_value(finding, raw_value)) is None:
            return None
        measurement = value if finding.cuts and isinstance(value, float) else None
        return FindingReport(source, _discretize_value(finding, value), measurement)

    def read_case(self, raw_findings: object) -> Case:
        """Return the validated case.

        Args:
            raw_findings: A mapping of finding names to values. A value may also be a list of `{source, value}` reports.

        Raises:
            CaseError: If `raw_findings` is not a mapping, has an invalid name or value, or gives a finding conflicting
                values.
            LimitError: If a finding has more than `MAX_REPORTS` reports.
        """
        if not isinstance(raw_findings, Mapping):
            hint = 'Use the format {"findings": {"name": "value"}}.'
            raise CaseError(
                f"The case is not a mapping of findings to values, got {type(raw_findings).__name__}.",
                field="findings",
                cure=hint,
            )
        entries: dict[str, Value | tuple[FindingReport, ...] | None] = {}
        screened_states: dict[str, str] = {}
        for name, raw_value in self._merge_dummies(raw_findings) if self._has_dummies else raw_findings.items():
            if self.spec.screening and not self.match_finding(str(name)) and self._screening_index.get(str(name)):
                screened_states |= self._read_screening_answer(str(name), raw_value)
                continue
            finding = self.resolve_finding(name)
            is_report_list = isinstance(raw_value, list | tuple | dict)
            entry = self._read_reports(finding, raw_value) if is_report_list else self._read_value(finding, raw_value)
            if entries.setdefault(finding.id, entry) != entry:
                hint = "Remove the duplicate, or list the values as reports, each with its source."
                message = f"'{finding.id}' is given twice, with different values."
                raise CaseError(message, field=f"findings.{finding.id}", cure=hint)

        case = Case()
        for finding in self.spec.findings:
            entry = entries.get(finding.id, screened_states.get(finding.id))
            if isinstance(entry, tuple):
                store_reports(case, finding.id, entry, self.spec.sources)
            elif entry is not None:
                case.findings[finding.id] = _discretize_value(finding, entry)
                if finding.cuts and isinstance(entry, float):
                    case.measurements[finding.id] = entry
        return case

    def _read_screening_answer(self, name: str, raw_value: object) -> dict[str, str]:
        """Return the normal state of each finding of the screening question `name`, for the answer "none".

        Raises:
            CaseError: If `raw_value` is another answer.
        """
        question, answer = self._screening_index.get(name), normalize_name(str(raw_value)[:MAX_TEXT_LENGTH])
        if question is None or raw_value is None or answer in UNKNOWN_TOKENS:
            return {}
        if answer not in FALSE_TOKENS | {"none", "noneofthem", *list_input_terms("none")}:
            raise CaseError(
                f"The screening question '{question.id}' takes only the answer 'none'.",
                field=f"findings.{question.id}",
                cure=f"Give each finding that is present by its own name: {', '.join(question.findings)}.",
            )
        states = {name: find_normal_state(self.spec.finding_by_id[name]) for name in question.findings}
        return {finding_id: state for finding_id, state in states.items() if state is not None}

    def _merge_dummies(self, raw_findings: Mapping[object, object]) -> list[tuple[object, object]]:
        """Return the (name, value) pairs, with the dummy columns of each finding replaced by its id and state."""
        entries: list[tuple[object, object]] = []
        flags_by_finding: dict[str, dict[str, bool | None]] = {}
        for name, raw_value in raw_findings.items():
            if self.match_finding(str(name)) or not (dummy := self._dummy_index.get(str(name))):
                entries.append((name, raw_value))
            else:
                flags_by_finding.setdefault(dummy[0], {})[dummy[1]] = _parse_flag(dummy[1], raw_value)
        return entries + [
            (finding_id, decode_dummies(self.spec.finding_by_id[finding_id], flags))
            for finding_id, flags in flags_by_finding.items()
            if any(flag is not None for flag in flags.values())
        ]

    def _read_value(self, finding: Finding, raw_value: object) -> Value | None:
        if raw_value is None or (finding.missing_codes and _is_missing_code(finding, raw_value)):
            return None
        if isinstance(raw_value, float) and math.isfinite(raw_value) and not (finding.states or finding.missing_codes):
            return _check_limits(finding, float(raw_value))  # as below, without the conversion to text and back
        if isinstance(raw_value, list | dict):
            raise _create_finding_error(finding, f"must be a scalar value, got {type(raw_value).__name__}", None)
        text = str(raw_value)
        if len(text) > MAX_TEXT_LENGTH:
            raise _create_finding_error(finding, f"has a value of more than {MAX_TEXT_LENGTH} characters", None)
        if (state := self._state_indexes[finding.id].get(text)) is not None:
            return state
        if normalize_name_cached(text) in UNKNOWN_TOKENS or text == "<NA>":
            return None
        if normalize_name_cached(text) in MISSING_NUMBER_TOKENS and (
            finding.cuts or all(map(str.isdecimal, finding.states))
        ):
            return None
        if finding.states and not finding.cuts:
            hint = suggest_name(text, [*finding.states, "unknown"])
            if len(finding.states) > 2 and all(map(str.isdecimal, [text, *finding.states])):
                hint += " If it is a count, wrap the model with it in `numeric`."
            raise _create_finding_error(finding, f"has no state '{text}'", hint)
        if censored_match := CENSORED_VALUE_PATTERN.fullmatch(text.strip()):
            return _parse_censored_value(finding, censored_match)
        return _parse_number(finding, raw_value)

    def _read_reports(self, finding: Finding, raw_reports: object) -> tuple[FindingReport, ...] | None:
        report_entries = raw_reports if isinstance(raw_reports, list | tuple) else [raw_reports]
        if len(report_entries) > MAX_REPORTS:
            raise LimitError(f"'{finding.id}' has more than {MAX_REPORTS} reports.", field=f"findings.{finding.id}")
        reports: dict[str, FindingReport] = {}
        for entry in report_entries:
            if not isinstance(entry, Mapping) or set(entry) - {"rank"} != {"source", "value"} or not entry["source"]:
                raise _create_finding_error(
                    finding, "has a faulty report", 'Write each report as {"source": "witness", "value": "present"}.'
                )
            source = " ".join(str(entry["source"]).split())[:MAX_TEXT_LENGTH]
            if (report := self.read_report(finding, source, entry["value"])) is None:
                continue
            if (rank := entry.get("rank")) is not None:
                if type(rank) is not int:
                    raise _create_finding_error(
                        finding, "has a rank that is not an integer", "Rank from 1, the highest."
                    )
                report = replace(report, rank=rank)
            if reports.setdefault(normalize_name(source), report).value != report.value:
                raise _create_finding_error(
                    finding, f"has two different reports from '{source}'", "Use a distinct name for each source."
                )
        return tuple(reports[source] for source in sorted(reports)) or None


def convert_to_finding_unit(finding: Finding, number: float, unit: str) -> float:
    """Return a measurement in the finding's unit.

    Args:
        finding: Supplies the target unit and the molar mass.
        number: The measured value.
        unit: Its unit, as a UCUM code or a common spelling.

    Raises:
        CaseError: If the finding has no unit, or `unit` cannot be converted to it. The message names both units.
    """
    field = f"findings.{finding.id}"
    if not finding.unit:
        message = f"'{finding.id}' must be a number, not '{number:g} {unit}': it declares no unit to convert to."
        raise CaseError(message, field=field, cure="Give the number alone, in the unit that the model takes.")
    try:
        return convert_value(number, unit, finding.unit, finding.molar_mass)
    except UnitConversionError as error:
        message = f"'{finding.id}' must be a number in {finding.unit}, and '{unit}' cannot be converted: {error}."
        raise CaseError(message, field=field, cure=f"Give it in {finding.unit}, or leave it unknown.") from None


def _is_missing_code(finding: Finding, raw_value: object) -> bool:
    text = str(raw_value).strip()[:MAX_TEXT_LENGTH]
    number = float(text.replace(",", ".")) if NUMBER_PATTERN.fullmatch(text) else None
    return text in finding.missing_codes or number in finding.missing_codes


def _parse_flag(column: str, raw_value: object) -> bool | None:
    text = str(raw_value)[:MAX_TEXT_LENGTH]
    token = normalize_name(text.removesuffix(".0"))
    if raw_value is None or token in UNKNOWN_TOKENS or text == "<NA>":
        return None
    if token not in TRUE_TOKENS and token not in FALSE_TOKENS:
        raise CaseError(f"The dummy column '{column}' must be 0 or 1, not '{text}'.", field=f"findings.{column}")
    return token in TRUE_TOKENS


def _parse_censored_value(finding: Finding, censored_match: re.Match[str]) -> str:
    interval = compute_censored_interval(censored_match["sign"], _parse_number(finding, censored_match["number"]))
    first_index, last_index = (bisect_right(finding.cuts, endpoint) for endpoint in interval)
    if finding.cuts and first_index == last_index:
        return finding.states[first_index]
    reason = (
        f"spans the ranges {', '.join(finding.states[first_index : last_index + 1])}"
        if finding.cuts
        else "is only a bound"
    )
    message = f"'{finding.id}' is '{censored_match[0]}', which {reason}."
    error = AmbiguousBoundError(message, field=f"findings.{finding.id}", cure="Give a number, or leave it unknown.")
    error.interval = interval
    raise error


def _parse_number(finding: Finding, raw_value: object) -> float:
    text = str(raw_value).strip().casefold().removesuffix((finding.unit or "").casefold()).strip()
    unit = None
    if not NUMBER_PATTERN.fullmatch(text) and (quantity_match := _QUANTITY_PATTERN.fullmatch(str(raw_value).strip())):
        text, unit = quantity_match["number"].casefold(), quantity_match["unit"].strip()
    if AMBIGUOUS_COMMA_PATTERN.fullmatch(text):
        hint = f"Write {text.replace(',', '')} or {text.replace(',', '.')}."
        raise _create_finding_error(finding, f"is '{raw_value}', where the comma may mark decimals or thousands", hint)
    number = float(text.replace(",", ".")) if NUMBER_PATTERN.fullmatch(text) else math.inf
    if unit and math.isfinite(number):
        number = convert_to_finding_unit(finding, number, unit)
    if not math.isfinite(number):
        raise _create_finding_error(
            finding, f"must be a number, not '{raw_value}'", "Give a number, or leave it unknown."
        )
    return _check_limits(finding, number)


def _check_limits(finding: Finding, number: float) -> float:
    minimum, maximum = finding.limits
    if minimum is not None and number < minimum:
        raise _create_finding_error(finding, f"is {number:g}", f"The value must be at least {minimum:g}.")
    if maximum is not None and number > maximum:
        raise _create_finding_error(finding, f"is {number:g}", f"The value must be at most {maximum:g}.")
    return number + 0.0


def _discretize_value[Maybe: (Value, Value | None)](finding: Finding, value: Maybe) -> Maybe:
    return finding.discretize(value) if isinstance(value, float) else value


def _create_finding_error(finding: Finding, message: str, hint: str | None) -> CaseError:
    return CaseError(f"'{finding.id}' {message}.", field=f"findings.{finding.id}", cure=hint)
