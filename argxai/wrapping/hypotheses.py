"""Name the classes of a wrapped model."""

from collections.abc import Mapping, Sequence
from typing import Any

from argxai.families.tabular.classes import match_classes
from argxai.schema.errors import PackError
from argxai.wrapping.arguments import to_string_list


def resolve_hypothesis_ids(classes: Sequence[str], hypotheses: Sequence[str] | Mapping[Any, str] | None) -> list[str]:
    """Return the hypothesis id of each class.

    Args:
        classes: The model's class names, in output order.
        hypotheses: Names as a sequence or by class, or None to keep `classes`.

    Raises:
        PackError: If `hypotheses` does not match `classes`.
    """
    from argxai.families.tabular.frames import format_state_name

    if hypotheses is None:
        return list(classes)
    if not isinstance(hypotheses, Mapping):
        return match_classes(classes, to_string_list(hypotheses), "hypotheses")
    names_by_class = {format_state_name(key): name for key, name in hypotheses.items()}
    if names_by_class.keys() == set(classes):
        return [names_by_class[class_name] for class_name in classes]
    hint = f"Name each of the model's classes: {', '.join(classes)}."
    raise PackError("The hypotheses do not match the model's classes.", field="hypotheses", cure=hint)
