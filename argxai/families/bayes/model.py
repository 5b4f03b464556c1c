"""The pack model that serves a Bayesian network."""

from collections.abc import Mapping, Sequence
from copy import copy
from functools import cache, cached_property, lru_cache
from itertools import chain, cycle, product
from math import prod
from operator import getitem

import numpy as np
from numpy.typing import NDArray

from argxai.families.bayes.inference import InferenceEngine
from argxai.families.bayes.intervals import CredibleIntervalEstimator, has_sample_sizes
from argxai.families.bayes.network import BayesianNetwork
from argxai.families.bayes.sampling import ClampedState, TypicalityEstimator, sample_cases
from argxai.models.base import Floats
from argxai.models.joint import LOG_ZERO_SENTINEL, GroupVariations, compute_log_odds_from_scores
from argxai.models.softmax import compute_softmax
from argxai.schema.base import Value
from argxai.schema.case import Case
from argxai.schema.errors import ImpossibleCase, PackError
from argxai.schema.spec import Finding, PackSpec

_MAX_GROUP_VARIATIONS = 1024
_MAX_BATCH_ROWS = 4096
_MAX_CACHED_CASES = 4


class BayesModel:
    """Model with exact inference on a Bayesian network.

    Its columns are the pack's findings that are variables of the network; other variables are never observed. A row
    holds
    one state index for each column, and NaN for unknown.
    """

    explainers: tuple[str, ...] = ("attribution", "counterfactual", "exclusion", "prototype", "doubt")

    def __init__(self, network: BayesianNetwork, spec: PackSpec) -> None:
        """Compile the network and map the pack's findings to its variables.

        Args:
            network: The network to serve.
            spec: Supplies the mode, the findings and the order of the hypotheses.

        Raises:
            PackError: If the mode, hypotheses or states of `spec` differ from those of `network`.
            LimitError: If exact inference would exceed the memory limit.
        """
        self.network = network
        observable_names = {variable.name for variable in network.findings}
        self._columns = tuple(finding for finding in spec.findings if finding.id in observable_names)
        _validate_spec_against_network(network, spec, self._columns)
        self._engine = engine = InferenceEngine(network)
        self._variable_indices = np.array(
            [engine.variable_indices[column.id] for column in self._columns], dtype=np.intp
        )

        # A pack may list states in another order than its network does.
        network_codes = [
            [*map(network.by_name[column.id].states.index, column.states), len(column.states)]
            for column in self._columns
        ]
        self._network_codes = np.array([code for codes in network_codes for code in codes], dtype=np.float64)
        self._code_offsets = np.cumsum([0, *map(len, network_codes)])[:-1]
        self._finding_ids = [column.id for column in self._columns]
        self._codes_by_state: list[dict[Value | None, float]] = [
            {None: np.nan, **{state: column.code(state) for state in column.states}} for column in self._columns
        ]
        self._state_counts = engine.unknown_codes[self._variable_indices]

        column_indices = {column.id: index for index, column in enumerate(self._columns)}
        self._group_columns = [
            sorted(column_indices[member.name] for member in group.variables if member.name in column_indices)
            for group in engine.plan.groups
        ]
        self._max_group_width = max(map(len, self._group_columns))
        self._typicality_estimator = TypicalityEstimator(network, engine)
        self._interval_estimator = CredibleIntervalEstimator(network, engine) if has_sample_sizes(network) else None
        # These caches hold all target states, so the models of `group_classes` share them.
        self._get_group_variations = lru_cache(max(1024, 4 * len(self._group_columns)))(self._compute_group_variations)
        self._get_variation_table = lru_cache(_MAX_CACHED_CASES)(self._build_variation_table)
        self._select_hypotheses(spec)

    def _select_hypotheses(self, spec: PackSpec) -> None:
        """Set every attribute that depends on the hypotheses."""
        self._conditions = [self._get_condition(name) for name in chain(*spec.class_groups)]
        self._outcome_indices = np.array([state for _, state in self._conditions])
        self._class_offsets = np.cumsum([0, *map(len, spec.class_groups)])
        self._has_subtypes = bool(spec.parent_by_subtype)
        self._get_conditional_samples = lru_cache(64)(self._draw_conditional_rows)
        self._get_state_probabilities = cache(self._compute_state_probabilities)

    def group_classes(self, spec: PackSpec) -> BayesModel:
        """Return the model of `spec.hypotheses`, conditional on one of them being true. It shares the compiled network.

        Args:
            spec: Its `class_groups` name some or all of the target's states.
        """
        model = copy(self)
        model._select_hypotheses(spec)
        return model

    def _get_classes(self, hypothesis_index: int) -> slice:
        return slice(*self._class_offsets[hypothesis_index : hypothesis_index + 2].tolist())

    def _compute_class_scores(self, rows: Floats) -> Floats:
        """Return ln P(row, target state) for the selected classes, of shape (row_count, class_count)."""
        return self._engine.compute_log_joint(self._to_codes(rows)).take(self._outcome_indices, axis=1)

    def _get_condition(self, hypothesis_id: str) -> tuple[str, int]:
        name = self.network.target or hypothesis_id
        return name, self.network.by_name[name].states.index(self.network.labels.get(name, hypothesis_id))

    @property
    def columns(self) -> tuple[Finding, ...]:
        """The findings that the model reads, in the column order of a row."""
        return self._columns

    def _encode_cases(self, cases: Sequence[Case]) -> Floats:
        """Return `encode_rows(...)` from precomputed lookups; on a batch, it is slower than the inference."""
        states = chain.from_iterable([map(case.findings.get, self._finding_ids) for case in cases])
        codes = np.fromiter(
            map(getitem, cycle(self._codes_by_state), states), np.float64, len(cases) * len(self._finding_ids)
        )
        return codes.reshape(len(cases), len(self._finding_ids))

    def _to_codes(self, rows: Floats) -> Floats:
        """Return engine codes of shape (row_count, variable_count) for `rows` of shape (row_count, column_count)."""
        codes = self._engine.unknown_codes[:, None].repeat(len(rows), axis=1)  # transposed, as the engine reads them
        code_indices = np.fmin(rows, self._state_counts).astype(np.intp) + self._code_offsets  # fmin replaces NaN
        codes[self._variable_indices] = self._network_codes.take(code_indices).T
        return codes.T

    def _to_rows(self, codes: Floats) -> Floats:
        """Return rows of shape (row_count, column_count) for complete `codes` of shape (row_count, variable_count)."""
        rows = np.empty((len(codes), len(self._columns)))
        for column_index, (column, offset) in enumerate(zip(self._columns, self._code_offsets, strict=True)):
            pack_codes = np.argsort(self._network_codes[offset : offset + len(column.states)])
            rows[:, column_index] = pack_codes[codes[:, self._variable_indices[column_index]].astype(np.intp)]
        return rows

    def _compute_scores(self, rows: Floats) -> Floats:
        """Return ln P(row, outcome), with mutually exclusive outcomes on the last axis.

        The shape is (row_count, hypothesis_count), or (row_count, label_count, 2) for each label present and absent.
        """
        if len(rows) > _MAX_BATCH_ROWS:
            return np.concatenate(
                [
                    self._compute_scores(rows[start : start + _MAX_BATCH_ROWS])
                    for start in range(0, len(rows), _MAX_BATCH_ROWS)
                ]
            )
        if self.network.target is not None:
            class_scores = self._compute_class_scores(rows)
            if not self._has_subtypes:
                return class_scores
            return np.logaddexp.reduceat(class_scores, self._class_offsets[:-1], axis=1)
        codes = self._to_codes(rows)
        scores = np.empty((len(rows), len(self._conditions), 2))
        for label_index, (name, state) in enumerate(self._conditions):
            paired_codes = codes.repeat(2, axis=0)
            paired_codes[:, self._engine.variable_indices[name]] = np.tile([state, 1 - state], len(rows))
            scores[:, label_index] = self._engine.compute_log_joint(paired_codes).reshape(-1, 2)
        return scores

    def predict_rows(self, rows: Floats) -> Floats:
        """Return posteriors of shape (row_count, hypothesis_count). An impossible row yields zeros.

        Args:
            rows: Shape (row_count, column_count).
        """
        probabilities = compute_softmax(self._compute_scores(rows))
        return probabilities if probabilities.ndim == 2 else probabilities[..., 0]

    def predict(self, cases: Sequence[Case]) -> Floats:
        """Return posteriors of shape (case_count, hypothesis_count).

        Args:
            cases: Validated cases.

        Raises:
            ImpossibleCase: If a case has probability 0.
        """
        rows = self._encode_cases(cases)
        probabilities = self.predict_rows(rows)
        for index in np.flatnonzero(~probabilities.any(axis=1)).tolist():
            if self.compute_log_likelihood(rows[index : index + 1])[0] == -np.inf:
                raise self._create_impossible_case_error(rows[index], cases[index].findings)
        return probabilities

    def _create_impossible_case_error(self, row: Floats, findings: Mapping[str, Value]) -> ImpossibleCase:
        """Return an error naming a minimal conflicting subset of the findings in `row`, of shape (column_count,)."""
        row = row.copy()
        for column_index in np.flatnonzero(~np.isnan(row)):
            value, row[column_index] = row[column_index], np.nan
            if self.compute_log_likelihood(row[None])[0] > -np.inf:
                row[column_index] = value
        conflicting_ids = [self._columns[index].id for index in np.flatnonzero(~np.isnan(row))]
        conflict_text = ", ".join(f"'{finding_id}: {findings[finding_id]}'" for finding_id in conflicting_ids)
        message = "these findings cannot occur together" if len(conflicting_ids) > 1 else "this finding cannot occur"
        hint = (
            f"Correct {'one of these findings' if len(conflicting_ids) > 1 else 'the finding'}, or set it to unknown."
        )
        return ImpossibleCase(
            f"In this pack's network, {message}: {conflict_text}.", field=conflicting_ids[0], cure=hint
        )

    def intervals(self, case: Case) -> Floats | None:
        """Return 95% credible intervals of shape (hypothesis_count, 2), or None if the network has no sample sizes.

        Args:
            case: A validated case.
        """
        if self._interval_estimator is None:
            return None
        rows = self._encode_cases([case])
        codes = tuple(self._to_codes(rows)[0].astype(np.intp).tolist())
        if self.network.target is not None:
            draws = self._interval_estimator.get_posteriors(codes, self.network.target)[self._outcome_indices]
            if self._has_subtypes:
                draws = np.add.reduceat(draws, self._class_offsets[:-1])
            if len(self._outcome_indices) < len(self.network.hypotheses):
                draws /= np.maximum(draws.sum(axis=0), np.finfo(np.float64).tiny)
        else:
            draws = np.array(
                [self._interval_estimator.get_posteriors(codes, name)[state] for name, state in self._conditions]
            )
        bounds, point_estimate = self._interval_estimator.compute_bounds(draws), self.predict_rows(rows)[0]
        # Under very skewed draws, the estimate can lie outside the middle 95%.
        np.fmin(bounds[:, 0], point_estimate, out=bounds[:, 0])
        np.fmax(bounds[:, 1], point_estimate, out=bounds[:, 1])
        return bounds

    def sample_rows(self, count: int, seed: int) -> Floats:
        """Return fully observed rows sampled from the network, of shape (count, column_count).

        Args:
            count: The number of rows.
            seed: The random seed.
        """
        return self._to_rows(sample_cases(self.network, count, seed)[0])

    def sample_conditional_rows(self, hypothesis_index: int, row_count: int) -> Floats:
        """Return deterministic samples with a hypothesis clamped to true, of shape (row_count, column_count).

        Args:
            hypothesis_index: An index into `spec.hypothesis_ids`; also the random seed.
            row_count: The number of rows.
        """
        return self._get_conditional_samples(hypothesis_index, row_count).copy()

    def _draw_conditional_rows(self, hypothesis_index: int, row_count: int) -> Floats:
        conditions = self._conditions[self._get_classes(hypothesis_index)]
        samples = np.array([sample_cases(self.network, row_count, hypothesis_index, item)[0] for item in conditions])
        row_indices = np.arange(row_count)  # the subtypes take turns
        return self._to_rows(samples[row_indices % len(conditions), row_indices])

    def compute_log_joint(self, rows: Floats) -> Floats:
        """Return ln P(row, hypothesis), of shape (row_count, hypothesis_count).

        Args:
            rows: Shape (row_count, column_count).
        """
        scores = self._compute_scores(rows)
        return scores if scores.ndim == 2 else scores[..., 0]

    def compute_log_likelihood(self, rows: Floats) -> Floats:
        """Return ln P(row), of shape (row_count,).

        Args:
            rows: Shape (row_count, column_count).
        """
        scores = self._compute_scores(rows)
        log_likelihoods: Floats = np.asarray(np.logaddexp.reduce(scores if scores.ndim == 2 else scores[:, 0], axis=1))
        return log_likelihoods

    def compute_log_odds(self, rows: Floats) -> Floats:
        """Return the posterior log odds, of shape (row_count, hypothesis_count). An impossible row yields NaN.

        Args:
            rows: Shape (row_count, column_count).
        """
        scores = self._compute_scores(rows)
        if scores.ndim == 2:
            return compute_log_odds_from_scores(scores)
        return compute_log_odds_from_scores(scores.reshape(-1, 2))[:, 0].reshape(scores.shape[:2])

    def compute_typicality(self, row: Floats, hypothesis_index: int | None) -> float:
        """Return the fraction of the hypothesis's sampled cases no more probable than `row` on its known findings.

        A hypothesis with subtypes is represented by the one that is likeliest for `row`.

        Args:
            row: Shape (column_count,).
            hypothesis_index: An index into `spec.hypothesis_ids`. A multi-label model also accepts None, for all cases.
        """
        condition: ClampedState = None
        if hypothesis_index is None:
            log_probability = self.compute_log_likelihood(row[None])[0]
        else:
            classes = self._get_classes(hypothesis_index)
            scores = (self._compute_class_scores if self._has_subtypes else self.compute_log_joint)(row[None])[0]
            class_index = classes.start + int(scores[classes].argmax())
            condition, log_probability = self._conditions[class_index], scores[class_index]
        return (
            0.0
            if log_probability == -np.inf
            else self._typicality_estimator.compute_typicality(
                self._to_codes(row[None])[0], float(log_probability), condition
            )
        )

    def get_state_probabilities(self, hypothesis_index: int) -> list[list[float]]:
        """Return P(state, hypothesis) for each state of each column.

        Args:
            hypothesis_index: An index into `spec.hypothesis_ids`.
        """
        return self._get_state_probabilities()[hypothesis_index]

    def _compute_state_probabilities(self) -> list[list[list[float]]]:
        column_indices = [index for index, column in enumerate(self._columns) for _ in column.states]
        rows = np.full((len(column_indices), len(self._columns)), np.nan)
        rows[np.arange(len(column_indices)), column_indices] = [
            code for finding in self._columns for code in range(len(finding.states))
        ]
        split_offsets = np.cumsum(self._state_counts.astype(np.intp))[:-1]
        return [
            [column_probabilities.tolist() for column_probabilities in np.split(joint_probabilities, split_offsets)]
            for joint_probabilities in np.exp(self.compute_log_joint(rows)).T
        ]

    @cached_property
    def row_cost(self) -> int:
        """The approximate number of table entries that inference on one row processes."""
        run_count = self._engine.plan.outcome_count if self.network.target else 2 * len(self._conditions)
        return run_count * sum(group.total_step_entries + len(group.lookups) for group in self._engine.plan.groups)

    def enumerate_variations(self, row: Floats) -> GroupVariations | None:
        """Enumerate the changes to a row's known, mutable findings within each group.

        Args:
            row: Shape (column_count,).

        Returns:
            The variations, or None for a multi-label network or if a group has more than `_MAX_GROUP_VARIATIONS`.
        """
        if self.network.target is None:
            return None
        if (table := self._get_variation_table(tuple(np.fmin(row, self._state_counts).tolist()))) is None:
            return None
        is_baseline, score_indices = table[:, 1] == 0, 2 + self._outcome_indices
        scores, table = table[is_baseline].sum(axis=0)[score_indices], table[~is_baseline]
        group_indices, change_counts = table[:, :2].T.astype(np.intp, order="C")
        assignments, width = table[:, 2 + self._engine.plan.outcome_count :], self._max_group_width
        return GroupVariations(
            group_indices,
            change_counts,
            table.take(score_indices, axis=1),
            assignments[:, :width].astype(np.intp),
            assignments[:, width:],
            scores,
            self._class_offsets,
        )

    def _build_variation_table(self, codes: tuple[float, ...]) -> Floats | None:
        """Return the rows of `_compute_group_variations` for all groups, or None if one has too many."""
        group_tables = []
        for group_index, column_indices in enumerate(self._group_columns):
            group_table = self._get_group_variations(group_index, tuple([codes[index] for index in column_indices]))
            if group_table is None:
                return None
            group_tables.append(group_table)
        return np.concatenate(group_tables)

    def _compute_group_variations(self, group_index: int, codes: tuple[float, ...]) -> Floats | None:
        """Return one row for each variation: group index, change count, score deltas, column indices and their values.

        The first row has no changes, and holds the scores instead of deltas. The result is None if there are too many
        rows.
        """
        candidate_codes: dict[int, list[float]] = {}
        for column_index, code in zip(self._group_columns[group_index], codes, strict=True):
            column = self._columns[column_index]
            if code < len(column.states):
                alternative_codes: list[float] = [
                    alternative_code for alternative_code in range(len(column.states)) if alternative_code != code
                ]
                candidate_codes[column_index] = [code, *alternative_codes] if column.mutable else [code]
        if prod(map(len, candidate_codes.values())) > _MAX_GROUP_VARIATIONS:
            return None
        column_indices, values = (
            np.array([*candidate_codes], dtype=np.intp),
            np.array([*product(*candidate_codes.values())], dtype=np.intp),
        )
        states = self._network_codes[values + self._code_offsets[column_indices]]
        log_probabilities = self._engine.compute_group_log_joint(
            group_index, self._variable_indices[column_indices].tolist(), states, range(self._engine.plan.outcome_count)
        )
        log_probabilities = np.maximum(log_probabilities, LOG_ZERO_SENTINEL)
        log_probabilities[1:] -= log_probabilities[0]
        # Pad all groups' tables to one width by repeating each group's column indices and values.
        padded_assignments = np.zeros((2, len(values), self._max_group_width))
        if candidate_codes:
            cyclic_indices = np.arange(self._max_group_width) % len(column_indices)
            padded_assignments[0], padded_assignments[1] = column_indices[cyclic_indices], values[:, cyclic_indices]
        return np.column_stack(
            [
                np.full(len(values), group_index),
                (values != values[0]).sum(axis=1),
                log_probabilities,
                *padded_assignments,
            ]
        )

    def compute_relevance_mask(self, row: Floats) -> NDArray[np.bool_]:
        """Return a mask of shape (column_count,), False where a value cannot matter while the same findings are known.

        Args:
            row: Shape (column_count,).
        """
        observed_names = {column.id for column, code in zip(self._columns, row.tolist(), strict=True) if code == code}
        if self._has_zeros:  # with zeros, even a d-separated finding can make a change impossible
            return np.array([column.id in observed_names for column in self._columns], dtype=bool)
        connected_names = self.network.find_d_connected_variables(observed_names)
        return np.array([column.id in connected_names for column in self._columns], dtype=bool)

    @cached_property
    def _has_zeros(self) -> bool:
        return any(not variable.table.all() for variable in self.network.variables)


def _validate_spec_against_network(network: BayesianNetwork, spec: PackSpec, columns: Sequence[Finding]) -> None:
    if (spec.mode == "multilabel") != bool(network.labels):
        network_outputs = "labels" if network.labels else "one target"
        raise PackError(f"The pack's mode is {spec.mode}, but its network has {network_outputs}.", field="mode")
    if set(chain(*spec.class_groups)) != set(network.hypotheses):
        expected_text = ", ".join(network.hypotheses)
        raise PackError(
            f"The pack's hypotheses, or their subtypes, must be those of its network: {expected_text}.",
            field="hypotheses",
        )
    for column in columns:
        if set(column.states) != set(states := network.by_name[column.id].states):
            expected_text = ", ".join(states)
            raise PackError(
                f"The states of '{column.id}' must be those in the network: {expected_text}.", field=column.id
            )
