"""Derive a patient's age in years from the fields of a header."""

import re
from collections.abc import Iterable
from contextlib import suppress
from datetime import date, datetime

from argxai.schema.input_terms import list_input_terms

MAX_AGE_YEARS = 120  # higher values, such as PTB-XL's 300, are placeholders
MAX_PLACEHOLDER_BIRTH_YEAR = 1900
_DAYS_PER_YEAR = 365.25
# Matched by prefix in this order, so that `min` precedes DICOM's `M` (months). `a` is UCUM's year.
_YEARS_PER_UNIT = {
    "min": 1 / 60 / 24 / _DAYS_PER_YEAR,
    "h": 1 / 24 / _DAYS_PER_YEAR,
    "d": 1 / _DAYS_PER_YEAR,
    "w": 7 / _DAYS_PER_YEAR,
    "m": 1 / 12,
    "y": 1.0,
    "a": 1.0,
    **dict.fromkeys(list_input_terms("days"), 1 / _DAYS_PER_YEAR),
}
_QUANTITY_PATTERN = re.compile(r"\s*(\d{1,5}(?:[.,]\d+)?)(?!\d)( ?)[\s-]*([^\W\d_]*)")
_KEY_SUFFIX = r"(?:[\s_]*[(\[]?(?:in )?(?P<unit>years|months|weeks|days)[)\]]?)?[>\"']*[\s:=,;\"']+"
_AGE_COMMENT_PATTERN = re.compile(
    rf"(?<![^\W_])(?:patient_?)?(?:{'|'.join(['age', 'aged', *list_input_terms('age_keys')])}){_KEY_SUFFIX}"
    r"(?P<value>\d[^<;\t]{0,30})",
    re.IGNORECASE,
)
_MIT_BIH_COMMENT_PATTERN = re.compile(r"[#\s]*(\d{1,3}) [MF]\b")
_BIRTH_COMMENT_PATTERN = re.compile(r"\b(?:dob|birth[ _]?date|date of birth|born)>?[\s:=,;\"']+([\d./-]{8,10})", re.I)


def parse_age(text: str | None) -> float | None:
    """Return the age in years, or None if the text is absent, not a number or a placeholder.

    Args:
        text: A number with an optional unit, such as `56`, `6 months` or DICOM's `018M`.
    """
    if not (match := _QUANTITY_PATTERN.match(text or "")):
        return None
    number, separator, unit = match.groups()
    # In "56 M" and "56 male", the word is the sex.
    is_sex = unit.casefold() in ("male", "man") or (separator and unit == "M")
    factor = next((factor for prefix, factor in _YEARS_PER_UNIT.items() if unit.casefold().startswith(prefix)), 1.0)
    age_years = float(number.replace(",", ".")) * (1.0 if is_sex else factor)
    return age_years if age_years <= MAX_AGE_YEARS else None


def parse_date(text: str | None, *date_formats: str) -> date | None:
    """Return the date at the start of a field, or None if it is absent or invalid.

    Args:
        text: An ISO 8601 date, with or without hyphens and a time, or a date in one of `date_formats`. A date that
            is truncated to its year or month, as HL7 allows, denotes the first day.
        *date_formats: The format's own `strptime` patterns.
    """
    text = (text or "").strip()
    if match := re.match(r"(\d{4})(?:-?(\d\d)(?:-?(\d\d))?|$)", text):
        with suppress(ValueError):
            return date(*(int(part or 1) for part in match.groups()))
    for date_format in date_formats:
        with suppress(ValueError):
            return datetime.strptime(text, date_format).date()
    return None


def resolve_age(stated_age: float | None, birth_date: date | None, recording_date: date | None) -> float | None:
    """Return the age in years at the time of the recording, or None if the header does not determine it.

    If the stated age and the dates disagree, the lower age is returned, so that a child is not read as an adult.
    An age of 0 is also a common placeholder, so it is returned only if there is no other. From two years, the dates
    give completed years, which do not disclose the date of birth.

    Args:
        stated_age: The header's age field in years, if any.
        birth_date: The patient's date of birth, if any.
        recording_date: The date of acquisition, if any.
    """
    ages = [] if stated_age is None else [stated_age]
    if birth_date and recording_date and birth_date.year > MAX_PLACEHOLDER_BIRTH_YEAR and birth_date <= recording_date:
        is_before_birthday = (recording_date.month, recording_date.day) < (birth_date.month, birth_date.day)
        completed_years = recording_date.year - birth_date.year - is_before_birthday
        if completed_years <= MAX_AGE_YEARS:
            ages.append(
                completed_years if completed_years >= 2 else (recording_date - birth_date).days / _DAYS_PER_YEAR
            )
    return round(float(min(ages, key=lambda age: (age == 0, age))), 3) if ages else None


def find_age_in_comments(comments: Iterable[str], recording_date: date | None = None) -> float | None:
    """Return the age in years that free-text header lines state, or None.

    Args:
        comments: Lines such as `Age: 56`, `<age>: 56 <sex>: F`, `Age (months),6` or `DOB: 1970-01-31`.
        recording_date: The date of acquisition, which a date of birth requires.
    """
    stated_age = birth_date = None
    for comment in (comment[:1000] for comment in comments):
        if stated_age is None and (match := _AGE_COMMENT_PATTERN.search(comment)):
            stated_age = parse_age(re.sub(r"^[\d.]+", rf"\g<0>{match['unit'] or ''}", match["value"]))
        elif stated_age is None and (match := _MIT_BIH_COMMENT_PATTERN.match(comment)):
            stated_age = parse_age(match[1])
        if match := _BIRTH_COMMENT_PATTERN.search(comment):
            birth_date = parse_date(match[1], "%d/%m/%Y", "%d.%m.%Y", "%m/%d/%Y")
    return resolve_age(stated_age, birth_date, recording_date)
