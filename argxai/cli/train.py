"""Define the `argxai train KIND` group, which has the `train_commands` of every model family."""

from collections.abc import Iterator

from argxai.cli.groups import CommandSource, LazyGroup
from argxai.console.output import print_to_stderr
from argxai.registry import FAMILIES


def _iter_train_commands() -> Iterator[tuple[str, CommandSource]]:
    for family in FAMILIES.iter_extensions(lambda error: print_to_stderr(f"Warning: {error}")):
        yield from family.train_commands.items()


GROUP = LazyGroup("train", "Train a neural model and make a pack of it. Needs the `train` extra.", _iter_train_commands)
