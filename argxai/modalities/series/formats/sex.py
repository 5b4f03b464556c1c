"""Read a patient's sex from the fields of a header. The limits of ST elevation and of voltage depend on it."""

import re
from collections.abc import Iterable

_SEX_BY_CODE = {"f": "female", "female": "female", "m": "male", "male": "male"}
# The second alternative is MIT-BIH's form, such as `69 M`.
_COMMENT_PATTERN = re.compile(
    r"""(?:(?<![^\W_])(?:patient_?)?(?:sex|gender)[>"']*[\s:=,;"']+|^[#\s]*\d{1,3} )(f|m|female|male)(?![\w/])""",
    re.IGNORECASE,
)


def parse_sex(text: str | None) -> str | None:
    """Return `female` or `male`, or None for any other value. Numeric codes differ between sources, so they give None.

    Args:
        text: A field's value, such as `F` or `Male`.
    """
    return _SEX_BY_CODE.get((text or "").strip().casefold())


def find_sex_in_comments(comments: Iterable[str]) -> str | None:
    """Return the sex that free-text header lines state, or None.

    Args:
        comments: Lines such as `Sex: Female` or `<age>: 56 <sex>: F`.
    """
    return next((parse_sex(match[1]) for line in comments if (match := _COMMENT_PATTERN.search(line[:1000]))), None)
