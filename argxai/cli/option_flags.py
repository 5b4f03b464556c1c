"""Generate the flags of `explain`, the dialogue moves and `batch` from `ExplainOptions`."""

from collections.abc import Container, Mapping
from dataclasses import dataclass, fields
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Any

import typer

from argxai.cli.parameters import (
    Parameter,
    build_parameters,
    declare_parameter,
    format_flag,
    is_collection_field,
    read_field_values,
    split_assignments,
)

if TYPE_CHECKING:
    from pydantic.fields import FieldInfo

_CHALLENGES_PANEL = "Challenges"


def build_scalar_option_parameters(excluded_names: Container[str] = ()) -> list[Parameter]:
    """Return a flag for each field of `ExplainOptions` that has a single value, such as `--style`.

    Args:
        excluded_names: The fields that the command does not offer.
    """
    return build_parameters(
        declare_parameter(name, field_info, format_flag(name, field_info), parse_as_text=True)
        for name, field_info in _get_scalar_fields().items()
        if name not in excluded_names
    )


def read_scalar_options(values: Mapping[str, Any]) -> dict[str, Any]:
    """Return the options that the flags of `build_scalar_option_parameters` set. An empty value sets none.

    Args:
        values: The command's parsed parameters.
    """
    return {name: value for name, value in read_field_values(_get_scalar_fields(), values).items() if value != ""}


def _get_scalar_fields() -> dict[str, FieldInfo]:
    from argxai.options import ExplainOptions

    return {name: field for name, field in ExplainOptions.model_fields.items() if not is_collection_field(field)}


@dataclass(frozen=True)
class CollectionOptionFlags:
    """The command-line syntax of the fields `options`, `outside` and `challenges`, which hold documents."""

    option: Annotated[list[str] | None, typer.Option(metavar="EXPLAINER.KEY=VALUE", help="An explainer's option.")] = (
        None
    )
    outside: Annotated[list[Path] | None, typer.Option(help="JSON from lime, SHAP or Alibi, to check and argue.")] = (
        None
    )
    challenges: Annotated[
        Path | None, typer.Option(help="A file that lists them.", rich_help_panel=_CHALLENGES_PANEL)
    ] = None
    doubt: Annotated[
        list[str] | None,
        typer.Option(metavar="FINDING[=SOURCE]", help="Withdraw a finding.", rich_help_panel=_CHALLENGES_PANEL),
    ] = None
    question: Annotated[
        list[str] | None,
        typer.Option(metavar="ARGUMENT=QUESTION", help="Raise a critical question.", rich_help_panel=_CHALLENGES_PANEL),
    ] = None
    counter: Annotated[
        list[str] | None,
        typer.Option(metavar="ID=TEXT", help="Object to an argument or hypothesis.", rich_help_panel=_CHALLENGES_PANEL),
    ] = None
    diagnosis: Annotated[
        str | None, typer.Option(help="Your own diagnosis, as a counter-argument.", rich_help_panel=_CHALLENGES_PANEL)
    ] = None
    author: Annotated[
        str | None, typer.Option(help="Who makes the challenges of these flags.", rich_help_panel=_CHALLENGES_PANEL)
    ] = None


def merge_option_flags(file_options: Mapping[str, Any], values: Mapping[str, Any]) -> dict[str, Any]:
    """Return the options of a case file, with the scalar flags overriding and the collection flags extending them.

    Args:
        file_options: The fields of `ExplainOptions` that the case file has.
        values: The command's parsed parameters.

    Raises:
        OptionError: If a flag's value is malformed.
        CaseError: If a file that a flag names is unreadable.
    """
    from argxai.io.documents import parse_document, read_bytes
    from argxai.options import parse_options

    def read_file(path: Path) -> object:
        return parse_document(read_bytes(path), path.name)

    flags = CollectionOptionFlags(**{field.name: values[field.name] for field in fields(CollectionOptionFlags)})
    explainer_options = parse_options({"options": file_options.get("options")}).options
    for option_path, value in split_assignments(flags.option, "--option", "EXPLAINER.KEY=VALUE"):
        explainer, _, key = option_path.partition(".")
        explainer_options.setdefault(explainer, {})[key] = parse_document(value.encode(), "--option")
    return {
        **file_options,
        **read_scalar_options(values),
        "options": explainer_options,
        "outside": [*_coerce_to_list(file_options.get("outside")), *map(read_file, flags.outside or ())],
        "challenges": [
            *_coerce_to_list(file_options.get("challenges")),
            *_coerce_to_list(flags.challenges and read_file(flags.challenges)),
            *_parse_challenge_flags(flags),
        ],
    }


def _parse_challenge_flags(flags: CollectionOptionFlags) -> list[dict[str, str]]:
    from argxai.argumentation.ids import is_argument_id

    questions = split_assignments(flags.question, "--question", "ARGUMENT=QUESTION")
    objections = split_assignments(flags.counter, "--counter", "ID=TEXT")
    challenges = [
        *(dict(zip(("finding", "source"), raw_value.split("=", 1), strict=False)) for raw_value in flags.doubt or ()),
        *({"argument": argument_id, "question": question_id} for argument_id, question_id in questions),
        *({"argument" if is_argument_id(name) else "hypothesis": name, "text": text} for name, text in objections),
        *([{"diagnosis": flags.diagnosis}] if flags.diagnosis else ()),
    ]
    return [challenge | {"author": flags.author} if flags.author else challenge for challenge in challenges]


def _coerce_to_list(value: object) -> list[Any]:
    return value if isinstance(value, list) else [] if value is None else [value]
