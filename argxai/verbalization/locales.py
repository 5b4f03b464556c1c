"""Locale data, and the formatting of numbers, lists and sentences."""

import math
import re
from collections.abc import Iterable, Sequence
from decimal import Decimal
from itertools import pairwise

from argxai.schema.base import Schema, round_for_output
from argxai.schema.messages import fill_placeholders
from argxai.schema.phrases import StatePhrases

_QUOTE_CHARACTERS = "\"'”“»«"
_SUPERSCRIPTS = str.maketrans("-0123456789", "⁻⁰¹²³⁴⁵⁶⁷⁸⁹")
_MAX_EXACT_DIGITS = 6  # a number with more significant digits is computed rather than measured, and is rounded
_ROUNDED_DIGITS = 4
_POSITIONAL_EXPONENTS = range(-6, 9)  # other magnitudes are written with a power of ten


def capitalize_first(text: str) -> str:
    """Return `text` with an uppercase first letter, unless its second letter is uppercase, as in "pH".

    Args:
        text: The text, which may be empty.
    """
    return text[:1].upper() + text[1:] if text[1:2] == text[1:2].lower() else text


def to_sentence(text: str) -> str:
    """Return `text` with normalized whitespace, a capital first letter and final punctuation.

    Args:
        text: The text. If blank, the result is empty.
    """
    text = capitalize_first(" ".join(text.split()))
    # A quoted name such as “Smoker?” does not end a sentence.
    return text if not text or text[-1] in ".!?" or text.rstrip(_QUOTE_CHARACTERS).endswith(".") else f"{text}."


def _format_readable_number(value: float, step: float | None) -> str:
    if not math.isfinite(value):
        return str(value)
    number = Decimal(f"{value + 0.0:.12g}").normalize()
    exponent = number.adjusted()
    is_positional = exponent in _POSITIONAL_EXPONENTS
    if len(number.as_tuple().digits) > _MAX_EXACT_DIGITS:
        last_exponent = exponent - _ROUNDED_DIGITS + 1
        if is_positional:
            last_exponent = min(last_exponent, 0, Decimal(str(step or 1)).adjusted())
        number = Decimal(f"{round(value, -last_exponent):.12g}").normalize()
    if is_positional:
        return f"{number:f}"
    return f"{number.scaleb(-number.adjusted()):f} × 10{str(number.adjusted()).translate(_SUPERSCRIPTS)}"


class FindingNameRules(Schema):
    """How one language words a finding from its name alone. The patterns are case-insensitive regular expressions."""

    quoted_pattern: str = "(?!)"  # names that do not fit into a sentence as a noun phrase
    plural_pattern: str = "(?!)"
    coded_pattern: str = ""  # names for which 1 and 0 are codes, and do not mean present and absent
    quoted: str = "{name}"
    findings: dict[str, StatePhrases] = {}  # coded, and present_plural, absent_plural and other_plural

    def quote_name(self, name: str) -> str:
        """Return `name`, in quotation marks if it matches `quoted_pattern`.

        Args:
            name: A finding's display name.
        """
        return fill_placeholders(self.quoted, name=name) if re.search(self.quoted_pattern, name, re.I) else name

    def is_plural(self, name: str) -> bool:
        """Return whether `name` is an unquoted plural noun.

        Args:
            name: A finding's display name.
        """
        return self.quote_name(name) == name and re.search(self.plural_pattern, name, re.I) is not None

    def is_coded(self, name: str) -> bool:
        """Return whether the finding's states 0 and 1 are codes, as for sex.

        Args:
            name: A finding's display name.
        """
        return re.search(self.coded_pattern, name, re.I) is not None


def _round_boundary(boundary: float) -> float:
    """Return `boundary` in percent, with three significant digits in its distance from 0 or 100."""
    return float(f"{boundary * 100:.3g}") if boundary <= 0.9 else round(100 - float(f"{100 - boundary * 100:.3g}"), 8)


