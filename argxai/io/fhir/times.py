"""Parse FHIR dates and times, which have the precision of a year, a month, a day or an instant."""

import re
from datetime import UTC, datetime, timedelta
from typing import Annotated, NamedTuple

from pydantic import AfterValidator, BeforeValidator

_TIME_PATTERN = re.compile(r"[0-9]{4}(-[0-9]{2}(-[0-9]{2}([T ][0-9:.+Z-]{1,30})?)?)?")
_LEAP_SECOND_PATTERN = re.compile(r"(?<=[T ]\d\d:\d\d:)60")
_YEAR_LENGTH, _MONTH_LENGTH, _DATE_LENGTH = 4, 7, 10


class TimeSpan(NamedTuple):
    """The first and last instant that a FHIR dateTime covers, with its text."""

    start: datetime
    end: datetime
    text: str

    @property
    def date_text(self) -> str:
        """The date without the time of day."""
        return self.text[:_DATE_LENGTH]

    def compute_age_days(self, reference_time: datetime) -> float:
        """Return the age: from the end of a day, but from the start of a month or year, which may be long ago.

        Args:
            reference_time: The time at which the age is measured.
        """
        return (reference_time - (self.end if len(self.text) >= _DATE_LENGTH else self.start)) / timedelta(days=1)


def parse_time(text: str) -> TimeSpan:
    """Return the span of a FHIR date, dateTime or instant. One without a time zone is taken as UTC.

    Args:
        text: For example `2024`, `2024-05-01` or `2024-05-01T09:30:00+02:00`.

    Raises:
        ValueError: If `text` is not such a time.
    """
    error = ValueError("a FHIR dateTime has the format 2024-05-01 or 2024-05-01T09:30:00+02:00")
    if not _TIME_PATTERN.fullmatch(text):
        raise error
    try:
        start = datetime.fromisoformat(_LEAP_SECOND_PATTERN.sub("59", text) + "-01-01"[len(text) - _YEAR_LENGTH :])
        start = start.astimezone(UTC) if start.tzinfo else start.replace(tzinfo=UTC)
        if len(text) > _DATE_LENGTH:
            return TimeSpan(start, start, text)
        if len(text) == _DATE_LENGTH:
            last_day = start
        elif len(text) == _MONTH_LENGTH and start.month < 12:
            last_day = start.replace(month=start.month + 1) - timedelta(days=1)
        else:
            last_day = start.replace(month=12, day=31)
    except ValueError, OverflowError:
        raise error from None
    return TimeSpan(start, last_day.replace(hour=23, minute=59, second=59), text)


def parse_first_time(*texts: str | None) -> TimeSpan | None:
    """Return the span of the first time that is given, or None.

    Args:
        *texts: Validated times, in descending preference.
    """
    return next((parse_time(text) for text in texts if text), None)


def is_valid_time(value: object) -> bool:
    """Return whether `value` is a FHIR date, dateTime or instant.

    Args:
        value: Any JSON value.
    """
    try:
        parse_time(str(value))
    except ValueError:
        return False
    return True


# For a time without which the resource still has its meaning: an invalid one leaves it undated.
OptionalTimeText = Annotated[str | None, BeforeValidator(lambda value: value if is_valid_time(value) else None)]
TimeText = Annotated[str, AfterValidator(lambda text: parse_time(text).text)]
