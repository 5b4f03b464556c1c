"""Compare two JSON documents, and describe each difference by its path."""

import json
from collections.abc import Iterator
from difflib import SequenceMatcher
from math import isclose
from typing import NamedTuple

from pydantic import JsonValue

NUMBER_TOLERANCE = 1e-6  # another machine's arithmetic may differ by this much
_MAX_VALUE_LENGTH = 160
_CONTEXT_WORD_COUNT = 3


class Difference(NamedTuple):
    """One value that differs between the saved and the replayed explanation."""

    path: str
    saved: str
    replayed: str

    def __str__(self) -> str:
        return f"{self.path}: saved {self.saved}, replayed {self.replayed}"


def iter_differences(saved: JsonValue, replayed: JsonValue, path: str = "") -> Iterator[Difference]:
    """Yield the differences between two JSON values. List items that have an `id` are matched by it.

    Args:
        saved: The value in the file.
        replayed: The value that was computed again.
        path: The location of both values, for the result.
    """
    if isinstance(saved, list) and isinstance(replayed, list):
        saved, replayed = _index_items(saved), _index_items(replayed)
        if saved.keys() == replayed.keys() and list(saved) != list(replayed):
            yield Difference(f"{path} (order)", _format_value(list(saved)), _format_value(list(replayed)))
    if isinstance(saved, dict) and isinstance(replayed, dict):
        for key in saved | replayed:
            item_path = f"{path}{key}" if key.startswith("[") or not path else f"{path}.{key}"
            if key in saved and key in replayed:
                yield from iter_differences(saved[key], replayed[key], item_path)
            else:
                texts = (_format_value(part[key]) if key in part else "nothing" for part in (saved, replayed))
                yield Difference(item_path, *texts)
    elif isinstance(saved, str) and isinstance(replayed, str) and saved != replayed:
        yield from _iter_word_differences(saved.split(" "), replayed.split(" "), path)
    elif isinstance(saved, float | int) and isinstance(replayed, float | int):
        if not isclose(saved, replayed, rel_tol=NUMBER_TOLERANCE, abs_tol=NUMBER_TOLERANCE):
            yield Difference(path, _format_value(saved), _format_value(replayed))
    elif saved != replayed:
        yield Difference(path, _format_value(saved), _format_value(replayed))


def _index_items(items: list[JsonValue]) -> dict[str, JsonValue]:
    by_id = {f"[{item['id']}]": item for item in items if isinstance(item, dict) and "id" in item}
    return dict(by_id) if len(by_id) == len(items) else {f"[{index}]": item for index, item in enumerate(items)}


def _iter_word_differences(saved_words: list[str], replayed_words: list[str], path: str) -> Iterator[Difference]:
    for group in SequenceMatcher(None, saved_words, replayed_words).get_grouped_opcodes(_CONTEXT_WORD_COUNT):
        (_, saved_start, _, replayed_start, _), (_, _, saved_end, _, replayed_end) = group[0], group[-1]
        yield Difference(
            path,
            _format_value(" ".join(saved_words[saved_start:saved_end])),
            _format_value(" ".join(replayed_words[replayed_start:replayed_end])),
        )


def _format_value(value: object) -> str:
    text = json.dumps(value, ensure_ascii=False)
    return text if len(text) <= _MAX_VALUE_LENGTH else f"{text[:_MAX_VALUE_LENGTH]}…"
