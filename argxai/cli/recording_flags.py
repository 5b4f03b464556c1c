"""Generate the flags that describe a recording, such as `--rate`, from each modality's `metadata_model`."""

from collections.abc import Mapping
from typing import TYPE_CHECKING, Annotated, Any

import typer

from argxai.cli.parameters import (
    Parameter,
    ParameterDeclaration,
    build_parameters,
    declare_parameter,
    format_flag,
    read_field_values,
)
from argxai.console.output import print_to_stderr
from argxai.registry import MODALITIES
from argxai.schema.errors import OptionError

if TYPE_CHECKING:
    from pydantic.fields import FieldInfo

    from argxai.pack import Pack
    from argxai.schema.case import SignalHints

RECORDINGS_PANEL = "Recordings"
_KEY_PREFIX = "recording_"  # separates these keys of `Context.params` from the command's own
_AGE_DECLARATION = ParameterDeclaration(
    "age",
    Annotated[float | None, typer.Option(help="The patient's age in years.", rich_help_panel=RECORDINGS_PANEL)],
    None,
)


def build_recording_parameters() -> list[Parameter]:
    """Return the metadata flags of the built-in modalities, and `--age`."""
    declarations = [
        declare_parameter(key, field_info, format_flag(name, field_info), help_panel=RECORDINGS_PANEL)
        for key, (name, field_info) in _collect_metadata_fields(include_plugins=False).items()
    ]
    return build_parameters([*declarations, _AGE_DECLARATION])


def build_plugin_recording_parameters(known_flags: set[str]) -> list[Parameter]:
    """Return the metadata flags that plug-in modalities add. A plug-in that fails to load is skipped with a warning.

    Args:
        known_flags: The command's other flags. A field that would shadow one gets the flag `--recording-NAME`.
    """
    builtin_fields = _collect_metadata_fields(include_plugins=False)
    declarations = []
    for key, (name, field_info) in _collect_metadata_fields(include_plugins=True).items():
        if key not in builtin_fields:
            flag = format_flag(name, field_info)
            flag = f"--recording-{flag.removeprefix('--')}" if flag in known_flags else flag
            # Plug-ins may give one name different types, so only the pack's own modality converts the value.
            declarations.append(
                declare_parameter(key, field_info, flag, parse_as_text=True, help_panel=RECORDINGS_PANEL)
            )
    return build_parameters(declarations)


def select_recording_flags(pack: Pack, values: Mapping[str, Any]) -> dict[str, Any]:
    """Return the parsed metadata flags that the pack's modality declares.

    Args:
        pack: Supplies the modality.
        values: The command's parsed parameters.
    """
    fields = pack.modality.metadata_model.model_fields
    keys = (_KEY_PREFIX + (field_info.alias or name) for name, field_info in fields.items())
    return {key: values[key] for key in keys if key in values}


def read_recording_flags(pack: Pack, values: Mapping[str, Any]) -> tuple[dict[str, Any], SignalHints | None]:
    """Return the findings and the metadata that the recording flags supply.

    Args:
        pack: The pack whose modality validates the metadata.
        values: The command's parsed parameters.

    Returns:
        The findings, and an instance of the modality's `metadata_type`, or None if the pack takes findings.

    Raises:
        OptionError: If a value is invalid, or a flag does not apply to the pack's modality.
    """
    from argxai.options import validate_options

    findings = {} if values["age"] is None else {"age": values["age"]}
    raw_metadata = {
        key.removeprefix(_KEY_PREFIX): value
        for key, value in values.items()
        if key.startswith(_KEY_PREFIX) and value not in (None, (), [])
    }
    if not pack.modality.has_recordings:
        if name := next(iter(raw_metadata | findings), None):
            raise OptionError(
                f"--{name.replace('_', '-')} applies only to recordings, but pack '{pack.spec.id}' takes findings.",
                cure="Put the findings in the case file.",
            )
        return {}, None
    metadata_model = pack.modality.metadata_model
    fields = {field_info.alias or name: field_info for name, field_info in metadata_model.model_fields.items()}
    if name := next((name for name in raw_metadata if name not in fields), None):
        message = f"--{name.replace('_', '-')} does not apply to the recordings of pack '{pack.spec.id}'."
        raise OptionError(message, field=name)
    metadata = validate_options(read_field_values(fields, raw_metadata), metadata_model)
    return findings, pack.modality.metadata_type(
        **{name: getattr(metadata, name) for name in metadata.model_fields_set}
    )


def _collect_metadata_fields(*, include_plugins: bool) -> dict[str, tuple[str, FieldInfo]]:
    """Return the name and definition of each field by its key in `Context.params`. The first definition wins."""
    if include_plugins:
        modalities = list(MODALITIES.iter_extensions(lambda error: print_to_stderr(f"Warning: {error}")))
    else:
        modalities = list(MODALITIES.iter_builtins())
    fields: dict[str, tuple[str, FieldInfo]] = {}
    for modality in modalities:
        for name, field_info in modality.metadata_model.model_fields.items():
            fields.setdefault(_KEY_PREFIX + (field_info.alias or name), (name, field_info))
    return fields
