"""Implement `--with`, which attaches the same patient's cases of linked packs."""

from collections.abc import Mapping
from dataclasses import dataclass
from typing import TYPE_CHECKING, Annotated, Any

import typer

from argxai.cli.parameters import Parameter, ParameterDeclaration, build_parameters
from argxai.cli.recording_flags import read_recording_flags, select_recording_flags
from argxai.schema.errors import OptionError

if TYPE_CHECKING:
    from argxai.pack import Pack
    from argxai.schema.case import Case, SignalHints

_HELP = (
    "The same patient's recording, directory or case file for a linked pack, as in ecg=FILE. Repeat it for more files "
    "or packs. A pack's directory may stand for its name."
)


def build_link_parameters() -> list[Parameter]:
    """Return the flag `--with`."""
    annotation = Annotated[list[str] | None, typer.Option("--with", metavar="PACK=CASE", help=_HELP)]
    return build_parameters([ParameterDeclaration("linked", annotation, None)])


@dataclass(frozen=True)
class LinkedInput:
    """The parsed `--with` flags.

    Attributes:
        pack: The pack, bound to any linked packs that were given as directories.
        sources: The paths or example names, by link name.
        hints: The recording flags that apply to each linked pack.
        own_values: The command's parameters without those recording flags.
    """

    pack: Pack
    sources: dict[str, list[str]]
    hints: dict[str, SignalHints | None]
    own_values: Mapping[str, Any]

    def attach_cases(self, case: Case) -> Case:
        """Return `case` with the linked cases read and attached.

        Args:
            case: The case of `pack`.
        """
        for name, sources in self.sources.items():
            case = self.pack.attach(case, name, sources[0] if len(sources) == 1 else sources, self.hints[name])
        return case


def parse_link_flags(pack: Pack, values: Mapping[str, Any]) -> LinkedInput:
    """Return the linked packs and their inputs. Flags such as `--rate` go to the packs whose recordings take them.

    Args:
        pack: The pack that declares the links.
        values: The command's parsed parameters.

    Raises:
        OptionError: If a flag is malformed, or names a pack that is not linked.
    """
    from argxai.pack import load_pack

    sources: dict[str, list[str]] = {}
    for assignment in values.get("linked") or ():
        name, _, source = assignment.partition("=")
        if not (name and source):
            raise OptionError(f"--with must have the form PACK=CASE, got '{assignment[:100]}'.", field="with")
        if name not in pack.spec.links and "/" in name:
            linked_pack = load_pack(name, templates=pack.template_directory)
            pack, name = pack.link({linked_pack.spec.id: linked_pack}), linked_pack.spec.id
        sources.setdefault(name, []).append(source)
    hints, own_values = {}, dict(values)
    for name in sources:
        flags = select_recording_flags(linked_pack := pack.get_linked(name), values)
        hints[name] = read_recording_flags(linked_pack, flags | {"age": None})[1]
        own_values |= dict.fromkeys(flags.keys() - select_recording_flags(pack, values).keys())
    return LinkedInput(pack, sources, hints, own_values)
