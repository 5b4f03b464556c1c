"""The exception hierarchy of argxai.

ArgxaiError
├── CaseError            the case or data file cannot be read
│   └── ImpossibleCase   the model gives these findings zero probability
├── OptionError          a style, language, target or other choice does not exist
├── LimitError           the input exceeds a documented limit
├── PackError            a pack, network or rule file is invalid
│   └── UnknownPack
├── TemplateError        a style or template is invalid
└── MissingExtra         an optional dependency is not installed
"""

from collections.abc import Iterable
from difflib import get_close_matches

_MAX_LISTED_CHOICES = 12
_NEGATION_PREFIXES = ("ab", "fe", "in", "ir", "un", "non", "non_", "no_", "not_")


class ArgxaiError(Exception):
    """Base class of all errors, with a `message`, the offending `field` and a hint for fixing it (`cure`)."""

    def __init__(self, message: str, *, field: str | None = None, cure: str | None = None) -> None:
        """Create the error.

        Args:
            message: What is invalid.
            field: Dotted path of the offending parameter or key.
            cure: How to fix it. It is appended to the message in `str(error)`.
        """
        super().__init__(message)
        self.message = message
        self.field = field
        self.cure = cure

    def __str__(self) -> str:
        return f"{self.message} {self.cure}" if self.cure else self.message


class CaseError(ArgxaiError):
    """A case or data file is unreadable or invalid."""


class ImpossibleCase(CaseError):
    """The model assigns zero probability to the case's findings."""


class OptionError(ArgxaiError):
    """A style, language, target or other option has an invalid value."""


class LimitError(ArgxaiError):
    """The input exceeds a documented limit."""


class PackError(ArgxaiError):
    """A pack, network or rule file is invalid."""


class UnknownPack(PackError):
    """No pack has the requested name or path."""


class VersionMismatch(ArgxaiError):
    """The pack's version is not the one that the caller pinned."""


class TemplateError(ArgxaiError):
    """A style or template is invalid, or fails to render."""

    def __init__(
        self,
        message: str,
        *,
        field: str | None = None,
        cure: str | None = None,
        file: str | None = None,
        line: int | None = None,
    ) -> None:
        """Create the error, with the source location prefixed to its message.

        Args:
            message: What is invalid.
            field: Dotted path of the offending parameter or key.
            cure: How to fix it.
            file: Path of the template or style.
            line: One-based line number.
        """
        location = ":".join(str(part) for part in (file, line) if part) if file else f"Line {line}" if line else ""
        super().__init__(f"{location}: {message}" if location else message, field=field, cure=cure)
        self.line = line


class MissingExtra(ArgxaiError):
    """An optional dependency is not installed."""


def suggest_name(raw_value: object, valid_names: Iterable[str]) -> str:
    """Return a hint for an unknown name: the closest valid name, or else a list of valid names.

    Args:
        raw_value: The unknown name. Only its first 200 characters are compared.
        valid_names: The accepted names.
    """
    names_by_casefold = {name.casefold(): name for name in valid_names}
    normalized_value = str(raw_value)[:200].casefold()
    if close_matches := get_close_matches(normalized_value, names_by_casefold, n=1):
        if close_matches[0] in (prefix + normalized_value for prefix in _NEGATION_PREFIXES):
            return f"There is '{names_by_casefold[close_matches[0]]}', which may mean the opposite: mind its value."
        return f"Did you mean '{names_by_casefold[close_matches[0]]}'?"
    names = list(names_by_casefold.values())
    overflow_suffix = f" and {len(names) - _MAX_LISTED_CHOICES} more" if len(names) > _MAX_LISTED_CHOICES else ""
    return f"Choose from: {', '.join(names[:_MAX_LISTED_CHOICES])}{overflow_suffix}."
