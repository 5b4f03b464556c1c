"""Types and conversions that several arguments of `wrap` share."""

import os
from collections.abc import Iterable, Mapping
from typing import Any

Document = Mapping[str, Any] | str | os.PathLike[str]  # the contents of a YAML file, or its path


def to_string_list(names: Iterable[Any]) -> list[str]:
    """Return `names` as a list of strings.

    Args:
        names: An iterable of names, or a single name.
    """
    return [names] if isinstance(names, str) else [str(name) for name in names]
