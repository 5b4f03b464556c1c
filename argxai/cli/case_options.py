"""Define and parse the arguments shared by all commands that take a case."""

import sys
from collections.abc import Container, Mapping
from dataclasses import dataclass
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Any, NamedTuple

import typer

from argxai.cli.link_flags import build_link_parameters, parse_link_flags
from argxai.cli.option_flags import CollectionOptionFlags, build_scalar_option_parameters, merge_option_flags
from argxai.cli.parameters import Parameter, list_parameters
from argxai.cli.record_flags import RecordFlags, apply_record_flags
from argxai.cli.recording_flags import RECORDINGS_PANEL, build_recording_parameters, read_recording_flags

if TYPE_CHECKING:
    from argxai.pack import Pack
    from argxai.schema.case import Case

CASE_HELP = (
    "A JSON or YAML file, a FHIR Bundle, - for standard input, a recording, a directory of one patient's recordings, "
    "or an example that `argxai packs PACK` lists."
)
PackArgument = Annotated[str, typer.Argument(help="A shipped pack's name, or a pack's directory.")]
CaseArgument = Annotated[str, typer.Argument(help=CASE_HELP)]
TemplatesOption = Annotated[Path | None, typer.Option(help="A directory of your own styles and templates.")]


@dataclass(frozen=True)
class PackFlags:
    """The flags that are passed to `load_pack`."""

    templates: TemplatesOption = None
    references: Annotated[
        Path | None, typer.Option(help="Your own reference recordings.", rich_help_panel=RECORDINGS_PANEL)
    ] = None
    show_rows: Annotated[bool, typer.Option("--show-rows", help="Cite the patients that the pack holds.")] = False


class CaseCommandInput(NamedTuple):
    """The loaded pack, the parsed case and the keyword options for the `Pack` method that a command calls."""

    pack: Pack
    case: Case
    options: dict[str, Any]


def build_case_parameters(excluded_options: Container[str] = ()) -> list[Parameter]:
    """Return the flags that `explain` and the dialogue moves share.

    Args:
        excluded_options: The scalar fields of `ExplainOptions` that the command does not offer.
    """
    return [
        *build_scalar_option_parameters(excluded_options),
        *list_parameters(CollectionOptionFlags),
        *list_parameters(PackFlags),
        *build_link_parameters(),
        *list_parameters(RecordFlags),
        *build_recording_parameters(),
    ]


def load_pack_with_flags(pack_name: str, values: Mapping[str, Any]) -> Pack:
    """Return the pack, loaded with the options of `PackFlags`.

    Args:
        pack_name: A built-in pack's name, or a pack's directory.
        values: The command's parsed parameters.
    """
    from argxai.pack import load_pack

    model_options = {name: values[name] for name in ("references", "show_rows") if values[name]}
    return load_pack(pack_name, templates=values["templates"], **model_options)


def load_case_input(pack_name: str, source: str, values: Mapping[str, Any]) -> CaseCommandInput:
    """Load the pack, read the case and collect the options of a command with the flags of `build_case_parameters`.

    Args:
        pack_name: A built-in pack's name, or a pack's directory.
        source: A path, an example name, or "-" for standard input.
        values: The command's parsed parameters.

    Returns:
        The pack, the case, and the options of the case file merged with the flags.

    Raises:
        ArgxaiError: If the pack, the case or a flag is invalid.
    """
    pack, case, file_options = read_case_input(load_pack_with_flags(pack_name, values), source, values)
    return CaseCommandInput(pack, case, merge_option_flags(file_options, values))


def read_case_input(pack: Pack, source: str, values: Mapping[str, Any]) -> CaseCommandInput:
    """Read the case that a CASE argument refers to. A case file may be a full REST request body, with options.

    Args:
        pack: The pack that validates the case.
        source: A path, an example name, or "-" for standard input.
        values: The command's parsed parameters, which include those of `build_recording_parameters`.

    Returns:
        The pack, the case and the options in the case file.

    Raises:
        OptionError: If a recording flag is invalid or does not apply to the pack.
        CaseError: If the case is unreadable or invalid.
    """
    linked_input = parse_link_flags(pack, values)
    pack, case, options = _read_own_case(linked_input.pack, source, linked_input.own_values)
    return CaseCommandInput(pack, linked_input.attach_cases(case), options)


def _read_own_case(pack: Pack, source: str, values: Mapping[str, Any]) -> CaseCommandInput:
    from argxai.io.case_files import MAX_BUNDLE_BYTES, parse_case, read_case_file
    from argxai.options import ExplainOptions

    findings, hints = read_recording_flags(pack, values)
    if pack.modality.has_recordings:
        apply_record_flags(None, values)
        return CaseCommandInput(pack, pack.read(source, findings, hints), {})
    if source == "-":
        document = parse_case(sys.stdin.buffer.read(MAX_BUNDLE_BYTES + 1), "The input")
    else:
        [path] = pack.resolve_case_files(source)
        document = read_case_file(path)
    document = apply_record_flags(document, values)
    options: dict[str, Any] = {}
    linked_findings: dict[str, Any] = {}
    if isinstance(document, dict) and ("findings" in document or "bundle" in document):
        options = {name: document.pop(name) for name in ExplainOptions.model_fields if name in document}
        linked_findings = document.pop("linked") if isinstance(document.get("linked"), dict) else {}
    case = pack.read_findings(document)
    for name, findings in linked_findings.items():
        case = pack.attach(case, name, {"findings": findings})
    return CaseCommandInput(pack, case, options)
