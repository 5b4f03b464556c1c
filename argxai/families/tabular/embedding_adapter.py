"""Extract embeddings from an ONNX network on findings."""

from collections.abc import Iterator
from typing import cast

import numpy as np

from argxai.families.tabular.model import TabularModel
from argxai.families.tabular.onnx_classifier import OnnxClassifier
from argxai.io.findings import UNKNOWN_TOKENS
from argxai.io.names import NormalizedNameIndex, normalize_name
from argxai.io.tables.reader import open_table
from argxai.modalities.findings.table_cases import FindingColumnSelector, Tally
from argxai.models.base import encode_rows
from argxai.models.embedding_adapter import EmbeddingAdapter, EmbeddingDataSource, EmbeddingSample, ProcessedCase
from argxai.schema.case import Case
from argxai.schema.errors import CaseError, suggest_name


class TabularEmbeddingAdapter(EmbeddingAdapter):
    """The adapter for ONNX networks on findings."""

    def iter_samples(self, source: EmbeddingDataSource) -> Iterator[EmbeddingSample]:
        """Yield one sample per valid table row.

        Args:
            source: The table, with its id and target columns.

        Raises:
            CaseError: If a requested column does not exist.
        """
        reader = self.pack.findings_reader
        with open_table(source.path, source.options, is_expected_column=reader.match_finding) as table:
            column_index = NormalizedNameIndex((column_name, column_name) for column_name in table.column_names)
            for requested_name in filter(None, (source.id_column, source.target)):
                if column_index.get(requested_name) is None:
                    raise CaseError(
                        f"{table.name} has no column '{requested_name}'.",
                        cure=suggest_name(requested_name, table.column_names),
                    )
            id_column = column_index.get(source.id_column or "id")
            self.uses_row_numbers = id_column is None
            target_column = column_index.get(source.target or self.pack.spec.label_column or "")
            columns = FindingColumnSelector(
                self.pack.spec, table, Tally(), tuple(filter(None, (id_column, target_column)))
            )
            for row in table:
                try:
                    row_id = str(row.get_cell(id_column) if id_column else row.number)
                    labels = self._parse_labels(str(row.get_cell(target_column))) if target_column else None
                    yield EmbeddingSample(row_id, reader.read_case(columns.extract_findings(row)), labels, row_id)
                except CaseError as error:
                    self.skip_reasons.append(f"Line {row.line}: {error}")

    def process_case(self, case: Case) -> ProcessedCase:
        """Return the prediction, one input row per imputation of unknown findings, and the code of each finding.

        Args:
            case: A findings case.
        """
        model, spec = cast(TabularModel, self.pack.model), self.pack.spec
        row = encode_rows(model.columns, [case.findings])
        imputed_rows = np.where(np.isnan(row), model.imputation_rows, row) if np.isnan(row).any() else row
        return ProcessedCase(
            model.predict_rows(row)[0],
            [cast(OnnxClassifier, model.classifier).build_feeds(imputed_rows)],
            dict(zip(spec.finding_by_id, encode_rows(spec.findings, [case.findings])[0], strict=True)),
        )

    def _parse_labels(self, text: str) -> frozenset[str] | None:
        if (hypothesis_id := self.hypothesis_index.get(text)) is None and normalize_name(text) not in UNKNOWN_TOKENS:
            raise CaseError(
                f"Label '{text}' is not a hypothesis of the pack.",
                cure=suggest_name(text, self.pack.spec.hypothesis_ids),
            )
        return frozenset([hypothesis_id]) if hypothesis_id else None
