"""The options of `explain` and of every dialogue move. The command-line flags and REST fields derive from them."""

from collections.abc import Mapping
from typing import Any, get_args

from pydantic import BaseModel, ConfigDict, Field

from argxai.io.documents import validate_document
from argxai.schema.base import Schema
from argxai.schema.errors import CaseError, OptionError, suggest_name
from argxai.schema.explanation import Audience
from argxai.schema.request import Challenge

_MAX_NAME_LENGTH = 200


class ExplainOptions(Schema):
    """What to examine in a case, and how to word the answer."""

    model_config = ConfigDict(frozen=True)

    style: str = Field(default="adaptive", max_length=_MAX_NAME_LENGTH, description="One of the pack's styles.")
    lang: str = Field(
        default="en", max_length=_MAX_NAME_LENGTH, description="One of the pack's languages, or a tag such as de-DE."
    )
    audience: Audience = Field(default="expert", description="The reader: expert, trainee or patient.")
    target: str | None = Field(
        default=None, max_length=_MAX_NAME_LENGTH, description="A hypothesis to examine, whatever its rank."
    )
    method: str | None = Field(
        default=None, max_length=_MAX_NAME_LENGTH, description="The attribution method: woe, lime or shap."
    )
    pack_version: str | None = Field(
        default=None, max_length=_MAX_NAME_LENGTH, description="Refuse to answer unless the pack has this version."
    )
    options: dict[str, dict[str, Any]] = Field(
        default_factory=dict, description="Explainer options by explainer name, which override those of the pack."
    )
    outside: list[Any] = Field(
        default_factory=list, description="Results of lime, SHAP or Alibi, to be checked and argued."
    )
    challenges: list[Challenge] = Field(default_factory=list, description="All challenges so far, the newest last.")


def parse_options(keywords: Mapping[str, Any]) -> ExplainOptions:
    """Return the validated options. None or an empty string selects the default of an option.

    Args:
        keywords: Values by the name of an `ExplainOptions` field.

    Raises:
        TypeError: If a keyword is not an option.
        OptionError: If a value is invalid.
        CaseError: If a challenge is malformed.
    """
    if unknown_keys := sorted(keywords.keys() - ExplainOptions.model_fields.keys()):
        raise TypeError(f"unexpected option '{unknown_keys[0]}'")
    values = {
        name: value
        for name, value in keywords.items()
        if value is not None and not (isinstance(value, str) and not value)
    }
    if (audience := values.get("audience", "expert")) not in get_args(Audience):
        hint = suggest_name(audience, get_args(Audience))
        raise OptionError(f"There is no audience '{audience!s:.100}'.", field="audience", cure=hint)
    if "challenges" in values:
        values["challenges"] = [validate_document(challenge, Challenge) for challenge in values["challenges"]]
    return validate_options(values, ExplainOptions)


def validate_options[Options: BaseModel](values: Mapping[str, Any], options_type: type[Options]) -> Options:
    """Return `values` as an instance of `options_type`.

    Args:
        values: Values by field name.
        options_type: The pydantic model that defines the fields.

    Raises:
        OptionError: If a key is unknown or a value is invalid.
    """
    try:
        return validate_document(values, options_type)
    except CaseError as error:
        raise OptionError(error.message, field=error.field, cure=error.cure) from None


class StimulusOptions(ExplainOptions):
    """The options of a study stimulus, which alone may omit alerts and doubt. The explanation is then marked as one."""

    reasons: int | None = Field(default=None, description="Signs to cite per hypothesis, instead of the style's limit.")
    alerts: bool = Field(default=True, description="Whether alerts and notices are shown.")
    doubt: bool = Field(default=True, description="Whether doubts, intervals and caveats are shown.")
