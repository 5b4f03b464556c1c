"""Request and response types of the embedding explorer."""

from typing import Annotated, Literal

from pydantic import ConfigDict, Field

from argxai.schema.base import FORMAT_VERSION, Schema, Value
from argxai.schema.evidence import Evidence
from argxai.schema.explanation import Explanation, PackVersion, Sentence
from argxai.schema.graph import Graph

GroupKey = Literal["a", "b"]
ProjectionMethod = Literal["umap", "pca"]
ConfusionOutcome = Literal[
    "true_positive", "false_positive", "true_negative", "false_negative", "unchecked_positive", "unchecked_negative"
]
RowCategory = Literal[
    "true_positive",
    "false_positive",
    "true_negative",
    "false_negative",
    "predicted_positive",
    "predicted_negative",
    "correct",
    "wrong",
    "no_safe_prediction",
    "rest",
]
Rendering = Literal["tree", "svg", "rules"]


class View(Schema):
    """One layer at one epoch, projected to the plane."""

    id: str
    layer: str
    epoch: int | None
    units: int
    trustworthiness: float = Field(
        description="1 if neighbours in the plot are neighbours in the layer; 0.5 by chance."
    )
    neighbours_kept: float = Field(
        description="The share of a row's ten nearest in the layer that stay so in the plot."
    )
    likeness: dict[str, float] = Field(description="Linear CKA with each other view, from 0 to 1.")


class Overview(Schema):
    """Metadata of an embedding set: its views, hypotheses and feature tables."""

    name: str
    rows: int
    method: ProjectionMethod
    pack: PackVersion | None
    hypotheses: dict[str, str] = Field(description="Their names by id.")
    positive: str | None = Field(description="The hypothesis that true and false positives refer to by default.")
    views: list[View]
    tables: list[str] = Field(description="The tables of features that a tree can use; the first is the default.")
    max_error: float | None = Field(description="The share of errors that a safe prediction may have.")
    trained_on_rows: bool = Field(
        description="The network learned from these rows, so it errs less here than elsewhere."
    )


class Rows(Schema):
    """The row ids of an embedding set, with their abstention flags."""

    ids: list[str]
    no_safe_prediction: list[bool] | None = Field(description="By the finished network.")


class Points(Schema):
    """A view's rows, in the order of their ids. Coordinates run from 0 to 1."""

    x: list[float]
    y: list[float]
    probability: list[float] | None = Field(description="Of the positive hypothesis, at the view's epoch.")
    outcome: list[int] | None = Field(description="Positions in `outcomes`. A row of unknown truth is unchecked.")
    outcomes: list[ConfusionOutcome]


class RowGroup(Schema):
    """The rows with any of the ids and in any of the categories. Give either, or both."""

    model_config = ConfigDict(coerce_numbers_to_str=True)

    ids: list[str] | None = None
    categories: list[RowCategory] = Field(default=[], max_length=20, description="`rest`: all but the other group.")
    means: str | None = Field(default=None, description="The hypothesis that its exported rules conclude.")


class GroupComparisonQuery(Schema):
    """A request for a decision tree that separates two groups of rows."""

    model_config = ConfigDict(coerce_numbers_to_str=True)

    a: RowGroup
    b: RowGroup
    view: str | None = Field(default=None, description="Whose predictions make the categories; by default the last.")
    positive: str | None = None
    table: str | None = None
    depth: Annotated[int, Field(ge=1, le=8)] = 3
    min_leaf: Annotated[int, Field(ge=1, le=1_000_000)] = 5
    lang: str = Field(default="en", max_length=35)
    include: list[Rendering] = Field(default=[], description="The tree and the argument map as SVG; rules as YAML.")


class TreeCondition(Schema):
    """A test on one feature at a split of the decision tree."""

    feature: str
    test: Literal["<=", ">", "=", "!=", "known", "unknown"]
    value: Value | None = None


class Node(Schema):
    """A decision tree node. Rows whose value of the split feature is unknown are not passed to its children."""

    condition: TreeCondition | None = Field(description="What leads here from the parent.")
    text: str
    a: int
    b: int
    group: GroupKey = Field(description="The group of which it holds the larger share.")
    children: list[Node]
    argument: str | None = Field(default=None, description="Of a leaf: its path's argument in the graph.")


class Comparison(Schema):
    """The decision tree that separates two groups, with its accuracy, evidence and argument graph."""

    format: Literal[1] = FORMAT_VERSION
    separable: bool
    balanced_accuracy: float = Field(description="Cross-validated.")
    chance_limit: float = Field(description="What chance exceeds once in a thousand times.")
    table: str
    tree: Node
    evidence: list[Evidence]
    graph: Graph
    sentences: list[Sentence]
    text: str
    renderings: dict[str, str] = {}


class RowReport(Schema):
    """One row's true labels, probabilities, features and explanation."""

    id: str
    truth: list[str] | None
    probabilities: dict[str, float]
    no_safe_prediction: bool | None
    features: dict[str, Value] = Field(description="The known ones, from the first table.")
    explanation: Explanation | None = Field(description="Null without the very pack that the embeddings came from.")
