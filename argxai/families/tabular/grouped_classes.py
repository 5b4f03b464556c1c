"""The model of a tabular pack's hypotheses, or of one hypothesis's subtypes."""

from collections.abc import Sequence

from argxai.families.tabular.background import BackgroundData
from argxai.models.base import Floats, RowModel
from argxai.models.subtypes import GroupedClassModel
from argxai.schema.spec import PackSpec


class GroupedTabularModel(GroupedClassModel):
    """Groups a tabular model's classes, and keeps the background that its search and its outlier check use."""

    explainers = ("attribution", "exclusion", "black_box_counterfactual", "doubt", "unfamiliar")

    def __init__(
        self,
        class_model: RowModel,
        class_ids: Sequence[str],
        spec: PackSpec,
        background: BackgroundData,
        class_probabilities: Floats,
    ) -> None:
        """Group the outputs for the background.

        Args:
            class_model: The model whose outputs are grouped.
            class_ids: The id of each of its outputs.
            spec: Its `class_groups` name some or all of those outputs.
            background: The model's background data.
            class_probabilities: Its outputs for the background, of shape (row_count, class_count).
        """
        super().__init__(class_model, class_ids, spec)
        self.background = background
        self.background_probabilities = self._group_probabilities(class_probabilities)
