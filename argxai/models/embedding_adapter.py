"""The base class through which a model family supplies labelled cases, network inputs and interpretable features."""

from abc import ABC, abstractmethod
from collections.abc import Iterable, Iterator, Mapping
from pathlib import Path
from typing import TYPE_CHECKING, Any, NamedTuple

from numpy.typing import NDArray

from argxai.io.names import NormalizedNameIndex
from argxai.io.tables.reader import TableOptions
from argxai.models.base import Floats
from argxai.models.layer_outputs import LayerOutputReader
from argxai.schema.case import Case

if TYPE_CHECKING:
    from argxai.pack import Pack


class EmbeddingSample(NamedTuple):
    """A case with its row id, true labels and patient id."""

    id: str
    case: Case
    labels: frozenset[str] | None  # the true hypotheses; None if unknown
    patient: str


class EmbeddingDataSource(NamedTuple):
    """The data on which a pack is run. All fields except `path` apply only to a table."""

    path: Path
    id_column: str | None = None
    target: str | None = None
    options: TableOptions | None = None


class ProcessedCase(NamedTuple):
    """All that an embeddings file needs of one case."""

    probabilities: Floats  # shape (hypothesis_count,)
    network_inputs: Iterable[Mapping[str, NDArray[Any]]]  # ONNX batches; the embedding is the mean over all their rows
    features: Mapping[str, float]  # interpretable, by name: numbers or, for the pack's findings, their codes


class EmbeddingAdapter(ABC):
    """The family-specific steps of extracting embeddings from a pack."""

    def __init__(self, pack: Pack, pack_directory: Path) -> None:
        """Open the pack's network for reading its hidden layers.

        Args:
            pack: The loaded pack.
            pack_directory: The directory that contains its ONNX file.
        """
        self.pack, self.layer_reader = pack, LayerOutputReader(pack_directory / self.get_model_file_name(pack))
        self.skip_reasons: list[str] = []  # the error message of each skipped case
        self.uses_row_numbers = False  # True if the sample ids are row numbers
        self.hypothesis_index = NormalizedNameIndex(
            (name, hypothesis.id)
            for hypothesis in pack.spec.hypotheses
            for name in (hypothesis.id, *hypothesis.aliases)
        )

    def get_model_file_name(self, pack: Pack) -> str:
        """Return the name of the ONNX file whose layers are read.

        Args:
            pack: The loaded pack.
        """
        return pack.spec.model.file or "model.onnx"

    @abstractmethod
    def iter_samples(self, source: EmbeddingDataSource) -> Iterator[EmbeddingSample]:
        """Yield the readable samples, and record the others in `skip_reasons`.

        Args:
            source: The data to read.
        """

    @abstractmethod
    def process_case(self, case: Case) -> ProcessedCase:
        """Return the prediction, network inputs and features of a case, from one analysis.

        Args:
            case: A case from `iter_samples`.

        Raises:
            CaseError: If the model cannot use `case`, which is then skipped.
        """
