"""Define the schema of a study design file: cases, factors and questionnaire options."""

from collections import Counter
from typing import Annotated, Any, Literal, Self, TypeVar, get_args

from pydantic import AfterValidator, BeforeValidator, ConfigDict, Field, JsonValue, model_validator

from argxai.schema.base import FORMAT_VERSION, Schema
from argxai.schema.explanation import Audience

CONTROL_STYLE = "none"  # the style of the condition that has no explanation
MAX_CASES = 2_000
MAX_TEXT_LENGTH = 20_000  # characters

Factor = Literal["style", "method", "reasons", "audience", "lang", "uncertainty", "figure"]
SurveyTool = Literal["limesurvey", "qualtrics", "redcap", "surveyjs", "csv"]
Difficulty = Literal["any", "clear", "moderate", "close", "wrong"]
FACTORS: tuple[Factor, ...] = get_args(Factor)

LevelT = TypeVar("LevelT")


def _coerce_to_list(raw_value: object) -> object:
    if isinstance(raw_value, str) and "," in raw_value:
        raise ValueError(f"multiple values must be a list in brackets: [{raw_value[:200]}]")
    return raw_value if isinstance(raw_value, list | tuple) else [raw_value]


def _check_unique(levels: tuple[Any, ...]) -> tuple[Any, ...]:
    if len(set(levels)) < len(levels):
        [(duplicate, count)] = Counter(levels).most_common(1)
        raise ValueError(f"values must be unique, but '{str(duplicate)[:60]}' occurs {count} times")
    return levels


def _coerce_to_visibility(raw_value: object) -> object:
    return {"true": "shown", "yes": "shown", "false": "hidden", "no": "hidden"}.get(str(raw_value).lower(), raw_value)


def _to_lowercase(raw_value: object) -> object:
    return raw_value.lower() if isinstance(raw_value, str) else raw_value


UniqueTuple = Annotated[tuple[LevelT, ...], BeforeValidator(_coerce_to_list), AfterValidator(_check_unique)]
CaseInsensitive = Annotated[LevelT, BeforeValidator(_to_lowercase)]
Visibility = Annotated[CaseInsensitive[Literal["shown", "hidden"]], BeforeValidator(_coerce_to_visibility)]
PortablePath = Annotated[str, AfterValidator(lambda path: path.replace("\\", "/"))]  # accepts Windows path separators
TranslatableText = str | dict[str, str]  # one text for all languages, or one per language code


class _DesignSchema(Schema):
    model_config = ConfigDict(coerce_numbers_to_str=True, str_max_length=MAX_TEXT_LENGTH)


class CaseEntry(_DesignSchema):
    """One explicit case (`findings`, `file` or `example`), or a number of simulated cases (`sample`)."""

    findings: dict[str, JsonValue] | None = Field(
        default=None, description="The case; with `sample`, what every sampled case has; with recordings, the age."
    )
    file: PortablePath | None = Field(
        default=None, description="A case file or recording, relative to the design file."
    )
    example: str | None = Field(default=None, description="One of the pack's own examples.")
    sample: int | None = Field(default=None, ge=1, le=MAX_CASES)
    diagnosis: str | None = Field(default=None, description="The true diagnosis.")
    difficulty: CaseInsensitive[Difficulty] = "any"
    known: float = Field(default=0.6, gt=0, le=1, description="The share of a sampled case's findings that are known.")
    name: str | None = Field(default=None, description="For the codebook. Raters never see it.")
    report: TranslatableText | None = Field(default=None, description="By default, it is written from the findings.")
    rate: float | None = Field(default=None, gt=0, description="Of a recording whose file does not say.")
    unit: str | None = None

    @model_validator(mode="after")
    def _check_case_source(self) -> Self:
        source_count = sum(source is not None for source in (self.file, self.example, self.sample))
        if source_count > 1 or (not source_count and self.findings is None):
            raise ValueError("exactly one of findings, file, example and sample is required")
        if self.sample and self.report:
            raise ValueError("report cannot be combined with sample")
        if not self.sample and (self.difficulty, self.known) != ("any", CaseEntry.model_fields["known"].default):
            raise ValueError("difficulty and known require sample")
        return self


