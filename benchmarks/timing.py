"""Wall-clock timing of a single call."""

import time
from collections.abc import Callable


def measure_seconds(function: Callable[..., object], *arguments: object) -> float:
    start = time.perf_counter()
    function(*arguments)
    return time.perf_counter() - start


def measure_milliseconds(function: Callable[..., object], *arguments: object) -> float:
    return measure_seconds(function, *arguments) * 1e3
