"""Define the schema of `study.json`. It contains all text that raters see, so the analysis needs no pack."""

from functools import cached_property
from pathlib import Path
from typing import Annotated, Literal

from pydantic import ConfigDict, Field, StringConstraints

from argxai.io.documents import read_document
from argxai.schema.base import FORMAT_VERSION, Localized, Schema, Value
from argxai.schema.errors import OptionError
from argxai.schema.explanation import PackVersion, Prediction
from argxai.studies.design import FACTORS, MAX_TEXT_LENGTH, Design

STUDY_FILE = "study.json"


class _LabelSchema(Schema):
    model_config = ConfigDict(coerce_numbers_to_str=True, str_max_length=1_000)


class Scale(_LabelSchema):
    """The labels of the lowest and the highest point of a five-point scale."""

    low: str
    high: str


class Words(_LabelSchema):
    """The questionnaire's texts in one language, from `<language>/study/questionnaire.yaml`."""

    title: str
    welcome: str = Field(max_length=MAX_TEXT_LENGTH)
    thanks: str
    background: str
    age: str
    sex: str
    sexes: dict[str, str]
    experience: str
    ai_experience: str
    experience_scale: Scale
    case: str
    diagnosis: str
    subtype: str
    subtypes: dict[str, str] = Field(default={}, max_length=99)
    certainty: str
    own_explanation: str
    model_diagnosis: str
    no_diagnosis: str
    rate: str
    items: dict[Annotated[str, StringConstraints(pattern=r"^[a-z][a-z0-9_]*$")], str]
    agreement_scale: Scale
    final_diagnosis: str
    recording: str
    figure: str
    hypotheses: dict[str, str] = Field(default={}, description="By default, the pack's names for them.")


class StudyCase(Schema):
    """A case of a study, with its true diagnosis, the model's prediction and the report that raters read."""

    id: str = Field(description="Blinded.")
    name: str
    simulated: bool
    diagnosis: str | None = Field(description="The true one, if it is known.")
    findings: dict[str, Value]
    prediction: Prediction
    model_right: bool | None
    report: Localized
    media: list[str] = Field(description="The recording, as raters first see and hear it.")


class StudyCondition(Schema):
    """One combination of factor levels."""

    name: str
    levels: dict[str, str] = Field(description="By factor. One that does not apply is left out.")


class Variant(Schema):
    """The stimulus for one case in one condition."""

    id: str = Field(description="Blinded.")
    case: str
    condition: str
    diagnosis: str = Field(description="The line that gives the model's answer.")
    text: str
    figure: str | None = None
    arguments: list[str] = Field(description="Those that the text traces to.")
    stimulus: Literal[True] = Field(default=True, description="It may lack alerts and doubt. Never for care.")


class Arm(Schema):
    """One version of the survey: a language and an ordered list of variants."""

    number: int
    lang: str
    variants: list[str] = Field(description="In the order in which they are shown.")


class StudyWarning(Schema):
    """A warning about the design or the stimuli, with the ids of the affected variants."""

    code: str
    text: str
    variants: list[str] = []


class Study(Schema):
    """A built study: its design, cases, conditions, variants, arms and warnings."""

    format: Literal[1] = FORMAT_VERSION
    id: str = Field(description="A hash of all else.")
    pack: PackVersion
    templates: str = Field(description="A hash of the styles and templates.")
    design: Design
    items: list[str]
    words: dict[str, Words]
    cases: list[StudyCase]
    conditions: list[StudyCondition]
    variants: list[Variant]
    arms: list[Arm]
    warnings: list[StudyWarning]

    @cached_property
    def case_by_id(self) -> dict[str, StudyCase]:
        """The cases, keyed by blinded id."""
        return {case.id: case for case in self.cases}

    @cached_property
    def variant_by_id(self) -> dict[str, Variant]:
        """The variants, keyed by blinded id."""
        return {variant.id: variant for variant in self.variants}

    @cached_property
    def levels_by_condition(self) -> dict[str, dict[str, str]]:
        """The factor levels of each condition, keyed by condition name."""
        return {condition.name: condition.levels for condition in self.conditions}

    @cached_property
    def varied_factors(self) -> dict[str, list[str]]:
        """The levels of each factor that has more than one."""
        levels_by_factor = {
            factor: list(
                dict.fromkeys(
                    condition_levels[factor]
                    for condition_levels in self.levels_by_condition.values()
                    if factor in condition_levels
                )
            )
            for factor in FACTORS
        }
        return {factor: factor_levels for factor, factor_levels in levels_by_factor.items() if len(factor_levels) > 1}


def read_study(path: Path) -> Study:
    """Return the study stored at `path`.

    Args:
        path: A study directory, or its `study.json`.

    Raises:
        OptionError: If `path` is neither, or the file is invalid.
    """
    study_path = path / STUDY_FILE if path.is_dir() else path
    if study_path.suffix != ".json" or not study_path.is_file():
        raise OptionError(
            f"{path} is not a study directory or a study.json file.",
            cure="Pass the output directory of `argxai study build`.",
        )
    return read_document(study_path, Study, OptionError)
