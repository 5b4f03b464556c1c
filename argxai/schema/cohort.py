"""The cohort report: statistics over the explanations of all rows of a table."""

from typing import Literal

from pydantic import Field, JsonValue

from argxai.schema.base import Schema, Value
from argxai.schema.explanation import PackVersion

type RecurringArgumentKind = Literal["sign", "contribution", "rule", "counterfactual"]
type ConflictResolution = Literal["undecided", "rules", "model"]


class CaseGroup(Schema):
    """The cases that a statistic counts."""

    count: int
    rows: list[int] = Field(description="Row numbers in `cases`: all, or a sample of `sampling.cases_per_group`.")


class CaseVerdict(Schema):
    """A verdict without its reasons."""

    status: Literal["accepted", "rejected", "undecided"]
    hypothesis: str | None = Field(description="The accepted hypothesis or, in a multi-label pack, the label.")


class CohortCase(Schema):
    """One explained row."""

    row: int = Field(description="The 1-based number among the data rows.")
    line: int = Field(description="The 1-based line in the file or sheet.")
    row_data: dict[str, JsonValue] = Field(description="The kept cells, by column name.")
    verdicts: list[CaseVerdict] = Field(description="One, or one per label of a multi-label pack.")
    probabilities: dict[str, float] = Field(description="Without those that the explanation withholds.")
    true_hypotheses: list[str] | None = Field(description="Null if the row has no target value.")
    text: str


class VerdictCount(CaseVerdict):
    """The cases with one verdict."""

    cases: CaseGroup


class RecurringArgument(Schema):
    """An argument that is labelled `in` in several cases."""

    kind: RecurringArgumentKind
    hypothesis: str | None = Field(description="For a counterfactual, the one that the change leads to.")
    stance: Literal["favours", "opposes"] | None = Field(description="A contribution that raises the value favours.")
    findings: list[str]
    state: str | None
    value_range: tuple[float, float] | None = Field(description="The extremes of a numeric finding in these cases.")
    rule: str | None
    text: str = Field(description="For a rule, its text in the first of the cases.")
    mean_weight: float | None = Field(description="The mean absolute weight or contribution.")
    cases: CaseGroup


class RuleModelConflict(Schema):
    """The cases in which one rule contradicts one position of the model."""

    rule: str
    text: str = Field(description="The rule's text in the first of the cases.")
    rule_verdict: CaseVerdict
    model_verdict: CaseVerdict
    resolution: ConflictResolution = Field(description="The side that determined the verdict.")
    labelled_count: int
    rule_correct_count: int
    model_correct_count: int
    cases: CaseGroup


class UndecidedCause(Schema):
    """The cases that are undecided for one reason. A case can have several."""

    code: str
    text: str = Field(description="The reason as it is worded in the first of the cases.")
    cases: CaseGroup


class HypothesisPerformance(Schema):
    """The model's decisions on one hypothesis against all others. A metric is null where it is undefined."""

    hypothesis: str
    threshold: float | None = Field(description="Null: the model decides for the most probable side.")
    true_positives: CaseGroup
    false_positives: CaseGroup
    false_negatives: CaseGroup
    true_negatives: CaseGroup
    sensitivity: float | None
    specificity: float | None
    ppv: float | None
    npv: float | None
    net_benefit: float | None
    auroc: float | None
    brier: float | None
    observed_rate: float | None
    mean_probability: float | None


class CohortPerformance(Schema):
    """Agreement with the target column. A multi-label pack has one verdict per row and label."""

    labelled_count: int
    correct_verdict_count: int
    incorrect_verdict_count: int
    undecided_verdict_count: int
    hypotheses: list[HypothesisPerformance]


class CohortSegment(Schema):
    """The statistics of all explained rows, or of one subgroup."""

    name: str
    cases: CaseGroup
    verdicts: list[VerdictCount]
    arguments: list[RecurringArgument] = Field(description="The most frequent ones, by descending count.")
    performance: CohortPerformance | None


class WeightPoint(Schema):
    """One finding's weight in one row."""

    row: int
    value: Value | None = Field(description="Null if the finding's being unknown has the weight.")
    weight: float


class FindingWeights(Schema):
    """The distribution of one finding's weight."""

    id: str = Field(description="A score item that reads several findings joins their ids with `+`.")
    name: str
    unit: str | None
    states: dict[str, str] = Field(description="Labels by state. Empty for a number.")
    count: int = Field(description="The rows in which the finding has a weight.")
    mean_absolute_weight: float = Field(description="Over all rows with weights, counting 0 where it has none.")
    points: list[WeightPoint] = Field(description="Of the sampled rows, and only for the leading findings.")


class HypothesisWeights(Schema):
    """The weights of evidence for one hypothesis in log odds, or the contributions to a score or predicted value."""

    hypothesis: str | None = Field(description="Null for contributions.")
    findings: list[FindingWeights] = Field(description="By descending mean absolute weight.")


class CohortSampling(Schema):
    """The sizes of the samples. All counts, means and metrics cover every row."""

    plotted_row_count: int
    cases_per_group: int


class CohortRowError(Schema):
    """A row that could not be explained."""

    row: int
    line: int
    error: str
    field: str | None
    row_data: dict[str, JsonValue] | None = None


class CohortReport(Schema):
    """The result of `argxai cohort`."""

    format: Literal[1] = 1
    pack: PackVersion
    lang: str
    table: str = Field(description="The file's name, without its directory.")
    target: list[str] = Field(description="The columns with the true diagnosis or labels.")
    by: str | None
    row_count: int
    failed_count: int
    hypothesis_names: dict[str, str]
    sampling: CohortSampling
    overall: CohortSegment
    subgroups: list[CohortSegment]
    weights: list[HypothesisWeights]
    conflicts: list[RuleModelConflict]
    undecided: list[UndecidedCause]
    cases: list[CohortCase] = Field(description="Every row that a group lists, in row order.")
    failures: list[CohortRowError] = Field(description="The first 1,000.")
    unmatched_columns: list[str]
    notes: list[str]
