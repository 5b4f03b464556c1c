"""Look up the cases in a pack's `examples` directory."""

import os
from pathlib import Path

from argxai.packs.loading import PackComponents
from argxai.protocols import resolve_lazy
from argxai.schema.errors import CaseError, OptionError, suggest_name


def list_example_files(components: PackComponents) -> dict[str, list[Path]]:
    """Return file paths by example name. One patient's sites, or one ECG record's files, form one example.

    Args:
        components: The loaded pack's spec, model, rules and verbalizer.
    """
    modality = components.modality
    examples: dict[str, list[Path]] = {}
    for path in sorted(components.directory.glob("examples/[!.]*.*")) if components.directory else ():
        if modality.has_recordings:
            examples.setdefault(resolve_lazy(modality.get_example_name)(path.name), []).append(path)
        elif path.suffix in modality.media_types:
            examples.setdefault(path.stem, [path])
    return examples


def find_example_files(components: PackComponents, name: str) -> list[Path]:
    """Return the file paths of an example.

    Args:
        components: The loaded pack's spec, model, rules and verbalizer.
        name: The example's name.

    Raises:
        OptionError: If the pack has no such example.
    """
    examples = list_example_files(components)
    if name not in examples:
        raise OptionError(f"The pack has no example '{name}'.", cure=suggest_name(name, examples) if examples else None)
    return examples[name]


def resolve_example_name(components: PackComponents, raw_name: str) -> list[Path] | None:
    """Return the files of the example that `raw_name` names, or None if it is to be read as a path.

    Args:
        components: The loaded pack's spec, model, rules and verbalizer.
        raw_name: The caller's case argument. An existing file or directory takes precedence over an example.

    Raises:
        CaseError: If `raw_name` has no suffix and names neither a file nor an example.
    """
    path = Path(raw_name)
    if path.name != raw_name or os.path.lexists(path) or not (examples := list_example_files(components)):
        return None
    if raw_name not in examples and not path.suffix:
        raise CaseError(f"There is no file '{raw_name}', and no such example.", cure=suggest_name(raw_name, examples))
    return examples.get(raw_name)