class Factors(_DesignSchema):
    """The levels of each factor. An omitted factor keeps its default."""

    style: UniqueTuple[str] | None = Field(default=None, min_length=1)
    method: UniqueTuple[str] | None = Field(default=None, min_length=1)
    reasons: UniqueTuple[Annotated[int, Field(ge=1, le=20)]] | None = Field(default=None, min_length=1)
    audience: UniqueTuple[CaseInsensitive[Audience]] | None = Field(default=None, min_length=1)
    lang: UniqueTuple[str] | None = Field(default=None, min_length=1)
    uncertainty: UniqueTuple[Visibility] | None = Field(default=None, min_length=1)
    figure: UniqueTuple[Visibility] | None = Field(default=None, min_length=1)


class QuestionnaireChoices(_DesignSchema):
    """The rating items, optional questions and text overrides of the questionnaire."""

    items: UniqueTuple[str] | None = Field(default=None, min_length=1, max_length=9, description="By default, all.")
    final_diagnosis: bool = Field(default=False, description="Ask for the diagnosis again after the explanation.")
    words: dict[str, dict[str, JsonValue]] = Field(default={}, description="By language, words to replace or add.")


class Design(_DesignSchema):
    """The design of a user study: its cases, factors, questionnaire and export formats."""

    format: Literal[1] = FORMAT_VERSION
    title: TranslatableText | None = Field(default=None, description="Raters see it.")
    pack: PortablePath | None = Field(
        default=None, description="A shipped name, or a directory relative to the design file."
    )
    templates: PortablePath | None = Field(default=None, description="A directory relative to the design file.")
    seed: int = Field(default=0, ge=0)
    replication: bool = Field(default=False, description="The stimuli of the TLOC study, as they were.")
    cases: tuple[CaseEntry, ...] = Field(min_length=1, max_length=MAX_CASES)
    factors: Factors = Field(default_factory=Factors)
    methods: dict[str, dict[str, dict[str, JsonValue]]] = Field(
        default={}, description="Further levels of `method`: for each, options by explainer."
    )
    control: bool = Field(default=False, description="Add a condition with the model's diagnosis and no explanation.")
    alerts: Visibility | None = Field(default=None, description="Shown, except in replication mode.")
    between: UniqueTuple[CaseInsensitive[Literal[Factor, "all"]]] = Field(
        default=(), description="Factors that vary between raters."
    )
    bilingual: bool = Field(default=False, description="Vary the language within raters, and not between them.")
    each_case: CaseInsensitive[Literal["every_condition", "once"]] = "every_condition"
    questionnaire: QuestionnaireChoices = Field(default_factory=QuestionnaireChoices)
    exports: UniqueTuple[CaseInsensitive[SurveyTool]] = get_args(SurveyTool)
    media_url: str | None = Field(
        default=None, pattern=r"^https?://[^\s\"'<>]+$", description="Where the study's media directory will be hosted."
    )

    @property
    def case_count(self) -> int:
        """The total number of explicit and sampled cases."""
        return sum(entry.sample or 1 for entry in self.cases)

    @property
    def shows_alerts(self) -> bool:
        """Whether the stimuli include alerts. By default they do, except in replication mode."""
        return self.alerts == "shown" or (self.alerts is None and not self.replication)

    def is_between_subject(self, factor: str) -> bool:
        """Return whether a factor varies between raters instead of within each rater.

        Args:
            factor: A name from `FACTORS`. `lang` is between-subject unless `bilingual` is set.
        """
        return factor in self.between or "all" in self.between or (factor == "lang" and not self.bilingual)

    @model_validator(mode="after")
    def _check_replication(self) -> Self:
        conflicting_keys = [
            name for name in ("method", "reasons", "audience", "uncertainty") if getattr(self.factors, name)
        ]
        conflicting_keys += ["alerts"] * (self.alerts == "shown") + ["methods"] * bool(self.methods)
        if self.replication and conflicting_keys:
            raise ValueError(
                f"'{conflicting_keys[0]}' cannot be set when replication is true; remove one of the two keys"
            )
        return self
