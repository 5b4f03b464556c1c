"""The protocol of row models whose weights of evidence average over the columns of a background table."""

from typing import NamedTuple, Protocol, runtime_checkable

from argxai.models.base import Floats


class ColumnDistribution(NamedTuple):
    """The marginal distribution of one background column."""

    values: Floats  # distinct and ascending, with NaN last if missing values reach the model
    frequencies: Floats  # they sum to 1


@runtime_checkable
class MarginalModel(Protocol):
    """A row model that averages its output over each column's marginal distribution. No result is rounded."""

    @property
    def distributions(self) -> tuple[ColumnDistribution, ...]:
        """The marginal distribution of each column."""

    @property
    def prior_probabilities(self) -> Floats:
        """The mean output over the background, shape (hypothesis_count,)."""

    @property
    def engine_name(self) -> str:
        """How the marginals are computed: the name of an exact engine, or "general"."""

    @property
    def weight_tolerance(self) -> float:
        """The maximum error of `predict_leave_one_out`, in log odds."""

    def predict_leave_one_out(self, row: Floats) -> tuple[Floats, Floats]:
        """Return the probabilities of a case, and their means when each column in turn is drawn from its distribution.

        Args:
            row: The encoded case, shape (column_count,), with NaN for unknown findings.

        Returns:
            Shapes (hypothesis_count,) and (column_count, hypothesis_count).
        """

    def predict_single_findings(self, row: Floats) -> Floats:
        """Return the mean output over the background when one column in turn has the case's value.

        Args:
            row: The encoded case, shape (column_count,), with NaN for unknown findings.

        Returns:
            Shape (column_count + 1, hypothesis_count). The last row is the mean with no column set.
        """
