"""The Python API for an embeddings file, which the command line and the service call."""

import os
from collections.abc import Iterable, Mapping
from functools import cached_property
from itertools import product
from pathlib import Path
from typing import Any, Literal, get_args

import numpy as np
from numpy.typing import NDArray

from argxai.embeddings.groups import Mask, classify_outcomes, select_group_rows, validate_groups
from argxai.embeddings.rules import export_rules
from argxai.embeddings.store import EmbeddingsFileReader
from argxai.embeddings.tables import FeatureTable
from argxai.embeddings.tree import FittedTreeNode, SeparationResult, assign_group_folds, separate_groups
from argxai.embeddings.tree_arguments import TreeArgumentBuilder
from argxai.figures.argument_map import draw_argument_map
from argxai.figures.tree import draw_tree
from argxai.io.documents import validate_document
from argxai.io.names import NormalizedNameIndex
from argxai.pack import Pack
from argxai.schema.base import match_language, round_for_output
from argxai.schema.case import Case, Recording
from argxai.schema.embeddings import (
    Comparison,
    ConfusionOutcome,
    GroupComparisonQuery,
    Overview,
    Points,
    RowGroup,
    RowReport,
    Rows,
)
from argxai.schema.errors import OptionError, suggest_name
from argxai.schema.explanation import Explanation
from argxai.schema.phrases import Phrases
from argxai.verbalization.template_repository import TemplateRepository

_DECIMAL_PLACES = 5  # of plotted coordinates and probabilities


