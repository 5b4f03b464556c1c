"""Implement the flags that accompany a FHIR Bundle: `--findings`, `--as-of` and `--patient`."""

from collections.abc import Mapping
from dataclasses import dataclass
from pathlib import Path
from typing import Annotated, Any

import typer

from argxai.schema.errors import CaseError, OptionError

_PANEL = "Health records"


@dataclass(frozen=True)
class RecordFlags:
    """The flags that apply if CASE is a FHIR Bundle."""

    findings_file: Annotated[
        Path | None,
        typer.Option("--findings", help="A case file with your own account of the episode.", rich_help_panel=_PANEL),
    ] = None
    as_of: Annotated[
        str | None,
        typer.Option(
            help="The episode's date or time. Default: the Bundle's timestamp, or today.", rich_help_panel=_PANEL
        ),
    ] = None
    patient: Annotated[
        str | None, typer.Option(help="The Patient's id, if the Bundle holds several.", rich_help_panel=_PANEL)
    ] = None


def apply_record_flags(document: object, values: Mapping[str, Any]) -> object:
    """Return the case document with the flags of `RecordFlags` merged into it.

    Args:
        document: The parsed CASE argument, or None for a recording.
        values: The command's parsed parameters.

    Raises:
        OptionError: If a flag is given, but `document` holds no Bundle, or has `findings` beside `--findings`.
        CaseError: If the file of `--findings` holds no findings.
    """
    from argxai.io.case_files import is_fhir_resource, read_case_file

    fields = {name: values[name] for name in ("findings_file", "as_of", "patient") if values.get(name)}
    if not fields:
        return document
    document = {"bundle": document} if is_fhir_resource(document) else document
    if not (isinstance(document, dict) and "bundle" in document):
        flag = next(iter(fields)).removesuffix("_file").replace("_", "-")
        raise OptionError(f"--{flag} applies only if CASE is a FHIR Bundle.", field=flag)
    if not (path := fields.pop("findings_file", None)):
        return document | fields
    if document.get("findings"):
        raise OptionError("--findings is given, but CASE has findings of its own.", field="findings")
    account = read_case_file(Path(path))
    if not isinstance(account, dict) or is_fhir_resource(account) or "bundle" in account:
        raise CaseError(f"--findings must name a file of findings, got {path}.", cure="Give the Bundle as CASE.")
    return document | (account if isinstance(account.get("findings"), dict) else {"findings": account}) | fields
