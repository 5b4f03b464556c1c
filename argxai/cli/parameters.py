"""Build command-line parameters from the fields of pydantic models."""

from collections.abc import Callable, Iterable, Mapping, Sequence, Set
from dataclasses import MISSING, field, make_dataclass
from types import NoneType
from typing import TYPE_CHECKING, Annotated, Any, NamedTuple, TypeAliasType, Union, cast, get_args, get_origin

import typer
from typer.core import TyperArgument, TyperOption
from typer.main import get_command

from argxai.schema.errors import CaseError, OptionError

if TYPE_CHECKING:
    from pydantic.fields import FieldInfo

type Parameter = TyperArgument | TyperOption

_MAPPING_FORMAT = "FINDING=VALUE"


class ParameterDeclaration(NamedTuple):
    """One parameter: its key in `Context.params`, its type annotated for Typer, and its default or `MISSING`."""

    name: str
    annotation: Any
    default: Any


def list_parameters(source: Callable[..., Any]) -> list[Parameter]:
    """Return the parameter objects that Typer derives from a function or a dataclass.

    Args:
        source: A callable whose parameters have Typer annotations.
    """
    app = typer.Typer(add_completion=False)
    app.command()(source)
    return cast(list[Parameter], get_command(app).params)


def build_parameters(declarations: Iterable[ParameterDeclaration]) -> list[Parameter]:
    """Return one parameter object per declaration.

    Args:
        declarations: The parameters, with distinct names.
    """
    # The constructor of TyperOption takes a private type descriptor, so Typer derives the objects from a dataclass.
    fields = [(name, annotation, field(default=default)) for name, annotation, default in declarations]
    return list_parameters(make_dataclass("Parameters", fields, kw_only=True, repr=False, eq=False))


def format_flag(name: str, field_info: FieldInfo) -> str:
    """Return the flag of a field, such as `--min-leaf` for `min_leaf`.

    Args:
        name: The field's name.
        field_info: The field, whose alias takes precedence over `name`.
    """
    return f"--{field_info.alias or name}".replace("_", "-")


def is_collection_field(field_info: FieldInfo) -> bool:
    """Return whether a field holds a sequence, a set or a mapping.

    Args:
        field_info: The field. It may be optional.
    """
    return _has_container_type(field_info, Sequence, Set, Mapping)


def declare_parameter(
    name: str,
    field_info: FieldInfo,
    flag: str | None,
    *,
    parse_as_text: bool = False,
    help_panel: str | None = None,
) -> ParameterDeclaration:
    """Return the parameter for a field. A collection is repeatable, and a mapping takes `FINDING=VALUE`.

    Args:
        name: The key in `Context.params`.
        field_info: Supplies the type, default, bounds and help text.
        flag: The option's flag, or None for a positional argument.
        parse_as_text: Leave conversion, validation and the default to the pydantic model. An omitted flag is None.
        help_panel: The title of the option's panel in `--help`.
    """
    value_type = _unwrap_annotation(field_info.annotation)
    default = None if parse_as_text or field_info.default_factory else field_info.default
    settings: dict[str, Any] = {"help": field_info.description, "rich_help_panel": help_panel}
    if is_collection_field(field_info):
        value_type, default = list[str], None
        if _has_container_type(field_info, Mapping):
            settings["metavar"] = _MAPPING_FORMAT if flag else f"{_MAPPING_FORMAT}..."
    elif value_type is bool:
        flag = flag and f"{flag}/--no-{flag.removeprefix('--')}"
    elif parse_as_text:
        value_type = str
    else:
        for constraint in field_info.metadata:
            settings |= {
                key: getattr(constraint, bound)
                for key, bound in (("min", "ge"), ("max", "le"))
                if hasattr(constraint, bound)
            }
    if parse_as_text and isinstance(field_info.default, str | int | float):
        settings["show_default"] = str(field_info.default)
    parameter_info = typer.Option(flag, **settings) if flag else typer.Argument(**settings)
    if field_info.is_required() and not parse_as_text:
        return ParameterDeclaration(name, Annotated[value_type, parameter_info], MISSING)
    return ParameterDeclaration(name, Annotated[value_type | None, parameter_info], default)


def read_field_values(fields: Mapping[str, FieldInfo], values: Mapping[str, Any]) -> dict[str, Any]:
    """Return the value of each field that the command line sets, by field name.

    Args:
        fields: The fields that were passed to `declare_parameter`, by name.
        values: The parsed parameters, by name.

    Raises:
        OptionError: If an item of a mapping is not `FINDING=VALUE`.
        CaseError: If a mapping has different values for one finding.
    """
    field_values = {}
    for name, field_info in fields.items():
        if (value := values.get(name)) in (None, (), []):
            continue
        if _has_container_type(field_info, Mapping):
            assignments = split_assignments(value, name, _MAPPING_FORMAT)
            if len(value := dict(assignments)) < len(set(assignments)):
                message = f"{_MAPPING_FORMAT} assigns different values to the same finding."
                raise CaseError(message, cure="Pass each finding once.")
        field_values[name] = value
    return field_values


def split_assignments(
    raw_values: Iterable[str] | None, option_name: str, expected_format: str
) -> list[tuple[str, str]]:
    """Return the (name, value) pair of each `NAME=VALUE` argument. A value may be empty.

    Args:
        raw_values: The arguments as passed on the command line.
        option_name: The option's name, for the error message.
        expected_format: The syntax to show in the error message.

    Raises:
        OptionError: If an argument has no name or no "=".
    """
    partitions = [text.partition("=") for text in raw_values or ()]
    if not all(name and separator for name, separator, _ in partitions):
        raise OptionError(f"Each value of {option_name} must have the format {expected_format}.", field=option_name)
    return [(name, value) for name, _, value in partitions]


def _unwrap_annotation(annotation: Any) -> Any:
    """Return the type inside an alias, `Annotated` or `| None`. A union of several types is parsed as `str`."""
    if isinstance(annotation, TypeAliasType):
        return _unwrap_annotation(annotation.__value__)
    if get_origin(annotation) in (Annotated, Union):
        member_types = [member for member in get_args(annotation) if member is not NoneType]
        is_single_type = get_origin(annotation) is Annotated or len(member_types) == 1
        return _unwrap_annotation(member_types[0]) if is_single_type else str
    return annotation


def _has_container_type(field_info: FieldInfo, *container_types: type) -> bool:
    value_type = _unwrap_annotation(field_info.annotation)
    origin = get_origin(value_type) or value_type
    return isinstance(origin, type) and issubclass(origin, container_types) and not issubclass(origin, str)
