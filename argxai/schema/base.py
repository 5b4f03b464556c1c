"""The base model, type aliases and helpers shared by all schemas."""

from collections.abc import Iterable, Mapping
from typing import Final, Literal

from pydantic import BaseModel, ConfigDict

SOFTWARE_VERSION: Final = "0.1.0"  # as in pyproject.toml; reading the metadata would slow every cold start
FORMAT_VERSION: Final = 1
DECIMAL_PLACES: Final = 10  # applied before ranking and output, for byte-identical results

Value = str | float  # a finding's state, or its number
Localized = dict[str, str]  # one text by language code
Label = Literal["in", "out", "undecided"]


class Schema(BaseModel):
    """Base model of all schemas. It rejects unknown keys."""

    # Validators are built on first use, which keeps unused schemas out of the cold start.
    model_config = ConfigDict(extra="forbid", defer_build=True)


def localize_text(texts: Mapping[str, str], lang: str) -> str:
    """Return the text in `lang`, falling back to English, then to any language, then to an empty string.

    Args:
        texts: One text by language code.
        lang: Language code, such as `en`.
    """
    return texts.get(lang) or texts.get("en") or next(iter(texts.values()), "")


def match_language(tag: str, language_codes: Iterable[str]) -> str:
    """Return the longest language code that is a prefix of `tag` (RFC 4647 lookup), or else `tag` itself.

    Args:
        tag: A language tag, such as `de-DE`.
        language_codes: The supported codes.
    """

    def normalize_code(code: str) -> str:
        return f"{code}-".lower().replace("_", "-")

    return max(
        (code for code in language_codes if normalize_code(tag).startswith(normalize_code(code))), key=len, default=tag
    )


def round_for_output(number: float) -> float:
    """Return `number` rounded to `DECIMAL_PLACES`, with -0.0 normalized to 0.0.

    Args:
        number: A Python or NumPy number.
    """
    return round(float(number), DECIMAL_PLACES) + 0.0  # adding zero turns -0.0 into 0.0
