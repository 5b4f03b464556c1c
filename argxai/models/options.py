"""Validate the `model` section of `pack.yaml` against the options that a model family defines."""

from argxai.io.documents import validate_document
from argxai.schema.base import Schema
from argxai.schema.errors import CaseError, PackError
from argxai.schema.spec import PackSpec


class ModelOptions(Schema):
    """The keys of the `model` section that every family has. A family adds its own in a subclass."""

    kind: str
    file: str | None = None
    show_rows: bool = False  # whether answers may cite the individual patients that the pack holds


def parse_model_options[Options: ModelOptions](spec: PackSpec, options_type: type[Options]) -> Options:
    """Return the `model` section, including the keywords of `load_pack`, as an instance of `options_type`.

    Args:
        spec: Supplies `model`, and the hypotheses and findings that an option may name.
        options_type: The family's options.

    Raises:
        PackError: If a key is unknown or a value is invalid.
    """
    try:
        return validate_document(dict(spec.model), options_type, spec)
    except CaseError as error:
        message = f"In pack '{spec.id}', model.{error.message}"
        raise PackError(message, field=f"model.{error.field}", cure=error.cure) from None