class Embeddings:
    """A read-only view of an embeddings file. It keeps no per-request state and is thread-safe."""

    def __init__(self, path: str | os.PathLike[str], templates: Path | None = None) -> None:
        """Open an embeddings file.

        Args:
            path: A file written by `build`.
            templates: A directory of templates that override the built-in ones.

        Raises:
            CaseError: If the file is unreadable, corrupt or of a newer format.
        """
        self.name = Path(path).stem
        self._file = file = EmbeddingsFileReader(Path(path))
        self.header = header = file.header
        self._repository = TemplateRepository([templates] if templates else [], [])
        self._points = [file.read_array(f"points/{index}") for index in range(len(header.views))]
        self._probabilities = [file.read_optional_array(f"probabilities/{index}") for index in range(len(header.views))]
        self._true_labels, self._unsafe_mask, patients = map(file.read_optional_array, ("truth", "unsafe", "patients"))
        self._patients = np.arange(len(header.ids)) if patients is None else patients
        self._tables = {
            table_name: FeatureTable(columns, file.read_array(f"table/{index}"))
            for index, (table_name, columns) in enumerate(header.tables.items())
        }
        self._argument_builders = {
            table_name: TreeArgumentBuilder(table_name, table, header.phrases, templates)
            for table_name, table in self._tables.items()
        }

    def get_overview(self, lang: str = "en") -> Overview:
        """Return the file's views, tables, hypotheses and row count.

        Args:
            lang: The language of the hypothesis names.
        """
        header = self.header
        hypothesis_phrases = (
            header.phrases.get(match_language(lang, header.phrases)) or header.phrases.get("en") or Phrases()
        ).hypotheses
        return Overview(
            name=self.name,
            rows=len(header.ids),
            hypotheses={
                hypothesis_id: (hypothesis_phrases[hypothesis_id].name if hypothesis_id in hypothesis_phrases else None)
                or hypothesis_id
                for hypothesis_id in header.hypotheses
            },
            tables=list(header.tables),
            **header.model_dump(include={"method", "pack", "positive", "views", "max_error", "trained_on_rows"}),
        )

    def get_rows(self) -> Rows:
        """Return the row ids and their "no safe prediction" flags."""
        return Rows(
            ids=self.header.ids, no_safe_prediction=None if self._unsafe_mask is None else self._unsafe_mask.tolist()
        )

    def get_points(self, view: str | None = None, positive: str | None = None) -> Points:
        """Return the coordinates, probability and outcome of every row in one view.

        Args:
            view: A view id. Defaults to the last view.
            positive: The positive hypothesis. Defaults to the one stored in the file.

        Raises:
            OptionError: If `view` or `positive` is unknown.
        """
        view_index = self._get_view_index(view)
        x, y = self._points[view_index].astype(np.float64).round(_DECIMAL_PLACES).T.tolist()
        probabilities, outcomes = self._probabilities[view_index], self._compute_outcomes(view_index, positive)
        return Points(
            x=x,
            y=y,
            probability=None
            if probabilities is None
            else probabilities[:, self._get_positive_index(positive)].round(_DECIMAL_PLACES).tolist(),
            outcome=None if outcomes is None else outcomes.tolist(),
            outcomes=list(get_args(ConfusionOutcome)),
        )

    def render_figure(
        self, format: Literal["svg", "png"] = "svg", positive: str | None = None, lang: str = "en"
    ) -> bytes:
        """Return an image with one scatter plot per layer and epoch.

        Args:
            format: The image format.
            positive: The positive hypothesis. Defaults to the one stored in the file.
            lang: The language of the labels. English is the fallback.
        """
        from argxai.figures.embeddings import draw_grid  # loads matplotlib

        overview = self.get_overview(lang)
        overview.positive = self._resolve_hypothesis(positive, "positive") or overview.positive
        messages = self._repository.load_messages(match_language(lang, self._repository.catalogue_languages))
        return draw_grid(overview, [self.get_points(view.id, positive) for view in overview.views], messages, format)

    def compare(self, question: GroupComparisonQuery | Mapping[str, Any]) -> Comparison:
        """Return how two groups of rows differ, or that they are not separable.

        Args:
            question: The groups `a` and `b` and the tree options, as described in docs/embeddings.md.

        Raises:
            OptionError: If the file has no feature table, a group is invalid, or a name is unknown.
        """
        request = (
            question
            if isinstance(question, GroupComparisonQuery)
            else validate_document(question, GroupComparisonQuery)
        )
        if not self._argument_builders:
            raise OptionError(
                "These embeddings have no features for a tree.", cure="Rerun `argxai embeddings build` with --table."
            )
        argument_builder = [*self._argument_builders.values()][
            _find_index(request.table, self._argument_builders, "table") if request.table else 0
        ]
        outcomes = self._compute_outcomes(self._get_view_index(request.view), request.positive)
        masks = [
            select_group_rows(group, group_id, self._build_id_mask(group, group_id), outcomes, self._unsafe_mask)
            for group_id, group in (("a", request.a), ("b", request.b))
        ]
        groups = validate_groups(masks, (request.a, request.b), self.header.ids, self._patients)
        separation = separate_groups(
            argument_builder.bins, groups, assign_group_folds(groups, self._patients), request.depth, request.min_leaf
        )
        lang = match_language(request.lang, argument_builder.verbalizer.repository.languages)
        comparison = argument_builder.build_comparison(separation, lang)
        group_hypotheses = {
            "a": self._resolve_hypothesis(request.a.means, "a.means"),
            "b": self._resolve_hypothesis(request.b.means, "b.means"),
        }
        renderers = {
            "tree": lambda: draw_tree(comparison, self._repository.load_messages(lang)),
            "svg": lambda: draw_argument_map(comparison.graph, messages=self._repository.load_messages(lang)),
            "rules": lambda: export_rules(comparison, argument_builder, group_hypotheses),
        }
        comparison.renderings = {
            rendering_name: renderers[rendering_name]() for rendering_name in dict.fromkeys(request.include)
        }
        return comparison

    def precompile_templates(self) -> None:
        """Compile the templates, so that the first request is fast and a template error is raised at startup."""
        stump = FittedTreeNode((50, 50), 0, 0, (FittedTreeNode((50, 0), 0), FittedTreeNode((0, 50), 1)))
        for argument_builder in self._argument_builders.values():
            for lang, accuracy in product(argument_builder.verbalizer.repository.builtin_languages, (0.5, 1)):
                argument_builder.build_comparison(SeparationResult(stump, accuracy, 0.5), lang)

    def is_from_pack(self, pack: Pack) -> bool:
        """Return whether the pack has the stored id and hypotheses.

        Args:
            pack: The pack to check. Its version is ignored, because it may have gained rules or phrases.
        """
        source_pack = self.header.pack
        return bool(
            source_pack
            and source_pack.id == pack.spec.id
            and set(self.header.hypotheses) == set(pack.spec.hypothesis_ids)
        )

    def load_case(self, row_id: str, pack: Pack) -> Case:
        """Return a stored row as a case.

        Args:
            row_id: The id of the row.
            pack: The pack from which the embeddings were built.

        Raises:
            OptionError: If `row_id` is unknown, or the embeddings are from another pack.
        """
        row_index = self._get_row_index(row_id, "id")
        if not self.is_from_pack(pack):
            raise OptionError(f"These embeddings do not come from pack '{pack.spec.id}'.", field="pack")
        if not self.header.recordings:
            return pack.read_findings({"findings": next(iter(self._tables.values())).decode_row(row_index)})
        return Case(
            recordings=tuple(
                Recording(
                    recording.name,
                    self._file.read_array(f"recording/{row_index}/{recording_index}"),
                    recording.rate,
                    recording.channels,
                    recording.site,
                )
                for recording_index, recording in enumerate(self.header.recordings[row_index])
            )
        )

    def build_row_report(self, row_id: str, explanation: Explanation | None = None) -> RowReport:
        """Return the stored labels, probabilities and features of a row.

        Args:
            row_id: The id of the row.
            explanation: Included only if its probabilities match the stored ones within 0.001.

        Raises:
            OptionError: If `row_id` is unknown.
        """
        row_index, hypothesis_ids, final_probabilities = (
            self._get_row_index(row_id, "id"),
            self.header.hypotheses,
            self._probabilities[-1],
        )
        probabilities = (
            {}
            if final_probabilities is None
            else dict(zip(hypothesis_ids, map(round_for_output, final_probabilities[row_index]), strict=True))
        )
        if explanation and any(
            abs(estimate.probability - probabilities[estimate.id]) > 1e-3
            for estimate in explanation.prediction.hypotheses
            if estimate.id in probabilities
        ):
            explanation = None
        true_labels = (
            None
            if self._true_labels is None or self._true_labels[row_index].min() < 0
            else self._true_labels[row_index]
        )
        return RowReport(
            id=row_id,
            truth=None
            if true_labels is None
            else [hypothesis_id for hypothesis_id, is_true in zip(hypothesis_ids, true_labels, strict=True) if is_true],
            probabilities=probabilities,
            no_safe_prediction=None if self._unsafe_mask is None else bool(self._unsafe_mask[row_index]),
            features=next((table.decode_row(row_index) for table in self._tables.values()), {}),
            explanation=explanation,
        )

    @cached_property
    def _index_by_id(self) -> dict[str, int]:
        return {row_id: row_index for row_index, row_id in enumerate(self.header.ids)}

    def _get_row_index(self, row_id: str, field: str) -> int:
        if row_id not in self._index_by_id:
            hint = f"The first ids are {', '.join(self.header.ids[:3])}."
            raise OptionError(f"There is no row '{row_id[:100]}'.", field=field, cure=hint)
        return self._index_by_id[row_id]

    def _build_id_mask(self, group: RowGroup, group_id: str) -> Mask:
        id_mask = np.full(len(self.header.ids), group.ids is None)
        id_mask[[self._get_row_index(row_id, f"{group_id}.ids") for row_id in group.ids or ()]] = True
        return id_mask

    def _get_view_index(self, view_id: str | None) -> int:
        return (
            _find_index(view_id, [view.id for view in self.header.views], "view")
            if view_id
            else len(self.header.views) - 1
        )

    def _resolve_hypothesis(self, name: str | None, field: str) -> str | None:
        return (
            None
            if name is None
            else self.header.hypotheses[_find_index(name, self.header.hypotheses, "hypothesis", field)]
        )

    def _get_positive_index(self, name: str | None) -> int:
        return _find_index(name or self.header.positive or "", self.header.hypotheses, "hypothesis", "positive")

    def _compute_outcomes(self, view_index: int, positive: str | None) -> NDArray[np.intp] | None:
        if (probabilities := self._probabilities[view_index]) is None:
            return None
        return classify_outcomes(
            probabilities, self._true_labels, self._get_positive_index(positive), self.header.multilabel
        )


def _find_index(name: str, candidates: Iterable[str], entity_name: str, field: str | None = None) -> int:
    valid_names = list(candidates)
    if (
        match_index := NormalizedNameIndex((valid_name, index) for index, valid_name in enumerate(valid_names)).get(
            name
        )
    ) is None:
        raise OptionError(
            f"There is no {entity_name} '{name[:100]}'.",
            field=field or entity_name,
            cure=suggest_name(name, valid_names),
        )
    return match_index