class Locale(Schema):
    """The contents of `<language>/words.yaml`."""

    conjunctions: dict[str, str]  # and, or, and_clause (before a main clause), and_nested (among lists of clauses)
    negations: tuple[str, ...]  # prefixes of negated phrases, whose scope could extend to the next list item
    negator: str  # no verb is shared with a clause that holds this word
    verb_last: tuple[str, ...]  # clause forms in which a shared final verb is elided
    plural_verbs: dict[str, str]  # for clauses that are a finding's noun and one of these verbs
    capitalizes_nouns: bool = False  # if so, a column name keeps its capitals as a finding's name
    decimal_mark: str
    numerals: tuple[str, ...]  # from zero
    percents: dict[str, str]
    estimates: dict[str, dict[str, str]]  # by audience
    horizons: dict[str, str]  # by unit of time: the prefix of "risk"
    ask: str
    more: str  # suffix of a truncated list
    patient_caution: str  # replaces a hypothesis's `caution` that has no patient form
    adapted: str  # around a rule's source that starts with "cf."
    disputed: str  # around a clause that rests on one of several conflicting reports
    findings: dict[str, StatePhrases]  # patterns for findings without phrases: present, absent, other
    region: StatePhrases  # patterns for a region of a signal
    region_spans: dict[str, str]  # its location: time, channel
    # By language code, because a locale inherits missing keys from English and these rules must not be inherited.
    names: dict[str, FindingNameRules] = {}
    mentions: dict[str, tuple[str, ...]]  # alternative patterns for a present or absent finding
    claims: dict[str, str]  # regular expressions for what a sentence must not claim without grounds
    statements: dict[str, str]  # by form
    rules: dict[str, str]  # for the texts that the rule engine generates
    warrants: dict[str, str]  # by scheme, for arguments that have no evidence of their own
    headings: dict[str, str]

    def format_number(self, value: float, decimal_places: int | None = None, step: float | None = None) -> str:
        """Return a number formatted with the locale's decimal mark.

        Args:
            value: The number.
            decimal_places: Digits after the decimal mark, or None for the number's own digits. More than six
                significant digits are rounded to four, but not beyond the decimal mark or `step`.
            step: The precision of the measurement, if known.
        """
        formatted_value = (
            _format_readable_number(value, step)
            if decimal_places is None
            else f"{round(value, decimal_places) + 0.0:.{decimal_places}f}"
        )
        return formatted_value.replace(".", self.decimal_mark)

    def format_score(self, min_value: float, max_value: float) -> str:
        """Return a point score, or its range if the bounds differ.

        Args:
            min_value: The score if all unknown items have their lowest value.
            max_value: The score if all unknown items have their highest value.
        """
        low, high = (f"{bound:g}".replace("-", "−").replace(".", self.decimal_mark) for bound in (min_value, max_value))
        return low if min_value == max_value else fill_placeholders(self.rules["score_range"], low=low, high=high)

    def format_citation(self, source: str) -> str:
        """Return a rule's source, with a leading "cf." put into this language's words.

        Args:
            source: The rule's `source`, which may be empty.
        """
        return fill_placeholders(self.adapted, source=source[4:]) if source.startswith("cf. ") else source

    def spell_count(self, count: int) -> str:
        """Return `count` as a word if `numerals` has it, and otherwise as digits.

        Args:
            count: The integer to format.
        """
        return self.numerals[count] if 0 <= count < len(self.numerals) else str(count)

    def format_boundary(self, boundary: float) -> str:
        """Return a threshold or band limit as a percentage, with up to three significant digits.

        Args:
            boundary: A probability strictly between 0 and 1.
        """
        return self.percents["exact"].replace("{n}", self.format_number(_round_boundary(boundary)))

    def format_percent(self, probability: float, boundaries: Sequence[float] = ()) -> str:
        """Return a percentage that is never 0% or 100%, since those would claim certainty.

        Args:
            probability: A probability in [0, 1].
            boundaries: Thresholds that rounding must not reach or cross. Near one, the result has more decimal places
                or reads "just under 10%".
        """
        percentage = round(probability * 100)
        if boundaries and (text := self._format_near_boundary(round_for_output(probability), boundaries)):
            return text
        form = "under" if percentage < 1 else "over" if percentage > 99 else "exact"
        return self.percents[form].replace("{n}", str(min(max(percentage, 1), 99)))

    def _format_near_boundary(self, probability: float, boundaries: Sequence[float]) -> str | None:
        """Return a percentage on the same side of each boundary as `probability`, or None if a whole one is."""
        nearest_boundary = min(boundaries, key=lambda boundary: abs(boundary - probability))
        if probability == nearest_boundary:
            return self.format_boundary(nearest_boundary)
        is_extreme = not 0.01 <= nearest_boundary <= 0.99  # "under 1%" and "over 99%" would not tell the side
        for decimal_places in range(4 if is_extreme else 2):
            percentage = round(probability * 100, decimal_places)
            is_consistent = all(
                (percentage - _round_boundary(boundary)) * (probability - boundary) > 0 for boundary in boundaries
            )
            if is_consistent and 0 < percentage < 100:
                return self.percents["exact"].replace("{n}", self.format_number(percentage))
            if is_consistent and not is_extreme:
                return None
        is_below = probability < nearest_boundary
        if is_extreme and percentage in (0, 100):
            form = "under" if is_below else "over"
            return self.percents[form].replace("{n}", self.format_number(_round_boundary(nearest_boundary)))
        pattern = self.percents["just_under" if is_below else "just_over"]
        return fill_placeholders(pattern, p=self.format_boundary(nearest_boundary))

    def format_estimate(
        self, probability: float, interval: tuple[float, float] | None, audience: str, boundaries: Sequence[float] = ()
    ) -> str:
        """Return a percentage with its interval, worded for `audience`.

        Args:
            probability: A probability in [0, 1].
            interval: Its credible interval as (lower, upper), or None.
            audience: `expert`, `trainee` or `patient`.
            boundaries: Thresholds that the rounded `probability` must not reach or cross.
        """
        patterns = self.estimates.get(audience, self.estimates["expert"])
        point_text = self.format_percent(probability, boundaries)
        if interval is None:
            return fill_placeholders(patterns["point"], p=point_text)
        lower_text, upper_text = map(self.format_percent, interval)
        if lower_text == upper_text == point_text:
            return fill_placeholders(patterns["narrow"], p=point_text)
        lower_percentage, upper_percentage = (round(bound * 100) for bound in interval)
        if lower_percentage >= 1 and upper_percentage <= 99:
            range_text = fill_placeholders(
                self.percents["range"], low=str(lower_percentage), high=str(upper_percentage)
            )
        else:
            range_text = fill_placeholders(self.percents["open_range"], low=lower_text, high=upper_text)
        return fill_placeholders(patterns["range"], p=point_text, range=range_text, low=lower_text, high=upper_text)

    def format_brief_estimate(
        self, probability: float, interval: tuple[float, float] | None, low_threshold: float
    ) -> str:
        """Return the percentage, plus the upper bound where an improbable hypothesis has a wide interval.

        Args:
            probability: A probability in [0, 1].
            interval: Its credible interval as (lower, upper), or None.
            low_threshold: The bound is added if `probability` is below this and the bound is at least 3 times this.
        """
        if interval is None or probability >= low_threshold or interval[1] < 3 * low_threshold:
            return self.format_percent(probability)
        return fill_placeholders(
            self.percents["reaching"], p=self.format_percent(probability), high=self.format_percent(interval[1])
        )

    def is_negated(self, phrase: str) -> bool:
        """Return whether `phrase` starts with one of `negations`.

        Args:
            phrase: A noun phrase or predicate.
        """
        return phrase.startswith(self.negations)

    def elide_repeated_verbs(self, clauses: Iterable[str]) -> list[str]:
        """Return the clauses, each without its final verb if the next ends in the same one and neither is negated.

        Args:
            clauses: Verb-final clauses.
        """
        elided_clauses = list(clauses)
        for index, (clause, next_clause) in enumerate(pairwise(elided_clauses)):
            clause_without_verb, _, verb = clause.rpartition(" ")
            if (
                clause_without_verb
                and next_clause.endswith(f" {verb}")
                and self.negator not in f"{clause} {next_clause}".split()
            ):
                elided_clauses[index] = clause_without_verb
        return elided_clauses

    def format_list(self, items: Iterable[object], conjunction: str = "and") -> str:
        """Return the items joined as "a, b and c".

        Args:
            items: Objects to convert with `str`.
            conjunction: A key of `conjunctions`.
        """
        *leading_items, last_item = [str(item) for item in items] or [""]
        return f"{', '.join(leading_items)}{self.conjunctions[conjunction]}{last_item}" if leading_items else last_item
